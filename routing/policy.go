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
	Pattern *regexp.Regexp
	Phase   Phase
}

// String returns the pattern as it was written.
func (r Rule) String() string { return strings.TrimPrefix(r.Pattern.String(), "(?i)") }

// RuleWindow is how many characters of a prompt the rules read.
const RuleWindow = 4096

// A Policy is the user's standing wishes. Start from [DefaultPolicy].
type Policy struct {
	Enabled bool
	Catalog Catalog
	Models  map[Model]Model // alias to full id

	// Phases, Agents and Skills hold only what the user wrote, since that beats
	// what was learned and the built-in tables do not.
	Phases map[Phase]Route
	Agents map[string]Phase
	Skills map[string]Phase
	Prompt []Rule // the first match wins

	// Candidates are the only routes that the router may pick by itself. One
	// with no effort stands for its model at each effort. If there are none,
	// haiku, sonnet, opus and the session's model are used.
	Candidates []Route

	Prefer          Preference
	Explore         bool // try plausible alternatives now and then
	MainModelSwitch bool // let the main loop's model change
}

// DefaultPolicy returns the policy of a user with no config file.
func DefaultPolicy() Policy {
	return Policy{
		Enabled: true,
		Catalog: DefaultCatalog(),
		Models:  DefaultModels(),
		Phases:  map[Phase]Route{},
		Agents:  map[string]Phase{},
		Skills:  map[string]Phase{},
		Prompt:  []Rule{{regexp.MustCompile(`(?i)\bultrathink\b`), Escalate}},
		Prefer:  PreferBalanced,
		Explore: true,
	}
}

// DefaultModels returns the full ids of the built-in aliases.
func DefaultModels() map[Model]Model {
	return map[Model]Model{
		Haiku:  "claude-haiku-5-5",
		Sonnet: "claude-sonnet-5-5",
		Opus:   "claude-opus-5-5",
		Fable:  "claude-fable-5-2",
	}
}

// Resolve returns the full id that an alias stands for, or m itself.
func (p Policy) Resolve(m Model) Model {
	if id, ok := p.Models[m]; ok {
		return id
	}
	return m
}

// ParseModel reads an alias or a full id, and keeps an alias as an alias. An id
// that the policy does not know passes if it looks like one; anything else is
// taken for a misspelt alias.
func (p Policy) ParseModel(s string) (Model, error) {
	s = strings.TrimSpace(s)
	for _, m := range []Model{Model(s), Model(strings.ToLower(s))} {
		_, alias := p.Models[m]
		_, listed := p.Catalog[m]
		if alias || listed || slices.Contains(slices.Collect(maps.Values(p.Models)), m) {
			return m, nil
		}
	}
	if looksLikeID(s) {
		return Model(s), nil
	}
	return "", fmt.Errorf("unknown model %q: choose %s, or give a full id", s, oneOf(slices.Sorted(maps.Keys(p.Models))))
}

// looksLikeID accepts a name with several parts and a version or a provider in
// it, unless it starts like an alias, as "sonnet-5" does.
func looksLikeID(s string) bool {
	const maxLength = 256
	unprintable := func(r rune) bool { return r <= ' ' || r > '~' }
	end := strings.IndexAny(s, "-./:")
	return end > 0 && len(s) <= maxLength && !strings.ContainsFunc(s, unprintable) &&
		strings.ContainsAny(s, "0123456789/:") &&
		!slices.Contains([]Model{Haiku, Sonnet, Opus, Fable}, Model(strings.ToLower(s[:end])))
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
func (p Policy) PhaseNames() []Phase { return sortedKeys(builtinPhases, p.Phases) }

// AgentNames returns the types of agent that have a phase, sorted.
func (p Policy) AgentNames() []string { return sortedKeys(builtinAgents, p.Agents) }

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
	return []Route{{Model: Haiku}, {Model: Sonnet}, {Model: Opus}, {Model: session}}
}

// ParsePhase reads the name of a phase in any letter case.
func (p Policy) ParsePhase(s string) (Phase, error) {
	phase := Phase(strings.ToLower(strings.TrimSpace(s)))
	_, builtin := builtinPhases[phase]
	if _, own := p.Phases[phase]; !builtin && !own {
		return "", fmt.Errorf("unknown phase %q: choose %s", s, oneOf(p.PhaseNames()))
	}
	return phase, nil
}

// PhaseRoute returns the user's entry for a phase, merged over the built-in one.
func (p Policy) PhaseRoute(phase Phase) Route { return p.Phases[phase].Or(builtinPhases[phase]) }

// AgentPhase returns the phase of every agent of a type, if it has one.
func (p Policy) AgentPhase(agent string) Phase { return cmp.Or(p.Agents[agent], builtinAgents[agent]) }

// MatchPrompt returns what the first matching rule declares for a prompt.
func (p Policy) MatchPrompt(prompt string) (Wish, bool) {
	prompt = firstChars(prompt, RuleWindow)
	for _, rule := range p.Prompt {
		if rule.Pattern.MatchString(prompt) {
			return Wish{Phase: rule.Phase, By: "the prompt rule " + rule.String()}, true
		}
	}
	return Wish{}, false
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
