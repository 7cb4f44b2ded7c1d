// These tests stand in for the binary. Those in internal/e2e run the real one.
import type { Args, On } from 'claude-code'
import { type Engine, expect, test } from 'claude-code/testing'

const opus = 'claude-opus-5-5'
const usage = {
  input_tokens: 1, output_tokens: 1, model: opus,
  cache_read_input_tokens: 0, cache_creation_input_tokens: 0,
}
const routed = (route: object, more = {}) =>
  JSON.stringify({ protocol: 2, route, ...more })

// host answers for the engine, and for the binary with what `reply` gives.
function host(on: On, reply: (event: string) => string, refuses = '') {
  const seen = {
    events: [] as string[], sent: [] as string[], log: [] as string[],
  }
  on('session.id', () => ({ value: 'session' }))
  on('session.cwd', () => ({ value: '/project' }))
  on('session.info', () => ({ value: { transcriptPath: '' } }))
  on('session.usage', () => ({
    value: { startedAt: 0, context: { window: 1 }, rateLimits: [] },
  }))
  on('settings.read', () => ({ value: {} }))
  on('command.list', () => ({ value: [] }))
  on('ui.invalidate', () => ({ value: undefined }))
  on('ui.log', (_, e) => (seen.log.push(e.text), { value: undefined }))
  on('process.run', (_, e) => {
    const { event }: { event: string } = JSON.parse(e.init?.stdin ?? '')
    seen.events.push(event)
    return { value: {
      exitCode: 0, stdout: reply(event), stderr: '',
      isStdoutTruncated: false, isStderrTruncated: false,
    } }
  })
  on('turn.step', async function* (_, { turnId, index, model, effort }) {
    seen.sent.push(`${model}@${effort}`)
    const result = { turnId, index, answer: '', toolUses: [] }
    if (model === refuses) return { ...result, stopReason: null, usage: null }
    return { ...result, stopReason: 'end_turn', usage }
  })
  on('tool.call', () => (seen.sent.push('tool'), { result: 'ran' }))
  return seen
}

async function step($: Engine, index: number) {
  const e: Args<'turn.step'> = {
    turnId: 'turn', index, model: opus, effort: 'medium', messageCount: 1,
  }
  for await (const _ of $.turn.step(e));
}

test('one answer serves a whole turn', async ($, on) => {
  const seen = host(on, () => routed({ effort: 'low' }))
  await step($, 0)
  await $.tool.call({ tool: 'Bash', command: 'true' })
  await step($, 1)
  expect(seen.sent).toEqual([`${opus}@low`, 'tool', `${opus}@low`])
  expect(seen.events).toEqual(['session.start', 'turn.step'])
})

test('rubbish changes nothing and is told once', async ($, on) => {
  const seen = host(on, () => '{"route": {"effort": "max"}}')
  await step($, 0)
  await $.tool.call({ tool: 'Skill', skill: 'any' })
  await step($, 1)
  expect(seen.sent).toEqual([`${opus}@medium`, 'tool', `${opus}@medium`])
  expect(seen.log.length).toBe(1)
})

test('a refused model is retried on the fallback', async ($, on) => {
  const answer = routed({ model: 'gone', effort: 'low' }, { fallback: opus })
  const seen = host(on, () => answer, 'gone')
  await step($, 0)
  expect(seen.sent).toEqual(['gone@low', `${opus}@low`])
  expect(seen.events.at(-1)).toBe('turn.refused')
})

test('only the tools that are listened for are reported', async ($, on) => {
  const listen = { pre: '^Bash ', timeoutMs: 1000 }
  const seen = host(on, event =>
    routed({}, { listen, deny: event === 'tool.pre' ? 'no' : undefined }))
  await step($, 0)
  await $.tool.call({ tool: 'Read', file_path: 'a' })
  const denied = await $.tool.call({ tool: 'Bash', command: 'true' })
  expect(denied.deny).toBe('no')
  expect(seen.sent).toEqual([`${opus}@medium`, 'tool'])
  expect(seen.events).toEqual(['session.start', 'turn.step', 'tool.pre'])
})

test('a hook that fails runs the tool once', async ($, on) => {
  const seen = host(on, () => routed({}, { listen: { post: '(' } }))
  await step($, 0)
  await $.tool.call({ tool: 'Bash', command: 'true' })
  await $.tool.call({ tool: 'Bash', command: 'true' })
  expect(seen.sent).toEqual([`${opus}@medium`, 'tool', 'tool'])
  expect(seen.log.length).toBe(1)
})
