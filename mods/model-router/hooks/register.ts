// Forwards events to `router hook` and applies its answers. All policy is in
// the binary. On any failure an event passes through unchanged.
//
// The host lets `$` be passed only to functions of this file, so all that calls
// the host is here. No hook is on an event that managed machines hide.
import type {
  Args, EngineInterface as Host, Next, Register, StreamNext, ToolCallResult,
  TurnStepChunk,
} from 'claude-code'
import { binary } from './binary'
import { type Answer, protocol, type Question } from './protocol'
import { type Loop, loopOf, newState, type State } from './state'

const aliases = ['haiku', 'sonnet', 'opus', 'fable']
const hungMs = 60_000 // for which a binary that hung is left alone
const learnMs = 60_000 // that an event may take if no prompt waits for it
const maxOutput = 16_384 // characters of a tool's output or a turn's answer

// Talking to the user.

function tell($: Host, s: State, key: string, text = key) {
  if (!s.told.has(key)) $.ui.log(text)
  s.told.add(key)
}

function failed($: Host, s: State, hook: string, why: unknown) {
  tell($, s, hook, `${hook} passed through unrouted (${String(why)})`)
}

// optional gives undefined where the host lacks or refuses a call, so that this
// costs only the feature that needs it.
async function optional<T>(call: () => T | Promise<T>) {
  try {
    return await call()
  } catch {
    return undefined
  }
}

// Talking to the binary.

async function run($: Host, s: State, event: string, more: object) {
  const [cwd, model, info, usage, settings] = await Promise.all([
    $.session.cwd(),
    optional(() => $.session.model()),
    optional(() => $.session.info()),
    optional(() => $.session.usage()),
    optional(() => $.settings.read()),
  ])
  const stdin = JSON.stringify({
    event, cwd, model, info, usage, settings,
    session: s.session, headless: s.headless, aliases: s.aliases, ...more,
  })
  const waitedFor = event !== 'session.idle' && event !== 'judge.answered'
  const timeoutMs = waitedFor ? s.listen.timeoutMs : learnMs
  const deadline = Date.now() + timeoutMs
  const done = await $.process.run([binary, 'hook'], { stdin, timeoutMs })
    .catch((why: unknown) => {
      if (Date.now() < deadline) throw `${String(why)}; ${howToInstall}`
      s.hungUntil = Date.now() + hungMs
      throw why
    })
  if (Date.now() >= deadline) s.hungUntil = Date.now() + hungMs
  if (done.exitCode !== 0) {
    throw `exit ${done.exitCode}: ${done.stderr.slice(0, 200).trim()}`
  }
  const answer: Answer = JSON.parse(done.stdout)
  if (answer.protocol !== protocol) {
    throw 'the plugin and the binary differ in version; update both'
  }
  return answer
}

const howToInstall = binary === 'router'
  ? 'put `router` on PATH: run `go install ./cmd/router` in a clone of this ' +
    "plugin's repository, or unpack a release archive"
  : 'run `router install` again'

// ask never throws: a fault is told once, and answers with no change.
async function ask(
  $: Host, s: State, event: string, more: object = {},
): Promise<Answer> {
  try {
    if (event !== 'session.end' && !s.ended) await join($, s)
    if (s.yielded) return {}
    if (Date.now() < s.hungUntil && event !== 'command.run') return {}
    const answer = await run($, s, event, more)
    s.listen = answer.listen ?? s.listen
    answer.log?.forEach(line => $.ui.log(line))
    answer.faults?.forEach(fault => tell($, s, fault))
    return answer
  } catch (why) {
    failed($, s, 'router hook', why)
    return {}
  }
}

// change reports an event after which a loop's route may be another.
async function change(
  $: Host, s: State, event: string, more: object, agentId?: string,
) {
  const answer = await ask($, s, event, more)
  loopOf(s, agentId).asked = undefined
  return answer
}

// Starting a session.

// join starts a session when its id is first seen: /clear announces none.
async function join($: Host, s: State) {
  const session = await $.session.id()
  if (session === s.session) return
  s.session = session
  s.spinner = ''
  s.told.clear()
  s.yielded = !await claim($, s)
  if (s.yielded) return

  await learnAliases($, s)
  const answer = await ask($, s, 'session.start')
  s.context = answer.context ?? []
  const { tool } = answer
  if (tool) await optional(() => $.tool.register(tool))
  const taken = await commandsOf($, s)
  const route = {
    name: 'route', description: 'Show or pin the model and effort',
    argumentHint: '[help]', immediate: true,
  } as const
  for (const command of [route, ...answer.commands ?? []]) {
    if (command !== route && taken.includes(command.name)) continue
    await optional(() => $.command.register(command))
    s.commands.add(command.name)
  }
}

// claim reports whether this copy of the plugin is the one to route the session.
// Of two that are installed, the first to ask is.
async function claim($: Host, s: State) {
  const holder = await optional(() => $.env.get('ROUTER_PLUGIN'))
  const own = `${s.session} ${$.plugin.root}`
  if (holder?.startsWith(`${s.session} `)) return holder === own
  await optional(() => $.env.set('ROUTER_PLUGIN', own))
  return true
}

// learnAliases finds out which model the host means by each alias, and sends no
// request: the host refuses a reply longer than any model gives, and names it.
async function learnAliases($: Host, s: State) {
  const impossible = { prompt: '.', maxTokens: 1e9, timeoutMs: 1 }
  await Promise.all(aliases.map(async model => {
    try {
      const result = await $.model.complete({ model, ...impossible })
      s.aliases[model] = result.model
    } catch (refusal) {
      s.aliases[model] = String(refusal)
    }
  }))
}

// commandsOf lists the host's commands and skills, but for the plugin's own.
async function commandsOf($: Host, s: State) {
  const all = await optional(() => $.command.list()) ?? []
  return all.map(command => command.name).filter(name => !s.commands.has(name))
}

// Asking a model.

// complete carries one question, and returns what came of it.
async function complete($: Host, { id, request }: Question) {
  try {
    return { id, ...await $.model.complete(request) }
  } catch {
    return { id, reason: 'refused' }
  }
}

// judge reports an event on which the binary learns, and carries its questions.
async function judge($: Host, s: State, event: string) {
  const { questions = [] } = await ask($, s, event)
  await Promise.all(questions.map(async question => {
    const completion = await complete($, question)
    await ask($, s, 'judge.answered', { completion })
  }))
}

// learnSoon lets the binary learn, once the host has written its transcript. A
// headless host would exit first, unless it can be asked to wait.
function learnSoon($: Host, s: State) {
  const learn = () => judge($, s, 'session.idle')
  if (s.headless && canWait($)) {
    $.session.waitUntil($.clock.sleep(120).then(learn), { label: 'router' })
  } else {
    $.clock.after(1000, () => { void learn() })
  }
}

function canWait($: Host) {
  try {
    $.session.waitUntil(Promise.resolve())
    return true
  } catch {
    return false
  }
}

// keepWarm sets the timer for the next refresh of the prompt cache, if any.
function keepWarm($: Host, s: State, { refreshInMs }: Answer) {
  s.refresh?.cancel()
  if (!refreshInMs) return
  s.refresh = $.clock.after(refreshInMs, () => { void refresh($, s) })
}

async function refresh($: Host, s: State) {
  const [question] = (await ask($, s, 'cache.due')).questions ?? []
  if (!question) return
  const completion = await complete($, question)
  keepWarm($, s, await ask($, s, 'cache.refreshed', { completion }))
}

// Routing requests.

// beginning returns what the first request of a turn needs besides the event.
async function beginning($: Host, s: State, text: string) {
  const input = { file_path: 'file', old_string: 'a', new_string: 'b' }
  const check = await optional(() => $.tool.check({ tool: 'Edit', input }))
  const commands = text.includes('<command-') ? await commandsOf($, s) : []
  return { text, commands, editCheck: check?.reason }
}

async function decide($: Host, s: State, e: Args<'turn.step'>, loop: Loop) {
  const { text, call } = loop
  loop.text = undefined
  const more = e.agentId || text === undefined
    ? { e, call }
    : { e, ...await beginning($, s, text) }
  const answer = await ask($, s, 'turn.step', more)
  const [question] = answer.questions ?? []
  if (!question) return answer
  const completion = await complete($, question)
  const second = await ask($, s, 'turn.step', { ...more, completion })
  return second.protocol ? second : answer
}

async function routeOf($: Host, s: State, e: Args<'turn.step'>) {
  const loop = loopOf(s, e.agentId)
  // A sub-agent can be under way before its spawn has returned its id.
  if (e.agentId && !loop.call) await Promise.allSettled(s.spawning)
  const unrouted = `${e.turnId} ${e.model} ${e.effort}`
  if (loop.asked === unrouted) return loop.answer
  loop.asked = unrouted
  loop.answer = await decide($, s, e, loop)
  if (!e.agentId && s.spinner !== (loop.answer.spinner ?? '')) {
    s.spinner = loop.answer.spinner ?? ''
    $.ui.invalidate('ui.render')
  }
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
  if (retried.usage) await change($, s, 'turn.refused', { e }, e.agentId)
  return retried
}

async function spawn(
  $: Host, s: State, e: Args<'agent.spawn'>, next: Next<'agent.spawn'>,
) {
  const effort = s.efforts.get(e.tool_use_id)
  const answer = await ask($, s, 'agent.spawn', { e: { ...e, effort } })
  if (answer.deny) return { deny: answer.deny }
  const model = answer.route?.model ?? e.model
  const prompt = answer.prompt ?? e.prompt
  const changed = model !== e.model || prompt !== e.prompt
  const started = await next(changed ? { ...e, model, prompt } : e)
  if (started.agentId) loopOf(s, started.agentId).call = e.tool_use_id
  return started
}

// Tools.

async function skill(
  $: Host, s: State, e: Args<'tool.call'> & { tool: 'Skill' },
  load: () => Promise<ToolCallResult>,
) {
  const more = { e, commands: await commandsOf($, s) }
  const answer = await change($, s, 'skill.call', more, e.agentId)
  if (answer.answered && answer.text) {
    const result = { success: true, commandName: e.skill }
    return { result, context: [answer.text] }
  }
  const result = await load()
  if (result.deny || result.isError) return result
  await change($, s, 'skill.loaded', more, e.agentId)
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
  if (pre.ask) s.confirmations.set(e.tool_use_id, pre.ask)
  if (e.tool === 'Agent') s.efforts.set(e.tool_use_id, e.effort)
  loop.watch ||= pre.watch

  const began = Date.now()
  const done = await next(pre.input ? { ...e, ...pre.input } : e)
  s.confirmations.delete(e.tool_use_id)
  s.efforts.delete(e.tool_use_id)
  if (done.deny !== undefined) return done

  const result = {
    failed: done.isError,
    text: done.text?.slice(0, maxOutput),
    durationMs: Date.now() - began,
  }
  const post = loop.watch || heard(s.listen.post)
    ? await ask($, s, 'tool.post', { e, result })
    : {}
  const added = [...pre.context ?? [], ...post.context ?? []]
  if (added.length === 0) return done
  return { ...done, context: [...done.context ?? [], ...added] }
}

export const register: Register = on => {
  const s = newState()

  on('session.start', async ($, e, next) => {
    s.headless = !e.isInteractive
    await join($, s)
    if (!s.headless) learnSoon($, s)
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    s.refresh?.cancel()
    s.ended = true
    if (s.session) await judge($, s, 'session.end')
    s.ended = false
    return next(e)
  })
  on('prompt.submit', async ($, e, next) => {
    const answer = await change($, s, 'prompt.submit', { e })
    if (answer.deny) return { drop: answer.deny }
    loopOf(s).watch ||= answer.watch
    const added = [...s.context.splice(0), ...answer.context ?? []]
    return next({ ...e, context: [...e.context ?? [], ...added] })
  }).catch(($, e, next) => (failed($, s, 'prompt', next.error.kind), next(e)))
  on('turn.start', ($, e, next) => {
    loopOf(s, e.agentId).text = e.text
    if (!e.agentId) s.refresh?.cancel()
    return next(e)
  })
  on('turn.step', async function* ($, e, next) {
    return yield* step($, s, e, next)
  })
  on('turn.complete', async ($, e, next) => {
    const brief = { ...e, answer: e.answer.slice(0, maxOutput) }
    const answer = await ask($, s, 'turn.complete', { e: brief })
    if (!e.agentId) {
      keepWarm($, s, answer)
      learnSoon($, s)
    }
    return next(e)
  })
  on('agent.spawn', ($, e, next) => {
    const started = spawn($, s, e, next)
    s.spawning.add(started)
    return started.finally(() => s.spawning.delete(started))
  }).catch(($, e, next) => (failed($, s, 'spawn', next.error.kind), next(e)))
  on('tool.call', ($, e, next) => watch($, s, e, next))
    .catch(($, e, next) => (failed($, s, 'tool', next.error.kind), next(e)))
  on('tool.call', { tool: 'Skill' }, ($, e, next) => {
    return skill($, s, e, () => next(e))
  }).catch(($, e, next) => (failed($, s, 'skill', next.error.kind), next(e)))
  on('tool.call', { tool: 'mcp__model-router__route' }, async ($, e, next) => {
    if (s.yielded) return next(e)
    const { text } = await change($, s, 'tool.route', { e }, e.agentId)
    return { result: text ?? 'Nothing changed: the router gave no answer.' }
  }).catch(() => ({ result: 'Nothing changed: the router failed.' }))
  on('tool.check', async ($, e, next) => {
    const verdict = await next(e)
    const reason = s.confirmations.get(e.tool_use_id ?? '')
    if (!reason || verdict.decision === 'deny') return verdict
    return { decision: 'ask', reason }
  }).catch(($, e, next) => (failed($, s, 'check', next.error.kind), next(e)))
  on('command.run', { command: /^(route|model|effort.*)$/ }, async ($, e, next) => {
    const commands = await commandsOf($, s)
    const { text, prompt } = await change($, s, 'command.run', { e, commands })
    if (prompt) s.tasks.push(prompt)
    if (text) return { text, isTextDisplayOnly: true }
    if (e.command !== 'route' || s.yielded) return next(e)
    return { text: `the router gave no answer; ${howToInstall}` }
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
