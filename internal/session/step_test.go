package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

const (
	opus   routing.Model = "claude-opus-5-5"
	sonnet routing.Model = "claude-sonnet-5-5"
	haiku  routing.Model = "claude-haiku-5-5"
)

// suggest stands in for a bank, so that a test can say what it holds.
type suggest func(routing.Query) (routing.Suggestion, error)

func (f suggest) Suggest(_ context.Context, q routing.Query) (routing.Suggestion, error) { return f(q) }

// firstWord guesses that a task's first word is its phase.
func firstWord(q routing.Query) (routing.Suggestion, error) {
	word, _, _ := strings.Cut(q.Task, " ")
	phase, _ := testpolicy.New().ParsePhase(word)
	return routing.Suggestion{Guess: routing.Guess{Phase: phase, Confidence: 1}}, nil
}

// A player plays events into a session, through JSON as the store would.
type player struct {
	Env
	State
	host    routing.Route
	tokens  int64
	cache   *CacheReport
	journal Journal
}

func newPlayer() *player {
	setup := Setup{
		Policy:       testpolicy.New(),
		SavedEfforts: func(routing.Model) []routing.Effort { return []routing.Effort{routing.Medium} },
	}
	return &player{
		Env:     Env{Setup: setup, Suggester: suggest(firstWord), Mode: trajectories.ModeRouted, Now: time.Unix(1e9, 0)},
		host:    routing.Route{Model: opus, Effort: routing.Medium},
		journal: Journal{},
	}
}

func (p *player) play(e Event) Reply {
	p.Now = p.Now.Add(time.Second)
	next, reply := Step(context.Background(), p.Env, p.State, e)
	data, err := json.Marshal(next)
	if err == nil {
		p.State, err = decode(data)
	}
	if err != nil {
		panic(err)
	}
	for _, entry := range reply.Entries {
		p.journal[entry.Key] = append(p.journal[entry.Key], entry)
	}
	return reply
}

// request returns the route that the main loop asks for. Text begins a turn.
func (p *player) request(text string) routing.Route {
	request := Request{PromptID: text, First: text != "", Text: text, Unrouted: p.host, Tokens: p.tokens, Cache: p.cache}
	return p.play(request).Rewrite.Or(p.host)
}

// turn plays a turn of one request.
func (p *player) turn(text string) routing.Route {
	defer p.play(End{Ending: judge.Answered})
	return p.request(text)
}

func (p *player) route(args string) string { return p.play(RouteCommand{args, true}).Text }

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestRouteHoldsWithinATask(t *testing.T) {
	p := newPlayer()
	p.Policy.MainModelSwitch = true
	first := p.request("mechanical work")
	want(t, "at the start", first, routing.Route{Model: haiku, Effort: routing.Low})

	p.Suggester = suggest(func(routing.Query) (routing.Suggestion, error) {
		t.Error("the bank was asked within a task")
		return routing.Suggestion{}, nil
	})
	p.play(Skill{Name: "other"})
	want(t, "after a skill", p.request(""), first)
	p.play(End{Ending: judge.Answered})
	want(t, "after a notification", p.play(Request{First: true, Unrouted: p.host}).Rewrite, first)
	want(t, "decisions", len(p.journal["mechanical work"]), 1)
	want(t, "status", p.Status(), "haiku-5-5 low · mechanical")
}

func TestRuleReadsAMessageTypedDuringATurn(t *testing.T) {
	p := newPlayer()
	p.request("mechanical work")
	p.play(Interjection{Text: "ultrathink", HostMoved: true})
	p.host.Effort = routing.XHigh
	p.request("")
	want(t, "sent", p.Main.Sent.Effort, routing.Max)
	p.host.Effort = routing.Medium
	want(t, "the next turn", p.turn("mechanical work").Effort, routing.Low)
}

func TestContextMustFitTheWindow(t *testing.T) {
	p := newPlayer()
	p.Policy.MainModelSwitch = true
	p.Policy.Models[models.Haiku] = "claude-haiku-4-5"
	p.tokens = 190_000
	want(t, "guessed", p.request("mechanical work").Model, opus)
	p.play(Declaration{Phase: "mechanical"})
	want(t, "declared", p.request("").Model, opus)
}

func TestEffortHoldsWhereAChangeLosesTheCache(t *testing.T) {
	p := newPlayer()
	p.EffortBreaksCache = func(routing.Model) bool { return true }
	p.tokens = 80_000
	for _, prompt := range []string{"implement it", "mechanical work", "judge it", "mechanical work"} {
		want(t, prompt, p.turn(prompt).Effort, routing.Medium)
	}
	p.Now = p.Now.Add(defaultTTL)
	want(t, "with the cache gone, and the way back still to pay for", p.turn("mechanical work").Effort, routing.Medium)
}

func TestLatestLevelWins(t *testing.T) {
	p := newPlayer()
	p.host.Effort = routing.High
	want(t, "--effort", p.turn("mechanical work").Effort, routing.High)
	p.route("xhigh")
	want(t, "/route", p.turn("mechanical work").Effort, routing.XHigh)
	p.host.Effort = routing.Max
	want(t, "the host's picker", p.turn("mechanical work").Effort, routing.Max)
	p.route("clear")
	want(t, "/route clear", p.turn("mechanical work").Effort, routing.Low)
	p.host = routing.Route{Model: sonnet, Effort: routing.Medium}
	want(t, "/model", p.turn("mechanical work").Effort, routing.Low)
	p.play(Level{routing.Medium})
	want(t, "/effort at the level in force", p.turn("mechanical work").Effort, routing.Medium)
	p.play(Boundary{})
	want(t, "a new process", p.turn("mechanical work").Effort, routing.Low)
}

func TestWhatEscalates(t *testing.T) {
	const correction = "that didn't work, the test still fails"
	failing := func(p *player) { p.play(Reading{Began: p.Now, Recap: brokeATest()}) }
	late := func(p *player) { p.play(Reading{Began: p.Now.Add(-time.Minute), Recap: brokeATest()}) }
	for name, c := range map[string]struct {
		after  func(*player)
		prompt string
		want   bool
	}{
		"a correction":               {func(*player) {}, correction, true},
		"silence":                    {func(*player) {}, "implement more", false},
		"failing checks":             {failing, "go on", true},
		"failing checks, other work": {failing, "mechanical work", false},
		"a late reading":             {late, "go on", false},
		"/route bad":                 {func(p *player) { p.route("bad") }, "go on", true},
		"/route good":                {func(p *player) { failing(p); p.route("good") }, "go on", false},
		"an API error":               {func(p *player) { p.play(End{Ending: judge.APIError}) }, correction, false},
		"a pin":                      {func(p *player) { p.route("medium") }, correction, false},
	} {
		p := newPlayer()
		p.turn("implement it")
		c.after(p)
		want(t, name, p.turn(c.prompt).Effort.Rank() > routing.Medium.Rank(), c.want)
		p.route("clear")
		want(t, name+", then new work", p.turn("write a note").Effort, routing.Medium)
	}
}

func TestOnlyAFinishedTaskSentAgainIsARetry(t *testing.T) {
	p := newPlayer()
	p.request("go")
	retried := func(id string) bool {
		explore := routing.Agent{Type: "Explore", Builtin: true}
		route := p.play(Spawn{Call: id, Task: "find the parser", Agent: explore}).Rewrite
		p.play(AgentRequest{Agent: id, Call: id, First: true})
		return route != routing.Route{Model: sonnet, Effort: routing.Medium}
	}
	want(t, "the first", retried("a"), false)
	want(t, "its twin", retried("b"), false)
	p.play(End{Agent: "b", Ending: judge.Answered})
	want(t, "after it has ended", retried("c"), true)
	p.play(End{Agent: "c", Ending: judge.Answered})
	p.request("implement other work")
	want(t, "in a new turn", retried("d"), false)
}

func TestRefusedModelCoolsDownForAWhile(t *testing.T) {
	p := newPlayer()
	p.Policy.MainModelSwitch = true
	p.request("mechanical work")
	want(t, "after the refusal", p.play(Refusal{}).Rewrite, routing.Route{Model: opus, Effort: routing.Low})
	want(t, "the next turn", p.turn("mechanical work").Model, opus)
	p.Now = p.Now.Add(cooldownTime)
	want(t, "after the cooldown", p.turn("mechanical work").Model, haiku)
}

func TestOnlyWhatWasSentIsCredited(t *testing.T) {
	p := newPlayer()
	p.request("mechanical work")
	p.play(Declaration{Effort: "max"})
	p.request("")
	want(t, "sent", p.Main.Sent.Effort, routing.Low)
	for effort, source := range map[routing.Effort]routing.Source{routing.Low: routing.SourceDefault, routing.High: ""} {
		sent := trajectories.Trajectory{Route: routing.Route{Model: opus, Effort: effort}}
		p.journal.Annotate(&sent, "mechanical work")
		want(t, string(effort), sent.Source.Effort, source)
		want(t, "the phase", sent.PhaseSource, trajectories.PhaseGuessed)
	}
}

func TestTrialDrawsItsShare(t *testing.T) {
	control := 0
	for i := range 2000 {
		if DrawMode(fmt.Sprintf("session-%d", i), false, 0.25) == trajectories.ModeControl {
			control++
		}
	}
	if control < 440 || control > 560 {
		t.Errorf("%d of 2000 sessions were left unrouted, want about 500", control)
	}
}

func TestStateStaysSmall(t *testing.T) {
	p := newPlayer()
	for i := range 3 * maxEnded {
		id := fmt.Sprint(i)
		p.play(Spawn{Call: id, Task: id, Agent: routing.Agent{Type: "Explore", Builtin: true}})
		p.play(AgentRequest{Agent: id, Call: id, First: true})
		p.play(End{Agent: id, Ending: judge.Answered})
	}
	want(t, "sub-agents kept", len(p.Agents), maxEnded+1)
}

// anyBank suggests anything at all, or fails.
func anyBank(t *rapid.T) suggest {
	return func(q routing.Query) (s routing.Suggestion, err error) {
		if rapid.IntRange(0, 9).Draw(t, "fault") == 0 {
			return s, context.DeadlineExceeded
		}
		s.Guess.Phase = rapid.SampledFrom(append(testpolicy.New().PhaseNames(), "", routing.Continue)).Draw(t, "guess")
		n := rapid.SampledFrom([]int{0, 10, 100}).Draw(t, "evidence")
		seen := routing.Outcomes{Successes: float64(n) / 2, Failures: float64(n) / 2}
		s.Support = routing.Support{Tasks: n, Phase: seen, Close: seen}
		for _, route := range q.Routes {
			s.Estimates = append(s.Estimates, routing.Estimate{
				Route:    route,
				Success:  rapid.Float64Range(0, 1).Draw(t, "success"),
				Cost:     rapid.Float64Range(0.01, 5).Draw(t, "cost"),
				Evidence: float64(n),
			})
		}
		return s, nil
	}
}

func TestNothingChangesAPinnedOrExplicitValue(t *testing.T) {
	efforts := rapid.SampledFrom(append(routing.Efforts(), ""))
	models := rapid.SampledFrom([]routing.Model{"", opus, sonnet, haiku})
	agents := rapid.SampledFrom([]string{"a", "b", "c"})
	loops := rapid.SampledFrom([]string{"", "a", "b", "c"})
	texts := rapid.SampledFrom([]string{"", "yes", "ultrathink", "no, that is wrong", "some task"})

	testenv.Property(t, func(t *rapid.T) {
		p := newPlayer()
		breaks := rapid.Bool().Draw(t, "effort breaks the cache")
		p.Suggester = anyBank(t)
		p.EffortBreaksCache = func(routing.Model) bool { return breaks }
		p.tokens = rapid.Int64Range(0, 990_000).Draw(t, "tokens")
		p.Policy.Phases[routing.Explore] = routing.Route{Model: models.Draw(t, "table"), Effort: efforts.Draw(t, "table")}
		p.Policy.Skills["listed"] = routing.Judge
		pin := routing.Route{Model: models.Draw(t, "pin"), Effort: efforts.Draw(t, "pin")}
		p.route("switch on " + pin.String())
		explicit := map[string]routing.Route{}
		holds := func(fixed, sent routing.Route) {
			if fixed.Or(sent) != sent {
				t.Fatalf("%s was fixed, and %s was sent", fixed, sent)
			}
		}

		t.Repeat(map[string]func(*rapid.T){
			"request": func(t *rapid.T) { holds(pin, p.request(texts.Draw(t, "text"))) },
			"spawn": func(t *rapid.T) {
				id := agents.Draw(t, "agent")
				if _, started := explicit[id]; started {
					return
				}
				explicit[id] = routing.Route{Model: models.Draw(t, "model"), Effort: efforts.Draw(t, "effort")}
				kind := rapid.SampledFrom([]string{"Explore", "general-purpose"}).Draw(t, "type")
				agent := routing.Agent{Type: kind, Builtin: true}
				spawn := Spawn{Call: id, Task: texts.Draw(t, "task"), Agent: agent, Explicit: explicit[id], Unrouted: p.host}
				holds(explicit[id], p.play(spawn).Rewrite.Or(explicit[id]))
			},
			"agent's request": func(t *rapid.T) {
				id := agents.Draw(t, "agent")
				request := AgentRequest{Agent: id, Call: id, First: rapid.Bool().Draw(t, "first")}
				holds(explicit[id], p.play(request).Rewrite.Or(explicit[id]))
			},
			"other": func(t *rapid.T) {
				loop, effort := loops.Draw(t, "loop"), rapid.SampledFrom(routing.Efforts()).Draw(t, "effort")
				e := rapid.SampledFrom([]Event{
					Declaration{Agent: loop, Phase: "judge"}, Declaration{Agent: loop, Effort: string(effort)},
					Declaration{Agent: loop, Clear: true},
					Skill{Agent: loop, Name: "listed"}, Skill{Agent: loop, Name: PhaseSkill, Args: "off haiku " + string(effort)},
					Skill{Agent: loop, Name: "own", Route: routing.Route{Model: haiku, Effort: effort}},
					EffortCall{Agent: loop, Effort: effort}, TypedEffort{Effort: effort}, Interjection{Text: "ultrathink"},
					End{Agent: loop, Ending: judge.Answered}, Reading{Began: p.Now, Recap: brokeATest()}, Boundary{},
					RouteCommand{Args: "clear"}, RouteCommand{Args: string(effort)}, RouteCommand{Args: "bad", ByUser: true},
				}).Draw(t, "event")

				before, agents := p.State, slices.Clone(p.Agents)
				p.play(e)
				if !slices.EqualFunc(before.Agents, agents, func(a, b Loop) bool { return cmp.Equal(a, b) }) {
					t.Fatalf("%#v changed the state that it was given", e)
				}
			},
		})
	})
}

// brokeATest returns what a reading shows of a turn that left its checks failing.
func brokeATest() judge.Recap { return judge.Recap{Checks: "failing"} }
