package claudecode

import (
	"encoding/json"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/routing"
)

// protocol numbers the format of the plugin's events and answers. The plugin
// takes no answer with another number.
const protocol = 1

// A pluginEvent is one of the host's events, and what the plugin adds to it.
type pluginEvent struct {
	Event    string
	E        json.RawMessage // as the host raised it
	Session  string
	Info     struct{ TranscriptPath, PromptID string }
	Settings engine.HostSettings
	Usage    struct {
		Context    struct{ Tokens int64 }
		RateLimits []struct{ PercentUsed float64 }
	}

	Text   string                                  // with which the step's turn began
	Call   string                                  // that started the step's sub-agent
	Skills map[string]struct{ Model, Effort word } // the frontmatter of those that have loaded
	Failed bool                                    // the tool call
}

// rateLimit returns the share used of the fullest rate limit.
func (e pluginEvent) rateLimit() (share float64) {
	for _, limit := range e.Usage.RateLimits {
		share = max(share, limit.PercentUsed/100)
	}
	return share
}

// A hostEvent has the fields of all the host's events that the router reads.
type hostEvent struct {
	AgentID string
	TurnID  string
	Origin  struct{ Kind string }
	Text    string

	// Of a step or a spawn.
	Index         int
	Model, Effort word

	// Of a spawn.
	ToolUseID                         string `json:"tool_use_id"`
	Prompt, SubagentType, ParentModel string
	Provider                          struct{ Plugin string }
	Fork, IsTeammate                  bool
	Workflow, Resume                  *struct{}

	// Of a turn's end.
	Reason string
	Usage  struct {
		HourWrites int64 `json:"ephemeral_1h_input_tokens"`
	}

	// Of a command, a skill or the route tool.
	Command, Args, Skill, Phase word
	Exists, Clear               bool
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

// level returns the effort that a word names, if any.
func (w word) level() routing.Effort {
	effort, _ := routing.ParseEffort(string(w))
	return effort
}

// A pluginAnswer is the type Answer of register.ts.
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

	Commands []commandSpec `json:"commands,omitempty"`
	Tool     *toolSpec     `json:"tool,omitempty"`
}

// A route leaves out the parts that are not to change.
type route struct {
	Model  routing.Model  `json:"model,omitempty"`
	Effort routing.Effort `json:"effort,omitempty"`
}

// listen says which tool calls to report before and after they run, by regular
// expressions over the tool's name, a space and its command.
type listen struct {
	Pre       string `json:"pre,omitempty"`
	Post      string `json:"post,omitempty"`
	TimeoutMS int64  `json:"timeoutMs"`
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
