// Package transcript reads Claude Code's transcripts as trajectories.
//
// It streams: memory holds one line and a summary of one turn. A turn runs from
// a prompt that the model answered to the next such prompt, and takes in
// whatever no person asked for in between, such as the reply to a background
// task's notification.
//
// Reading resumes at the start of the last turn, so a turn that was still in
// progress, or that the next prompt says more about, comes again under the same
// ID. That ID derives from the turn's first reply, and is therefore also the
// same in a resumed or forked copy of the session.
package transcript

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Position is where a turn starts, with all that reading on from there needs.
// It holds no text of the session. The zero value is the start of a file.
type Position struct {
	Offset int64  `json:"offset,omitempty"`
	Mark   uint64 `json:"mark,omitempty"` // a digest of the line there
	Dir    string `json:"dir,omitempty"`  // where the session began

	Before  uint64          `json:"before,omitempty"` // the last reply of the turn before
	Retries string          `json:"retries,omitempty"`
	Failed  []routing.Route `json:"failed,omitempty"`
}

// A Turn is one turn of a session or of a sub-agent. Its text is redacted.
type Turn struct {
	trajectories.Trajectory

	// Key is the host's name for it: the prompt's id, or the sub-agent's.
	Key string
	// Dir is the working folder at its prompt.
	Dir string
	// Replies are what Tokens and Cost sum up. Copies of a session repeat them,
	// so whoever adds up several files counts each ID once.
	Replies []Reply
	// Start is where to resume so as to read this turn again.
	Start Position
}

// A Reply is the model's answer to one request.
type Reply struct {
	ID     uint64 // a digest of the API's message id
	Route  routing.Route
	Tokens routing.Tokens
	Cost   float64 // list price in USD; 0 for a model that the catalogue lacks
}

// Unprompted is the task of replies that come before any prompt in their file.
const Unprompted = "(no prompt recorded)"

// A Reader reads transcripts, one at a time.
type Reader struct {
	Catalog routing.Catalog

	// Wants, if set, is asked about the folder in which a session began. A
	// session that it declines yields nothing and is read no further.
	Wants func(dir string) bool

	// Skipped counts the lines that were damaged or longer than [MaxLine].
	Skipped int

	lines  lines
	places map[string]place
}

// Turns yields the turns of the transcript at path, starting at from, or at the
// beginning if the file has been rewritten since. It ends after an error.
func (r *Reader) Turns(ctx context.Context, path string, from Position) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		if err := r.read(ctx, path, from, func(t Turn) bool { return yield(t, nil) }); err != nil {
			yield(Turn{}, fmt.Errorf("read transcript: %w", err))
		}
	}
}

func (r *Reader) read(ctx context.Context, path string, from Position, yield func(Turn) bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if from.Offset > 0 {
		r.lines.reset(f, from.Offset)
		if first, err := r.lines.next(); err != nil || digest(first.text) != from.Mark {
			from = Position{}
		}
	}
	r.lines.reset(f, from.Offset)
	s := session{reader: r, path: path, dir: from.Dir, from: from}
	for asked := r.Wants == nil; ctx.Err() == nil; {
		l, err := r.lines.next()
		switch {
		case errors.Is(err, io.EOF):
			if t, ok := s.close(); ok {
				yield(t)
			}
			return nil
		case errors.Is(err, errDamaged):
			r.Skipped++
			continue
		case err != nil:
			return err
		}
		t, closed := s.add(parse(l))
		if !asked && s.dir != "" {
			if asked = true; !r.Wants(s.dir) {
				return nil
			}
		}
		if closed && !yield(t) {
			return nil
		}
	}
	return ctx.Err()
}
