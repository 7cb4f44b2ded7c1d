package reasoningbank

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

const (
	// VectorsDir is the folder, beside the database, of the vector files.
	VectorsDir = "vectors"

	// Texts are embedded in batches that double between these sizes, so that a
	// slow embedder gets somewhere before a deadline.
	firstBatch, fullBatch = 4, 256
	// catchUpBudget is the most that a search with a deadline spends on catching up.
	catchUpBudget = 150 * time.Millisecond
	// maxUnlinked is how many vectors may lie outside the graph, where a search
	// must scan them all, before a write links them in.
	maxUnlinked = 256
	// indexLockTimeout is how long a write waits to take vectors out of a file.
	indexLockTimeout = time.Minute
)

func (b *Bank) indexPath(id partitionID) string {
	name := fmt.Sprintf("%s-%016x.hnsw", id.class, uint64(digest(b.ProjectKey(id.project))))
	return filepath.Join(b.Dir(), VectorsDir, name)
}

// indexStamp ties a vector file to one partition of one bank, and to one vector
// space. A file with any other stamp is started anew, so spaces never mix.
func (b *Bank) indexStamp(s partition) string {
	return fmt.Sprintf("%016x %016x", s.stamp, uint64(digest(b.opts.Embedder.Space())))
}

// editIndex runs f with a partition's vector file locked for writing. Unless told to
// wait, it gives hnsw.ErrBusy if another process has the lock.
func (b *Bank) editIndex(ctx context.Context, s partition, wait bool, f func(*hnsw.Writer) error) (err error) {
	path := b.indexPath(s.partitionID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	var w *hnsw.Writer
	if wait {
		waiting, cancel := context.WithTimeout(ctx, indexLockTimeout)
		defer cancel()
		w, err = hnsw.Edit(waiting, path, b.indexStamp(s))
	} else {
		w, err = hnsw.TryEdit(path, b.indexStamp(s))
	}
	if err != nil {
		return err
	}
	return errors.Join(f(w), w.Close())
}

// applyToIndex brings a vector file into step with a committed change. What the
// graph costs to extend is paid in proportion to the size of the change.
func (b *Bank) applyToIndex(ctx context.Context, change *partitionChange) error {
	if len(change.removed) > 0 {
		err := b.editIndex(context.WithoutCancel(ctx), change.partition, true, func(w *hnsw.Writer) error {
			if change.size == 0 {
				return w.Reset()
			}
			return dropVectors(context.WithoutCancel(ctx), w, change.removed)
		})
		if err != nil {
			return err
		}
	}
	if change.added == 0 {
		return nil
	}
	return b.editIndex(ctx, change.partition, false, func(w *hnsw.Writer) error {
		if err := b.catchUp(ctx, w, change.partition); err != nil || w.Stats().Unlinked < maxUnlinked {
			return err
		}
		return w.Link(ctx, change.added+maxUnlinked)
	})
}

// catchUp embeds the texts of a partition that its vector file lacks. If it is cut
// short, the next call goes on from there.
func (b *Bank) catchUp(ctx context.Context, w *hnsw.Writer, s partition) error {
	if vectorKey(w.Last()) > s.issued {
		// Either s is old, or the database was put back to an earlier copy.
		now, _, err := loadPartition(ctx, b.db, s.partitionID)
		if err != nil {
			return err
		}
		if vectorKey(w.Last()) > now.issued {
			if err := w.Reset(); err != nil {
				return err
			}
		}
	}
	for batch := firstBatch; ; batch = min(2*batch, fullBatch) {
		last := vectorKey(w.Last())
		texts, err := store.All(ctx, b.db, scanText,
			selectTexts+`WHERE shelf = ? AND id >= ? ORDER BY id LIMIT ?`, s.stamp, last.row(), batch)
		if err != nil {
			return err
		}
		more := len(texts) == batch
		if len(texts) > 0 && texts[0].id == last.row() {
			if texts[0].key() != last { // the file's last vector is of another text
				if err := w.Reset(); err != nil {
					return err
				}
				continue
			}
			texts = texts[1:]
		}
		if err := b.addVectors(ctx, w, texts); err != nil || !more {
			return err
		}
	}
}

func (b *Bank) addVectors(ctx context.Context, w *hnsw.Writer, texts []text) error {
	if len(texts) == 0 {
		return nil
	}
	contents := make([]string, len(texts))
	for i, t := range texts {
		contents[i] = t.text
	}
	vectors, err := b.opts.Embedder.Embed(ctx, contents)
	if err != nil {
		return fmt.Errorf("embed: %w", err)
	}
	entries := make([]hnsw.Entry, len(texts))
	for i, t := range texts {
		entries[i] = hnsw.Entry{ID: uint64(t.key()), Vector: vectors[i]}
	}
	return w.Add(entries...)
}

// index returns a partition's vector file, mapped. The caller holds b.mu.
func (b *Bank) index(s partition) (*hnsw.Index, error) {
	if open, ok := b.indexes[s.partitionID]; ok {
		if open.stamp == s.stamp && !open.Stale() {
			return open.Index, nil
		}
		b.dropIndex(s.partitionID)
	}
	index, err := hnsw.Open(b.indexPath(s.partitionID), b.indexStamp(s))
	if err == nil {
		b.indexes[s.partitionID] = openIndex{index, s.stamp}
	}
	return index, err
}

func (b *Bank) dropIndex(id partitionID) {
	if open, ok := b.indexes[id]; ok {
		open.Close()
		delete(b.indexes, id)
	}
}

// currentIndex is like index, but first brings a file that is missing or behind
// as far up to date as it can without waiting for another process. It returns
// nil if there is no file to be had.
func (b *Bank) currentIndex(ctx context.Context, s partition) (*hnsw.Index, error) {
	index, err := b.index(s)
	if err == nil && s.newest <= vectorKey(index.Last()) && vectorKey(index.Last()) <= s.issued {
		return index, nil
	}
	b.dropIndex(s.partitionID)
	// A caller with a deadline has someone waiting, and needs time for the search.
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(time.Until(deadline)/2, catchUpBudget))
		defer cancel()
	}
	// With a busy, full or read-only folder, what the file already has must do.
	_ = b.editIndex(ctx, s, false, func(w *hnsw.Writer) error { return b.catchUp(ctx, w, s) })
	if index, err = b.index(s); errors.Is(err, fs.ErrNotExist) || errors.Is(err, hnsw.ErrDamaged) {
		return nil, nil
	}
	return index, err
}
