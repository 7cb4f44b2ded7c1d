package turns

import (
	"context"
	"iter"
	"time"

	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// A Source is a host's record of its sessions. A transcript only grows, unless
// it is rewritten as a whole.
//
// Each list has the oldest transcripts first, so that a session comes before its
// copies, and those of sub-agents last.
type Source interface {
	// OfSession returns the transcript at path, if it exists, and those of its sub-agents.
	OfSession(path string) ([]File, error)

	// OfProject returns at least the transcripts of the sessions that began in
	// the project at root, its subfolders or its worktrees.
	OfProject(root string) ([]File, error)

	// Under returns every transcript under a folder.
	Under(dir string) ([]File, error)

	// Holds reports whether a transcript still has, at a place, what it had.
	Holds(path string, at Place) bool

	// Events yields what a transcript records from a place on. It ends after an error.
	Events(ctx context.Context, path string, from Place) iter.Seq2[Event, error]
}

// A File is a transcript.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// A Place is where a prompt stands in a transcript. The zero value is the start.
type Place struct {
	Offset int64  `json:"offset,omitempty"`
	Mark   uint64 `json:"mark,omitempty"` // a digest of what is there
}

// An Event is one thing that happened in a session.
type Event struct {
	What Happening

	Time    time.Time // zero if unknown
	Dir     string    // the working folder
	Session string
	Agent   Agent // whose transcript it is; the zero value for the main loop
}

// An Agent is a sub-agent.
type Agent struct {
	IsSubAgent bool
	ID         string
	Type       string // empty if unknown
}

// A Happening is a [Prompt], a [Reply], a [Call], a [Stop] or a [Signal].
type Happening interface{ happened() }

// A Prompt is what a person typed, or the task that a sub-agent was sent.
type Prompt struct {
	Text  string
	Key   string // the host's id for the main loop's prompt, if it has one
	Place Place

	// Parent names what it was typed after, or is 0. A prompt that has the parent
	// of an earlier one, or an earlier reply for its parent, follows a rewind.
	Parent uint64

	IsCommand bool // the host may run it without the model
	CutIn     bool // it was delivered in the middle of a turn
}

// A Reply is part of the model's answer to a request. The same request may come
// in several parts, the last of which has its final usage.
type Reply struct {
	// Requests has the request first, and then any advisor that it consulted.
	// Their models are as the provider spells them.
	Requests []trajectories.Request
	// Name is a digest of the provider's id for the answer, which need not be unique.
	Name uint64
	// Node is what a later [Prompt.Parent] calls this part.
	Node uint64

	Text      string
	Concludes bool // the model has said its last word, unless more follows
	Foreign   bool // it is a sub-agent's, and counts only for its usage
}

// A CallKind says what a tool does.
type CallKind int

// The kinds of call.
const (
	CallOther    CallKind = iota
	CallRead              // reads a file or searches
	CallEdit              // changes a file
	CallNote              // changes one of the model's own notes
	CallShell             // runs a command
	CallDelegate          // starts a sub-agent
	CallPlan              // writes or presents a plan
	CallAsk               // puts a question to the user
)

// A Call is a use of a tool, with its result.
type Call struct {
	Kind CallKind

	Path string // of the file or folder that it works on, if any
	// Counterpart is the path that a file in one of the host's own worktrees has in
	// the main checkout, and is otherwise empty.
	Counterpart string
	Edits       []Edit

	Command string
	Exit    int // of the command, or [judge.NoExit]

	Failed   bool
	Rejected bool // by the user

	// Input and Output decode all the text that went in and came out. Most of a
	// transcript is such text, and is never asked for. They work until the next event.
	Input  func() string
	Output func() string
}

// An Edit is the replacement of one text with another.
type Edit struct{ Before, After string }

// A Stop cuts short whatever the model was asked last.
type Stop struct{ How judge.Ending }

// A Signal is a happening of which only the kind matters.
type Signal int

// The signals.
const (
	RanLocally Signal = iota // the host ran a command without the model
	Notified                 // a background task or another agent spoke, and the work in hand goes on
	Compacted                // the context was summarised
	Damaged                  // a part of the transcript could not be read
)

func (Prompt) happened() {}
func (Reply) happened()  {}
func (Call) happened()   {}
func (Stop) happened()   {}
func (Signal) happened() {}
