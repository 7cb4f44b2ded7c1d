package reasoningbank

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/router/embed"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// mmrPool is how many times k texts are looked at to pick k varied ones.
const mmrPool = 3

// A Search asks for what is like a text within one project.
type Search struct {
	Project string
	Text    string
	K       int // by default Options.RetrievalK
}

// A Match is a past task that is like a query.
type Match struct {
	trajectories.Trajectory         // the latest attempt at it
	Similarity              float64 `json:"similarity"`
}

// Retrieve returns tasks that are like the text and unlike one another, the
// likest first. Without kinds it looks at turns, agents and commits; turns and
// agents are always searched together.
func (b *Bank) Retrieve(ctx context.Context, s Search, kinds ...trajectories.Kind) ([]Match, error) {
	var classes []class
	for _, kind := range kinds {
		if !slices.Contains(classes, classOf(kind)) {
			classes = append(classes, classOf(kind))
		}
	}
	if classes == nil {
		classes = []class{classAttempt, classCommit}
	}
	k := cmp.Or(s.K, b.opts.RetrievalK)
	near, err := b.search(ctx, s.Project, classes, s.Text, k*mmrPool)
	if err != nil {
		return nil, err
	}
	return b.matches(ctx, near, k)
}

// matches picks k varied neighbours and loads the latest trajectory of each.
func (b *Bank) matches(ctx context.Context, near []neighbour, k int) ([]Match, error) {
	matches := []Match{}
	err := eachLatest(ctx, b, near, k, func(t trajectories.Trajectory, similarity float64) {
		matches = append(matches, Match{t, similarity})
	})
	return matches, err
}

// eachLatest picks k varied neighbours and decodes the latest trajectory of each as a T.
func eachLatest[T any](ctx context.Context, b *Bank, near []neighbour, k int, f func(t T, similarity float64)) error {
	for _, n := range diversify(near, k, b.opts.MMRLambda) {
		row, ok, err := store.First(ctx, b.db, scanRow[T],
			selectTrajectories+`WHERE text = ? ORDER BY time DESC, revision DESC LIMIT 1`, n.id)
		if err != nil {
			return err
		}
		if ok {
			f(row.value, n.similarity)
		}
	}
	return nil
}

func sortBySimilarity(near []neighbour) {
	slices.SortStableFunc(near, func(a, b neighbour) int { return cmp.Compare(b.similarity, a.similarity) })
}

// diversify picks k of near, which is sorted, by maximal marginal relevance:
// each pick has the best lambda*(likeness to the query) - (1-lambda)*(likeness
// to the nearest pick so far). Repetition is a matter of wording, so the
// built-in embedder measures it, whichever one found the neighbours.
func diversify(near []neighbour, k int, lambda float64) []neighbour {
	if len(near) <= k {
		return near
	}
	near = near[:min(len(near), k*mmrPool)]
	vectors := make([][]float32, len(near))
	for i, n := range near {
		vectors[i] = embed.Builtin{}.Vector(n.text.text)
	}
	var picks []neighbour
	picked := make([]bool, len(near))
	overlap := make([]float64, len(near))
	for range k {
		best, bestScore := 0, math.Inf(-1)
		for i, n := range near {
			if score := lambda*n.similarity - (1-lambda)*overlap[i]; !picked[i] && score > bestScore {
				best, bestScore = i, score
			}
		}
		picks = append(picks, near[best])
		picked[best] = true
		for i := range near {
			overlap[i] = max(overlap[i], dot(vectors[i], vectors[best]))
		}
	}
	sortBySimilarity(picks)
	return picks
}

func dot(a, b []float32) float64 {
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
