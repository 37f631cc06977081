import { expandQuoted, expandValue } from './expand.ts'
import type { Frame, Reading } from './frame.ts'
import type { Redirection } from './syntax.ts'
import type { Invocation, Word } from './types.ts'
import { literal, pathOf } from './word.ts'

const MOST_INHERITED = 16

/** The frame of a command or group under its redirections. */
export function redirected(nodes: readonly Redirection[], frame: Frame, reading: Reading): Frame {
  if (!nodes.length) return frame
  const inner = { ...frame, redirects: frame.redirects.slice(-MOST_INHERITED) }
  for (const node of nodes) {
    if (node.type === 'HereDoc') {
      inner.stdin = { kind: 'text', text: hereDocText(node, frame, reading) }
      continue
    }
    if (!node.target) continue
    const target = expandValue(node.target, frame, reading)
    const path = pathOf(target, frame.scope.cwd)
    if (node.type === 'HereString') {
      inner.stdin = { kind: 'text', text: target }
    } else if (node.target.parts?.[0]?.type === 'ProcessSubstitution') {
      if (node.operator === '<') inner.stdin = { kind: 'pipe', from: target.from }
    } else if (node.operator === '<') {
      inner.stdin = { kind: 'file', path }
      inner.redirects.push({ mode: 'read', target })
    } else if (!node.operator.endsWith('&') || !/^(\d+|-)$/.test(target.text)) {
      const append = node.operator.endsWith('>>')
      inner.redirects.push({ mode: append ? 'append' : 'write', target })
      if (node.descriptor?.type === 'FileDescriptor' && node.descriptor.value !== 1) continue
      const writers: Invocation[] = []
      inner.sink = writers
      if (path) reading.noteWrite(path, writers, append)
    }
  }
  return inner
}

function hereDocText({ body, delimiter }: Redirection & { type: 'HereDoc' }, frame: Frame, reading: Reading): Word {
  if (body.parts) return expandQuoted(body.parts, frame, reading)
  return literal(delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, '$1'))
}
