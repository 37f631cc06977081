import type { Cues } from './cues.ts'

const CONSENT =
  '(?:approval|go-ahead|go ahead|go|sign-?off|sign off|ok|okay|confirmation|permission|decision|answers?|reply|response|input|call|green light|say-so|consent|authori[sz]ation|direction|guidance|instructions?|choice|pick|word|blessing|verdict|ruling|steer|clarification|yes|nod|thumbs[- ]up|preference)'
const ADJECTIVE = '(?:(?:explicit|final|quick|clear|written|human|product|own|manual|further) )?'
const DECIDE = '(?:confirm|approve|choose|pick|select|decide|advise|clarify|specify|authori[sz]e|sign off|weigh in)'
const ACT =
  '(?:run|re-?run|add|set|grant|log ?in|sign in|re-?authenticate|authenticate|paste|provide|send|share|give|upload|attach|enable|disable|create|install|start|restart|unlock|rotate|renew|refresh|accept|review|check|verify|merge|push|export|put|drop|enter|open|click|plug|connect|reconnect|touch|tap|free|resolve|update|invite|point|top up|raise|commit|stash|close|supply|forward|fill|complete|look|take a look|have a look|try|test|turn|switch|remove|delete|fix|do|get|ask|allow|sign|stop|copy|bump|increase)'
const WH = '(?:which|whether|what|how|where|when|who|whose)'
const RESUME =
  '(?:continue|proceed|resume|carry on|go on|go ahead|go (?:any )?further|move (?:on|forward)|finish|start|begin|retry|pick (?:it |this |things )?(?:back )?up|take it from there|do the rest|get (?:going|started|on))'
const TELL = '(?:tell me|let me know|ping me|message me|say so|shout|give me a shout)'

export const ENGLISH: Cues = {
  request: [
    `please,? (?:(?:just|also|first|either|now|manually) )?(?:${DECIDE}|reply|respond|answer|indicate|tell me(?! if)|provide|paste|send|share|grant|supply|say|give me)`,
    `please (?:review|check|verify|read|look|take a look|have a look|test|try)…(?:and|then|before|so) (?:i|sign|approve|confirm|tell|report)`,
    `¶(?:confirm|approve|choose|pick|select|decide|advise) (?:one|a|an|which|whether|between|that|if|it|this|these|them|from|either|how|what|and i|or|to proceed)`,
    '^(?:confirm|approve|choose|pick|decide|authori[sz]e) (?:the|your|before|on|below)',
    `¶(?:reply|respond|answer|type|say) (?:with|§|yes|go|ok|y|[1-4a-d] or)`,
    `${TELL} (?:${WH}|once|your|the (?!moment)|yes|one way|either way|to )`,
    `${TELL} (?:if|that) …(?:(?:and|then|so) i (?:will|can) ${RESUME}|before i|or (?:if|whether))`,
    `${TELL} if (?:i (?:should|can|may)|(?:it|that|this) is (?:ok|okay|safe|fine|alright|acceptable)|you (?:approve|agree|(?:want|would like) me to (?:proceed|go ahead|continue)))`,
    `(?:and|then) (?:${TELL}|report back|paste|send me|confirm when)(?! if)`,
    `¶(?:send|give|point|get|show|hand) me`,
    'say the word|say (?:go|when)|give (?:me )?the (?:word|go-ahead|green light|ok|nod|signal)',
    `(?:need|needs|needing|require|requires|want|would like|would appreciate|could use|asking for) your ${ADJECTIVE}(?:${CONSENT}|help|review|attention|eyes|judge?ment|opinion|take|thoughts|view|credentials|password|signature)`,
    `(?:i|we) (?:(?:still|just|now|will|would|do|first|also|only|really) ){0,2}(?:need|require) (?:you|your|someone|somebody|a human|an admin|to (?:know|hear)|(?:(?:an?|one|the|two|some) )?${ADJECTIVE}(?:${CONSENT}|decisions))`,
    '(?:need|needs|needed|require|requires|required)…from you(?:r (?:side|end))?',
    `^(?:still )?need (?:you|an? ${CONSENT}|${CONSENT})`,
    'i would like you to|(?:this|that|it|which|one|step|part) (?:needs|requires) (?:you|a human)',
    `(?:wait|waiting|waits|awaiting|await|pending|blocked|holding|hold|paused|parked|standing by|stuck|stalled|gated|hinges)(?: (?:here|off|now|only|just))?(?: (?:for|on|until|by))? (?:your|you|the owner|owner|a human|${ADJECTIVE}(?:go-ahead|sign-off))`,
    `(?:^|i am |i will |we are |[:—-] )(?:now |still |just )?(?:wait|waiting|awaiting|blocked|standing by)(?: for| on| pending)? (?:an? |the )?${ADJECTIVE}${CONSENT}(?! (?:from|of) (?!you))`,
    'wait(?:ing)? to hear|(?:until|till|unless|once|when) i (?:hear|know)',
    `(?:until|till|unless) you (?:have )?(?:${DECIDE}|say|tell|give|answer|reply|review|ok|do|provide|grant|approved|confirmed|decided|reviewed|signed|chosen|picked)`,
    `(?:once|when|as soon as|after|if) you (?:have )?(?:${DECIDE}d?|tell me|give|say|answer|reply|ok|agree|provide|send|paste|grant)…i (?:will|can)`,
    `i (?:will|can)…(?:once|when|as soon as|after) (?:you (?:have )?(?:${DECIDE}d?|tell|give|say|answer|reply|ok|agree|provide|send|paste|grant|do|done)|i (?:have|get) your)`,
    `(?:once|when|as soon as|after) (?:you|that is (?:done|in place|set)|it is (?:done|set|in place))…i (?:will|can) ${RESUME}`,
    `^(?:${ACT}|confirm|approve) …(?:and|then|so|so that) i (?:will|can)`,
    `(?:cannot|unable to|not able to|will not|no way to) …(?:without (?:your|you|knowing|an? ${CONSENT}|${ADJECTIVE}${CONSENT})|until you|unless you)`,
    `(?:with|on) your ${ADJECTIVE}${CONSENT},? i (?:will|can)`,
    '(?<!as )your (?:call|choice|decision|move|pick|turn)(?= ?(?:$|[.!,:;—–-]|on |whether|to make|which|here|though|now))',
    '(?:is|it|that|this|entirely|totally|^) ?up to you|over to you|depends on you|ball is in your court|(?:call|choice|decision) is yours|yours to (?:make|decide|call)|¶you (?:decide|choose|pick)',
    '(?:not (?:mine|for me) to (?:decide|make|call)|not my (?:call|decision))',
    '(?:leave|leaving) (?:that|this|the) (?:decision|choice|call)…(?:to|with) you|for you to (?:decide|choose|approve|confirm|pick)',
    'only you (?:can|know|have)|(?:has|have|needs?) to (?:be (?:done|run|approved) by|come from) you',
    `you (?:will |would |first |still )?(?:need|have) to ${DECIDE}`,
    `^(?:${CONSENT}|decisions|action|help|user action|manual step)s? (?:is )?(?:needed|required|requested)(?= ?(?:$|[.!:—–(-]|from|before|to |on ))`,
    `your ${ADJECTIVE}(?:${CONSENT}|review|action|help) is (?:needed|required)|^needs? (?:a )?${CONSENT}`,
    '^(?:requesting|i am requesting|i am asking for) |^permission to',
    `(?:could|can|would|will) you (?:please |just )?(?:${ACT}|${DECIDE}|tell|let me)`,
    '(?:the|one|my|only|remaining|open) question (?:for you )?is (?:whether|which|if)|(?:question|decision) for you',
    '[([]y(?:es)?/no?[)\\]]\\W{0,3}$',
    'before i…(?:want|like|need) to (?:check|confirm)|(?:want|wanted|like) to (?:check|confirm) with you',
  ],
  softRequest: [
    `please,? (?:(?:just|also|first|either|manually) )?(?:${ACT}|let me know)`,
    `you (?:will |would |first |still )?(?:need to|have to|must)`,
    `(?:someone|somebody|an admin|a human|a maintainer|an owner|a person)…(?:needs? to|has to|must|will have to)`,
    `(?:i|we) (?:(?:still|just|now|will|would|first|also) )?need (?!to)`,
    `(?:once|when|as soon as|after|if) you …i (?:will|can)`,
    `^(?:${ACT}) …(?:yourself|for me|in your|on your|and then|first)`,
    `${TELL} if you (?:want|would like|would rather|prefer|are (?:ok|happy|fine))`,
    '(?:cannot|unable to) (?:proceed|continue|go (?:any )?further|go on|move forward|finish)…(?:without|until)',
    '(?:needs?|requires?) (?:an? )?(?:approval|sign-off|confirmation|decision)|ready (?:when|whenever) you are',
    '(?:not sure|unsure|unclear|do not know|cannot tell) (?:which|whether|what|if)…(?:you|should)',
  ],
  stopped: [
    '(?:i|we) (?:(?:still|just|simply) )?(?:cannot|am unable|am not able|am not allowed|do not have|have no (?:access|way|permission)|lack)',
    '(?:i am|we are|^|: |currently|still) ?(?:blocked|stuck|paused|waiting|holding|stopping|pausing)|^blocker',
    'i (?:have |will )?(?:stopped|paused|held off|hold off|wait|stop|pause|hold)',
    `before i (?:can|go|continue|proceed|start|touch|do|run)|until then|(?:so|then|and) i (?:can|will) ${RESUME}|to (?:continue|proceed|unblock)|${RESUME} (?:once|after|when)`,
    '(?:cannot|unable to) (?:proceed|continue|go (?:any )?further|go on|move forward|finish)',
    '(?:has|have|is|are) expired|permission denied|access denied|(?:is|was|are) (?:held|denied|refused|locked|not running)',
    'nothing (?:has been|is|was) (?:changed|applied|run|deleted|sent) yet|i have not (?:started|touched|applied|sent|changed anything)',
  ],
  cancelBefore: [
    "(?:no|not|nothing|never|no longer|neither|nor|without|none)(?: [a-z'-]{1,14}){0,3} $",
    '(?:was|were|had|had been|while i|earlier|previously|used to|thanks for|thank you for|got|received|per|following|based on)(?: [a-z]{1,12}){0,2} $',
    '(?:if|in case|should|whenever|unless) (?:[a-z]{1,12} ){0,2}$',
    '(?:if|in case|should|whenever) (?:you|anything|something|it|that|this|they|there|any)…(?:ever|again|also|later|too|more|else|instead|change[sd]?|different|wrong|breaks?|comes? back|recurs?|fails?|happens?|issues?|problems?|disagree|trouble|off|prefer|rather|want|like)…$',
    '(?:says?|said|shows?|reads?|prints?|displays?|asks?|asking|prompts?|tells?|labell?ed|titled|wrote|writes)(?: (?:now|them|users?|the user|you))?(?: to)?[:,]? $',
    '(?:users?|customers?|admins?|visitors?|they|callers?|people|players?|managers?) (?:can|could|may|must|will|now)…$',
    '(?:script|command|tool|cli|wizard|installer|prompt|dialog|form|hook|app|bot|workflow|modal|page) (?:will |now |then |also |always ){1,2}…$',
    'you (?:can|could|may)…$|feel free…$',
  ],
  cancel: [
    `${TELL} (?:how (?:it|that|this|they) (?:goes|go|works|looks|turns)|how you get on|what you think|what else|your thoughts|(?:when|whenever) you (?:need|have (?:more|another|anything)|want (?:more|to pick)))`,
    'if you (?:ever|change your mind)|next time|in (?:the )?future|going forward|from now on|some ?day|down the (?:line|road)',
    '(?:needed|required)(?: from you)?: (?:none|no|nothing|n/a)|need (?:nothing|no |anything)|blockers?: (?:none|no)',
    'as you (?:asked|requested|said|instructed)|(?:and|but) (?:you (?:gave|approved|answered|confirmed)|(?:i )?got it)|that came through',
    '(?:say the word|say so|tell me|shout) if|(?:next|new) (?:task|request|instruction)|^(?:understood|noted|got it|will do)',
    '(?:it|which|that) (?:was|had been) your|^(?:good|great|right) call',
  ],
  release: [
    'nothing (?:is |else |more |further )?(?:needed|required) from you|no (?:action|reply|response|input|decision) (?:is )?(?:needed|required)',
    'nothing (?:for you to do|you need to do)|(?:do not|not) need anything from you',
  ],
  courtesy: [
    '(?:anything|something) (?:else|more|further)(?! (?:i should (?:know|avoid)|that (?:uses|depends|reads)|using|depend~|us(?:e|es)|read~|rel(?:y|ies)|call~|writ~|running))',
    '(?:any|have) (?:(?:other|more|further) )?questions|^questions\\?|what else (?:can|would|do)',
    '(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do for)|(?:need|want|like) (?:any )?(?:more|further) help',
    '(?:does|did|do) (?:that|this|these|it)(?: all)? (?:help|make sense|answer|clear|clarify)|^makes? sense|hope (?:that|this) helps',
    '^(?:so,? |and )?what(?: is)? next\\?|what (?:would you like|do you want)(?: me)? to (?:work on|tackle|do) (?:next|today)',
    '(?:right|huh|eh|no)\\? ?[^\\w\\s]|(?:neat|nice|cool|weird|funny|odd|simple|easy|not bad|better), (?:right|huh|eh|is not it)\\?|who knew|who would have',
  ],
  unmarkedQuestion: [
    '^(?:(?:so|ok|now),? )?(?:(?:should|shall|may|can) (?:i|we)|do you (?:want|prefer|have|know)|would you (?:like|prefer|rather)|want me to|are you (?:ok|sure|happy)|ok(?:ay)? to|(?:which|what|how|where)(?: [a-z]{1,12}){0,3} (?:do you|would you|should i|should we)) (?!need|ever)',
    '(?:should|shall) i:?$',
  ],
  addressed: [
    '(?:should|shall|may|can|could|do|am) (?:i|we)|you|your|yours|(?:want|like|need) me to|should',
    '(?:ok|okay|alright|fine|good|ready|safe|clear) (?:to|if|with|by)|^(?:proceed|continue|go ahead|approve|confirm|agreed?|thoughts|ok|okay|ship|merge|deploy|push|delete|apply|keep|go)',
    '(?:sounds?|looks?) (?:good|ok|okay|right)|any (?:objections?|preference)|acceptable|intended|intentional|on purpose|deliberate|^which|question',
  ],
  rhetorical: [
    '^(?:(?:so|and|but|now|ok|then),? ){0,2}(?:why|how come|how|what|where (?:did|was|were|does)|who (?:was|calls))',
    '^(?:(?:so|and|but) )?(?:the |my |one |root |net |end |good |bad ){0,2}(?:[a-z]{1,12} )?(?:cause|culprit|fix|result|catch|problem|reason|verdict|answer|issue|upshot|bug|news|trick|outcome|downside|difference|solution|version|part|impact|cost|trade-?off|story)\\?',
    '^(?:and|but) the|^(?:remember|guess|ever|curious|wondering|surprised|worried|sound familiar)|^(?:want|need|prefer) to (?:try|see|run|reproduce|check|verify|undo|revert|roll)',
  ],
  answer: [
    '^(?:yes|no|nope|yep|yeah)(?= ?(?:$|[.,!:;—–-]))|^(?:not (?:really|quite|at all|yet|any ?more|in|much|necessarily|exactly|here|for|with|by|today|that|entirely)|because|turns out|it turn(?:s|ed) out|short answer|answer|a:|mostly|partly|almost|sort of|kind of|apparently|absolutely|definitely|hardly|barely|unlikely|probably not|maybe, but|in short|only (?:if|when|in|for|the|on|one)|nothing|none|neither|nobody|never|simple)',
    '^(?:it|they|there|we|you|i|that) (?:is|was|are|were|does|do|did|can|cannot|could|will|would|should|has|have)(?: not| now)?(?= ?(?:$|[.,!:;—–]))',
    '(?:says?|said|so|answer is|answer was) (?:no|yes)|i (?:decided|concluded|went with|chose|opted|settled|ruled)|so i (?:kept|removed|did|used|added)',
    '^i (?:checked|tested|measured|verified|tried|looked|ran|benchmarked|profiled|thought|considered|grepped|searched)(?!…(?:cannot|could not|not sure|but))',
  ],
  unsure: [
    'i (?:cannot|could not|do not|did not) (?:find|tell|know|see|work out|determine|want|verify)|not sure|unsure|unclear|ambiguous|i (?:need|will need|would need)',
    '(?:ticket|spec|issue|brief|docs?|readme|design|requirements?) (?:does not|do not|is silent|only says|says)|if (?:so|not|yes|it is)|depends on|that (?:decides|determines|changes|affects)|the answer (?:changes|decides)|i have not|i would|i will|otherwise',
  ],
  content: [
    'faqs?|survey|quiz|questionnaire|interview|checklist|template|flash ?cards?|poll|q&a|retro~|agenda|headings?|headlines?|titles?|subject lines?|taglines?|placeholders?|prompts|strings|copy|tooltips?|wording|labels?',
    '(?:sample|example|test|eval|practice|discussion|security|suggested|starter|screening|research|review) (?:questions?|queries|inputs?|cases?|utterances)|your (?:[a-z]{1,8} )?questions?',
    '(?:asks|asked|wrote|writes|says|said|reads|shows|prints|displays|answers|answered|covers|handles|commented|replied|wondered|wondering)(?: [a-z]{1,10}){0,4}[:,]',
    'asked myself|i wondered|you (?:asked|might (?:ask|wonder)|may (?:ask|wonder))|question (?:was|i (?:had|asked))|^q\\d?[:.]',
    '(?:added|wrote|written|generated|drafted|created|saved|translated|collected|sent|posted)…(?:questions|entries|sections|queries)|questions (?:that|it|the|to ask|users|customers|people)',
    '(?:message|text|prompt|dialog|title|heading|banner|question|line|comment) (?:is now|now|is|to|was):',
  ],
  forOwner: [
    '(?:questions?|things?|points?|decisions?|items?) (?:for|from) you|before i|i (?:need|cannot)|^(?:open|a few|some|two|three|quick|clarifying|remaining|outstanding) questions|please (?:answer|confirm)|i have…questions?',
  ],
  pick: [
    'which|pick|choose|choice|select|prefer~|rather|decide|decision|your call|up to you|depends on you|over to you|a letter|a number|the number|the letter',
    'how (?:do|would|should|shall)|what (?:do you|would you|should|shall|now|will it)|where (?:should|do you)|(?:should|shall) i:?$|me to:?$|(?:[1-4a-d]),? or [2-5b-e]|go with',
  ],
  alternatives: [
    'options?|alternatives?|choices?|approaches|ways?|paths|routes|candidates|possibilities|directions|strategies|either|one of|(?:i|we) (?:can|could):?$',
  ],
  steps: [
    'plan|steps?|done|so far|changes|changed|completed|finished|summary|status|checked|tried|found|findings|results?|did|will|would|affected|following (?:files|branches)|in order',
  ],
  recommends: [
    'recommend~|suggest|i would (?:go|pick|choose|take|do|use|lean|vote|say)|i (?:lean|am leaning|prefer|favou?r|vote)|leaning|my (?:pick|preference|vote|choice|suggestion)|preferred',
  ],
}
