package routing

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Preference says what a success is worth beside its cost.
type Preference string

// The preferences.
const (
	PreferCost     Preference = "cost"
	PreferBalanced Preference = "balanced"
	PreferQuality  Preference = "quality"
)

// ParsePreference reads a preference in any letter case.
func ParsePreference(s string) (Preference, error) {
	all := []Preference{PreferCost, PreferBalanced, PreferQuality}
	p := Preference(strings.ToLower(strings.TrimSpace(s)))
	if !slices.Contains(all, p) {
		return "", fmt.Errorf("unknown preference %q: choose %s", s, oneOf(all))
	}
	return p, nil
}

// A Rule declares a phase for the prompts that match it.
type Rule struct {
	Pattern string // as the user sees it
	Matches func(prompt string) bool
	Phase   Phase
}

// RuleWindow is how many characters of a prompt a regular expression reads.
const RuleWindow = 4096

// NewRule returns the rule for a regular expression, which matches in any letter case.
func NewRule(pattern string, phase Phase) (Rule, error) {
	compiled, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return Rule{}, err
	}
	matches := func(prompt string) bool { return compiled.MatchString(firstChars(prompt, RuleWindow)) }
	return Rule{Pattern: pattern, Matches: matches, Phase: phase}, nil
}

// Defaults are a host's built-in tables: the starting point that evidence may move.
type Defaults struct {
	Phases   map[Phase]Route
	Agents   map[string]Phase // the host's own agents that have just one phase
	Models   []Model          // that the router may pick, besides the session's
	Unrouted Route            // what the host sends if the user has chosen nothing
}

// A Policy is the user's standing wishes, over a host's models and tables.
type Policy struct {
	Defaults Defaults
	Enabled  bool
	Catalog  Catalog
	Models   map[Model]Model // alias to full id

	// Phases, Agents and Skills hold only what the user wrote, since that beats
	// what was learned and the built-in tables do not.
	Phases map[Phase]Route
	Agents map[string]Phase
	Skills map[string]Phase
	Prompt []Rule // the first match wins

	// Candidates are the only routes that the router may pick by itself. One
	// with no effort stands for its model at each effort. If there are none,
	// the default models and the session's are used.
	Candidates []Route

	Prefer          Preference
	Explore         bool // try plausible alternatives now and then
	MainModelSwitch bool // let the main loop's model change
}

// Resolve returns the full id that an alias stands for, or m itself. An alias
// may name a variant in brackets, which is kept if it makes a difference.
func (p Policy) Resolve(m Model) Model {
	alias := withoutVariant(m)
	id, ok := p.Models[alias]
	if !ok {
		return m
	}
	if variant := id + m[len(alias):]; variant != id && p.Catalog.priced(variant).Window != p.Catalog.priced(id).Window {
		return variant
	}
	return id
}

func withoutVariant(m Model) Model {
	if start := strings.IndexByte(string(m), '['); start > 0 && strings.HasSuffix(string(m), "]") {
		return m[:start]
	}
	return m
}

// Canonical returns a route as it is recorded: with an alias resolved, the
// model under its one id, and an effort that the model takes.
func (p Policy) Canonical(r Route) Route {
	r.Model = p.Catalog.Canonical(p.Resolve(r.Model))
	return p.Catalog.Fit(r)
}

// ParseModel reads an alias or a full id, and keeps an alias as an alias. An id
// that the policy does not know passes if it looks like one; anything else is
// taken for a misspelt alias.
func (p Policy) ParseModel(s string) (Model, error) {
	s = strings.TrimSpace(s)
	for _, m := range []Model{Model(s), Model(strings.ToLower(s))} {
		_, alias := p.Models[withoutVariant(m)]
		_, listed := p.Catalog.Specs[m]
		if alias && printable(s) || listed || slices.Contains(slices.Collect(maps.Values(p.Models)), m) {
			return m, nil
		}
	}
	if p.looksLikeID(s) {
		return Model(s), nil
	}
	aliases := slices.Sorted(maps.Keys(p.Models))
	return "", fmt.Errorf("unknown model %q: choose %s, or give a full id", s, oneOf(aliases))
}

// looksLikeID accepts a name with several parts and a version or a provider in
// it, unless it starts with an alias, which makes it a misspelt one.
func (p Policy) looksLikeID(s string) bool {
	end := strings.IndexAny(s, "-./:")
	if end <= 0 || !printable(s) || !strings.ContainsAny(s, "0123456789/:") {
		return false
	}
	_, alias := p.Models[Model(strings.ToLower(s[:end]))]
	return !alias
}

// printable reports whether s is short ASCII with no space or control character.
func printable(s string) bool {
	const maxLength = 256
	return len(s) <= maxLength && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// ParseRoute reads MODEL or MODEL@EFFORT.
func (p Policy) ParseRoute(s string) (r Route, err error) {
	// Vertex writes a model's date after an @.
	if at := strings.LastIndexByte(s, '@'); at >= 0 && !strings.HasPrefix(s[at:], "@2") {
		if r.Effort, err = ParseEffort(s[at+1:]); err != nil {
			return Route{}, err
		}
		s = s[:at]
	}
	if r.Model, err = p.ParseModel(s); err != nil {
		return Route{}, err
	}
	return r, nil
}

// PhaseNames returns the built-in phases and the user's own, sorted.
func (p Policy) PhaseNames() []Phase { return sortedKeys(p.Defaults.Phases, p.Phases) }

// AgentNames returns the types of agent that have a phase, sorted.
func (p Policy) AgentNames() []string { return sortedKeys(p.Defaults.Agents, p.Agents) }

func sortedKeys[K ~string, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// CandidateList returns the user's candidates, or else the default ones for a
// session on a model.
func (p Policy) CandidateList(session Model) []Route {
	if len(p.Candidates) > 0 {
		return p.Candidates
	}
	var routes []Route
	for _, model := range p.Defaults.Models {
		routes = append(routes, Route{Model: model})
	}
	return append(routes, Route{Model: session})
}

// ParsePhase reads the name of a phase in any letter case.
func (p Policy) ParsePhase(s string) (Phase, error) {
	phase := Phase(strings.ToLower(strings.TrimSpace(s)))
	_, builtin := p.Defaults.Phases[phase]
	if _, own := p.Phases[phase]; !builtin && !own {
		return "", fmt.Errorf("unknown phase %q: choose %s", s, oneOf(p.PhaseNames()))
	}
	return phase, nil
}

// PhaseRoute returns the user's entry for a phase, merged over the built-in one.
func (p Policy) PhaseRoute(phase Phase) Route { return p.Phases[phase].Or(p.Defaults.Phases[phase]) }

// AgentPhase returns the phase of every agent of a type, if it has one.
func (p Policy) AgentPhase(agent string) Phase {
	return cmp.Or(p.Agents[agent], p.Defaults.Agents[agent])
}

// MatchPrompt returns what the first matching rule declares for a prompt.
func (p Policy) MatchPrompt(prompt string) (Override, bool) {
	for _, rule := range p.Prompt {
		if rule.Matches(prompt) {
			return Override{Phase: rule.Phase, By: "the prompt rule " + rule.Pattern}, true
		}
	}
	return Override{}, false
}

func firstChars(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}
