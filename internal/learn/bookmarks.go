package learn

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/turns"
)

const (
	transcriptCursor = "transcript:" // and the file's path
	// rulesCursor holds the edition of the rules by which all that was read has been judged.
	rulesCursor = "verdict-rules"
)

// A bookmark is the cursor of one transcript.
type bookmark struct {
	Resume turns.Position `json:"resume"`
	Rules  int            `json:"rules,omitempty"` // by which it was read
	Gaps   []gap          `json:"gaps,omitempty"`

	// The file as it was when it was last read to its end.
	Size     int64 `json:"size,omitempty"`
	Modified int64 `json:"modified,omitempty"`
}

// A backlog is a transcript with something to read.
type backlog struct {
	turns.File
	from turns.Position
	gaps []gap // before from
}

// backlogs returns those of the files that have changed, or were read by earlier
// rules. A live session's own is always among them.
func (r *run) backlogs(ctx context.Context, files []turns.File) ([]backlog, error) {
	var todo []backlog
	for _, f := range files {
		mark, err := reasoningbank.LoadCursor[bookmark](ctx, r.bank, transcriptCursor+f.Path)
		if err != nil {
			return nil, err
		}
		r.gaps = append(r.gaps, mark.Gaps...)
		switch {
		case r.opts.Force || mark.Rules < judge.Rules:
			todo = append(todo, backlog{File: f})
		case mark.Size != f.Size || mark.Modified != f.Modified.UnixNano() || f.Path == r.live:
			todo = append(todo, backlog{File: f, from: mark.Resume, gaps: mark.Gaps})
		}
	}
	return todo, nil
}

// rejudge reads again, in any project, the transcripts that earlier rules judged.
// Once that is done it costs one look at the bank.
func (r *run) rejudge(ctx context.Context) error {
	rules, err := reasoningbank.LoadCursor[int](ctx, r.bank, rulesCursor)
	if err != nil || rules >= judge.Rules {
		return err
	}
	names, err := r.bank.CursorNames(ctx, transcriptCursor)
	if err != nil {
		return err
	}
	var files []turns.File
	for _, name := range names {
		mark, err := reasoningbank.LoadCursor[bookmark](ctx, r.bank, name)
		if err != nil {
			return err
		}
		path := strings.TrimPrefix(name, transcriptCursor)
		if info, err := os.Stat(path); err == nil && (mark.Rules < judge.Rules || mark.Size == 0) {
			files = append(files, turns.File{Path: path, Size: info.Size(), Modified: info.ModTime()})
		}
	}
	if err := r.transcripts(ctx, files, nil); err != nil {
		return err
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error { return tx.SaveCursor(rulesCursor, judge.Rules) })
}

// dropBookmarks drops the bookmarks of transcripts that the host has deleted.
func (l *Learner) dropBookmarks(ctx context.Context) error {
	names, err := l.bank.CursorNames(ctx, transcriptCursor)
	if err != nil {
		return err
	}
	gone := slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Stat(strings.TrimPrefix(name, transcriptCursor))
		return !errors.Is(err, fs.ErrNotExist)
	})
	if len(gone) == 0 {
		return nil
	}
	return l.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, name := range gone {
			if err := tx.DeleteCursor(name); err != nil {
				return err
			}
		}
		return nil
	})
}

// Tidy judges again what earlier rules judged, where the transcript remains, and
// drops the bookmarks of transcripts that are gone.
func (l *Learner) Tidy(ctx context.Context) error {
	if err := l.start(Options{}).rejudge(ctx); err != nil {
		return err
	}
	return l.dropBookmarks(ctx)
}
