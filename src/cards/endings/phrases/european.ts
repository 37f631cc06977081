import type { Language } from './cues.ts'

const SPANISH: Language = {
  letters: /[¿¡ñáíóú]/,
  words:
    'el los las una que para por con del está necesito puedo dime tu listo hecho confirma confirme elige espero algo quieres prefieres',
  request: [
    '¶(?:por favor,? )?(?:confirma|confirme|confírm~|elige|elija|escoge|aprueba|indícame|indíqueme|pásame|envíame|dame|responde con)',
    '(?:dime|dígame|decime|avísame|avíseme|hazme saber) (?:cuál|qué|cómo|cuándo|cuando|dónde|si (?:debo|puedo|procedo|sigo|prefieres))',
    'necesito (?:que|tu|su|saber|una decisión)|(?:espero|esperando|a la espera de|pendiente de|requiere|necesita|falta|sin) (?:tu|su) (?:respuesta|aprobación|confirmación|decisión|visto bueno|autorización|permiso|ok)',
    'hasta que (?:me |lo |la )?(?:confirmes|apruebes|decidas|digas|respondas|des)|(?:en cuanto|cuando) (?:me |lo )?(?:confirmes|apruebes|digas)|tú decides|depende de ti|decisión es tuya',
  ],
  softRequest: ['por favor|necesito|tienes que|tendrás que'],
  stopped: ['no puedo|no tengo|bloquead[oa]|para (?:continuar|seguir)|ha caducado'],
  cancelBefore: ['(?:no|ya no) $|si (?:necesitas|quieres|algo|ves|tienes)…$'],
  courtesy: ['algo más|alguna (?:otra )?(?:duda|pregunta|cosa)|cualquier (?:duda|cosa)|qué te parece\\.'],
  addressed: [
    'quieres|quiere|prefieres|prefiere|deseas|puedo|debo|debería|puedes|podrías|te|procedo|sigo|hago|cuál|uso',
  ],
  rhetorical: [
    '^cuál (?:era|fue)',
    '^(?:y )?(?:por qué|qué|cómo|la causa|el (?:problema|resultado|motivo)|la (?:solución|razón))',
  ],
  answer: ['^(?:sí|no)[,.:]|^porque'],
  unsure: ['no (?:sé|encuentro|está claro|estoy segur[oa])'],
  content: ['preguntas frecuentes|encuesta|cuestionario|preguntó'],
  pick: ['cuál|qué (?:opción|hago)|elige|prefieres|cómo (?:quieres|procedo)'],
  alternatives: ['opciones|alternativas|formas|maneras|caminos'],
  recommends: ['recomiendo|recomendad[oa]'],
  finished: ['listo|hecho|corregid[oa]|arreglad[oa]|ya está|he (?:añadido|corregido|actualizado)'],
  likelyRequest: [
    'me (?:falta|hace falta)|(?:pása|envía|dí|mánda)mel[oa]s?',
    'por favor|necesito (?:el|la|un|una|los|las)|no puedo (?:continuar|seguir)|avísame\\.',
  ],
  explaining: ['^cuál (?:era|fue)|^por qué'],
}

const PORTUGUESE: Language = {
  letters: /[ãõçêáíóú]/,
  words: 'uma que para por os preciso posso devo sua seu pronto feito tudo aguardo confirme escolha qual quer mais foi',
  request: [
    '¶(?:por favor,? )?(?:confirme|escolha (?:uma?|entre|qual)|aprove|responda|me (?:envie|passe|mande)|envie-me)',
    '(?:me (?:diga|diz|avise|avisa|informe|fale)|diga-me|diz-me|avise-me|avise) (?:qual|quais|como|quando|o que|onde|se (?:posso|devo|prefere))',
    'preciso (?:que|d[ao] (?:sua|seu|tua|teu)|de (?:sua|seu|uma decisão)|saber)|(?:aguardo|aguardando|à espera d[ao]|esperando|depende d[ae]|sem) (?:[ao] |pel[ao] )?(?:sua|seu|tua|teu|confirmação|aprovação)',
    'até (?:que )?você (?:confirm|aprov|decid|respond)~|assim que você|você decide|decisão é sua|fico no aguardo',
  ],
  softRequest: ['preciso|você precisa'],
  stopped: ['não (?:consigo|posso|tenho)|para (?:continuar|prosseguir)|expirou'],
  cancelBefore: ['não $|se (?:precisar|quiser|algo|tiver)…$'],
  courtesy: ['mais alguma (?:coisa|dúvida)|algo mais|mais algo|alguma (?:outra )?dúvida|qualquer (?:dúvida|coisa)'],
  addressed: ['você|quer|queres|prefere|preferes|deseja|posso|devo|pode|podes|qual|sigo|faço'],
  rhetorical: [
    '^qual (?:era|foi)',
    '^(?:e )?(?:por que|por quê|porquê|o que|como|a causa|o (?:problema|resultado|motivo))',
  ],
  answer: ['^(?:sim|não)[,.:]'],
  unsure: ['não (?:sei|encontrei|está claro)'],
  content: ['perguntas frequentes|questionário|pesquisa|perguntou'],
  pick: ['qual|escolha|prefere'],
  alternatives: ['opções|caminhos|maneiras'],
  recommends: ['recomendo'],
  finished: ['pronto|feito|corrigi~|adicionei|concluíd[oa]'],
  likelyRequest: ['preciso d[aeo]|não (?:consigo|posso) (?:continuar|prosseguir)'],
  explaining: ['^qual (?:era|foi)|^por que'],
}

const FRENCH: Language = {
  letters: /[éèêàçù]/,
  words:
    'le les une je tu vous votre est pour avec que moi merci veuillez des pas du toi chose confirmez choisissez choisis',
  request: [
    "merci de (?:me |bien vouloir )?(?:confirmer|valider|choisir|préciser|dire|fournir|m'indiquer|m'envoyer)|veuillez (?!noter|trouver)~|¶(?:confirmez|choisissez|choisis|validez|confirme-moi|répondez|réponds)",
    '(?:dis|dites|indique|indiquez|préviens|prévenez)-moi (?:quel~|lequel|laquelle|comment|quand|ce que|où|si je)',
    "j'ai besoin (?:de (?:ton|ta|votre|vos|tes|savoir)|que|d'une décision)|il me faut (?:ton|ta|votre)|(?:j'attends|en attente de|dans l'attente de|sans|nécessite) (?:ton|ta|votre|vos|tes)",
    'à (?:toi|vous) de (?:voir|décider|choisir|trancher)|tant que (?:tu|vous)|dès que (?:tu|vous)',
  ],
  softRequest: ["merci de|j'ai besoin|il faut que|il me faut"],
  stopped: ['je ne peux pas|bloquée?|pour continuer|a expiré'],
  cancelBefore: ['si (?:tu|vous|besoin)…$'],
  courtesy: ["autre chose|d'autres questions|n'hésite~ pas"],
  addressed: ['tu|vous|(?:dois|puis)-je|je|^on|-on|quel~|lequel|laquelle|faut-il'],
  rhetorical: [
    '^quel(?:le)? était',
    "^(?:et )?(?:pourquoi|comment|qu'est-ce qui|que s'est|la (?:cause|raison)|le (?:problème|résultat)|résultat)",
  ],
  answer: ['^(?:oui|non)[,.:]|^parce'],
  unsure: ['je ne (?:sais|trouve) pas'],
  content: ['sondage|a demandé'],
  pick: ['quel~|lequel|laquelle|choisi~|préf[éè]re~'],
  alternatives: ['possibilités|solutions|approches|façons'],
  recommends: ['recommand~'],
  finished: ["corrigée?|terminée?|déployée?|c'est fait|j'ai ajouté"],
  likelyRequest: ["merci de|j'ai besoin|il me (?:faut|manque)|s'il (?:te|vous) plaît|je ne peux pas continuer"],
  explaining: ['^quel(?:le)? était|^pourquoi'],
}

const GERMAN: Language = {
  letters: /[äöüß]/,
  words: 'der das ich du und ist nicht bitte ein eine noch auf soll sie mir deine ihre für oder fertig erledigt warum',
  request: [
    'bitte …(?:bestätig~|wähl~|entscheid~|freigeben|gib|geben sie|schick~|antwort~|teil~ (?:sie )?mir)|¶(?:bestätige|wähle|entscheide)',
    '(?:sag|sagen sie|gib|geben sie) (?:mir )?(?:bitte |kurz )?(?:bescheid)?,? ?(?:welche~|ob|wie|was|wann|sobald)|lass~ (?:sie )?mich wissen, (?:welche~|ob|wie)',
    '(?:brauche|benötige|braucht|benötigt|warte|wartet) (?:ich )?(?:noch |dafür |dazu |jetzt )?(?:auf )?(?:dein~|ihre?n?|eine entscheidung|von dir|von ihnen)(?! nicht)',
    '(?:deine|ihre) entscheidung[.:]|liegt bei (?:dir|ihnen)|sobald (?:du|sie)…ich|bis du|ohne (?:deine?|ihre?) (?:freigabe|zustimmung|bestätigung|ok)',
  ],
  softRequest: ['bitte|du musst|sie müssen|ich brauche'],
  stopped: ['kann ich nicht|ich kann…nicht|blockiert|abgelaufen|ich warte|kein~ zugriff'],
  cancelBefore: ['(?:falls|wenn) (?:du|sie|etwas|noch)…$'],
  courtesy: ['(?:sonst )?noch (?:etwas|was)|(?:weitere|noch) fragen|sonst (?:noch|etwas)'],
  addressed: ['soll~|darf ich|kann ich|du|ihnen|(?:möchten|wollen|können) sie|welche~'],
  rhetorical: [
    '^(?:und )?(?:warum|wieso|weshalb|woran|was (?:war|ist|hat~|habe|wurde|bedeutet|ging|lief|passiert~)|wie|die (?:ursache|lösung)|der grund|das (?:problem|ergebnis))',
  ],
  answer: ['^(?:ja|nein)[,.:]|^weil'],
  unsure: ['unklar|weiß (?:ich )?nicht'],
  content: ['umfrage|fragebogen|fragte'],
  pick: ['welche~|wähl~|wie soll~|bevorzug~|entscheid~'],
  alternatives: ['optionen|möglichkeiten|varianten|wege'],
  recommends: ['empfehle|empfohlen|empfehlung'],
  finished: ['erledigt|behoben|fertig|umgesetzt'],
  likelyRequest: ['bitte(?! beachte)|ich (?:brauche|benötige)|mir fehlt'],
  explaining: ['^(?:warum|wieso|weshalb)'],
}

const ITALIAN: Language = {
  letters: /[àèìòù]/,
  words:
    'il che una di della sono ho posso devo vuoi tua tuo dimmi fammi favore fatto altro scegli conferma attendo quale gli',
  request: [
    '¶(?:per favore,? )?(?:confermami|conferma (?:che|se|per|e)|scegli|approva|mandami|inviami|dammi|rispondi)|per favore,? conferma',
    '(?:dimmi|ditemi|fammi sapere|indicami|avvisami) (?:qual~|come|quando|cosa|dove|se (?:posso|devo|procedere|preferisci))',
    '(?:ho bisogno|mi serve|serve|attendo|aspetto|aspettando|in attesa|senza) (?:che tu|sapere|di sapere|(?:(?:della|del|di una|di un|la|il|una|un|di) )?(?:tu[ao]|su[ao] conferma|conferma))|decidi tu|a te la scelta|finché non (?:mi |lo )?(?:confermi|approvi|decidi)',
  ],
  softRequest: ['per favore|devi|mi serve'],
  stopped: ['non (?:posso|riesco)|bloccat[oa]|per (?:continuare|procedere)|scadut[oa]'],
  cancelBefore: ['non $|se (?:hai|vuoi|serve|ti)…$'],
  courtesy: ["(?:qualcos'|serve |in |c'è |di |d')altro|altre domande"],
  addressed: ['vuoi|preferisci|posso|devo|puoi|procedo|ti|quale|confermi'],
  rhetorical: ['^qual era', '^(?:e )?(?:perché|cosa|come|la causa|il (?:problema|motivo|risultato))'],
  answer: ['^sì[,.:]|^perché'],
  content: ['domande frequenti|sondaggio'],
  pick: ['quale|scegli|preferisci'],
  alternatives: ['opzioni|possibilità|strade|modi'],
  recommends: ['consiglio|consigliat[oa]'],
  finished: ['fatto|corrett[oa]|risolt[oa]|completat[oa]'],
  likelyRequest: ['per favore|mi serve|ho bisogno|non posso (?:continuare|procedere)'],
  explaining: ['^qual era'],
}

const RUSSIAN_AND_UKRAINIAN: Language = {
  letters: /[а-я]/,
  request: [
    '(?:подтверди|выбери|уточни|пришли|ответь|укажи|одобри|предоставь|реши|разреши|підтверди|надішли)те|¶(?:подтверди|выбери|уточни|ответь|укажи)|підтвердіть|оберіть|виберіть|надішліть',
    '(?:скажи|сообщи|напиши|подскажи|дай|дайте|скажіть|повідомте)(?:те)?(?: знать| мне)?,? (?:пожалуйста, )?(?:как~|что|когда|куда|где|можно ли|нужно ли|як~|коли)',
    '(?:нуж[енао]{1,2}|нужны|требуется|жду|ожидаю|без|потрібн~|чекаю(?: на)?) (?:ваш~|тво~|от вас|подтверждени~|решени~|одобрени~)',
    'решать (?:вам|тебе)|(?:решение|выбор|слово) за (?:вами|тобой)|пока (?:вы|ты) не|как только (?:вы|ты)|нужно, чтобы (?:вы|ты)',
  ],
  softRequest: ['пожалуйста|будь ласка|вам нужно|мне нуж~|(?:добавь|выдай|запусти|выполни|обнови)те'],
  stopped: ['не могу|не можу|нет (?:доступа|прав)|заблокирован~|ист[её]к~|продолжу|чтобы продолжить'],
  cancelBefore: ['не $|(?:если|якщо)…$'],
  courtesy: [
    '(?:что|чем)-(?:то|нибудь|либо) ещ[её]|ещ[её] (?:что|чем)-(?:то|нибудь)|(?:есть|остались) (?:ещ[её] )?вопросы|щось ще|ще щось|чим(?:ось)? ще',
  ],
  addressed: ['вы|вам|ты|тебе|мне|хотите|хочешь|можно|можете|како[йе]|какую|какая|[а-я]{2,12}(?:ть|ти)(?:ся)?'],
  rhetorical: ['^(?:а |и )?(?:почему|зачем|в ч[её]м|что|как|причина|результат|итог|чому)'],
  answer: ['^(?:да|нет|так|ні)[,.:]|^потому'],
  unsure: ['не (?:знаю|наш[её]л|уверен|ясно)'],
  content: ['опрос~|анкет~|спросил~'],
  pick: ['как~|выб[еи]р~|что делать|який'],
  alternatives: ['вариант~|способ~|пути|варіант~'],
  recommends: ['рекоменду~'],
  finished: ['готово|исправ(?:ил|лен)~|добавил~|сделано|виправ~'],
  likelyRequest: ['пожалуйста|будь ласка|мне нуж~|не могу продолж~'],
  explaining: ['^(?:почему|зачем|чому)'],
}

const DUTCH_AND_NORDIC: Language = {
  letters: /[åäöæø]/,
  words: 'het een ik je niet zijn nog voor jouw welke kies bevestig waarom jag jeg och og det ikke inte ditt',
  request: [
    '¶(?:bevestig|kies|bekräfta|välj|bekræft|vælg|bekreft|velg)|laat (?:me |het )?(?:even )?weten (?:welke|of|hoe|wanneer)',
    'wacht op (?:je|jouw|uw)|heb (?:je|jouw|uw)…nodig|(?:väntar på|venter på|behöver|trenger) (?:ditt|din|dit)',
  ],
  cancelBefore: ['(?:niet|inte|ikke) $'],
  courtesy: ['nog iets|iets anders|något (?:mer|annat)|noget andet|noe (?:mer|annet)'],
  addressed: ['(?:zal|moet|mag|kan) ik|wil je|wilt u|welke|ska jag|skal je?g|vilken'],
  rhetorical: ['^(?:waarom|wat|varför|vad|hvorfor)'],
  answer: ['^(?:nee|nej|nei)[,.:]|^omdat'],
  pick: ['welke|kies|vilken|välj'],
}

const POLISH_AND_CZECH: Language = {
  letters: /[ąćęłńśźżčěřšůžďý]/,
  words: 'czy nie jest jeszcze daj wybierz zdecyduj czekam dlaczego vyberte',
  request: [
    'potwierdź|wybierz|zdecyduj|proszę o (?:potwierdzenie|decyzję|zgodę)|daj znać,? (?:któr~|czy|jak|kiedy|gdy)|(?:czekam na|potrzebuję) (?:twoj~|decyzj~|potwierdzeni~)',
    'potvrďte|potvrď|vyberte|čekám na (?:vaš~|tv~)',
  ],
  cancelBefore: ['nie $|(?:jeśli|pokud)…$'],
  courtesy: ['(?:coś|czymś) jeszcze|jeszcze (?:coś|w czymś)|ještě něco'],
  addressed: ['mam|mogę|chcesz|wolisz|któr~|mám|chcete'],
  rhetorical: ['^(?:dlaczego|czemu|co|proč)'],
  answer: ['^(?:tak|nie|ano|ne)[,.:]'],
  pick: ['któr~|wybierz'],
}

export const EUROPEAN = [
  SPANISH,
  PORTUGUESE,
  FRENCH,
  GERMAN,
  ITALIAN,
  RUSSIAN_AND_UKRAINIAN,
  DUTCH_AND_NORDIC,
  POLISH_AND_CZECH,
]
