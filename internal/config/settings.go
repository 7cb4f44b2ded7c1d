package config

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
	"example.com/router/trajectories/redact"
)

// Schema is the JSON Schema of the file, for editors.
//
//go:embed schema.json
var Schema string

// A Setting is one effective value, and where it came from.
type Setting struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source string `json:"source"` // "file" or "default"
}

// Settings lists every effective value, for showing: secrets are redacted.
func (c Config) Settings() []Setting {
	var all []Setting
	addFrom := func(written bool, key string, value any) {
		source := "default"
		if written {
			source = "file"
		}
		all = append(all, Setting{key, value, source})
	}
	add := func(key string, value any) { addFrom(c.written[key], key, value) }

	add("enabled", c.Enabled)
	add("prefer", c.Prefer)
	add("explore", c.Explore)
	add("mainModelSwitch", c.MainModelSwitch)
	add("verbose", c.Verbose)
	add("spinner", c.Spinner)
	add("shadow", c.Shadow)
	add("trial", c.Trial)
	add("lessons", c.Lessons)
	add("guard", c.Guard)
	addFrom(len(c.Exclude) > 0, "exclude", append([]string{}, c.Exclude...))

	candidates := []string{}
	for _, route := range c.CandidateList(routing.SessionModel) {
		candidates = append(candidates, route.String())
	}
	addFrom(len(c.Candidates) > 0, "candidates", candidates)
	rules := []map[string]string{}
	for _, rule := range c.Prompt {
		rules = append(rules, map[string]string{"pattern": rule.Pattern, "phase": string(rule.Phase)})
	}
	addFrom(len(c.Prompt) != len(models.Policy().Prompt), "prompt", rules)

	for _, phase := range c.PhaseNames() {
		route, own := c.PhaseRoute(phase), c.Phases[phase]
		addFrom(own.Model != "", "phases."+string(phase)+".model", cmp.Or(route.Model, routing.SessionModel))
		addFrom(own.Effort != "", "phases."+string(phase)+".effort", cmp.Or(route.Effort, routing.SessionEffort))
	}
	for _, agent := range c.AgentNames() {
		add("agents."+agent, c.AgentPhase(agent))
	}
	addTable(add, "skills.", c.Skills)
	addTable(add, "models.", c.Models)

	add("bank.maxTrajectories", c.Bank.MaxTrajectories)
	add("bank.retentionDays", c.Bank.RetentionDays)
	add("bank.distillationThreshold", c.Bank.DistillationThreshold)
	add("bank.retrievalK", c.Bank.RetrievalK)
	add("bank.mmrLambda", c.Bank.MMRLambda)
	add("bank.namespace", c.Bank.Namespace)
	add("embedder", c.Embedder)
	add("judge", c.Judge)
	add("hooks.disabled", append([]string{}, c.Hooks.Disabled...))
	commands := append([]CommandHook{}, c.Hooks.Commands...)
	for i := range commands {
		commands[i].Command = redact.String(commands[i].Command)
	}
	add("hooks.commands", commands)
	addTable(add, "catalog.", c.Catalog.Specs)
	return all
}

func addTable[K ~string, V any](add func(string, any), prefix string, table map[K]V) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		add(prefix+string(name), table[name])
	}
}
