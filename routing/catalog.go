package routing

import (
	"cmp"
	"slices"
	"strings"
)

// A Spec describes one model. Prices are in USD per million tokens.
type Spec struct {
	Input      float64  `json:"input"`
	Output     float64  `json:"output"`
	CacheRead  float64  `json:"cacheRead"`
	CacheWrite float64  `json:"cacheWrite"` // for five minutes; an hour costs twice Input
	Window     int      `json:"window"`     // in tokens; 0 if unknown
	Efforts    []Effort `json:"efforts"`    // lowest first; empty if it takes none

	// PerMessage is set for models that take their effort message by message.
	// They keep the prompt cache when the effort changes, but hear of a change
	// only along with new input.
	PerMessage bool `json:"-"`

	index     *effortIndex // nil for typicalIndex
	longAbove int64        // prompts of more tokens cost longPremium times as much
}

// An effortIndex is the cost of a task at each effort, relative to high.
type effortIndex [5]float64

// typicalIndex stands in for models with no published index. It is that of
// Opus 5.5, which lies between the others.
var typicalIndex = effortIndex{0.48, 0.66, 1, 1.66, 3.44}

const longPremium = 5

// A Catalog describes models by id.
type Catalog map[Model]Spec

// DefaultCatalog returns the models of Claude Code 2.1.328 at its list prices.
func DefaultCatalog() Catalog {
	const long, short = 1_000_000, 200_000
	spec := func(in, out, read float64, window int, efforts ...Effort) Spec {
		return Spec{Input: in, Output: out, CacheRead: read, CacheWrite: in * 1.25, Window: window, Efforts: append([]Effort{}, efforts...)}
	}
	perMessage := func(in, out, read float64, index *effortIndex) Spec {
		s := spec(in, out, read, long, efforts...)
		s.PerMessage, s.index = true, index
		return s
	}
	haiku := perMessage(0.10, 0.50, 0.01, &effortIndex{0.38, 0.52, 1, 2.03, 4.34})
	haiku.longAbove = 100_000
	fableIndex := &effortIndex{0.75, 0.86, 1, 1.38, 1.74}
	return Catalog{
		"claude-haiku-5-5":  haiku,
		"claude-haiku-4-5":  spec(1, 5, 0.10, short),
		"claude-sonnet-5-5": perMessage(2, 10, 0.10, &effortIndex{0.49, 0.54, 1, 1.87, 5.5}),
		"claude-sonnet-5":   spec(2, 10, 0.20, long, efforts...),
		"claude-sonnet-4-6": spec(3, 15, 0.30, short, Low, Medium, High, Max),
		"claude-sonnet-4-5": spec(3, 15, 0.30, short),
		"claude-opus-5-5":   perMessage(4, 20, 0.20, &typicalIndex),
		"claude-opus-5":     spec(5, 25, 0.50, long, efforts...),
		"claude-opus-4-8":   spec(5, 25, 0.50, short, efforts...),
		"claude-opus-4-7":   spec(5, 25, 0.50, short, efforts...),
		"claude-opus-4-6":   spec(5, 25, 0.50, short, Low, Medium, High, Max),
		"claude-opus-4-5":   spec(5, 25, 0.50, short, Low, Medium, High),
		"claude-fable-5-2":  perMessage(8, 40, 0.20, fableIndex),
		"claude-fable-5-1":  perMessage(10, 50, 0.25, fableIndex),
		"claude-fable-5":    spec(10, 50, 1, long, efforts...),
	}
}

// Canonical returns the catalogue's id for a model as a provider spells it:
// with a date, a region, a version or a window, as in
// "us.anthropic.claude-opus-4-5-20251101-v1:0" or "claude-opus-5-5[1m]". An id
// that the catalogue does not know is returned as it is.
func (c Catalog) Canonical(m Model) Model {
	if _, ok := c[m]; ok {
		return m
	}
	start := strings.Index(string(m), "claude-")
	if start < 0 {
		return m
	}
	id := string(m[start:])
	for _, suffix := range []string{"[", "@", "-v", "-20"} {
		id, _, _ = strings.Cut(id, suffix)
	}
	if _, ok := c[Model(id)]; ok {
		return Model(id)
	}
	return m
}

// Lookup returns the description of a model under any provider's spelling.
func (c Catalog) Lookup(m Model) (Spec, bool) {
	s, ok := c[c.Canonical(m)]
	return s, ok
}

// Efforts returns the efforts that a model takes, lowest first. A model that
// the catalogue does not know is taken to accept all. The result is shared.
func (c Catalog) Efforts(m Model) []Effort {
	if s, ok := c.Lookup(m); ok {
		return s.Efforts
	}
	return efforts
}

// Fit returns r as the host would send it: with no effort if the model takes
// none, and otherwise with the nearest effort below that the model does take.
func (c Catalog) Fit(r Route) Route {
	taken := c.Efforts(r.Model)
	if len(taken) == 0 || r.Effort == "" {
		return Route{Model: r.Model}
	}
	for _, e := range slices.Backward(taken) {
		if e.Rank() <= r.Effort.Rank() {
			return Route{r.Model, e}
		}
	}
	return Route{r.Model, taken[0]}
}

// EffortIndex is the cost of a task at an effort, relative to high.
func (s Spec) EffortIndex(e Effort) float64 {
	if e.Rank() < 0 {
		return 1
	}
	return cmp.Or(s.index, &typicalIndex)[e.Rank()]
}
