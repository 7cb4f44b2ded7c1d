package learn_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/session"
	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

const (
	workingDays = 20
	tasksADay   = 5
)

// A day is one session, routed by the real state machine and learned from after each turn.
type day struct {
	user
	*transcripttest.Session
	sim   *engine.Simulation
	spent *spending
}

type spending struct {
	turns  int
	effort int // levels, from 1 for low
	usd    float64
	opened []routing.Effort // the first attempt at each task
}

func (s spending) meanEffort() float64 { return float64(s.effort) / float64(s.turns) }

func (s spending) meanBill() float64 { return s.usd / float64(s.turns) }

// turn routes a prompt, has the model do some work, and ends.
func (d day) turn(prompt string, work func(), ending judge.Ending) {
	const tokens = 30_000
	ctx := d.t.Context()
	d.Prompt(prompt)
	d.sim.Play(ctx, d.Now, session.Request{
		PromptID: d.PromptID, First: true, Text: prompt, Unrouted: d.sim.Env.Unrouted, Tokens: tokens,
	})
	d.Route = d.sim.State.Main.Sent
	d.spent.turns++
	d.spent.effort += d.Route.Effort.Rank() + 1
	d.spent.usd += d.sim.Env.Policy.Catalog.TypicalCost(d.Route, tokens)

	work()
	if ending == judge.Interrupted {
		d.Interrupt()
	} else {
		d.Done()
	}
	d.sim.Play(ctx, d.Now, session.End{Ending: ending})
	latest := d.catchUp(d.Session)
	d.sim.Play(ctx, d.Now, session.Reading{Began: d.Now, Key: latest.Key, Recap: latest.Recap})
}

// change returns the work of editing a file and running the tests, of which some may fail.
func (d day) change(file string, failing ...string) func() {
	return func() {
		d.Edit(file)
		if len(failing) == 0 {
			d.Pass("go test ./...", "ok")
		} else {
			d.Fail("go test ./...", "--- FAIL: "+failing[0])
		}
	}
}

// A task is one feature of a month.
type task struct {
	n            int
	prompt, file string
}

func month(t *testing.T, do func(day, task)) spending {
	t.Helper()
	features := []string{"pagination", "a cache", "a timeout", "sorting", "a filter", "validation", "an audit log"}
	parts := []string{
		"orders", "invoices", "search", "upload", "billing", "profile", "shipping", "catalog", "reviews", "coupons",
		"refunds", "alerts", "reports", "tags", "comments",
	}
	u := newUser(t, t.TempDir())
	config, err := u.Config()
	u.must(err)
	var spent spending
	for i := range workingDays {
		d := day{user: u, Session: transcripttest.New(fmt.Sprint("s", i), u.Dir), spent: &spent}
		d.Now = time.Now().AddDate(0, 0, i-workingDays)
		d.sim = engine.NewSimulation(config, u.bank(), u.Project())
		for n := i * tasksADay; n < (i+1)*tasksADay; n++ {
			part := parts[n%len(parts)]
			prompt := fmt.Sprintf("add %s to the %s service", features[n%len(features)], part)
			do(d, task{n: n, prompt: prompt, file: part + ".go"})
		}
	}
	return spent
}

func TestOrdinaryMonthsCostWhatACleanOneDoes(t *testing.T) {
	t.Parallel()
	plain := func(d day, k task) { d.turn(k.prompt, d.change(k.file), judge.Answered) }
	clean := month(t, plain)
	for name, do := range map[string]func(day, task){
		"a red suite": func(d day, k task) { d.turn(k.prompt, d.change(k.file, "TestLegacy"), judge.Answered) },
		"a flaky test": func(d day, k task) {
			if k.n%7 == 0 {
				d.turn(k.prompt, d.change(k.file, "TestClock"), judge.Answered)
			} else {
				plain(d, k)
			}
		},
		"test first": func(d day, k task) {
			name := fmt.Sprint("TestFeature", k.n)
			d.turn("write a failing test, to "+k.prompt, d.change("shop_test.go", name), judge.Answered)
			d.turn("now implement it", d.change(k.file), judge.Answered)
		},
		"Esc on a fifth of turns": func(d day, k task) {
			if k.n%4 == 0 {
				d.turn(k.prompt, func() { d.Edit(k.file) }, judge.Interrupted)
				k.prompt = "oh and also keep the old flag working"
			}
			plain(d, k)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := month(t, do)
			effort, bill := got.meanEffort()/clean.meanEffort(), got.meanBill()/clean.meanBill()
			t.Logf("effort %.3f and bill %.3f of a clean month's, for each turn", effort, bill)
			if math.Abs(effort-1) > 0.03 || math.Abs(bill-1) > 0.03 {
				t.Fail()
			}
		})
	}
}

func TestAMonthInWhichMediumFailsMovesToHigh(t *testing.T) {
	t.Parallel()
	got := month(t, func(d day, k task) {
		attempt := func() {
			if d.Route.Effort.Rank() < routing.High.Rank() && k.n%4 != 0 {
				d.change(k.file, fmt.Sprint("TestFeature", k.n))()
			} else {
				d.change(k.file)()
			}
		}
		d.turn(k.prompt, attempt, judge.Answered)
		d.spent.opened = append(d.spent.opened, d.Route.Effort)
		if d.Route.Effort.Rank() < routing.High.Rank() && k.n%4 != 0 {
			d.turn("the test still fails, fix it", attempt, judge.Answered)
		}
	})
	const lastWeek = 5 * tasksADay
	high := 0
	for _, effort := range got.opened[len(got.opened)-lastWeek:] {
		if effort == routing.High {
			high++
		}
	}
	if high < lastWeek*2/3 {
		t.Errorf("%d of the last %d tasks began at high: %v", high, lastWeek, got.opened)
	}
}
