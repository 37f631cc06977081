const HIDDEN = '[redacted]'

/** Each pattern matches the secret alone, or captures what precedes it. Every repeat is bounded or unambiguous. */
const SECRET_SHAPES: RegExp[] = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/g,
  /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})/g,
  /\b(?:xox[abeprs]|xapp)-[\w-]{10,}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /\bsk-(?:ant-|proj-)[\w-]{16,}|\b(?:sk|xai)-[A-Za-z0-9]{24,}/g,
  /\b(?:[sr]k_(?:live|test)|whsec|npm|hf|dop_v1|shpat)_[A-Za-z0-9]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\b(?:AIza[\w-]{35}|ya29\.[\w-]{20,}|pypi-AgE[\w-]{30,}|SG\.[\w-]{16,64}\.[\w-]{16,})/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token)\s{1,3})(?![$<{])[\w.~+/=-]{6,}/gi,
  /(\bbearer\s{1,3})(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/gi,
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{])[^\s/@]{1,200}(?=@)/g,
  /(\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]["']?[^\s:]{1,100}:)(?![$<{])[^\s"']+/g,
  /(\b[A-Z][A-Z_]{1,40}_KEY=["']?)(?![$<{]|\[redacted)[^\s"']{12,}/g,
  /(\b(?:mysql|mariadb)\w{0,8}\s[^\n]{0,200}?(?<=\s)-p)(?![$<{]|\[redacted)[^\s"']{4,}/g,
  /(--(?:password|token|secret|api-key)[ =]["']?)(?![$<{-])[^\s"']{6,}/g,
]

const SECRET_NAME =
  '(?:pass(?:word|wd|phrase)|_pass|secret|(?<!(?:max|min|num)_)token|(?:api|access|private|secret)[_-]?key)'
SECRET_SHAPES.push(
  new RegExp(String.raw`(${SECRET_NAME}["']?\s{0,3}[:=]\s{0,3}["'])(?![$<{]|\[redacted)[^"'\n]{4,500}(?=["'])`, 'gi'),
  new RegExp(String.raw`(${SECRET_NAME}=)(?![$<{=(]|\[redacted)[^\s"'\x60&;]{4,}`, 'gi'),
  // After a colon it may be prose or a type, so only a value with a digit counts.
  new RegExp(String.raw`(${SECRET_NAME}"?(?:: | = ))(?=[\w+/=!@#%*-]{0,100}\d)[\w+/=!@#%*-]{7,}`, 'gi'),
)

const known = new Set<string>()

/** Names a secret that has no recognisable shape, such as the owner token. */
export const redactAlways = (secret: string): void => void known.add(secret)

/** The one place where secrets are taken out of what is logged, reported or shown. */
export function redact(text: string): string {
  let clean = text
  for (const secret of known) clean = clean.replaceAll(secret, HIDDEN)
  for (const shape of SECRET_SHAPES)
    clean = clean.replace(shape, (_, before) => (typeof before === 'string' ? before : '') + HIDDEN)
  return clean
}
