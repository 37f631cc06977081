import { CREDENTIALS_HEADER, type Failure } from '../base/protocol.ts'
import type { InputOf, OperationName, OutputOf } from '../daemon/operations.ts'

/** Takes the token, or a ticket for it, out of the address. Storage is per port, where a cookie would not be. */
export async function signIn(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1))
  if (!given.has('token') && !given.has('ticket')) return
  history.replaceState(null, '', '/')
  const redeemed = given.has('ticket') ? await fetch(`/ticket/${given.get('ticket')}`, { method: 'POST' }) : undefined
  const token = redeemed?.ok ? await redeemed.json() : given.get('token')
  if (token) localStorage.setItem('token', token)
}

export const post = (path: string, input: unknown, signal?: AbortSignal) =>
  fetch(path, {
    method: 'POST',
    body: JSON.stringify(input),
    headers: { [CREDENTIALS_HEADER]: encodeURIComponent(JSON.stringify({ token: localStorage.getItem('token') })) },
    signal,
  })

export async function call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const response = await post(`/op/${name}`, input).catch(() => {
    throw new Error('Rostrum cannot be reached, so nothing was sent.')
  })
  const body = await response.json()
  if (!response.ok) throw new Error((body as Failure).message)
  return body
}
