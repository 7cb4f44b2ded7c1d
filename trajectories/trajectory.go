// Package trajectories describes what happened on a task, in the words of no
// one host. Package turns builds that from a session, package history from git,
// and package judge says how it ended.
package trajectories

import (
	"time"

	"example.com/router/routing"
)

// A Trajectory is one attempt at one task.
type Trajectory struct {
	// ID is stable: reading the same turn or commit again gives the same ID, so
	// that storing it again revises it instead of counting it twice.
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Task    string    `json:"task"`
	Project string    `json:"project"` // the root folder of its repository
	Time    time.Time `json:"time"`    // when it began
	Session string    `json:"session,omitempty"`
	Key     string    `json:"key,omitempty"`    // the host's id for its prompt, or for the sub-agent
	Agent   string    `json:"agent,omitempty"`  // the type of the sub-agent
	Origin  string    `json:"origin,omitempty"` // who it came from; empty for the user's own

	Phase       routing.Phase `json:"phase,omitempty"`
	PhaseSource PhaseSource   `json:"phaseSource,omitempty"`

	// Route is what was really sent, under the catalogue's id for the model. An
	// unknown effort is empty.
	Route  routing.Route   `json:"route,omitzero"`
	Source routing.Sources `json:"source,omitzero"`  // if the router decided it
	Chance float64         `json:"chance,omitempty"` // with which it was to be picked
	Mode   Mode            `json:"mode,omitempty"`

	// Unrouted is what the host would have sent by itself, if the router ran.
	Unrouted routing.Route `json:"unrouted,omitzero"`
	// Proposed is what the router would have sent, if Mode kept it from that.
	Proposed routing.Route `json:"proposed,omitzero"`

	Retries string          `json:"retries,omitempty"` // the ID of the attempt that this one retries
	Failed  []routing.Route `json:"failed,omitempty"`  // the routes of earlier attempts, oldest first

	// Fingerprint tells a sub-agent's task when it is sent again, even if Task
	// holds only the start of it.
	Fingerprint string `json:"fingerprint,omitempty"`

	Offered []string `json:"offered,omitempty"` // the IDs of the lessons that came with its prompt

	Context  int64          `json:"context,omitempty"` // tokens in the first request
	Steps    Steps          `json:"steps,omitzero"`
	Tokens   routing.Tokens `json:"tokens,omitzero"`
	Cost     float64        `json:"cost,omitempty"` // list price in USD; 0 if unknown
	Duration int64          `json:"durationMs,omitempty"`

	Verdict Verdict `json:"verdict,omitzero"`
}

// A Kind says what sort of task a trajectory is.
type Kind string

// The kinds.
const (
	KindTurn    Kind = "turn"
	KindAgent   Kind = "agent"
	KindCommit  Kind = "commit"
	KindEdit    Kind = "edit"
	KindCommand Kind = "command"

	KindRehearsal Kind = "rehearsal" // a past commit, done again in a copy of the project
)

// IsAttempt reports whether a model did the work on a known route. Only such
// trajectories say anything about routes.
func (k Kind) IsAttempt() bool { return k == KindTurn || k == KindAgent || k == KindRehearsal }

// A PhaseSource says where a trajectory's phase came from.
type PhaseSource string

// The sources of a phase.
const (
	PhaseDeclared  PhaseSource = "declared"  // by a pin, a skill, a rule or the model
	PhaseRecorded  PhaseSource = "recorded"  // by whoever recorded the outcome
	PhaseJudged    PhaseSource = "judged"    // by a model that read the task
	PhaseHindsight PhaseSource = "hindsight" // from what the task turned out to do
	PhaseGuessed   PhaseSource = "guessed"   // by the router, from the text
)

// Votes reports whether a phase from this source is evidence. The router's own
// guesses are not, or it would learn to agree with itself.
func (s PhaseSource) Votes() bool { return s != "" && s != PhaseGuessed }

// A Mode says what part the router had in an attempt. It is empty if it had none.
type Mode string

// The modes.
const (
	ModeRouted  Mode = "routed"
	ModeShadow  Mode = "shadow"  // it decided, and changed nothing
	ModeTrial   Mode = "trial"   // routed, in a session that a trial drew to be so
	ModeControl Mode = "control" // unrouted, in a session that a trial drew to be so
)

// Steps sums up what was done.
type Steps struct {
	Requests int       `json:"requests,omitempty"`
	Reads    int       `json:"reads,omitempty"`    // files read and searches made
	Edits    int       `json:"edits,omitempty"`    // changes made to files other than prose
	Files    []File    `json:"files,omitempty"`    // changed
	Commands []Command `json:"commands,omitempty"` // of a turn, only its checks
	Commits  []Commit  `json:"commits,omitempty"`  // made
}

// A File is a change to one file.
type File struct {
	Path    string `json:"path"` // from the project's root, with forward slashes
	Added   int    `json:"added,omitempty"`
	Deleted int    `json:"deleted,omitempty"`
}

// A Command is one shell command that was run.
type Command struct {
	Line    string  `json:"line"`
	Check   bool    `json:"check,omitempty"`   // it tests, lints or builds
	Outcome Outcome `json:"outcome,omitempty"` // unknown if a pipe hid its exit code
	Error   string  `json:"error,omitempty"`   // what it printed on failing, from the first sign of that
	Edits   int     `json:"edits,omitempty"`   // how many of [Steps.Edits] came before it
}

// A Commit names a git commit as it was when it was made.
type Commit struct {
	Hash    string `json:"hash"` // perhaps shortened
	Subject string `json:"subject"`
}
