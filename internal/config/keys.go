package config

import (
	"errors"
	"fmt"
	"strings"

	"example.com/router/routing"
)

// file describes the whole file. Reading it, showing it and its schema all follow
// from this table. Later keys may name the models and phases that earlier ones define.
func (c *Config) file() value {
	return section(
		key{schemaKey, "Where an editor finds this schema.", text(new(string), asItIs)},
		key{"enabled", "Route at all. If false, every event passes through and nothing is stored.", flag(&c.Enabled)},
		key{"prefer", "What a success is worth beside its cost.", c.prefer()},
		key{"explore", "Try plausible alternatives now and then.", flag(&c.Explore)},
		key{"mainModelSwitch", "Let the main loop's model change, and not only its effort.", flag(&c.MainModelSwitch)},
		key{"keepWarm", "Refresh an idle prompt cache where that is cheaper than rewriting it.", flag(&c.KeepWarm)},
		key{"verbose", "Log one line for each decision.", flag(&c.Verbose)},
		key{"spinner", "Show the route beside the spinner.", flag(&c.Spinner)},
		key{"shadow", "Decide and record, but change nothing.", flag(&c.Shadow)},
		key{"trial", "The share of sessions left unrouted, for comparison.", number(&c.Trial, 0, 1)},
		key{"lessons", "Offer close lessons to the model.", flag(&c.Lessons)},
		key{"guard", "What a session does about a critical shell command.", c.guard()},
		key{excludeKey, "Folders where nothing is routed or recorded. Globs, ~ and variables work.", c.exclude()},
		key{"judge", "Have a small model judge turns: the host's own, or one at an endpoint.", c.judge()},
		key{"secondOpinion", "Ask the host's small model about a prompt whose phase is unsure.", flag(&c.SecondOpinion)},
		key{catalogKey, "Models by id. An entry overrides only the keys that it gives.", c.catalog()},
		key{"models", "Alias to full model id.", c.aliases()},
		key{"phases", "The route of each phase. Your entries beat what is learned.", c.phases()},
		key{"agents", "Agent type to phase. A custom agent is routed only if it is listed.", c.agents()},
		key{"skills", "Skill to the phase that loading it declares.", c.skills()},
		key{"prompt", "Rules, tried before the built-in one. An empty list turns that off.", c.rules()},
		key{"candidates", "The only routes that the router may pick by itself: MODEL[@EFFORT].", c.candidates()},
		key{"bank", "How much is kept, and how it is searched.", c.bank()},
		key{"embedder", "What turns text into vectors. By default the built-in embedder.", c.embedder()},
		key{"hooks", "Your own hooks, and those that are disabled.", c.hooks()},
	)
}

// The keys that other code of this package names.
const (
	schemaKey  = "$schema"
	excludeKey = "exclude"
	catalogKey = "catalog"
)

func (c *Config) prefer() value {
	return choice(&c.Prefer, routing.ParsePreference, routing.PreferCost, routing.PreferBalanced, routing.PreferQuality)
}

func (c *Config) guard() value { return choice(&c.Guard, parseGuard, GuardOff, GuardAsk, GuardDeny) }

func parseGuard(s string) (Guard, error) {
	switch g := Guard(strings.ToLower(strings.TrimSpace(s))); g {
	case GuardOff, GuardAsk, GuardDeny:
		return g, nil
	}
	return "", fmt.Errorf("unknown setting %q: choose off, ask or deny", s)
}

func (c *Config) bank() value {
	bank := &c.Bank
	return section(
		key{"maxTrajectories", "The most that are kept.", number(&bank.MaxTrajectories, 1, 100_000_000)},
		key{"retentionDays", "How long they are kept; 0 is for ever.", number(&bank.RetentionDays, 0, 36_500)},
		key{"distillationThreshold", "The least quality that teaches.", number(&bank.DistillationThreshold, 0.01, 1)},
		key{"retrievalK", "How many similar tasks are shown.", number(&bank.RetrievalK, 1, 100)},
		key{"mmrLambda", "1 ranks them by likeness alone; less favours variety.", number(&bank.MMRLambda, 0.01, 1)},
		key{"namespace", "The namespace of lessons that name none.", text(&bank.Namespace, parseName)},
	)
}

func parseName(s string) (string, error) {
	name := strings.TrimSpace(s)
	if name == "" {
		return "", errors.New("the name is empty")
	}
	return name, nil
}
