// What the plugin remembers between events. The binary remembers the rest.
import type { Answer, Listen } from './protocol'

// A loop is the main one or a sub-agent's.
export type Loop = {
  text?: string // with which its turn began, until the binary has heard of it
  call?: string // the tool call that started the sub-agent
  asked?: string // the request that `answer` is for; without it, ask again
  answer: Answer
  watch?: boolean // report each tool call when it is done
}

export type State = {
  session: string
  headless: boolean
  ended: boolean // the session's end is being reported
  yielded: boolean // another copy of the plugin routes this session
  hungUntil: number
  listen: Listen
  aliases: Record<string, string | undefined> // the host's words for each
  spinner: string
  context: string[] // for the first prompt
  tasks: string[] // typed after a command that is still running
  told: Set<string>
  commands: Set<string> // that the plugin has registered
  loops: Map<string, Loop>
  spawning: Set<Promise<unknown>>
  efforts: Map<string, unknown> // of Agent calls, by tool_use_id
  confirmations: Map<string, string> // to put to the user, by tool_use_id
  refresh?: { cancel: () => void } // the timer for the prompt cache
}

export function newState(): State {
  return {
    session: '',
    headless: true,
    ended: false,
    yielded: false,
    hungUntil: 0,
    listen: { timeoutMs: 5000 },
    aliases: {},
    spinner: '',
    context: [],
    tasks: [],
    told: new Set(),
    commands: new Set(),
    loops: new Map(),
    spawning: new Set(),
    efforts: new Map(),
    confirmations: new Map(),
  }
}

export function loopOf(s: State, agentId = ''): Loop {
  const loop = s.loops.get(agentId) ?? { answer: {} }
  s.loops.set(agentId, loop)
  return loop
}
