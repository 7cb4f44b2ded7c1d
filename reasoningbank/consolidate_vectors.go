package reasoningbank

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

// tendVectors brings each partition's vector file up to date and into good shape.
func (b *Bank) tendVectors(ctx context.Context, done *Consolidation) error {
	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return err
	}
	for _, s := range partitions {
		err := b.editIndex(ctx, s, false, func(w *hnsw.Writer) error {
			err := b.tend(ctx, w, s, done)
			if errors.Is(err, hnsw.ErrDamaged) {
				if done.Repaired++; w.Reset() == nil {
					err = b.tend(ctx, w, s, done)
				}
			}
			return err
		})
		if err == nil {
			err = b.linkTail(ctx, s, done)
		}
		if errors.Is(err, hnsw.ErrBusy) {
			done.Finished = false
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *Bank) tend(ctx context.Context, w *hnsw.Writer, s partition, done *Consolidation) error {
	_, hurried := ctx.Deadline()
	if !hurried {
		if err := w.Verify(); err != nil {
			return err
		}
	}
	before := w.Stats()
	err := b.catchUp(ctx, w, s)
	done.Embedded += max(0, w.Stats().Live-before.Live)
	if err != nil {
		return err
	}
	if !hurried || w.Stats().Live > s.size {
		if err := b.matchRows(ctx, w, s, done); err != nil {
			return err
		}
	}
	// Searches are about four times slower with a third of the records deleted.
	// But compacting unlinks the graph, which a call in a hurry could not restore.
	if stats := w.Stats(); !hurried && stats.Deleted > stats.Live/4 || overgrown(stats) {
		if err := w.Compact(ctx); err != nil {
			return err
		}
		done.Compacted++
	}
	return nil
}

// linkTail links a long tail in parts, and between them lets go of the file for
// long enough that a writer which is polling for it gets it.
func (b *Bank) linkTail(ctx context.Context, s partition, done *Consolidation) error {
	const part, pause = 1024, 5 * time.Millisecond
	for {
		var left int
		err := b.editIndex(ctx, s, false, func(w *hnsw.Writer) error {
			before := w.Stats().Unlinked
			err := w.Link(ctx, part)
			left = w.Stats().Unlinked
			done.Linked += before - left
			return err
		})
		if err != nil || left == 0 {
			return err
		}
		time.Sleep(pause)
	}
}

// overgrown reports whether a file is mostly deleted, so that searches scan it and
// compacting it costs them nothing.
func overgrown(stats hnsw.Stats) bool { return stats.Deleted > max(stats.Live, looseTail) }

// dropVectors deletes vectors from a file, even a damaged one, and keeps the file
// within bounds even if the bank is never consolidated.
func dropVectors(ctx context.Context, w *hnsw.Writer, keys []uint64) error {
	err := w.Delete(keys...)
	if err == nil && overgrown(w.Stats()) {
		err = w.Compact(ctx)
	}
	if errors.Is(err, hnsw.ErrDamaged) {
		return w.Reset()
	}
	return err
}

// matchRows deletes the vectors of texts that are gone, which a writer that died
// after its commit has left. It gives hnsw.ErrDamaged if the file lacks one of an
// old text, as it does when the database is put back to an earlier copy.
func (b *Bank) matchRows(ctx context.Context, w *hnsw.Writer, s partition, done *Consolidation) error {
	held, err := w.IDs()
	if err != nil {
		return err
	}
	wanted, err := store.All(ctx, b.db, func(rows *sql.Rows) (uint64, error) {
		var t text
		err := rows.Scan(&t.id, &t.digest)
		return uint64(t.key()), err
	}, `SELECT id, digest FROM texts WHERE shelf = ? AND id <= ?`, s.stamp, vectorKey(w.Last()).row())
	if err != nil {
		return err
	}
	slices.Sort(wanted)
	if strays := without(held, wanted); len(strays) > 0 {
		done.Repaired++
		if err := w.Delete(strays...); err != nil {
			return err
		}
	}
	// A text with no words has no vector, and is rightly missing.
	missing := without(wanted, held)
	for _, k := range missing[:min(len(missing), fullBatch)] {
		t, found, err := store.First(ctx, b.db, scanText, selectTexts+`WHERE id = ?`, vectorKey(k).row())
		if err != nil || !found {
			return err
		}
		vectors, err := b.opts.Embedder.Embed(ctx, []string{t.text})
		if err != nil {
			return fmt.Errorf("embed: %w", err)
		}
		if dot(vectors[0], vectors[0]) > 0 {
			return hnsw.ErrDamaged
		}
	}
	return nil
}

// without returns the keys that are not among some sorted others.
func without(keys, others []uint64) []uint64 {
	return slices.DeleteFunc(slices.Clone(keys), func(k uint64) bool {
		_, found := slices.BinarySearch(others, k)
		return found
	})
}

// removeOrphans deletes the vector files of partitions that are gone.
func (b *Bank) removeOrphans(ctx context.Context, done *Consolidation) error {
	orphans, err := b.orphans(ctx)
	for _, path := range orphans {
		if os.Remove(path) == nil { // Windows keeps one that is open until the next time
			done.Orphans++
		}
	}
	return err
}

// orphans lists the files before the partitions, since a partition is made before its file.
func (b *Bank) orphans(ctx context.Context) ([]string, error) {
	dir := filepath.Join(b.db.Dir(), VectorsDir)
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, s := range partitions {
		wanted = append(wanted, b.indexPath(s.partitionID))
	}
	orphans := []string{}
	for _, file := range files {
		// A vector file's lock and draft have its name with another suffix after it.
		if stem, _, ok := strings.Cut(file.Name(), ".hnsw"); ok && !slices.Contains(wanted, filepath.Join(dir, stem+".hnsw")) {
			orphans = append(orphans, filepath.Join(dir, file.Name()))
		}
	}
	return orphans, nil
}
