package ledger_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const (
	here = "/src/shop"

	// A million input tokens cost $4 on the first, and $2 on the second.
	opus   routing.Model = "claude-opus-5-5"
	sonnet routing.Model = "claude-sonnet-5-5"
	haiku  routing.Model = "claude-haiku-5-5"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openBank(t testing.TB, dir string, catalog routing.Catalog) *reasoningbank.Bank {
	t.Helper()
	now := func() time.Time { return noon }
	bank, err := reasoningbank.Open(t.Context(), dir, reasoningbank.Options{Catalog: catalog, Now: now})
	must(t, err)
	t.Cleanup(func() { bank.Close() })
	return bank
}

func newBank(t testing.TB) *reasoningbank.Bank {
	t.Helper()
	return openBank(t, t.TempDir(), testpolicy.New().Catalog)
}

func turn(id string, at time.Time) trajectories.Trajectory {
	return trajectories.Trajectory{
		ID: id, Kind: trajectories.KindTurn, Task: "add a discount", Project: here, Session: "s", Time: at,
		Route: routing.Route{Model: opus},
	}
}

func request(id uint64, at time.Time, model routing.Model, tokens routing.Tokens) trajectories.Request {
	return trajectories.Request{ID: id, Time: at, Route: routing.Route{Model: model}, Usage: routing.Usage{Tokens: tokens}}
}

// dollar returns a request that costs $1.
func dollar(id uint64, at time.Time) trajectories.Request {
	return request(id, at, opus, routing.Tokens{Output: 50_000})
}

// bill stores a task, and returns what that added in USD.
func bill(t testing.TB, bank *reasoningbank.Bank, task trajectories.Trajectory, rs ...trajectories.Request) float64 {
	t.Helper()
	var fresh reasoningbank.Spend
	must(t, bank.Update(t.Context(), func(tx *reasoningbank.Tx) (err error) {
		_, fresh, err = tx.RecordBilled(task, rs)
		return err
	}))
	return fresh.Cost.USD()
}

func metrics(t testing.TB, bank *reasoningbank.Bank, since time.Time) reasoningbank.Metrics {
	t.Helper()
	m, err := bank.Metrics(t.Context(), "", since)
	must(t, err)
	return m
}

func wantUSD(t testing.TB, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("%s: got $%v, want $%v", what, got, want)
	}
}

func wantBill(t testing.TB, bank *reasoningbank.Bank, want float64) {
	t.Helper()
	wantUSD(t, "the bill", metrics(t, bank, time.Time{}).Cost.USD(), want)
}

func TestEachRequestCountsOnce(t *testing.T) {
	bank := newBank(t)
	half := request(2, noon, opus, routing.Tokens{Output: 25_000})
	wantUSD(t, "a turn under way", bill(t, bank, turn("a", noon), dollar(1, noon), half), 1.5)
	wantUSD(t, "the same turn, finished", bill(t, bank, turn("a", noon), dollar(1, noon), dollar(2, noon)), 0.5)
	wantUSD(t, "a copy that breaks off", bill(t, bank, turn("a", noon), dollar(1, noon), half), 0)
	wantUSD(t, "a copy of its end", bill(t, bank, turn("b", noon), dollar(2, noon)), 0)
	wantUSD(t, "a fork that goes on", bill(t, bank, turn("c", noon), dollar(2, noon), dollar(3, noon)), 1)
	wantBill(t, bank, 3)
	if got := metrics(t, bank, time.Time{}).Count; got != 2 {
		t.Errorf("got %d tasks, want 2: a copy is no task", got)
	}
}

func TestASubAgentTakesItsRequestsFromTheTurn(t *testing.T) {
	aside := dollar(2, noon)
	aside.SubAgent = true
	agent := turn("agent", noon)
	agent.Kind = trajectories.KindAgent
	for _, agentFirst := range []bool{false, true} {
		bank := newBank(t)
		if agentFirst {
			bill(t, bank, agent, aside)
		}
		bill(t, bank, turn("a", noon), dollar(1, noon), aside)
		bill(t, bank, agent, aside)
		wantBill(t, bank, 2)
		wantUSD(t, "the sub-agent", metrics(t, bank, time.Time{}).Kinds[trajectories.KindAgent].Cost.USD(), 1)
	}
}

func TestRequestsArePricedWhenRead(t *testing.T) {
	dir, catalog := t.TempDir(), testpolicy.New().Catalog
	bank := openBank(t, dir, catalog)
	million := routing.Tokens{Input: 1_000_000}
	later := request(2, noon, "claude-opus-9-1", routing.Tokens{})
	bill(t, bank, turn("a", noon), request(1, noon, "glm-5", million), later)
	m := metrics(t, bank, time.Time{})
	got := [][]routing.Model{m.Unpriced, m.Estimated}
	if diff := cmp.Diff([][]routing.Model{{"glm-5"}, {"claude-opus-9-1"}}, got); diff != "" {
		t.Errorf("unpriced and estimated (-want +got):\n%s", diff)
	}
	for _, price := range []float64{10, 1} {
		catalog = catalog.Clone()
		catalog.Specs["glm-5"] = routing.Spec{Input: price}
		wantBill(t, openBank(t, dir, catalog), price)
	}
}

func TestARecordedCostStandsUntilItsRequestsAreRead(t *testing.T) {
	bank, old := newBank(t), turn("a", noon)
	old.Cost = 7
	_, err := bank.Record(t.Context(), old)
	must(t, err)
	wantBill(t, bank, 7)
	bill(t, bank, old, dollar(1, noon))
	wantBill(t, bank, 1)
	_, err = bank.Record(t.Context(), old)
	must(t, err)
	wantBill(t, bank, 1)
}

func TestCopiesDoNotBringBackAForgottenTurn(t *testing.T) {
	bank := newBank(t)
	bill(t, bank, turn("a", noon), dollar(1, noon), dollar(2, noon))
	must(t, bank.Spend(t.Context(), ledger.Expense{Kind: ledger.Judge, Project: here, Session: "s"}))
	_, err := bank.Forget(t.Context(), "a")
	must(t, err)
	bill(t, bank, turn("a", noon), dollar(1, noon), dollar(2, noon))
	bill(t, bank, turn("b", noon), dollar(2, noon))
	if m := metrics(t, bank, time.Time{}); m.Count != 0 || m.Cost != 0 || len(m.Own) != 0 {
		t.Errorf("got %+v, want nothing", m)
	}
}

func TestAnotherTurnMayClaimTheRequestsOfOneThatWasRemoved(t *testing.T) {
	bank := newBank(t)
	bill(t, bank, turn("a", noon), dollar(1, noon))
	must(t, bank.Update(t.Context(), func(tx *reasoningbank.Tx) error {
		if _, err := tx.Remove("a"); err != nil {
			return err
		}
		_, _, err := tx.RecordBilled(turn("b", noon), []trajectories.Request{dollar(1, noon)})
		return err
	}))
	bill(t, bank, turn("c", noon), dollar(1, noon))
	wantBill(t, bank, 1)
}

func TestRehearsalsAndExpensesStayApart(t *testing.T) {
	bank, rehearsal := newBank(t), turn("r", noon)
	rehearsal.Kind = trajectories.KindRehearsal
	bill(t, bank, rehearsal, dollar(1, noon))
	spent := dollar(0, noon)
	must(t, bank.Spend(t.Context(), ledger.Expense{Kind: ledger.Judge, Route: spent.Route, Usage: spent.Usage}))
	m := metrics(t, bank, time.Time{})
	wantUSD(t, "the bill", m.Cost.USD(), 0)
	wantUSD(t, "rehearsals", m.Kinds[trajectories.KindRehearsal].Cost.USD(), 1)
	wantUSD(t, "the judge", m.Own[ledger.Judge].Cost.USD(), 1)
}

func TestWhatBecameOfTheCache(t *testing.T) {
	bank := newBank(t)
	at := func(minute int) time.Time { return noon.Add(time.Duration(minute) * time.Minute) }
	ask := func(minute int, model routing.Model, read, write int64) {
		tokens := routing.Tokens{CacheRead: read, CacheWrite: write}
		bill(t, bank, turn(fmt.Sprint(minute), at(minute)), request(uint64(minute), at(minute), model, tokens))
	}
	ask(1, opus, 0, 1000)
	ask(2, opus, 1000, 200)
	ask(10, opus, 0, 1300)
	ask(11, sonnet, 0, 1400)
	must(t, bank.Spend(t.Context(), ledger.Expense{Kind: ledger.KeepWarm, Session: "s", Time: at(15)}))
	ask(19, sonnet, 1400, 100)

	var got ledger.Amounts
	must(t, bank.Sums(t.Context(), ledger.ByTime, ledger.Filter{}, func(s *ledger.Sum) { got.Add(&s.Amounts) }))
	if want := (ledger.CacheEvents{Expired: 1200, Switched: 1300, Kept: 1400}); got.CacheEvents != want {
		t.Errorf("got %+v, want %+v", got.CacheEvents, want)
	}
	habits, err := bank.Habits(t.Context())
	must(t, err)
	if turns := habits.Phases[""].Turns; turns != 5 || habits.Sessions != 1 {
		t.Errorf("the habits have %d turns in %d sessions, want 5 in 1", turns, habits.Sessions)
	}
}

func TestAllowance(t *testing.T) {
	// Each task costs $1, or a multiple. On Sonnet it would have cost half as much.
	type task struct {
		usd      int64
		unrouted routing.Model
		source   routing.Source
		daysAgo  int
	}
	lift := task{usd: 12, unrouted: sonnet, source: routing.SourceDefault}
	tests := map[string]struct {
		tasks []task
		spent []routing.Preference
	}{
		"the first $5 are free": {tasks: []task{{usd: 9, unrouted: sonnet, source: routing.SourceLearned}}},
		"more is too much": {
			tasks: []task{lift},
			spent: []routing.Preference{routing.PreferCost, routing.PreferBalanced},
		},
		"a tenth of a large bill": {
			tasks: []task{lift, {usd: 60, unrouted: opus}},
			spent: []routing.Preference{routing.PreferCost},
		},
		"a pin is free":     {tasks: []task{{usd: 12, unrouted: sonnet, source: routing.SourcePin}}},
		"last week is over": {tasks: []task{{usd: 12, unrouted: sonnet, source: routing.SourceDefault, daysAgo: 8}}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			bank := newBank(t)
			for i, task := range test.tasks {
				routed := turn(fmt.Sprint(i), noon.AddDate(0, 0, -task.daysAgo))
				routed.Mode = trajectories.ModeRouted
				routed.Unrouted.Model = task.unrouted
				routed.Source.Model = task.source
				bill(t, bank, routed, request(uint64(i), routed.Time, opus, routing.Tokens{Output: 50_000 * task.usd}))
			}
			allowance, err := bank.Allowance(t.Context())
			must(t, err)
			for _, prefer := range []routing.Preference{routing.PreferCost, routing.PreferBalanced, routing.PreferQuality} {
				if got, want := allowance.Spent(prefer), slices.Contains(test.spent, prefer); got != want {
					t.Errorf("%+v under %s: spent is %v, want %v", allowance, prefer, got, want)
				}
			}
		})
	}
}

func drawRequest(rt *rapid.T, id uint64) trajectories.Request {
	count := rapid.Int64Range(0, 90_000)
	r := request(id, noon.Add(time.Duration(rapid.IntRange(0, 2000).Draw(rt, "minute"))*time.Minute),
		rapid.SampledFrom([]routing.Model{opus, haiku}).Draw(rt, "model"),
		routing.Tokens{Output: count.Draw(rt, "out"), CacheRead: count.Draw(rt, "read"), CacheWrite: count.Draw(rt, "write")})
	r.Usage.HourWrites = rapid.Int64Range(0, r.Usage.CacheWrite).Draw(rt, "hour")
	r.Usage.WebSearches = rapid.Int64Range(0, 2).Draw(rt, "searches")
	r.Usage.Fast = rapid.Bool().Draw(rt, "fast")
	r.Usage.Regional = rapid.Bool().Draw(rt, "regional")
	return r
}

// Whatever copies are read in whatever order, every view adds up to the price of the
// distinct requests since any time, and to nothing once the tasks are gone.
func TestSumsAgreeWithTheRequests(t *testing.T) {
	catalog := testpolicy.New().Catalog
	testenv.Property(t, func(rt *rapid.T) {
		bank := newBank(t)
		defer bank.Close()
		all := make([]trajectories.Request, 6)
		for i := range all {
			all[i] = drawRequest(rt, uint64(i))
		}
		seen := map[uint64]trajectories.Request{}
		for range rapid.IntRange(1, 4).Draw(rt, "readings") {
			some := rapid.SliceOfN(rapid.SampledFrom(all), 1, 4).Draw(rt, "requests")
			bill(t, bank, turn(fmt.Sprint(some[0].ID), some[0].Time), some...)
			for _, r := range some {
				seen[r.ID] = r
			}
		}
		since := noon.Add(time.Duration(rapid.IntRange(0, 2000).Draw(rt, "since")) * time.Minute)
		var want float64
		for _, r := range seen {
			if usd, _ := catalog.Price(r.Route.Model, r.Usage); !r.Time.Before(since) {
				want += usd
			}
		}
		prices := bank.Prices()
		for _, view := range []ledger.View{ledger.ByTime, ledger.BySession} {
			var got float64
			must(t, bank.Sums(t.Context(), view, ledger.Filter{Since: since}, func(s *ledger.Sum) {
				usd, _ := prices.Cost(s)
				got += usd
			}))
			if math.Abs(got-want) > 1e-9 {
				rt.Fatalf("view %d: got $%v, want $%v", view, got, want)
			}
		}

		must(t, bank.Update(t.Context(), func(tx *reasoningbank.Tx) error {
			for id := range all {
				if _, err := tx.Remove(fmt.Sprint(id)); err != nil {
					return err
				}
			}
			return nil
		}))
		must(t, bank.Sums(t.Context(), ledger.ByTime, ledger.Filter{}, func(s *ledger.Sum) {
			rt.Errorf("%+v is left", s)
		}))
	})
}
