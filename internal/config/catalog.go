package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/router/routing"
)

const (
	maxPrice  = 1e9 // USD per million tokens
	maxTokens = 1 << 30

	// notGiven marks a price that an entry has left out.
	notGiven = -1
)

func (c *Config) catalog() value {
	return table(func() []string { return names(c.Catalog.Specs) }, c.model)
}

func names[K ~string, V any](table map[K]V) []string {
	return strs(slices.Sorted(maps.Keys(table)))
}

func strs[S ~string](values []S) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = string(v)
	}
	return all
}

// model is one entry of the catalogue. It starts from what is known of the
// model, or of the newest one of its family.
func (c *Config) model(name string) value {
	id := routing.Model(name)
	base, known := c.Catalog.Lookup(id)
	spec := base
	prices := []*float64{&spec.Input, &spec.Output, &spec.CacheRead, &spec.CacheWrite, &spec.CacheWriteHour}
	for _, price := range prices {
		*price = notGiven
	}
	return record(specKeys(&spec)...).then(func() error {
		if !isID(name) {
			return errors.New("that is not a model id")
		}
		if !known && (spec.Input == notGiven || spec.Output == notGiven) {
			return errors.New("a model of no known family needs its input and output prices")
		}
		fillPrices(&spec, base, known)
		c.Catalog.Specs[id] = spec
		// Transcripts and the ledger know a model by its plain id.
		if plain := c.plainID(id); plain != id {
			if _, listed := c.Catalog.Specs[plain]; !listed {
				c.Catalog.Specs[plain] = spec
			}
		}
		return nil
	}).shownAs(func() any { return c.Catalog.Specs[id] })
}

func specKeys(spec *routing.Spec) []key {
	price := func(to *float64) value { return number(to, 0, maxPrice) }
	return []key{
		{"input", "USD per million input tokens.", price(&spec.Input)},
		{"output", "USD per million output tokens.", price(&spec.Output)},
		{"cacheRead", "USD per million tokens read from the cache.", price(&spec.CacheRead)},
		{"cacheWrite", "USD per million tokens cached for five minutes.", price(&spec.CacheWrite)},
		{"cacheWriteHour", "USD per million tokens cached for an hour.", price(&spec.CacheWriteHour)},
		{"longAbove", "The context in tokens above which prices rise.", number(&spec.LongAbove, 0, maxTokens)},
		{"longFactor", "How many times as much they are then.", number(&spec.LongFactor, 1, 1000)},
		{"window", "The context window in tokens.", number(&spec.Window, 0, maxTokens)},
		{"efforts", "The efforts that it takes.", parsed(&spec.Efforts, parseEfforts, effortsSchema)},
		{"defaultEffort", "What the host sends if you have saved no effort.", effort(&spec.DefaultEffort)},
		{"effortByMessage", "A change of effort keeps the prompt cache.", flag(&spec.EffortByMessage)},
		{"effortCost", "A task's cost at each of the five efforts, relative to high.", effortCost(spec)},
		{"family", "The models that it belongs with.", text(&spec.Family, parseName)},
		{"estimated", "Its prices are a guess.", flag(&spec.Estimated)},
	}
}

func (c *Config) plainID(id routing.Model) routing.Model {
	name, ok := c.Catalog.ParseName(id)
	if !ok {
		return id
	}
	return name.ID
}

// fillPrices completes an entry. What it leaves out stays as it was known, and
// for a model of no family follows from its input price.
func fillPrices(spec *routing.Spec, base routing.Spec, known bool) {
	if spec.Input != notGiven && spec.Output != notGiven && base.Estimated {
		spec.Estimated = false
	}
	if !known {
		base = routing.Spec{CacheRead: spec.Input / 10, CacheWrite: spec.Input * 1.25, CacheWriteHour: spec.Input * 2}
	}
	fill := func(price *float64, fallback float64) {
		if *price == notGiven {
			*price = fallback
		}
	}
	fill(&spec.Input, base.Input)
	fill(&spec.Output, base.Output)
	fill(&spec.CacheRead, base.CacheRead)
	fill(&spec.CacheWrite, base.CacheWrite)
	fill(&spec.CacheWriteHour, base.CacheWriteHour)
	if spec.LongAbove > 0 {
		spec.LongFactor = max(spec.LongFactor, 1)
	}
}

func isID(s string) bool { return s != "" && !strings.ContainsAny(s, " \t\r\n") }

func effort(to *routing.Effort) value { return choice(to, routing.ParseEffort, routing.Efforts()...) }

func effortsSchema() schema {
	return schema{"type": "array", "items": schema{"enum": routing.Efforts()}}
}

func parseEfforts(names []string) ([]routing.Effort, error) {
	efforts := make([]routing.Effort, len(names))
	for i, name := range names {
		var err error
		if efforts[i], err = routing.ParseEffort(name); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(efforts, func(a, b routing.Effort) int { return cmp.Compare(a.Rank(), b.Rank()) })
	return slices.Compact(efforts), nil
}

func effortCost(spec *routing.Spec) value {
	const count = len(spec.EffortCost)
	parse := func(costs []float64) ([count]float64, error) {
		if len(costs) != count || slices.Min(costs) <= 0 || slices.Max(costs) > maxPrice {
			return [count]float64{}, fmt.Errorf("want %d numbers above 0", count)
		}
		return [count]float64(costs), nil
	}
	return parsed(&spec.EffortCost, parse, func() schema {
		return schema{"type": "array", "items": schema{"type": "number"}, "minItems": count, "maxItems": count}
	})
}

// aliases takes any id, since this is where a gateway's own names come in.
func (c *Config) aliases() value {
	return table(func() []string { return names(c.Models) }, func(name string) value {
		alias := routing.Model(strings.ToLower(name))
		id := c.Models[alias]
		parse := func(s string) (routing.Model, error) {
			if s = strings.TrimSpace(s); name == "" || !isID(s) {
				return "", fmt.Errorf("%q is not a model id", s)
			}
			return routing.Model(s), nil
		}
		return text(&id, parse).then(func() error {
			c.OwnAliases[alias] = id
			c.Models[alias] = c.Resolve(id)
			return nil
		})
	})
}

// WithAliases returns the policy with the host's own meaning for each alias that
// the user has not defined.
func (c Config) WithAliases(ofHost map[routing.Model]routing.Model) routing.Policy {
	policy := c.Policy
	policy.Models = maps.Clone(c.Models)
	maps.Copy(policy.Models, ofHost)
	for _, alias := range slices.Sorted(maps.Keys(c.OwnAliases)) {
		policy.Models[alias] = cmp.Or(ofHost[c.OwnAliases[alias]], c.Models[alias])
	}
	return policy
}
