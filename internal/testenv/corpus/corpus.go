// Package corpus makes up a developer's history, for benchmarks and fault tests.
//
// The wording is model-written. Names are drawn from a long-tailed vocabulary of
// some 260,000, so that texts share words as real ones do and few are the same.
package corpus

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

var nouns = strings.Fields(`user session token cache queue worker invoice order cart payment refund report
	export import upload avatar profile search index shard replica lease lock timer retry webhook email template
	locale currency tax coupon audit role policy tenant project branch commit diff patch build artifact image
	volume socket stream buffer parser lexer schema migration cursor page filter layout theme modal tooltip chart
	metric alert trace`)

// In a template, N is a name, F a file, and S a symptom.
var templates = map[routing.Phase][]string{
	routing.Implement: {
		"add N support to F", "fix N so that it no longer S", "refactor N and N into one type", "write a test for N in F",
		"N S when the N is empty, make it return an error", "ajoute un champ N dans F",
		"pass the N through to N instead of reading it twice",
	},
	routing.Reflect: {
		"why does N say it S?",
		"N S after the N change, what could cause that?",
		"I get this from F: N S. any idea?",
	},
	routing.Plan: {
		"design how N should talk to N before we write anything",
		"what are our options for splitting N from N?",
	},
	routing.Judge:      {"review the changes to F", "audit N for races with N"},
	routing.Explore:    {"where is N defined?", "list everything that calls N", "find the code that turns N into N"},
	routing.Verify:     {"run the tests for N", "check that N still builds without N"},
	routing.Write:      {"document N in the README", "write a PR description for the N work"},
	routing.Mechanical: {"rename N to N", "commit the N change and push", "move F next to F"},
}

var symptoms = []string{
	"times out",
	"panics on nil",
	"leaks a goroutine",
	"drops the last row",
	"returns stale data",
	"deadlocks under load",
	"fails on Windows",
}

// A Corpus is a repeatable stream of made-up work.
type Corpus struct {
	random *rand.Rand
	zipf   *rand.Zipf
	prices routing.Catalog
}

// New returns the stream for a seed.
func New(seed uint64) *Corpus {
	random := rand.New(rand.NewPCG(seed, 0))
	n := uint64(len(nouns))
	return &Corpus{random, rand.NewZipf(random, 1.1, 20, n*n*n), models.Catalog()}
}

func pick[T any](c *Corpus, from ...T) T { return from[c.random.IntN(len(from))] }

func (c *Corpus) parts() (parts []string) {
	for n := c.zipf.Uint64() + 1; n > 0; n /= uint64(len(nouns)) {
		parts = append(parts, nouns[n%uint64(len(nouns))])
	}
	return parts
}

// File returns a path.
func (c *Corpus) File() string {
	parts := c.parts()
	return "internal/" + parts[0] + "/" + strings.Join(parts, "_") + ".go"
}

// Prompt returns a task and its phase. One in four runs on for more sentences.
func (c *Corpus) Prompt() (string, routing.Phase) {
	phase := pick(
		c,
		routing.Implement,
		routing.Implement,
		routing.Implement,
		routing.Reflect,
		routing.Reflect,
		routing.Plan,
		routing.Judge,
		routing.Explore,
		routing.Verify,
		routing.Write,
		routing.Mechanical,
	)
	sentences := []string{c.sentence(phase)}
	for c.random.IntN(4) == 0 {
		sentences = append(sentences, c.sentence(phase), c.sentence(routing.Reflect))
	}
	return strings.Join(sentences, ". "), phase
}

func (c *Corpus) sentence(phase routing.Phase) string {
	words := strings.Fields(pick(c, templates[phase]...))
	for i, word := range words {
		switch slot := strings.TrimRight(word, "?.,:"); slot {
		case "N":
			words[i] = strings.Join(c.parts(), pick(c, " ", "_", ".")) + word[1:]
		case "F":
			words[i] = c.File() + word[1:]
		case "S":
			words[i] = pick(c, symptoms...) + word[1:]
		}
	}
	return strings.Join(words, " ")
}

// Trajectory returns some work in a project: seven in ten are turns, one is a
// sub-agent and two are commits. Half of the turns have a verdict.
func (c *Corpus) Trajectory(project string, at time.Time) trajectories.Trajectory {
	t := trajectories.Trajectory{
		ID:      fmt.Sprintf("%016x", c.random.Uint64()),
		Kind:    trajectories.KindTurn,
		Project: project,
		Time:    at,
	}
	t.Task, t.Phase = c.Prompt()
	t.PhaseSource = trajectories.PhaseHindsight
	draw := c.random.IntN(10)
	if draw < 2 || t.Phase == routing.Implement {
		file := c.File()
		t.Steps.Files = []trajectories.File{
			{Path: file, Added: c.random.IntN(80)},
			{Path: strings.TrimSuffix(file, ".go") + "_test.go", Added: 9},
		}
	}
	switch draw {
	case 0, 1:
		t.Kind = trajectories.KindCommit
		return t
	case 2:
		t.Kind, t.Agent = trajectories.KindAgent, "general-purpose"
	}
	t.Session = at.Format("2006-01-02T15")
	t.Route = routing.Route{
		Model:  pick[routing.Model](c, "claude-opus-5-5", "claude-opus-5-5", "claude-sonnet-5-5", "claude-haiku-5-5"),
		Effort: pick(c, routing.Efforts()...),
	}
	t.Context = 20_000 + c.random.Int64N(120_000)
	t.Tokens = routing.Tokens{
		Input:      40,
		Output:     c.random.Int64N(4000),
		CacheRead:  6 * t.Context,
		CacheWrite: c.random.Int64N(20_000),
	}
	t.Cost = c.prices.TypicalCost(t.Route, t.Context) * (0.2 + c.random.ExpFloat64())
	if outcome := pick(c, trajectories.Success, trajectories.Success, trajectories.Failure, "", "", ""); outcome != "" {
		t.Verdict = trajectories.Stated(outcome, "made up")
		t.Steps.Commands = []trajectories.Command{
			{Line: "go test ./internal/" + pick(c, nouns...), Check: true, Outcome: outcome},
		}
	}
	return t
}
