package learn

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/turns"
)

// How much one transaction stores, so that it holds the lock only briefly.
const (
	batchTurns    = 500
	batchRequests = 10_000
)

// A batch is what one transaction stores.
type batch struct {
	turns     []candidate
	requests  int
	bookmarks map[string]bookmark
	done      int64 // bytes of the whole backlog, once this is stored
}

// A candidate is a turn that has been before the gate.
type candidate struct {
	turns.Turn
	admitted bool
	live     bool // it is of a live session's main loop
}

// transcripts stores what is new in files. If belongs is set, sessions of the
// projects that it declines are left out.
func (r *run) transcripts(ctx context.Context, files []turns.File, belongs func(project string) bool) error {
	todo, err := r.backlogs(ctx, files)
	if err != nil {
		return err
	}
	var total int64
	for _, file := range todo {
		total += file.Size
	}
	s := newScout(r, belongs)

	// One core reads while the other stores, both in the order of the files.
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(s.batches)
		return s.read(ctx, todo)
	})
	group.Go(func() error {
		for b := range s.batches {
			if err := r.store(ctx, b); err != nil {
				return err
			}
			r.progress("sessions", b.done, total)
		}
		return nil
	})
	err = group.Wait()
	r.Transcripts += s.fruitful
	for _, fault := range s.faults {
		r.note("Skipped: %v.", fault)
	}
	if s.reader.Skipped > 0 {
		r.note("Lines of transcripts that were skipped as damaged or too long: %d.", s.reader.Skipped)
	}
	return err
}

// A scout reads transcripts into batches, ahead of the bank.
type scout struct {
	*Learner
	live    string
	gaps    []gap
	belongs func(project string) bool
	reader  turns.Reader
	batch   batch
	batches chan batch

	declined bool // the file in hand is another project's, or excluded
	fruitful int  // files that held a turn
	faults   []error
}

func newScout(r *run, belongs func(project string) bool) *scout {
	s := &scout{Learner: r.Learner, live: r.live, gaps: r.gaps, belongs: belongs, batches: make(chan batch, 1)}
	s.batch.bookmarks = map[string]bookmark{}
	s.reader = turns.Reader{Source: r.source, Catalog: r.policy.Catalog, Wants: s.wants}
	if r.gate.Excluding() {
		s.reader.Screen = r.gate
	}
	return s
}

func (s *scout) wants(dir string) bool {
	s.declined = s.belongs != nil && !s.belongs(turns.Project(dir)) || s.gate.Excludes(dir)
	return !s.declined
}

func (s *scout) read(ctx context.Context, todo []backlog) error {
	var done int64
	for _, file := range todo {
		err := s.readFile(ctx, file, done)
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
			s.faults = append(s.faults, err)
		} else if err != nil {
			return err
		}
		done += file.Size
		s.batch.done = done
	}
	return s.flush(ctx)
}

func (s *scout) readFile(ctx context.Context, file backlog, done int64) error {
	journals := map[string]Journal{} // a resumed copy has turns of several sessions
	mark := bookmark{Resume: file.from, Rules: judge.Rules, Gaps: file.gaps}
	s.declined = false
	s.reader.Live = file.Path == s.live
	for t, err := range s.reader.Turns(ctx, file.Path, file.from) {
		if err != nil {
			return err
		}
		if len(journals) == 0 {
			s.fruitful++
		}
		if journals[t.Session] == nil {
			if journals[t.Session], err = s.journals(t.Session); err != nil {
				return err
			}
		}
		if len(s.batch.turns) >= batchTurns || s.batch.requests >= batchRequests {
			if err := s.flush(ctx); err != nil {
				return err
			}
		}
		c := s.admit(t, journals[t.Session])
		c.live = file.Path == s.live
		if !c.admitted && t.Kind == trajectories.KindTurn {
			mark.Gaps = withGap(mark.Gaps, gapOf(t))
			s.gaps = append(s.gaps, gapOf(t))
		}
		s.batch.turns = append(s.batch.turns, c)
		s.batch.requests += len(t.Requests)
		mark.Resume = t.Resume
		s.batch.bookmarks[file.Path] = mark
		s.batch.done = done + t.Resume.Offset
	}
	if !s.declined {
		mark.Size = file.Size
		mark.Modified = file.Modified.UnixNano()
		s.batch.bookmarks[file.Path] = mark
	}
	return nil
}

// admit adds what the router knew to a turn, and says whether it may be stored.
func (s *scout) admit(t turns.Turn, journal Journal) candidate {
	inGap := slices.ContainsFunc(s.gaps, func(g gap) bool { return g.started(t) })
	if t.Private || inGap || journal.Off(t.Key) || journal.Off(t.PromptKey) {
		return candidate{Turn: t}
	}
	journal.Annotate(&t.Trajectory, t.Key)
	if t.Phase == "" {
		t.Phase = cmp.Or(s.policy.AgentPhase(t.Agent), t.Guess)
		t.PhaseSource = trajectories.PhaseGuessed
	}
	clean, ok := s.gate.Trajectory(t.Trajectory)
	if ok {
		t.Trajectory = clean
	}
	return candidate{Turn: t, admitted: ok}
}

func (s *scout) flush(ctx context.Context) error {
	if len(s.batch.bookmarks) == 0 {
		return nil
	}
	select {
	case s.batches <- s.batch:
		s.batch = batch{bookmarks: map[string]bookmark{}}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
