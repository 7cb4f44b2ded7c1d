// Forwards events to `router hook` and applies its answers. All policy is in
// the binary. On any failure an event passes through unchanged.
import type {
  Args, CommandSpec, EngineInterface as Host, ModelEffort, Next, Register,
  SkillFrontmatter, StreamNext, ToolCallResult, ToolSpec, TurnStepChunk,
} from 'claude-code'
import { binary } from './binary'

type Route = { model?: string; effort?: ModelEffort }
type Listen = { pre?: string; post?: string; timeoutMs: number }
type Answer = {
  protocol?: number; listen?: Listen; route?: Route; fallback?: string
  text?: string; prompt?: string; spinner?: string; log?: string[]
  faults?: string[]; context?: string[]; deny?: string; ask?: string
  input?: object; watch?: boolean; answered?: boolean
  commands?: CommandSpec[]; tool?: ToolSpec
}
// A loop is the main one or a sub-agent's. `asked` is the host's route that
// `answer` was given for; without it the next step asks again.
type Loop = {
  text?: string; call?: string; asked?: string; answer: Answer; watch?: boolean
}
type State = ReturnType<typeof newState>

const newState = () => ({
  session: '', spinner: '', hungUntil: 0, context: [] as string[],
  listen: { timeoutMs: 5000 } as Listen,
  told: new Set<string>(),
  commands: new Set<string>(),
  loops: new Map<string, Loop>(),
  spawning: new Set<Promise<unknown>>(),
  efforts: new Map<string, unknown>(), // of Agent calls, by tool_use_id
  questions: new Map<string, string>(), // for the user, by tool_use_id
  skills: {} as Record<string, SkillFrontmatter>,
  tasks: [] as string[], // typed after a command that is still running
})

function loopOf(s: State, agentId = ''): Loop {
  const loop = s.loops.get(agentId) ?? { answer: {} }
  s.loops.set(agentId, loop)
  return loop
}

function tell($: Host, s: State, key: string, text = key) {
  if (!s.told.has(key)) $.ui.log(text)
  s.told.add(key)
}

function failed($: Host, s: State, hook: string, why: unknown) {
  tell($, s, hook, `${hook} passed through unrouted (${String(why)})`)
}

async function run($: Host, s: State, event: string, more: object) {
  const [cwd, info, usage, settings] = await Promise.all([
    $.session.cwd(), $.session.info(), $.session.usage(), $.settings.read(),
  ])
  const stdin = JSON.stringify({
    event, session: s.session, cwd, info, usage, settings, ...more,
  })
  const timeoutMs = event === 'session.idle' ? 60_000 : s.listen.timeoutMs
  const deadline = Date.now() + timeoutMs
  const done = await $.process.run([binary, 'hook'], { stdin, timeoutMs })
    .finally(() => {
      if (Date.now() >= deadline) s.hungUntil = Date.now() + 60_000
    })
  if (done.exitCode !== 0) {
    throw `exit ${done.exitCode}: ${done.stderr.slice(0, 200).trim()}`
  }
  const answer: Answer = JSON.parse(done.stdout)
  if (answer.protocol !== 1) throw 'not an answer; run `router install`'
  return answer
}

// ask never throws: a fault is told once, and answers with no change.
async function ask($: Host, s: State, event: string, more: object) {
  try {
    if (event !== 'session.end') await join($, s)
    if (Date.now() < s.hungUntil && event !== 'command.run') return {}
    const answer = await run($, s, event, more)
    s.listen = answer.listen ?? s.listen
    answer.log?.forEach(line => $.ui.log(line))
    answer.faults?.forEach(fault => tell($, s, fault))
    return answer
  } catch (why) {
    failed($, s, 'router hook', why)
    return {} as Answer
  }
}

// join starts a session when its id is first seen: /clear announces none.
async function join($: Host, s: State) {
  const session = await $.session.id()
  if (session === s.session) return
  Object.assign(s, { session, spinner: '', told: new Set() })
  const answer = await ask($, s, 'session.start', {})
  s.context = answer.context ?? []
  if (answer.tool) await $.tool.register(answer.tool)
  const taken = (await $.command.list()).map(command => command.name)
  for (const command of answer.commands ?? []) {
    if (taken.includes(command.name)) continue
    await $.command.register(command)
    s.commands.add(command.name)
  }
}

// change reports an event after which a loop's route may be another.
function change($: Host, s: State, event: string, e: object, agentId = '') {
  return ask($, s, event, { e, skills: s.skills })
    .finally(() => { loopOf(s, agentId).asked = undefined })
}

async function routeOf($: Host, s: State, e: Args<'turn.step'>) {
  const loop = loopOf(s, e.agentId)
  // A sub-agent can be under way before its spawn has returned its id.
  if (e.agentId && !loop.call) await Promise.allSettled(s.spawning)
  const own = `${e.turnId} ${e.model} ${e.effort}`
  if (loop.asked === own) return loop.answer
  const { text, call } = loop
  Object.assign(loop, { asked: own, text: undefined })
  loop.answer = await ask($, s, 'turn.step', {
    e, text, call, skills: s.skills,
  })
  if (!e.agentId) s.spinner = loop.answer.spinner ?? ''
  $.ui.invalidate('ui.render')
  return loop.answer
}

async function* step(
  $: Host, s: State, e: Args<'turn.step'>, next: StreamNext<'turn.step'>,
) {
  const { route, fallback } = await routeOf($, s, e)
  const stream = next({ ...e, ...route })
  if (!fallback) return yield* stream
  // The engine's own chunks wait for the model's first, so that a refusal
  // leaves no error in the transcript.
  const held: TurnStepChunk[] = []
  let began = false
  for await (const chunk of stream) {
    held.push(chunk)
    began ||= chunk.kind !== 'engine'
    if (began) yield* held.splice(0)
  }
  const result = await stream.result
  if (began || result.usage || next.signal.aborted) {
    yield* held
    return result
  }
  const retried = yield* next({ ...e, ...route, model: fallback })
  if (retried.usage) await change($, s, 'turn.refused', e, e.agentId)
  return retried
}

async function spawn(
  $: Host, s: State, e: Args<'agent.spawn'>, next: Next<'agent.spawn'>,
) {
  const effort = s.efforts.get(e.tool_use_id)
  const answer = await ask($, s, 'agent.spawn', { e: { ...e, effort } })
  if (answer.deny) return { deny: answer.deny }
  const model = answer.route?.model
  const started = await next(model ? { ...e, model } : e)
  if (started.agentId) loopOf(s, started.agentId).call = e.tool_use_id
  return started
}

async function skill(
  $: Host, s: State, e: Args<'tool.call'> & { tool: 'Skill' },
  load: () => Promise<ToolCallResult>,
) {
  const exists = !s.commands.has(e.skill) &&
    (await $.command.list()).some(command => command.name === e.skill)
  const answer = await change($, s, 'skill.call', { ...e, exists }, e.agentId)
  if (answer.answered && answer.text) {
    const result = { success: true, commandName: e.skill }
    return { result, context: [answer.text] }
  }
  const result = await load()
  if (result.deny || result.isError) return result
  await change($, s, 'skill.loaded', e, e.agentId)
  return result
}

// watch tells the binary of the tool calls that it has asked to hear of.
async function watch(
  $: Host, s: State, e: Args<'tool.call'>, next: Next<'tool.call'>,
) {
  const loop = loopOf(s, e.agentId)
  const line = `${e.tool} ${'command' in e ? String(e.command) : ''}`
  const heard = (pattern?: string) => pattern && RegExp(pattern).test(line)
  const pre = heard(s.listen.pre) ? await ask($, s, 'tool.pre', { e }) : {}
  if (pre.deny) return { deny: pre.deny }
  if (pre.ask) s.questions.set(e.tool_use_id, pre.ask)
  if (e.tool === 'Agent') s.efforts.set(e.tool_use_id, e.effort)
  loop.watch ||= pre.watch
  const result = await next({ ...e, ...pre.input })
  s.questions.delete(e.tool_use_id)
  s.efforts.delete(e.tool_use_id)
  if (result.deny !== undefined) return result
  const post = loop.watch || heard(s.listen.post)
    ? await ask($, s, 'tool.post', { e, failed: result.isError }) : {}
  const added = [...pre.context ?? [], ...post.context ?? []]
  if (added.length === 0) return result
  return { ...result, context: [...result.context ?? [], ...added] }
}

// idle lets the binary learn, once the host has written its transcript.
function idle($: Host, s: State) {
  $.clock.after(1000, () => { void ask($, s, 'session.idle', {}) })
}

export const register: Register = on => {
  const s = newState()

  on('session.start', async ($, e, next) => {
    const description = 'Show or pin the model and effort'
    await $.command.register({ name: 'route', description, immediate: true })
    await join($, s)
    idle($, s)
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    if (s.session) await ask($, s, 'session.end', {})
    return next(e)
  })
  on('prompt.submit', async ($, e, next) => {
    const answer = await change($, s, 'prompt.submit', e)
    if (answer.deny) return { drop: answer.deny }
    loopOf(s).watch ||= answer.watch
    const added = [...s.context.splice(0), ...answer.context ?? []]
    return next({ ...e, context: [...e.context ?? [], ...added] })
  }).catch(($, e, next) => (failed($, s, 'prompt', next.error.kind), next(e)))
  on('turn.start', ($, e, next) => {
    loopOf(s, e.agentId).text = e.text
    return next(e)
  })
  on('turn.step', async function* ($, e, next) {
    return yield* step($, s, e, next)
  })
  on('turn.complete', async ($, e, next) => {
    await ask($, s, 'turn.complete', { e: { ...e, answer: '' } })
    if (!e.agentId) idle($, s)
    return next(e)
  })
  on('agent.spawn', ($, e, next) => {
    const started = spawn($, s, e, next)
    s.spawning.add(started)
    return started.finally(() => s.spawning.delete(started))
  }).catch(($, e, next) => (failed($, s, 'spawn', next.error.kind), next(e)))
  on('skill.prompt', ($, e, next) => {
    s.skills[e.skill] = e.frontmatter
    return next(e)
  }).catch(($, e, next) => (failed($, s, 'skill', next.error.kind), next(e)))
  on('tool.call', ($, e, next) => watch($, s, e, next))
    .catch(($, e, next) => (failed($, s, 'tool', next.error.kind), next(e)))
  on('tool.call', { tool: 'Skill' }, ($, e, next) => {
    return skill($, s, e, () => next(e))
  }).catch(($, e, next) => (failed($, s, 'skill', next.error.kind), next(e)))
  on('tool.call', { tool: 'mcp__model-router__route' }, async ($, e) => {
    const { text } = await change($, s, 'tool.route', e, e.agentId)
    return { result: text ?? 'Nothing changed: the router gave no answer.' }
  }).catch(() => ({ result: 'Nothing changed: the router failed.' }))
  on('tool.check', async ($, e, next) => {
    const verdict = await next(e)
    const reason = s.questions.get(e.tool_use_id ?? '')
    if (!reason || verdict.decision === 'deny') return verdict
    return { decision: 'ask', reason }
  }).catch(($, e, next) => (failed($, s, 'check', next.error.kind), next(e)))
  on('command.run', { command: /^(route|effort.*)$/ }, async ($, e, next) => {
    const typed = { ...e, exists: !s.commands.has(e.command) }
    const { text, prompt } = await change($, s, 'command.run', typed)
    if (prompt) s.tasks.push(prompt)
    if (text) return { text, isTextDisplayOnly: true }
    if (e.command !== 'route') return next(e)
    return { text: 'the router gave no answer; run `router doctor`' }
  }).catch(($, e, next) => (failed($, s, 'command', next.error.kind), next(e)))
  // A command may not submit a prompt, and a headless host exits without
  // waiting for a timer. It does wait for the command's row to be stored.
  on('session.append', { door: 'command' }, ($, e, next) => {
    const text = s.tasks.shift()
    if (text) void $.prompt.submit({ text, asUser: true })
    return next(e)
  }).catch(($, e, next) => (failed($, s, 'task', next.error.kind), next(e)))
  on('ui.render', { component: 'Spinner' }, ($, e, next) => {
    if (!s.spinner) return next(e)
    const suffix = `${e.props.suffix} ${s.spinner}`
    return next({ ...e, props: { ...e.props, suffix } })
  })
}
