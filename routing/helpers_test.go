package routing_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

const (
	haiku         = testpolicy.Haiku
	sonnet        = testpolicy.Sonnet
	opus          = testpolicy.Opus
	oldOpus Model = "claude-opus-4-6" // a change of effort loses its cache
)

var (
	exploreAgent = Agent{Type: "Explore", Builtin: true}
	generalAgent = Agent{Type: "general-purpose", Builtin: true}
)

// A fixedGuess makes one guess for every task, and knows no outcomes.
type fixedGuess Guess

func (g fixedGuess) Suggest(context.Context, Query) (Suggestion, error) {
	return Suggestion{Guess: Guess(g)}, nil
}

func guesser(phase Phase) Suggester { return fixedGuess{Phase: phase, Confidence: 0.8} }

type brokenBank struct{}

func (brokenBank) Suggest(context.Context, Query) (Suggestion, error) {
	return Suggestion{}, errors.New("damaged")
}

func route(m Model, e Effort) Route { return Route{Model: m, Effort: e} }

func warm(tokens int64, last Route) Cache {
	return Cache{Tokens: tokens, Route: last, Age: time.Minute, TTL: 5 * time.Minute}
}

func fiveHours(used float64, resetsIn time.Duration) UsageLimit {
	return UsageLimit{Used: used, Window: 5 * time.Hour, ResetsIn: resetsIn}
}

// rote returns the start of a mechanical task whose effort came from some source.
func rote(effort Source) *Held {
	return &Held{
		Route:    route(haiku, Low),
		Unrouted: route(opus, Medium),
		Source:   Sources{Model: SourceDefault, Effort: effort},
		Phase:    Mechanical,
		Guessed:  true,
		Chance:   0.25,
	}
}

func switchOn(p *Policy) { p.MainModelSwitch = true }

func smallSonnet(p *Policy) {
	p.MainModelSwitch = true
	p.Models["sonnet"] = "claude-sonnet-4-6"
	spec := p.Catalog.Specs[sonnet]
	spec.Window = 200_000
	p.Catalog.Specs["claude-sonnet-4-6"] = spec
}

// A tester is a test or a run of a property.
type tester interface {
	Helper()
	Fatal(...any)
	Context() context.Context
}

func decide(t tester, policy Policy, suggester Suggester, req Request) Decision {
	t.Helper()
	d, err := Decide(t.Context(), policy, suggester, req)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// A decision is one case of a table.
type decision struct {
	name   string
	policy func(*Policy)
	guess  Phase
	stakes string
	req    Request
	want   string // the phase, the route, and the sources of its model and its effort
}

func check(t *testing.T, cases []decision) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			policy := testpolicy.New()
			if c.policy != nil {
				c.policy(&policy)
			}
			d := decide(t, policy, fixedGuess{Phase: c.guess, Stakes: c.stakes}, c.req)
			got := fmt.Sprintf("%s %s %s %s", cmp.Or(d.Phase, "-"), d.Short(), d.Source.Model, d.Source.Effort)
			if got != c.want {
				t.Errorf("got %q, want %q: %s; %v", got, c.want, d.Reason(), d.Switches)
			}
		})
	}
}
