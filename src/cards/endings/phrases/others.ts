import type { Language } from './cues.ts'

const TURKISH: Language = {
  letters: /[ğışçü]/,
  words: 'bir neden hangi evet',
  request: ['lütfen…(?:onayla|seç|belirt|gönder)|(?:onay|karar|yanıt|cevab)ı?nızı bekl|onayınız(?:a ihtiyac| gerek)'],
  courtesy: ['başka bir (?:şey|konu|isteğ|soru)'],
  addressed: ['[ae]yim mi|[ae]yım mı|ister mi|hangi|misiniz'],
  rhetorical: ['^(?:neden|niçin|sorun neydi)'],
  answer: ['^(?:evet|hayır|çünkü)'],
}

const INDONESIAN_AND_VIETNAMESE: Language = {
  letters: /[ăđơư\u1ea0-\u1ef9]/,
  words: 'yang saya anda sudah ada untuk tidak mohon tolong silakan menunggu butuh kenapa mengapa tôi',
  request: [
    '(?:mohon|tolong|silakan) (?:konfirmasi|pilih|setujui)|(?:menunggu|butuh) (?:konfirmasi|persetujuan|keputusan)',
    '(?:vui lòng|hãy) (?:xác nhận|chọn|cung cấp)|(?:chờ|cần) bạn',
  ],
  cancelBefore: ['(?:tidak|không) $'],
  courtesy: ['ada (?:lagi|hal lain|yang lain)|gì (?:nữa|khác|thêm)|thêm gì'],
  addressed: ['\\b(?:anda|saya|boleh)\\b|bạn|tôi'],
  rhetorical: ['^(?:mengapa|kenapa|tại sao|vì sao)'],
  answer: ['^(?:karena|vì )'],
}

const ARABIC_HEBREW_AND_HINDI: Language = {
  letters: /[\u05d0-\u05ea\u0621-\u064a\u0904-\u0939]/,
  request: [
    '(?:يرجى|الرجاء) (?:ال)?(?:تأكيد|اختيار|موافقة)|(?:بانتظار|أنتظر|أحتاج(?: إلى)?) (?:موافقتك|ردك|قرارك|تأكيدك)',
    'נא לאשר|אנא אשר|ממתין לאישור',
    'कृपया…(?:पुष्टि|चुनें|बताएं|बताइए)|आपकी (?:मंज़ूरी|अनुमति|पुष्टि) (?:चाहिए|का इंतज़ार)',
  ],
  courtesy: ['شيء آخر|משהו נוסף|עוד משהו|और कुछ|कुछ और'],
  addressed: ['تريد|تفضل|يمكنني|האם|क्या मैं|आप'],
  rhetorical: ['لماذا|למה|क्यों'],
  answer: ['^(?:نعم|لأن|क्योंकि)'],
}

export const OTHERS = [TURKISH, INDONESIAN_AND_VIETNAMESE, ARABIC_HEBREW_AND_HINDI]
