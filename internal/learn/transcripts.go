package learn

import (
	"context"
	"errors"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/internal/session"
)

const transcriptCursor = "transcript:" // and the file's path

// How much one transaction stores, so that it holds the lock only briefly.
const (
	batchTurns   = 100
	batchReplies = 2000
)

// A bookmark is the cursor of one transcript.
type bookmark struct {
	Resume transcript.Position `json:"resume"`

	// The file as it was when it was last read to its end.
	Size     int64 `json:"size,omitempty"`
	Modified int64 `json:"modified,omitempty"`
}

// A backlog is a transcript with something new.
type backlog struct {
	transcript.File
	from transcript.Position
}

// A batch is what one transaction stores.
type batch struct {
	turns     []transcript.Turn
	replies   int
	bookmarks map[string]bookmark
	done      int64 // bytes of the whole backlog, once this is stored
}

// transcripts stores what is new in files. If project is set, sessions that
// began elsewhere are left out.
func (r *run) transcripts(ctx context.Context, files []transcript.File, project string) error {
	var todo []backlog
	var total int64
	for _, f := range files {
		mark, err := loadCursor[bookmark](ctx, r.bank, transcriptCursor+f.Path)
		if err != nil {
			return err
		}
		if r.opts.Force {
			mark = bookmark{}
		}
		if mark.Size != f.Size || mark.Modified != f.Modified.UnixNano() {
			todo, total = append(todo, backlog{f, mark.Resume}), total+f.Size
		}
	}
	config, err := r.app.Config()
	if err != nil {
		return err
	}
	s := &scout{run: r, project: project, batch: batch{bookmarks: map[string]bookmark{}}, batches: make(chan batch, 1)}
	s.reader.Catalog, s.reader.Wants = config.Catalog, s.wants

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
		r.note("Lines of transcripts that were skipped as damaged or over %d MiB: %d.", transcript.MaxLine>>20, s.reader.Skipped)
	}
	return err
}

// A scout reads transcripts into batches, ahead of the bank.
type scout struct {
	run     *run
	project string
	reader  transcript.Reader
	batch   batch
	batches chan batch

	declined bool // the file in hand is another project's, or excluded
	fruitful int  // files that held a turn
	faults   []error
}

func (s *scout) wants(dir string) bool {
	s.declined = s.project != "" && transcript.Project(dir) != s.project || s.run.app.In(dir).Excluded()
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
	var journal session.Journal
	mark := bookmark{Resume: file.from}
	s.declined = false
	for t, err := range s.reader.Turns(ctx, file.Path, file.from) {
		if err != nil {
			return err
		}
		if journal == nil {
			s.fruitful++
			if journal, err = session.NewStore(s.run.app.Home).Journal(t.Session); err != nil {
				return err
			}
		}
		if len(s.batch.turns) >= batchTurns || s.batch.replies >= batchReplies {
			if err := s.flush(ctx); err != nil {
				return err
			}
		}
		journal.Annotate(&t.Trajectory, t.Key)
		if t.Dir == "" || !s.run.app.In(t.Dir).Excluded() {
			s.batch.turns, s.batch.replies = append(s.batch.turns, t), s.batch.replies+len(t.Replies)
		}
		mark.Resume = t.Start
		s.batch.bookmarks[file.Path], s.batch.done = mark, done+t.Start.Offset
	}
	if !s.declined {
		mark.Size, mark.Modified = file.Size, file.Modified.UnixNano()
		s.batch.bookmarks[file.Path] = mark
	}
	return nil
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
