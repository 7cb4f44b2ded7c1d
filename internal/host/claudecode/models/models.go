// Package models holds what the router assumes of Claude's models until Claude
// Code has said otherwise: their prices and limits, how providers spell their
// ids, and the built-in tables.
package models

import (
	"example.com/router/internal/host/claudecode/typed"
	"example.com/router/routing"
)

// TestedHost is the newest version of Claude Code that the router was tested on.
const TestedHost = "2.1.358"

// The aliases that Claude Code knows. Each is also the name of a family.
const (
	Haiku  routing.Model = "haiku"
	Sonnet routing.Model = "sonnet"
	Opus   routing.Model = "opus"
	Fable  routing.Model = "fable"
)

// Aliases returns the aliases, cheapest first.
func Aliases() []routing.Model { return []routing.Model{Haiku, Sonnet, Opus, Fable} }

// Policy returns the policy of a user with no config file. Each alias stands for
// the newest listed model of its family. The caller may change its maps.
func Policy() routing.Policy {
	catalog := Catalog()
	aliases := map[routing.Model]routing.Model{}
	for _, alias := range Aliases() {
		aliases[alias] = catalog.Newest(string(alias))
	}
	return routing.Policy{
		Defaults: defaults(),
		Enabled:  true,
		Catalog:  catalog,
		Models:   aliases,
		Phases:   map[routing.Phase]routing.Route{},
		Agents:   map[string]routing.Phase{},
		Skills:   map[string]routing.Phase{},
		Prompt:   []routing.Rule{{Pattern: typed.Ultrathink, Matches: typed.AsksForUltrathink, Phase: routing.Escalate}},
		Prefer:   routing.PreferBalanced,
		Explore:  true,
	}
}

func defaults() routing.Defaults {
	return routing.Defaults{
		Phases: map[routing.Phase]routing.Route{
			routing.Plan:        {Effort: routing.XHigh},
			routing.Reflect:     {Effort: routing.High},
			routing.Orchestrate: {Effort: routing.Medium},
			routing.Escalate:    {Effort: routing.Max},
			routing.Judge:       {Model: Opus, Effort: routing.XHigh},
			routing.Implement:   {Model: Sonnet, Effort: routing.Medium},
			routing.Write:       {Model: Sonnet, Effort: routing.Medium},
			routing.Explore:     {Model: Sonnet, Effort: routing.Medium},
			routing.Verify:      {Model: Sonnet, Effort: routing.High},
			routing.Mechanical:  {Model: Haiku, Effort: routing.Low},
		},
		Agents:   map[string]routing.Phase{"Explore": routing.Explore, "Plan": routing.Judge},
		Models:   []routing.Model{Haiku, Sonnet, Opus},
		Unrouted: routing.Route{Model: Opus, Effort: routing.Medium},
	}
}
