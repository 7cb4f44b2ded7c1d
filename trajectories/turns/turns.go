// Package turns builds and judges the turns of a session from its prompts, replies
// and tool calls. It knows no host: a [Source] supplies those.
//
// A turn runs from a prompt that the model answered to the next such prompt, and
// takes in whatever no person asked for in between, such as the reply to a
// background task.
//
// What follows a turn bears on its verdict, so the last [Hindsight] turns are
// held in memory, and are read again when the transcript has grown. A turn's ID
// derives from its first reply. It is therefore the same in every reading, and in
// a resumed or forked copy of the session.
package turns

import (
	"context"
	"fmt"
	"iter"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// Hindsight is how many turns, itself included, bear on a turn's verdict.
const Hindsight = 8

// Unprompted is the task of replies that come before any prompt in their transcript.
const Unprompted = "(no prompt recorded)"

// A Turn is one turn of a session or of a sub-agent. Its text is redacted. Of all
// that it holds, only the trajectory and the requests are for storing.
type Turn struct {
	trajectories.Trajectory
	Requests []trajectories.Request

	// Private is set if the turn reached into an excluded folder. Nothing of it
	// may be kept.
	Private bool
	// PromptKey is the host's id for the main loop's prompt under which it ran.
	PromptKey string
	// Guess is its phase for want of any other, from its words and the turn before.
	Guess routing.Phase

	Reverts bool // it undid a commit

	// These are set under [Reader.Live]: the first for the session, and the rest for
	// a model that judges the turn.
	Recap      judge.Recap
	Answer     string // the end of the model's last words
	NextPrompt string // the task of the turn that follows it, if any
	NextID     string

	// OtherID is an ID for it where a turn of another session has the first,
	// because a gateway gives all its replies one id.
	OtherID string
	// Absorbed are the IDs that its parts had when a notification began a turn.
	Absorbed []string

	// Resume is where to read on once this turn and those before it are stored.
	Resume Position
}

// A Position is where a turn starts, with all that reading on from there needs.
// It holds no text of the session. The zero value is the start of a transcript.
type Position struct {
	Place
	Dir string `json:"dir,omitempty"` // where the session began

	// These tell of the turn before.
	LastRequest uint64        `json:"lastRequest,omitempty"`
	LastName    uint64        `json:"lastName,omitempty"` // of its last reply
	Key         string        `json:"key,omitempty"`
	Phase       routing.Phase `json:"phase,omitempty"`
	Private     bool          `json:"private,omitempty"`
	Compacted   bool          `json:"compacted,omitempty"`

	Retries    string           `json:"retries,omitempty"`
	Failed     []routing.Route  `json:"failed,omitempty"`
	Background judge.Background `json:"background,omitzero"`
}

// A Screen knows the folders that the user keeps the router out of. Each method is
// given the working folder, and reports whether something lies in or names one.
type Screen interface {
	Excludes(dir string) bool
	ExcludesPath(dir, path string) bool
	ExcludesCommand(dir, line string) bool
	ExcludesText(dir, text string) bool
}

// A Reader reads transcripts, one at a time.
type Reader struct {
	Source  Source
	Catalog routing.Catalog

	// Screen, if set, is shown every folder, path, command and text of a turn.
	Screen Screen
	// Wants, if set, is asked about the folder in which a session began. A
	// session that it declines yields nothing and is read no further.
	Wants func(dir string) bool

	// Live asks for what only a running session needs of its turns.
	Live bool

	// Skipped counts the parts of transcripts that could not be read.
	Skipped int

	checkouts map[string]checkout
}

// Turns yields the turns of the transcript at path, starting at from, or at the
// beginning if it has been rewritten since. It ends after an error.
func (r *Reader) Turns(ctx context.Context, path string, from Position) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		if from.Offset > 0 && !r.Source.Holds(path, from.Place) {
			from = Position{}
		}
		s := session{reader: r, dir: from.Dir, from: from, compacted: from.Compacted}
		asked := r.Wants == nil
		for e, err := range r.Source.Events(ctx, path, from.Place) {
			if err != nil {
				yield(Turn{}, fmt.Errorf("read transcript: %w", err))
				return
			}
			settled, ok := s.add(e)
			if !asked && s.dir != "" {
				asked = true
				if !r.Wants(s.dir) {
					return
				}
			}
			if ok && !yield(settled, nil) {
				return
			}
		}
		for i := range s.window {
			if !yield(s.sumUp(i, s.window[0].start), nil) {
				return
			}
		}
	}
}
