// Package transcript reads Claude Code's transcripts as the prompts, replies and
// tool calls that package turns builds on.
//
// It streams: memory holds one line, and the tool calls that await their result.
package transcript

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"example.com/router/trajectories/turns"
)

// A Source is the transcripts of one user. It implements [turns.Source].
type Source struct{ claudeDir string }

// NewSource returns the transcripts that Claude Code keeps in its folder.
func NewSource(claudeDir string) Source { return Source{claudeDir} }

// Holds implements [turns.Source].
func (Source) Holds(path string, at turns.Place) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	ls := linesOf(f, at.Offset)
	defer ls.close()
	first, err := ls.next()
	return err == nil && digest(first.data) == at.Mark
}

// Events implements [turns.Source].
func (Source) Events(ctx context.Context, path string, from turns.Place) iter.Seq2[turns.Event, error] {
	return func(yield func(turns.Event, error) bool) {
		emit := func(e turns.Event) bool { return yield(e, nil) }
		if err := read(ctx, path, from, emit); err != nil {
			yield(turns.Event{}, err)
		}
	}
}

func read(ctx context.Context, path string, from turns.Place, emit func(turns.Event) bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	ls := linesOf(f, from.Offset)
	defer ls.close()

	t := newTranslator(path, from.Offset == 0)
	var e entry
	for ctx.Err() == nil {
		l, err := ls.next()
		var happenings []turns.Happening
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, errTooLong):
			return err
		case err == nil && e.parse(l):
			happenings = t.translate(&e)
		case !l.last: // a line that is only half written is not damaged
			e = entry{}
			happenings = []turns.Happening{turns.Damaged}
		}
		for _, what := range happenings {
			if !emit(t.event(&e, what)) {
				return nil
			}
		}
	}
	return ctx.Err()
}
