package claudecode

import (
	"encoding/json"
	"time"

	"example.com/router/routing"
)

// This file holds what passes between the plugin and the binary. The plugin's own
// side of it is mods/model-router/hooks/protocol.ts.

// protocol numbers the format. The plugin takes no answer with another number.
const protocol = 2

// A pluginEvent is one of the host's events, and what the plugin adds to it. Each
// addition may be missing, on a host that lacks or refuses the call for it.
type pluginEvent struct {
	Event    string
	E        json.RawMessage // as the host raised it
	Session  string
	Headless bool
	Model    routing.Model // the session's
	Settings settings
	Usage    sessionUsage
	Info     struct {
		TranscriptPath string
		PromptID       string
		DataRules      []string
	}

	// Aliases holds, for each alias, words of the host's that name the model behind it.
	Aliases map[routing.Model]string

	Text       string      // with which the step's turn began
	EditCheck  string      // what the host would say to an edit at the step
	Call       string      // that started the step's sub-agent
	Commands   []string    // the names of the host's commands and skills
	Completion *completion // of a question or a refresh
	Result     struct {    // of a tool call
		Failed     bool
		Text       string
		DurationMs int64
	}
}

// sessionUsage is the host's $.session.usage().
type sessionUsage struct {
	Context    struct{ Tokens int64 }
	RateLimits []struct {
		Kind        string
		PercentUsed float64
		ResetsAt    string
	}
	PromptCache *struct {
		IsWarm         bool
		ExpiresAt      float64 // in Unix milliseconds
		TTL            string
		LastMissCauses []string
		RecacheTokens  *int64
	}
}

// tokenUsage is what one or more requests were billed for.
type tokenUsage struct {
	Model       routing.Model
	Input       int64 `json:"input_tokens"`
	Output      int64 `json:"output_tokens"`
	CacheRead   int64 `json:"cache_read_input_tokens"`
	CacheWrite  int64 `json:"cache_creation_input_tokens"`
	ShortWrites int64 `json:"ephemeral_5m_input_tokens"`
	HourWrites  int64 `json:"ephemeral_1h_input_tokens"`
}

// A completion is the result of the host's $.model.complete, with the question's ID.
type completion struct {
	ID         string
	IsAnswered bool
	Text       string
	Reason     string
	Error      string
	Model      routing.Model
	Usage      tokenUsage
}

// A hostEvent has the fields of all the host's events that the router reads.
type hostEvent struct {
	AgentID string
	TurnID  string
	Origin  struct{ Kind string }
	Text    string

	// Of a step or a spawn.
	Index  int
	Model  word
	Effort word

	// Of a spawn.
	ToolUseID    string `json:"tool_use_id"`
	Prompt       string
	SubagentType string
	ParentModel  routing.Model
	Provider     struct{ Plugin string }
	Fork         bool
	IsTeammate   bool
	Workflow     *struct{}
	Resume       *struct{}

	// Of a turn's end.
	Reason     string
	Answer     string
	DurationMs float64
	Usage      tokenUsage

	// Of a command, a skill or the route tool.
	Command word
	Args    word
	Skill   word
	Phase   word
	Clear   bool
}

// A word is a string, where the host may also give a number or an object. Those
// are read as empty.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return nil
	}
	return json.Unmarshal(data, (*string)(w))
}

// level returns the effort that a word names, or else none.
func (w word) level() routing.Effort {
	effort, err := routing.ParseEffort(string(w))
	if err != nil {
		return ""
	}
	return effort
}

// A pluginAnswer is what the plugin is to do.
type pluginAnswer struct {
	Protocol int      `json:"protocol"`
	Listen   listen   `json:"listen"`
	Log      []string `json:"log,omitempty"`
	Faults   []string `json:"faults,omitempty"` // each is shown once in a session

	Route    route         `json:"route,omitzero"`
	Fallback routing.Model `json:"fallback,omitempty"`
	Spinner  string        `json:"spinner,omitempty"`

	Text     string `json:"text,omitempty"`
	Prompt   string `json:"prompt,omitempty"`
	Answered bool   `json:"answered,omitempty"`

	Context []string       `json:"context,omitempty"`
	Deny    string         `json:"deny,omitempty"`
	Ask     string         `json:"ask,omitempty"`
	Input   map[string]any `json:"input,omitempty"`
	Watch   bool           `json:"watch,omitempty"` // report each tool call of this loop when it is done

	Questions   []question `json:"questions,omitempty"`
	RefreshInMs int64      `json:"refreshInMs,omitempty"`

	Commands []commandSpec `json:"commands,omitempty"`
	Tool     *toolSpec     `json:"tool,omitempty"`
}

// A route leaves out the parts that are not to change.
type route struct {
	Model  routing.Model  `json:"model,omitempty"`
	Effort routing.Effort `json:"effort,omitempty"`
}

// A question is a call of the host's $.model.complete, and the ID under which its
// result comes back.
type question struct {
	ID      string          `json:"id"`
	Request completeRequest `json:"request"`
}

type completeRequest struct {
	route
	From      *struct{}      `json:"from,omitempty"` // to send it after the session's own conversation
	System    string         `json:"system,omitempty"`
	Prompt    string         `json:"prompt"`
	Schema    map[string]any `json:"schema,omitempty"`
	MaxTokens int            `json:"maxTokens"`
	TimeoutMs int64          `json:"timeoutMs"`
}

// listen says which tool calls to report before and after they run, by regular
// expressions over the tool's name, a space and its command.
type listen struct {
	Pre       string `json:"pre,omitempty"`
	Post      string `json:"post,omitempty"`
	TimeoutMs int64  `json:"timeoutMs"`
}

// How long the plugin waits for an answer: without hooks of the user's own, and with.
const (
	shortWait = 5 * time.Second
	longWait  = time.Minute
)

type commandSpec struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	ArgumentHint string `json:"argumentHint"`
}

type toolSpec struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema map[string]any `json:"inputSchema"`
	IsDeferred  bool           `json:"isDeferred"`
}
