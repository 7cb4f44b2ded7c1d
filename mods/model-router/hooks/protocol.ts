// What passes between the plugin and `router hook`. The binary's own side of it
// is internal/host/claudecode/wire.go.
import type {
  CommandSpec, ModelCompleteRequest, ModelEffort, ToolSpec,
} from 'claude-code'

// The plugin takes no answer with another number.
export const protocol = 2

export type Route = { model?: string; effort?: ModelEffort }

// Which tool calls to report, as patterns over "Tool command".
export type Listen = { pre?: string; post?: string; timeoutMs: number }

// A request to a model, on the user's own login.
export type Question = { id: string; request: ModelCompleteRequest }

export type Answer = {
  protocol?: number
  listen?: Listen
  log?: string[]
  faults?: string[] // each is shown once in a session

  route?: Route
  fallback?: string // the model to retry on, if the API refuses the route's
  spinner?: string

  text?: string // the answer to a command or a tool
  prompt?: string // to submit, or to start a sub-agent with
  answered?: boolean // the skill need not load

  context?: string[]
  deny?: string
  ask?: string
  input?: object
  watch?: boolean // report each tool call of this loop when it is done

  questions?: Question[]
  refreshInMs?: number

  commands?: CommandSpec[]
  tool?: ToolSpec
}
