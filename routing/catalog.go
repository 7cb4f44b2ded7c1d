package routing

import (
	"cmp"
	"maps"
	"slices"
)

// A Spec describes one model. Prices are in USD per million tokens.
type Spec struct {
	Input          float64 `json:"input"`
	Output         float64 `json:"output"`
	CacheRead      float64 `json:"cacheRead"`
	CacheWrite     float64 `json:"cacheWrite"`     // to a cache that lasts five minutes
	CacheWriteHour float64 `json:"cacheWriteHour"` // to one that lasts an hour

	// A request with more than LongAbove tokens of context costs LongFactor times
	// as much. With LongAbove at 0 there is one price.
	LongAbove  int     `json:"longAbove,omitempty"`
	LongFactor float64 `json:"longFactor,omitempty"`

	Window        int      `json:"window"`                  // in tokens; 0 if unknown
	Efforts       []Effort `json:"efforts"`                 // lowest first; empty if it takes none
	DefaultEffort Effort   `json:"defaultEffort,omitempty"` // what the host sends if the user has saved none

	// EffortByMessage is set for models that take their effort message by message.
	// They keep the prompt cache when the effort changes, but hear of a change
	// only along with new input.
	EffortByMessage bool `json:"effortByMessage"`

	// EffortCost is the cost of a task at each effort, lowest first, relative to
	// high. It is zero for a model with no published figures.
	EffortCost [5]float64 `json:"effortCost,omitzero"`

	Family  string  `json:"family,omitempty"`
	Version Version `json:"-"`

	// Estimated is set if the prices are those of another model of the family.
	Estimated bool `json:"estimated,omitempty"`
}

// A Version orders the models of one family.
type Version struct{ Major, Minor int }

// Compare returns a negative number if v is older than w, and a positive one if
// it is newer.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor))
}

// A Name is what the id of a model says of it.
type Name struct {
	ID      Model // without a provider's prefix, date or variant
	Family  string
	Version Version
	Window  int // in tokens, if the id asks for a larger window than the usual one
}

// A Catalog describes the models of one host.
type Catalog struct {
	Specs map[Model]Spec

	// ParseName reads an id as any provider spells it, and reports whether it
	// could. If it is nil, only the ids in Specs are known.
	ParseName func(Model) (Name, bool)

	// Unknown stands in for a model with no family and no price, where routes
	// must be compared. Nothing is ever billed at its prices.
	Unknown Spec

	Surcharges Surcharges
}

// Clone returns a catalogue whose Specs can be changed without changing those of c.
func (c Catalog) Clone() Catalog {
	c.Specs = maps.Clone(c.Specs)
	return c
}

func (c Catalog) parseName(m Model) (Name, bool) {
	if c.ParseName == nil {
		return Name{}, false
	}
	return c.ParseName(m)
}

// Canonical returns the one id under which a model is recorded, however a
// provider spells it. An id that cannot be read is returned as it is.
func (c Catalog) Canonical(m Model) Model {
	if _, listed := c.Specs[m]; listed {
		return m
	}
	if name, ok := c.parseName(m); ok {
		return name.ID
	}
	return m
}

// Lookup returns the description of a model under any provider's spelling. A
// model that is not listed inherits from the newest one of its family, and is
// marked as estimated. Lookup reports false if there is no such family either.
func (c Catalog) Lookup(m Model) (Spec, bool) {
	if spec, listed := c.Specs[m]; listed {
		return spec, true
	}
	name, ok := c.parseName(m)
	if !ok {
		return Spec{}, false
	}
	spec, listed := c.Specs[name.ID]
	if !listed {
		newest := c.Newest(name.Family)
		if newest == "" {
			return Spec{}, false
		}
		spec = c.Specs[newest]
		spec.Version = name.Version
		spec.Estimated = true
	}
	spec.Window = max(spec.Window, name.Window)
	return spec, true
}

// Newest returns the newest listed model of a family, or "".
func (c Catalog) Newest(family string) Model {
	var newest Model
	var version Version
	for id, spec := range c.Specs {
		if family == "" || spec.Family != family {
			continue
		}
		// Of two spellings of one version, the plain id is the shorter.
		order := cmp.Or(spec.Version.Compare(version), cmp.Compare(len(newest), len(id)), cmp.Compare(newest, id))
		if newest == "" || order > 0 {
			newest, version = id, spec.Version
		}
	}
	return newest
}

// Older reports whether m is an earlier model of the same family as other.
func (c Catalog) Older(m, other Model) bool {
	a, _ := c.Lookup(m)
	b, _ := c.Lookup(other)
	return a.Family != "" && a.Family == b.Family && a.Version.Compare(b.Version) < 0
}

// priced returns the description of a model, or the stand-in for an unknown one.
func (c Catalog) priced(m Model) Spec {
	if spec, ok := c.Lookup(m); ok {
		return spec
	}
	return c.Unknown
}

// Efforts returns the efforts that a model takes, lowest first. The result is shared.
func (c Catalog) Efforts(m Model) []Effort { return c.priced(m).Efforts }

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
