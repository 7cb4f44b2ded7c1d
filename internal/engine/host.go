package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// HostSettings are those of Claude Code's settings that bear on routes.
type HostSettings struct {
	Model           string
	EffortLevel     routing.Effort
	MaxEffortLevel  routing.Effort
	ModelSettings   map[routing.Model]struct{ EffortLevel routing.Effort }
	AvailableModels []routing.Model
	ModelOverrides  map[routing.Model]routing.Model
	PromptCacheTTL  string
}

// UnmarshalJSON reads what it can. The settings are the host's, and so is
// complaining about them.
func (s *HostSettings) UnmarshalJSON(data []byte) error {
	type plain HostSettings
	_ = json.Unmarshal(data, (*plain)(s))
	return nil
}

// SavedEfforts returns the efforts at which the host may start a model under some
// settings, the likeliest first, or none if that cannot be known.
func (u *user) SavedEfforts(s HostSettings, m routing.Model) (efforts []routing.Effort) {
	c, _ := u.Config()
	id, general := c.Catalog.Canonical(m), s.EffortLevel
	// The newest models heed effortLevel in a project's settings, but not in the user's.
	if general != "" && defaultEffort(id) == routing.Medium && general == u.SavedSettings().EffortLevel {
		general = ""
	}
	own := cmp.Or(s.ModelSettings[m].EffortLevel, s.ModelSettings[id].EffortLevel)
	for _, effort := range []routing.Effort{cmp.Or(own, general, defaultEffort(id)), general} {
		if limit := s.MaxEffortLevel; limit.Rank() >= 0 && effort.Rank() > limit.Rank() {
			effort = limit
		}
		if effort.Rank() >= 0 {
			efforts = append(efforts, c.Catalog.Fit(routing.Route{Model: m, Effort: effort}).Effort)
		}
	}
	return efforts
}

// defaultEffort is from the catalogue of Claude Code 2.1.328.
func defaultEffort(id routing.Model) routing.Effort {
	switch strings.TrimPrefix(string(id), "claude-") {
	case "haiku-5-5", "sonnet-5-5", "opus-5-5", "fable-5-2":
		return routing.Medium
	case "sonnet-4-6", "sonnet-5", "opus-4-6", "opus-4-8", "opus-5", "fable-5", "fable-5-1":
		return routing.High
	case "opus-4-7":
		return routing.XHigh
	}
	return ""
}

// A Provider is what the user's provider of models allows.
type Provider struct {
	Policy            routing.Policy  // with the provider's ids for the aliases
	Allowed           []routing.Model // as in [routing.Request]
	EffortBreaksCache bool            // as in [routing.Cache]
}

// Provider fits a policy to the provider that serves a session's model. Where
// that is not Anthropic's own API, only ids that the user has written are sent.
func (u *user) Provider(policy routing.Policy, settings HostSettings, model routing.Model) Provider {
	cloud := slices.ContainsFunc([]string{"BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"},
		func(name string) bool { return u.isSet("CLAUDE_CODE_USE_" + name) })
	p := Provider{Policy: policy, EffortBreaksCache: cloud || u.isSet("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS")}

	p.Policy.Models = maps.Clone(policy.Models)
	own := writtenIDs(policy)
	for alias, id := range policy.Models {
		if !slices.Contains(own, id) {
			named := routing.Model(u.Getenv("ANTHROPIC_DEFAULT_" + strings.ToUpper(string(alias)) + "_MODEL"))
			if named = cmp.Or(named, settings.ModelOverrides[id]); named != "" {
				p.Policy.Models[alias], own = named, append(own, named)
			}
		}
	}

	// A gateway shows itself by the name of the session's model.
	gateway := model != "" && !strings.HasPrefix(string(policy.Resolve(model)), "claude-")
	switch {
	case cloud || gateway:
		p.Allowed = own
	case settings.AvailableModels != nil:
		p.Allowed = slices.Concat(own, slices.Collect(maps.Keys(policy.Catalog.Specs)))
	}
	if settings.AvailableModels != nil {
		p.Allowed = slices.DeleteFunc(p.Allowed, func(id routing.Model) bool { return !settings.lists(p.Policy, id) })
	}
	return p
}

// Alias returns the built-in alias that the host would take for an id, or "".
func (p Provider) Alias(id routing.Model) routing.Model {
	for _, alias := range []routing.Model{models.Haiku, models.Sonnet, models.Opus, models.Fable} {
		if p.Policy.Resolve(alias) == id {
			return alias
		}
	}
	return ""
}

// Aliased returns the allowed models that have a built-in alias.
func (p Provider) Aliased() []routing.Model {
	return slices.DeleteFunc(slices.Collect(maps.Values(p.Policy.Models)), func(id routing.Model) bool {
		return p.Alias(id) == "" || p.Allowed != nil && !slices.Contains(p.Allowed, id)
	})
}

// writtenIDs returns the full ids that the user's config names. It is never nil.
func writtenIDs(policy routing.Policy) []routing.Model {
	ids := []routing.Model{}
	builtin := models.Policy().Models
	for alias, id := range policy.Models {
		if id != builtin[alias] {
			ids = append(ids, id)
		}
	}
	for _, route := range slices.AppendSeq(slices.Clone(policy.Candidates), maps.Values(policy.Phases)) {
		if _, alias := policy.Models[route.Model]; !alias && route.Model != "" {
			ids = append(ids, route.Model)
		}
	}
	return ids
}

// lists reports whether availableModels names a model, by id or by family.
func (s HostSettings) lists(policy routing.Policy, id routing.Model) bool {
	canonical := policy.Catalog.Canonical(id)
	return slices.ContainsFunc(s.AvailableModels, func(entry routing.Model) bool {
		return policy.Catalog.Canonical(policy.Resolve(entry)) == canonical || strings.HasPrefix(string(canonical)+"-", "claude-"+string(entry)+"-")
	})
}

func (u *user) isSet(name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(u.Getenv(name)))
}

// StandingPin returns what ROUTER_PIN sets.
func (u *user) StandingPin(policy routing.Policy) (session.Command, error) {
	c, err := session.ParseCommand(policy, u.Getenv("ROUTER_PIN"))
	if err != nil {
		return c, fmt.Errorf("ROUTER_PIN: %w", err)
	}
	c.Pin.By = "ROUTER_PIN"
	return c, nil
}

// AgentModel returns the model that the environment sets for every sub-agent.
func (u *user) AgentModel() routing.Model {
	if model := u.Getenv("CLAUDE_CODE_SUBAGENT_MODEL"); model != "inherit" {
		return routing.Model(model)
	}
	return ""
}

// Sessions returns the store of the sessions' states.
func (u *user) Sessions() session.Store { return session.NewStore(u.Home) }
