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

// maintainVectors brings each partition's vector file up to date and into good shape.
func (b *Bank) maintainVectors(ctx context.Context, done *Consolidation) error {
	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return err
	}
	for _, s := range partitions {
		err := b.editIndex(ctx, s, false, func(w *hnsw.Writer) error {
			err := b.maintainIndex(ctx, w, s, done)
			if !errors.Is(err, hnsw.ErrDamaged) {
				return err
			}
			done.Repaired++
			if err := w.Reset(); err != nil {
				return err
			}
			return b.maintainIndex(ctx, w, s, done)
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

func (b *Bank) maintainIndex(ctx context.Context, w *hnsw.Writer, s partition, done *Consolidation) error {
	_, hasDeadline := ctx.Deadline()
	if !hasDeadline {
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
	if !hasDeadline || w.Stats().Live > s.size {
		if err := b.matchRows(ctx, w, s, done); err != nil {
			return err
		}
	}
	// Searches are about four times slower with a third of the records deleted.
	// But compacting unlinks the graph, which a call in a hurry could not restore.
	if stats := w.Stats(); !hasDeadline && stats.Deleted > stats.Live/4 || mostlyDeleted(stats) {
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

// mostlyDeleted reports whether a file is mostly deleted, so that searches scan it and
// compacting it costs them nothing.
func mostlyDeleted(stats hnsw.Stats) bool { return stats.Deleted > max(stats.Live, maxUnlinked) }

// dropVectors deletes vectors from a file, even a damaged one, and keeps the file
// within bounds even if the bank is never consolidated.
func dropVectors(ctx context.Context, w *hnsw.Writer, keys []uint64) error {
	err := w.Delete(keys...)
	if err == nil && mostlyDeleted(w.Stats()) {
		err = w.Compact(ctx)
	}
	if errors.Is(err, hnsw.ErrDamaged) {
		return w.Reset()
	}
	return err
}

// deleteStrays deletes the vectors of texts that are gone, which a writer that died
// after its commit has left. It counts them, and returns the keys that the file lacks.
func (b *Bank) deleteStrays(ctx context.Context, w *hnsw.Writer, s partition) (int, []uint64, error) {
	held, err := w.IDs()
	if err != nil {
		return 0, nil, err
	}
	wanted, err := store.All(ctx, b.db, func(rows *sql.Rows) (uint64, error) {
		var t text
		err := rows.Scan(&t.id, &t.digest)
		return uint64(t.key()), err
	}, `SELECT id, digest FROM texts WHERE shelf = ? AND id <= ?`, s.stamp, vectorKey(w.Last()).row())
	if err != nil {
		return 0, nil, err
	}
	slices.Sort(wanted)
	strays := without(held, wanted)
	if len(strays) > 0 {
		err = w.Delete(strays...)
	}
	return len(strays), without(wanted, held), err
}

// removeStrayVectors leaves no vector of a text that is gone.
func (b *Bank) removeStrayVectors(ctx context.Context) error {
	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return err
	}
	for _, s := range partitions {
		if isMissing(b.indexPath(s.partitionID)) {
			continue
		}
		err := b.editIndex(ctx, s, true, func(w *hnsw.Writer) error {
			_, _, err := b.deleteStrays(ctx, w, s)
			if errors.Is(err, hnsw.ErrDamaged) {
				return w.Reset()
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return b.removeOrphans(ctx, new(Consolidation))
}

// matchRows deletes stray vectors. It gives hnsw.ErrDamaged if the file lacks one of
// an old text, as it does when the database is put back to an earlier copy.
func (b *Bank) matchRows(ctx context.Context, w *hnsw.Writer, s partition, done *Consolidation) error {
	strays, missing, err := b.deleteStrays(ctx, w, s)
	if err != nil {
		return err
	}
	if strays > 0 {
		done.Repaired++
	}
	// A text with no words has no vector, and is rightly missing.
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
	dir := filepath.Join(b.Dir(), VectorsDir)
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
		// A vector file's lock and drafts have its name and a suffix, and a draft is hidden.
		stem, _, isOurs := strings.Cut(file.Name(), ".hnsw")
		if isOurs && !slices.Contains(wanted, filepath.Join(dir, strings.TrimPrefix(stem, ".")+".hnsw")) {
			orphans = append(orphans, filepath.Join(dir, file.Name()))
		}
	}
	return orphans, nil
}
