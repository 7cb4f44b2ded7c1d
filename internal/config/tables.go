package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/router/routing"
)

const (
	maxPattern   = 200 // characters
	maxPhaseName = 32

	// leftToSession is how a phase says that it has no model or effort of its own.
	leftToSession = "session"
)

func (c *Config) phases() value {
	return table(func() []string { return strs(c.PhaseNames()) }, c.phaseRoute)
}

func (c *Config) phaseRoute(name string) value {
	phase := routing.Phase(name)
	var route routing.Route
	model := text(&route.Model, orSession(routing.SessionModel, c.parseModel)).
		shownAs(func() any { return cmp.Or(c.PhaseRoute(phase).Model, routing.SessionModel) })
	efforts := append(routing.Efforts(), routing.SessionEffort)
	effort := choice(&route.Effort, orSession(routing.SessionEffort, routing.ParseEffort), efforts...).
		shownAs(func() any { return cmp.Or(c.PhaseRoute(phase).Effort, routing.SessionEffort) })
	return record(
		key{"model", "An alias, a full id, or session.", model},
		key{"effort", "A level, or session.", effort},
	).then(func() error {
		if !isPhaseName(name) || phase == routing.Continue {
			const rule = "a phase's name is a small letter and then up to %d small letters, digits, _ or -, and is not %s"
			return fmt.Errorf(rule, maxPhaseName-1, routing.Continue)
		}
		c.Phases[phase] = route
		c.written["phases."+name+".model"] = route.Model != ""
		c.written["phases."+name+".effort"] = route.Effort != ""
		return nil
	})
}

// parseModel and parsePhase know what the file has defined by the time that they
// are called. A method value of the embedded policy would not.
func (c *Config) parseModel(s string) (routing.Model, error) { return c.ParseModel(s) }
func (c *Config) parsePhase(s string) (routing.Phase, error) { return c.ParsePhase(s) }

func isPhaseName(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if s == "" || len(s) > maxPhaseName {
		return false
	}
	return strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789_-") == ""
}

func orSession[T any](session T, parse func(string) (T, error)) func(string) (T, error) {
	return func(s string) (T, error) {
		if strings.EqualFold(strings.TrimSpace(s), leftToSession) {
			return session, nil
		}
		return parse(s)
	}
}

func (c *Config) agents() value {
	return table(func() []string { return c.AgentNames() }, func(name string) value {
		return c.phaseOf(c.Agents, name).shownAs(func() any { return c.AgentPhase(name) })
	})
}

func (c *Config) skills() value {
	return table(func() []string { return names(c.Skills) }, func(name string) value {
		return c.phaseOf(c.Skills, name)
	})
}

func (c *Config) phaseOf(phases map[string]routing.Phase, name string) value {
	phase := phases[name]
	return text(&phase, c.parsePhase).then(func() error {
		phases[name] = phase
		return nil
	})
}

// rules puts the user's rules before the built-in one. An empty list is the way
// to have no rules at all.
func (c *Config) rules() value {
	var own []routing.Rule
	items := list(&own, c.rule)
	v := items
	v.read = func(e entry) error {
		dropped := len(c.dropped)
		if err := items.read(e); err != nil {
			return err
		}
		if len(own) == 0 && len(c.dropped) == dropped {
			c.Prompt = nil
		}
		c.Prompt = append(own, c.Prompt...)
		return nil
	}
	return v.shownAs(func() any {
		shown := []map[string]string{}
		for _, rule := range c.Prompt {
			shown = append(shown, map[string]string{"pattern": rule.Pattern, "phase": string(rule.Phase)})
		}
		return shown
	})
}

func (c *Config) rule(rule *routing.Rule) value {
	return record(
		key{"pattern", "A case-insensitive RE2 expression.", text(rule, parsePattern)},
		key{"phase", "The phase that a match declares.", text(&rule.Phase, c.parsePhase)},
	).then(func() error {
		if rule.Pattern == "" || rule.Phase == "" {
			return errors.New("a rule needs a pattern and a phase")
		}
		return nil
	})
}

func parsePattern(s string) (routing.Rule, error) {
	if n := utf8.RuneCountInString(s); n == 0 || n > maxPattern {
		return routing.Rule{}, fmt.Errorf("a pattern has from 1 to %d characters, and this has %d", maxPattern, n)
	}
	return routing.NewRule(s, "")
}

func (c *Config) candidates() value {
	parse := func(s string) (routing.Route, error) { return c.ParseRoute(s) }
	routes := list(&c.Candidates, func(route *routing.Route) value { return text(route, parse) })
	return routes.shownAs(func() any {
		var shown []string
		for _, route := range c.CandidateList(routing.SessionModel) {
			shown = append(shown, route.String())
		}
		return shown
	})
}
