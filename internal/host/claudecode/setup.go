package claudecode

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// Setup implements [host.Host].
func (h Host) Setup(c config.Config, at host.Place) session.Setup {
	return h.setup(c, report{settings: h.savedSettings(at)})
}

// A report is what Claude Code has said of itself. Outside a session, that is
// only its settings.
type report struct {
	settings settings
	model    routing.Model                   // the session's
	aliases  map[routing.Model]routing.Model // what it resolves each to
}

func (h Host) setup(c config.Config, r report) session.Setup {
	aliases, written := h.aliases(c, r)
	policy := c.WithAliases(aliases)
	setup := session.Setup{
		Policy:    policy,
		Level:     word(h.getenv("CLAUDE_CODE_EFFORT_LEVEL")).level(),
		EffortCap: r.settings.MaxEffortLevel,
		SavedEfforts: func(m routing.Model) []routing.Effort {
			return h.savedEfforts(policy.Catalog, r.settings, m)
		},
		EffortBreaksCache: func(routing.Model) bool {
			return h.onCloud() || h.isSet("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS")
		},
	}
	if ttl, err := time.ParseDuration(r.settings.PromptCacheTTL); err == nil {
		setup.CacheTTL = ttl
	}

	model := cmp.Or(r.model, h.savedModel(policy, r.settings))
	effort := cmp.Or(setup.Level, cmp.Or(setup.SavedEfforts(model)...), policy.Defaults.Unrouted.Effort)
	setup.Unrouted = policy.Catalog.Fit(routing.Route{Model: model, Effort: effort}.Capped(setup.EffortCap))
	setup.Allowed = h.allowed(policy, r.settings, model, written)
	return setup
}

// aliases returns what each of the host's aliases means, where that is known. It
// also returns every full id that the user has written, here or in the config.
func (h Host) aliases(c config.Config, r report) (aliases map[routing.Model]routing.Model, written []routing.Model) {
	aliases = map[routing.Model]routing.Model{}
	for _, alias := range models.Aliases() {
		variable := "ANTHROPIC_DEFAULT_" + strings.ToUpper(string(alias)) + "_MODEL"
		meant := cmp.Or(r.aliases[alias], c.Models[alias])
		named := cmp.Or(routing.Model(h.getenv(variable)), override(c.Catalog, r.settings, meant))
		if named != "" {
			written = append(written, named)
		}
		if id := cmp.Or(named, r.aliases[alias]); id != "" {
			aliases[alias] = id
		}
	}
	routes := slices.AppendSeq(slices.Clone(c.Candidates), maps.Values(c.Phases))
	for _, id := range c.OwnAliases {
		routes = append(routes, routing.Route{Model: id})
	}
	for _, route := range routes {
		if route.Model != "" && c.Resolve(route.Model) == route.Model {
			written = append(written, route.Model)
		}
	}
	return aliases, written
}

// override returns the provider's id that modelOverrides gives for a model, or
// else for the newest one of its family that has an entry.
func override(catalog routing.Catalog, s settings, model routing.Model) routing.Model {
	var best routing.Model
	for _, id := range slices.Sorted(maps.Keys(s.ModelOverrides)) {
		if id == model || s.ModelOverrides[id] == model {
			return s.ModelOverrides[id]
		}
		if catalog.Older(id, model) && (best == "" || catalog.Older(best, id)) {
			best = id
		}
	}
	return s.ModelOverrides[best]
}

// savedModel returns the model that a new session would start on.
func (h Host) savedModel(policy routing.Policy, s settings) routing.Model {
	model, err := policy.ParseModel(cmp.Or(h.getenv("ANTHROPIC_MODEL"), s.Model))
	if err != nil {
		model = policy.Defaults.Unrouted.Model // which "default", "best" and "opusplan" all start on
	}
	return policy.Resolve(model)
}

// savedEfforts is [session.Setup.SavedEfforts].
func (h Host) savedEfforts(catalog routing.Catalog, s settings, m routing.Model) []routing.Effort {
	// The host sends this for a model that it does not know. Whether it knows one that
	// the router does not, nothing tells.
	const forUnknown = routing.High

	id := catalog.Canonical(m)
	spec, _ := catalog.Lookup(m)
	general := s.EffortLevel
	// The newest models heed effortLevel in a project's settings, but not in the user's.
	if general != "" && spec.DefaultEffort == routing.Medium && general == h.userSettings().EffortLevel {
		general = ""
	}
	own := cmp.Or(s.ModelSettings[m].EffortLevel, s.ModelSettings[id].EffortLevel)
	possible := []routing.Effort{cmp.Or(own, general, spec.DefaultEffort), general}
	if !models.Listed(id) {
		possible = append(possible, cmp.Or(own, s.EffortLevel), forUnknown)
	}

	var efforts []routing.Effort
	for _, effort := range possible {
		if effort.Rank() >= 0 {
			efforts = append(efforts, catalog.Fit(routing.Route{Model: m, Effort: effort}.Capped(s.MaxEffortLevel)).Effort)
		}
	}
	return efforts
}

// allowed is [session.Setup.Allowed]. Where the provider is not Anthropic's own
// API, only ids that the user has written are known to work. A gateway shows itself
// by how the session's model is spelt.
func (h Host) allowed(policy routing.Policy, s settings, model routing.Model, written []routing.Model) []routing.Model {
	allowed := append([]routing.Model{}, written...)
	switch {
	case h.onCloud() || !models.IsAnthropicID(model):
	case s.AvailableModels == nil:
		return nil
	default:
		allowed = slices.AppendSeq(allowed, maps.Values(policy.Models))
		allowed = slices.AppendSeq(allowed, maps.Keys(policy.Catalog.Specs))
	}
	return slices.DeleteFunc(allowed, func(id routing.Model) bool { return !s.makesAvailable(policy, id) })
}

// makesAvailable reports whether availableModels names a model, by id or by family.
func (s settings) makesAvailable(policy routing.Policy, id routing.Model) bool {
	canonical := policy.Catalog.Canonical(id)
	names := func(entry routing.Model) bool {
		return policy.Catalog.Canonical(policy.Resolve(entry)) == canonical ||
			strings.HasPrefix(string(canonical)+"-", "claude-"+string(entry)+"-")
	}
	return s.AvailableModels == nil || slices.ContainsFunc(s.AvailableModels, names)
}

func (h Host) onCloud() bool {
	providers := []string{"BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"}
	return slices.ContainsFunc(providers, func(name string) bool { return h.isSet("CLAUDE_CODE_USE_" + name) })
}

func (h Host) isSet(variable string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(h.getenv(variable)))
}

// mayUse reports whether a setup allows a model to be sent.
func mayUse(setup session.Setup, id routing.Model) bool {
	return setup.Allowed == nil || slices.Contains(setup.Allowed, id)
}
