package reasoningbank

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

// minSimilarity is the likeness below which two texts have nothing in common
// but chance.
const minSimilarity = 0.2

// A neighbour is a stored text that is like a query.
type neighbour struct {
	text
	partitionID
	similarity float64
}

// A probe is a query, embedded when it is first needed.
type probe struct {
	text   string // redacted
	vector []float32
}

func newProbe(query string) *probe { return &probe{text: textio.Clip(clean(query, maxTask), maxText)} }

// nearest returns up to k texts of a partition that are like the probe, best first.
// If the embedder or the vector file is not to be had, it still finds the very
// same text.
func (b *Bank) nearest(ctx context.Context, s partition, p *probe, k int) ([]neighbour, error) {
	found, err := b.nearestByVector(ctx, s, p, k)
	if errors.Is(err, errOutOfStep) {
		_ = b.editIndex(ctx, s, false, (*hnsw.Writer).Reset) // the second try shows whether it worked
		found, err = b.nearestByVector(ctx, s, p, k)
	}
	if err != nil && !errors.Is(err, errOutOfStep) {
		return nil, err
	}
	if slices.ContainsFunc(found, func(n neighbour) bool { return n.text.text == p.text }) {
		return found, nil
	}
	same, ok, err := findText(context.WithoutCancel(ctx), b.db, s, p.text)
	if ok {
		found = slices.Insert(found, 0, neighbour{same, s.partitionID, 1})
	}
	return found, err
}

var errOutOfStep = errors.New("the vector file does not match the bank")

func (b *Bank) nearestByVector(ctx context.Context, s partition, p *probe, k int) ([]neighbour, error) {
	if p.vector == nil {
		p.vector = []float32{} // so that an embedder that fails is asked once
		if vectors, err := b.opts.Embedder.Embed(ctx, []string{p.text}); err == nil {
			p.vector = vectors[0]
		}
	}
	if len(p.vector) == 0 {
		return nil, nil
	}
	hits, err := b.searchIndex(ctx, s, p.vector, k)
	hits = slices.DeleteFunc(hits, func(h hnsw.Hit) bool { return h.Score < minSimilarity })
	if err != nil || len(hits) == 0 {
		return nil, err
	}

	texts, err := b.textsOf(context.WithoutCancel(ctx), hits)
	if err != nil {
		return nil, err
	}
	found := make([]neighbour, 0, len(hits))
	for _, hit := range hits {
		i := slices.IndexFunc(texts, func(t text) bool { return t.id == vectorKey(hit.ID).row() })
		if i < 0 {
			continue // deleted a moment ago
		}
		if texts[i].key() != vectorKey(hit.ID) {
			return nil, errOutOfStep
		}
		found = append(found, neighbour{texts[i], s.partitionID, min(float64(hit.Score), 1)})
	}
	return found, nil
}

// textsOf loads the rows that some hits name, in no order.
func (b *Bank) textsOf(ctx context.Context, hits []hnsw.Hit) ([]text, error) {
	const perQuery = 500 // well within the parameters that SQLite allows
	var all []text
	for some := range slices.Chunk(hits, perQuery) {
		ids := make([]any, len(some))
		for i, hit := range some {
			ids[i] = vectorKey(hit.ID).row()
		}
		where := `WHERE id IN (?` + strings.Repeat(", ?", len(ids)-1) + `)`
		texts, err := store.All(ctx, b.db, scanText, selectTexts+where, ids...)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	return all, nil
}

func (b *Bank) searchIndex(ctx context.Context, s partition, vector []float32, k int) ([]hnsw.Hit, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	index, err := b.currentIndex(ctx, s)
	if index == nil {
		return nil, err
	}
	hits, err := index.Search(vector, k)
	if errors.Is(err, hnsw.ErrDamaged) {
		b.dropIndex(s.partitionID)
		return nil, fmt.Errorf("%w: %w", errOutOfStep, err)
	}
	return hits, err
}

// search returns texts of a project that are like a query, best first.
func (b *Bank) search(ctx context.Context, project string, classes []class, query string, k int) ([]neighbour, error) {
	p := newProbe(query)
	var all []neighbour
	for _, class := range classes {
		s, ok, err := loadPartition(ctx, b.db, partitionID{project, class})
		if err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		found, err := b.nearest(ctx, s, p, k)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	sortBySimilarity(all)
	return all, nil
}
