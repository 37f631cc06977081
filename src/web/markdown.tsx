import { lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { ComponentChildren } from 'preact'
import { useMemo } from 'preact/hooks'

const isWebLink = (href: string) => /^https?:\/\//i.test(href)

const diffClass = (line: string) => (line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : undefined)

export const Diff = ({ text }: { text: string }) =>
  text.split('\n').map((line) => <span class={diffClass(line)}>{`${line}\n`}</span>)

function Table({ header, rows }: Tokens.Table) {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell) => (
            <th>{nodes(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((cell) => (
              <td>{nodes(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** Tokens become elements and never HTML, so markup in an agent's text stays text. Images are links: nothing is fetched. */
function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'paragraph':
      return <p>{nodes(token.tokens)}</p>
    case 'heading':
      return <p class="heading">{nodes(token.tokens)}</p>
    case 'code':
      return <pre>{token.lang === 'diff' ? <Diff text={token.text} /> : token.text}</pre>
    case 'codespan':
      return <code>{token.text}</code>
    case 'blockquote':
      return <blockquote>{nodes(token.tokens)}</blockquote>
    case 'list': {
      const items = token.items.map((item) => <li>{nodes(item.tokens)}</li>)
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>
    }
    case 'table':
      return <Table {...token} />
    case 'strong':
      return <strong>{nodes(token.tokens)}</strong>
    case 'em':
      return <em>{nodes(token.tokens)}</em>
    case 'del':
      return <del>{nodes(token.tokens)}</del>
    case 'br':
      return <br />
    case 'hr':
      return <hr />
    case 'link':
    case 'image':
      if (!isWebLink(token.href)) return token.raw
      return (
        <a href={token.href} title={token.href} target="_blank" rel="noreferrer noopener">
          {token.type === 'link' ? nodes(token.tokens) : token.text || token.href}
        </a>
      )
    case 'text':
      return token.tokens ? nodes(token.tokens) : token.raw
    case 'escape':
      return token.text
    default:
      return token.raw
  }
}

const nodes = (tokens: Token[]) => tokens.map((token) => node(token as MarkedToken))

export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => {
    try {
      return nodes(lexer(text, { gfm: true, breaks: true }))
    } catch {
      // Nesting deep enough to overflow the stack must not take the desk down with it.
      return <pre>{text}</pre>
    }
  }, [text])
  return <div class="markdown">{content}</div>
}
