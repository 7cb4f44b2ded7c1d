package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/router/routing"
)

// keys lists the top level of the file. Later keys may name the models and
// phases that earlier ones define.
func (c *Config) keys() []field {
	return []field{
		{"$schema", set(new(string))},
		{"catalog", table(c.setSpec)},
		{"models", table(c.setAlias)},
		{"phases", table(c.setPhase)},
		{"agents", table(c.setPhaseOf(c.Agents))},
		{"skills", table(c.setPhaseOf(c.Skills))},
		{"prompt", c.setRules},
		{"candidates", list(appended(&c.Candidates, c.ParseRoute))},
		{"prefer", parsed(&c.Prefer, routing.ParsePreference)},
		{"explore", set(&c.Explore)},
		{"enabled", set(&c.Enabled)},
		{"mainModelSwitch", set(&c.MainModelSwitch)},
		{"verbose", set(&c.Verbose)},
		{"spinner", set(&c.Spinner)},
		{"shadow", set(&c.Shadow)},
		{"trial", between(&c.Trial, 0, 1)},
		{"exclude", list(appended(&c.Exclude, parseFolder))},
		{"lessons", set(&c.Lessons)},
		{"keepWarm", set(&c.KeepWarm)},
		{"secondOpinion", set(&c.SecondOpinion)},
		{"guard", parsed(&c.Guard, parseGuard)},
		{"hooks", c.setHooks},
		{"bank", c.setBank},
		{"embedder", c.setEmbedder},
		{"judge", c.setJudge},
	}
}

func (c *Config) setBank(e entry) error {
	e.fields([]field{
		{"maxTrajectories", between(&c.Bank.MaxTrajectories, 1, 100_000_000)},
		{"retentionDays", between(&c.Bank.RetentionDays, 0, 36_500)},
		{"distillationThreshold", between(&c.Bank.DistillationThreshold, 0.01, 1)},
		{"retrievalK", between(&c.Bank.RetrievalK, 1, 100)},
		{"mmrLambda", between(&c.Bank.MMRLambda, 0.01, 1)},
		{"namespace", parsed(&c.Bank.Namespace, parseName)},
	})
	return nil
}

func parseName(s string) (string, error) {
	if s = strings.TrimSpace(s); s == "" {
		return "", errors.New("the name is empty")
	}
	return s, nil
}

func parseFolder(s string) (string, error) {
	if s = strings.TrimSpace(s); !filepath.IsAbs(s) && s != "~" && !strings.HasPrefix(filepath.ToSlash(s), "~/") {
		return "", fmt.Errorf("%q must be an absolute path or start with ~/", s)
	}
	return filepath.Clean(s), nil
}

func parseGuard(s string) (Guard, error) {
	switch g := Guard(strings.ToLower(strings.TrimSpace(s))); g {
	case GuardOff, GuardAsk, GuardDeny:
		return g, nil
	}
	return "", fmt.Errorf("unknown setting %q: choose off, ask or deny", s)
}
