import { type Invocation, parseOptions, pathOf, textsOf, type Word } from '../../shell/index.ts'

/** A call of a web API, by whichever client. */
export interface HttpRequest {
  method: string
  /** Without scheme, credentials and query. For `gh api` and `glab api` it starts at the path. */
  url: string
  /** The query, the fields and the body, as text. */
  body: string
  known: boolean
}

interface Client {
  valued: string
  method: string[]
  /** The options that send data, and so make the request a POST. */
  data: string[]
}

const HOSTED_API: Client = {
  valued: '-X -H -f -F -q -t -p -R --method --header --field --raw-field --jq --template --input --hostname --cache',
  method: ['-X', '--method'],
  data: ['-f', '-F', '--field', '--raw-field', '--input'],
}
const CURL_DATA = '-d -F --data --data-raw --data-binary --data-urlencode --json --form'
const HTTPIE: Client = { valued: '-a -A -o --auth --auth-type --output --raw', method: [], data: ['--raw'] }

const CLIENTS = new Map<string, Client>([
  ['gh', HOSTED_API],
  ['glab', HOSTED_API],
  ['http', HTTPIE],
  ['https', HTTPIE],
  ['xh', HTTPIE],
  [
    'curl',
    {
      valued: `${CURL_DATA} -X -H -u -o -w -A -b -c -e -m -T -x --request --header --user --output --write-out --url
        --max-time --retry --connect-timeout --upload-file --oauth2-bearer`,
      method: ['-X', '--request'],
      data: CURL_DATA.split(' '),
    },
  ],
  [
    'wget',
    {
      valued: '-O --method --header --post-data --body-data --post-file',
      method: ['--method'],
      data: ['--post-data', '--body-data', '--post-file'],
    },
  ],
])

export function httpRequestsOf(invocation: Invocation): HttpRequest[] {
  const client = CLIENTS.get(invocation.program)
  if (!client) return []
  const options = parseOptions(invocation.args, client.valued)
  let urls = [...options.operands, ...options.values('--url')]
  const data = options.values(...client.data)
  let method = options.value(...client.method)?.text
  if (options.has('--help') || (client === HOSTED_API && urls.shift()?.text !== 'api')) return []
  if (client === HTTPIE) {
    if (/^(get|put|post|patch|delete|head)$/i.test(urls[0]?.text ?? '')) method = urls.shift()?.text
    data.push(...urls.slice(1).filter(({ text }) => /^[\w-]+:?=(?!=)/.test(text)))
    urls = urls.slice(0, 1)
  }
  const reads = !data.length || (invocation.program === 'curl' && options.has('-G', '--get'))
  method ??= options.has('-T', '--upload-file') ? 'PUT' : reads ? 'GET' : 'POST'
  if (method.toUpperCase() === 'GET') return []
  const body = [
    ...textsOf(data),
    ...data.slice(0, 8).map((word) => fileBehind(word, invocation)),
    inputOf(invocation),
  ].join('\n')
  return urls.slice(0, 16).map((url) => {
    const [address = '', query = ''] = url.text.replace(/^\w+:\/\/([^/]*@)?/, '').split('?')
    return {
      method: method.toUpperCase(),
      url: address.replace(/^\/|\/$/g, ''),
      body: `${query}\n${body}`,
      known: url.known,
    }
  })
}

function fileBehind(word: Word, { cwd, readFile }: Invocation): string {
  const name = /^(?:\w+=)?@(.+)|^([\w./-]+\.json)$/.exec(word.text)
  const path = name && pathOf({ ...word, text: name[1] ?? name[2] ?? '' }, cwd)
  return (path && readFile(path)) || ''
}

/** The text on standard input, as far as the line and its files show it. */
export function inputOf({ stdin, readFile }: Invocation, depth = 3): string {
  if (stdin?.kind === 'file') return readFile(stdin.path) ?? ''
  if (stdin?.kind === 'text') return stdin.text.text
  const last = stdin?.kind === 'pipe' && depth ? stdin.from.at(-1) : undefined
  return last ? `${textsOf(last.args).join(' ')}\n${inputOf(last, depth - 1)}` : ''
}

/** A field's value, whether it was sent as JSON, a form, a query or a GraphQL argument. */
export const fieldOf = (body: string, name: string): string | undefined =>
  [...body.matchAll(new RegExp(String.raw`\b${name}\\?"? {0,4}(?::=|[:=]) {0,4}\\?"?([\w./$-]+)`, 'g'))]
    .map((match) => match[1] as string)
    .find((value) => !value.startsWith('$') && !/^(String|ID|GitObjectID)$/.test(value))
