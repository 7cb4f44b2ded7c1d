package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/router/routing"
)

const (
	maxPattern   = 200 // characters
	maxPhaseName = 32
	maxPrice     = 1e9 // USD per million tokens

	// leftToSession is how a phase says that it has no model or effort of its own.
	leftToSession = "session"
)

// setSpec merges an entry of catalog over the built-in one, if there is one.
// Cache prices that a new model leaves out follow from its input price.
func (c *Config) setSpec(id string, e entry) error {
	if id == "" || strings.ContainsAny(id, " \t\r\n") {
		return errors.New("that is not a model id")
	}
	spec, known := c.Catalog.Lookup(routing.Model(id))
	if !known {
		spec = routing.Spec{Input: -1, Output: -1, CacheRead: -1, CacheWrite: -1}
	}
	err := e.whole([]field{
		{"input", between(&spec.Input, 0, maxPrice)},
		{"output", between(&spec.Output, 0, maxPrice)},
		{"cacheRead", between(&spec.CacheRead, 0, maxPrice)},
		{"cacheWrite", between(&spec.CacheWrite, 0, maxPrice)},
		{"window", between(&spec.Window, 0, 1<<30)},
		{"efforts", parsed(&spec.Efforts, parseEfforts)},
	})
	if err != nil {
		return err
	}
	if spec.Input < 0 || spec.Output < 0 {
		return errors.New("a new model needs its input and output prices")
	}
	if spec.CacheRead < 0 {
		spec.CacheRead = spec.Input / 10
	}
	if spec.CacheWrite < 0 {
		spec.CacheWrite = spec.Input * 1.25
	}
	c.Catalog.Specs[routing.Model(id)] = spec
	return nil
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

// setAlias takes any id, since this is where a gateway's own names come in.
func (c *Config) setAlias(alias string, e entry) error {
	id, err := decode[string](e)
	if id = strings.TrimSpace(id); err == nil && (alias == "" || id == "" || strings.ContainsAny(id, " \t\r\n")) {
		err = fmt.Errorf("%q is not a model id", id)
	}
	if err == nil {
		c.Models[routing.Model(strings.ToLower(alias))] = c.Resolve(routing.Model(id))
	}
	return err
}

func (c *Config) setPhase(name string, e entry) error {
	if !isPhaseName(name) || routing.Phase(name) == routing.Continue {
		return fmt.Errorf("a phase's name is a small letter and then up to %d small letters, digits, _ or -, and is not continue", maxPhaseName-1)
	}
	var route routing.Route
	err := e.whole([]field{
		{"model", parsed(&route.Model, orSession(routing.SessionModel, c.ParseModel))},
		{"effort", parsed(&route.Effort, orSession(routing.SessionEffort, routing.ParseEffort))},
	})
	if err == nil {
		c.Phases[routing.Phase(name)] = route
	}
	return err
}

func isPhaseName(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return s != "" && len(s) <= maxPhaseName && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789_-") == ""
}

func orSession[T any](session T, parse func(string) (T, error)) func(string) (T, error) {
	return func(s string) (T, error) {
		if strings.EqualFold(strings.TrimSpace(s), leftToSession) {
			return session, nil
		}
		return parse(s)
	}
}

func (c *Config) setPhaseOf(names map[string]routing.Phase) func(string, entry) error {
	return func(name string, e entry) error {
		var phase routing.Phase
		err := parsed(&phase, c.ParsePhase)(e)
		if err == nil {
			names[name] = phase
		}
		return err
	}
}

// setRules puts the user's rules before the built-in one. An empty list is the
// way to have no rules at all.
func (c *Config) setRules(e entry) error {
	var rules []routing.Rule
	items := 0
	err := list(func(item entry) error {
		items++
		var rule routing.Rule
		err := item.whole([]field{{"pattern", parsed(&rule, parsePattern)}, {"phase", parsed(&rule.Phase, c.ParsePhase)}})
		if err == nil && (rule.Pattern == "" || rule.Phase == "") {
			err = errors.New("a rule needs a pattern and a phase")
		}
		if err == nil {
			rules = append(rules, rule)
		}
		return err
	})(e)
	if err == nil && items == 0 {
		c.Prompt = nil
	}
	c.Prompt = append(rules, c.Prompt...)
	return err
}

func parsePattern(s string) (routing.Rule, error) {
	if n := utf8.RuneCountInString(s); n == 0 || n > maxPattern {
		return routing.Rule{}, fmt.Errorf("a pattern has from 1 to %d characters, and this has %d", maxPattern, n)
	}
	return routing.NewRule(s, "")
}
