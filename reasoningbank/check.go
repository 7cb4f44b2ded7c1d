package reasoningbank

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

// Health is what [Bank.Check] or [Bank.QuickCheck] found.
type Health struct {
	// Thorough is false if only a sample of the bank was read.
	Thorough bool `json:"thorough"`
	// Damage is what cannot be read. Only [Bank.Salvage], into a new bank, gets past it.
	Damage []string `json:"damage"`
	// Mismatches are where derived rows disagree with the records. [Bank.Recount] mends them.
	Mismatches []string     `json:"mismatches"`
	Vectors    []VectorFile `json:"vectors"`
	Orphans    []string     `json:"orphans"` // files that belong to no partition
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

const (
	sampleSize = 500 // rows of each table
	everyRow   = -1  // as a LIMIT
)

// Check reads the database and every vector file through. It changes nothing.
func (b *Bank) Check(ctx context.Context) (Health, error) { return b.check(ctx, everyRow) }

// QuickCheck is like [Bank.Check], but takes a few hundredths of a second however large
// the bank is. It compares the running counts with the tables, and reads a sample of
// the rows and the header of each vector file.
func (b *Bank) QuickCheck(ctx context.Context) (Health, error) { return b.check(ctx, sampleSize) }

// check reads up to limit rows of each table.
func (b *Bank) check(ctx context.Context, limit int) (Health, error) {
	h := Health{Thorough: limit == everyRow, Damage: []string{}, Mismatches: []string{}, Vectors: []VectorFile{}}
	err := b.findDamage(ctx, limit)
	if err == nil {
		h.Mismatches, err = b.findMismatches(ctx, limit)
	}
	if errors.Is(err, store.ErrDamaged) {
		h.Damage = append(h.Damage, strings.TrimPrefix(err.Error(), store.ErrDamaged.Error()+": "))
		return h, nil
	} else if err != nil {
		return h, err
	}

	partitions, err := store.All(ctx, b.db, scanPartition, selectPartitions)
	if err != nil {
		return h, err
	}
	for _, p := range partitions {
		f, err := b.checkIndex(p, h.Thorough)
		if err != nil {
			return h, err
		}
		h.Vectors = append(h.Vectors, f)
	}
	h.Orphans, err = b.orphans(ctx)
	return h, err
}

// findDamage gives [store.ErrDamaged] if a page or a record cannot be read.
func (b *Bank) findDamage(ctx context.Context, limit int) error {
	if limit == everyRow {
		found, err := store.All(ctx, b.db, store.Column[string], `PRAGMA quick_check(1)`)
		if err != nil {
			return err
		}
		if !slices.Equal(found, []string{"ok"}) {
			return fmt.Errorf("%w: %s", store.ErrDamaged, found[0])
		}
	}
	// SQLite's own check does not look inside values.
	const latest = `ORDER BY revision DESC LIMIT ?`
	if err := store.Each(ctx, b.db, checkRow(scanTrajectory), selectTrajectories+latest, limit); err != nil {
		return err
	}
	if err := store.Each(ctx, b.db, checkRow(scanLesson), selectLessons+latest, limit); err != nil {
		return err
	}
	lost, _, err := store.First(ctx, b.db, store.Column[int], `SELECT count(*) FROM (
			SELECT text FROM (SELECT text FROM trajectories ORDER BY revision DESC LIMIT ?1) UNION ALL
			SELECT text FROM (SELECT text FROM lessons ORDER BY revision DESC LIMIT ?1)
		) AS record WHERE NOT EXISTS (SELECT 1 FROM texts WHERE id = record.text)`, limit)
	if err == nil && lost > 0 {
		return fmt.Errorf("%w: records whose text is missing: %d", store.ErrDamaged, lost)
	}
	return err
}

// checkIndex looks at a partition's vector file, and may read it through.
func (b *Bank) checkIndex(p partition, thorough bool) (VectorFile, error) {
	f := VectorFile{Project: p.project, Class: string(p.class), Path: b.indexPath(p.partitionID), Texts: p.size}
	index, err := hnsw.Open(f.Path, b.indexStamp(p))
	if err == nil {
		defer index.Close()
		f.Stats = index.Stats()
		if thorough {
			err = index.Verify()
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.State = VectorsMissing
	case errors.Is(err, hnsw.ErrDamaged):
		f.State = VectorsDamaged
	case err != nil:
		return f, err
	case vectorKey(index.Last()) < p.newest:
		f.State = VectorsBehind
	case f.Live > p.size:
		f.State = VectorsStray
	case f.Unlinked > 2*maxUnlinked, mostlyDeleted(f.Stats):
		f.State = VectorsSlow
	default:
		f.State = VectorsSound
	}
	return f, nil
}
