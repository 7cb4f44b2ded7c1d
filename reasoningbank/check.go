package reasoningbank

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

// Health is what [Bank.Check] found.
type Health struct {
	Damage  []string     `json:"damage"` // in the database, in SQLite's words
	Vectors []VectorFile `json:"vectors"`
	Orphans []string     `json:"orphans"` // files that belong to no partition
}

// NeedsConsolidating reports whether [Bank.Consolidate] has a vector file to mend.
func (h Health) NeedsConsolidating() bool {
	return slices.ContainsFunc(h.Vectors, func(f VectorFile) bool { return f.State != VectorsSound })
}

// A VectorFile is the cache of one class of text in one project.
type VectorFile struct {
	Project string      `json:"project"`
	Class   string      `json:"class"`
	Path    string      `json:"path"`
	State   VectorState `json:"state"`
	Texts   int         `json:"texts"` // that it should hold
	hnsw.Stats
}

// A VectorState says what, if anything, is wrong with a vector file. None loses
// data, and [Bank.Consolidate] mends them all.
type VectorState string

// The states.
const (
	VectorsSound   VectorState = "sound"
	VectorsMissing VectorState = "missing"
	VectorsDamaged VectorState = "damaged" // or made with another embedder
	VectorsBehind  VectorState = "behind"  // it lacks the newest texts
	VectorsStray   VectorState = "stray"   // it holds vectors of texts that are gone
	VectorsSlow    VectorState = "slow"    // much of it is unlinked or deleted
)

// Check reads the database and every vector file through. It changes nothing.
func (b *Bank) Check(ctx context.Context) (Health, error) {
	h := Health{Damage: []string{}, Vectors: []VectorFile{}, Orphans: []string{}}
	found, err := store.All(ctx, b.db, store.Column[string], `PRAGMA quick_check(10)`)
	if errors.Is(err, store.ErrDamaged) {
		found = append(found, err.Error())
	} else if err != nil {
		return h, err
	}
	if !slices.Equal(found, []string{"ok"}) {
		h.Damage = found
		return h, nil
	}
	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return h, err
	}
	for _, s := range partitions {
		f := VectorFile{Project: s.project, Class: string(s.class), Path: b.indexPath(s.partitionID), Texts: s.size}
		if f.State, f.Stats, err = b.checkIndex(s); err != nil {
			return h, err
		}
		h.Vectors = append(h.Vectors, f)
	}
	h.Orphans, err = b.orphans(ctx)
	return h, err
}

func (b *Bank) checkIndex(s partition) (state VectorState, stats hnsw.Stats, err error) {
	index, err := hnsw.Open(b.indexPath(s.partitionID), b.indexStamp(s))
	if err == nil {
		defer index.Close()
		stats, err = index.Stats(), index.Verify()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return VectorsMissing, stats, nil
	case errors.Is(err, hnsw.ErrDamaged):
		return VectorsDamaged, stats, nil
	case err != nil:
		return "", stats, err
	case vectorKey(index.Last()) < s.newest:
		return VectorsBehind, stats, nil
	case stats.Live > s.size:
		return VectorsStray, stats, nil
	case stats.Unlinked > 2*looseTail, overgrown(stats):
		return VectorsSlow, stats, nil
	}
	return VectorsSound, stats, nil
}
