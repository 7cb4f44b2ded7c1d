package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/routing"
)

// A kind is a sort of work: the words of its tasks, and how each route does on them.
type kind struct {
	words    string
	outcomes []outcome
}

// ladderOf makes up n tasks, of each kind in turn.
func ladderOf(n int, routes string, kinds ...kind) *Table {
	t, random := &Table{names: strings.Fields(routes), priced: true}, rand.New(rand.NewPCG(1, 1))
	for i := range n {
		k := kinds[i%len(kinds)]
		text := k.words
		for range 3 {
			text += " "
			for range 7 {
				text += string(rune('a' + random.IntN(26)))
			}
		}
		t.tasks = append(t.tasks, task{text, k.outcomes})
	}
	return t
}

func ladderReport(t *testing.T, table *Table, o Options) *Ladder {
	t.Helper()
	o.Policy = testpolicy.New()
	l, err := table.Ladder(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAChainPaysForEveryAttempt(t *testing.T) {
	never, sure := outcome{0, 1}, outcome{1, 10}
	got := chain{0, 1, 1}.expect(task{outcomes: []outcome{never, sure}}, full)
	// Of the failures 70% are retried, and a tenth of those once more.
	want := outcome{solved: 0.7, cost: 1 + 7 + 0.7}
	if math.Abs(got.solved-want.solved) > 1e-9 || math.Abs(got.cost-want.cost) > 1e-9 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheRouterFindsThatACostlierModelIsCheaperPerTask(t *testing.T) {
	t.Parallel()
	table := ladderOf(60, "small@low small@medium small@max big@low big@medium big@max",
		kind{"implement", []outcome{{0.2, 2}, {0.3, 4}, {0.5, 25}, {0.8, 4}, {0.82, 9}, {0.84, 30}}})
	l := ladderReport(t, table, Options{Seed: 1, Repeats: 1, Tasks: 160, Brief: true})
	if !strings.HasPrefix(l.Router.Chain[0], "big") || l.Router.Solved.Value < 0.93 || l.Router.Cost.Value > 0.45 {
		t.Errorf("router: %+v", l.Router)
	}
	if best := l.Baselines[2]; best.Chain[0] != "big@low" {
		t.Errorf("%s: %v", best.Name, best.Chain)
	}
}

func TestAMixOfEasyAndHardWorkBeatsEverySingleRoute(t *testing.T) {
	t.Parallel()
	table := ladderOf(80, "small medium big",
		kind{"add a getter for the config field", []outcome{{0.95, 1}, {0.95, 3}, {0.95, 10}}},
		kind{"implement lock-free replication between shards", []outcome{{0.05, 1}, {0.25, 3}, {0.9, 10}}})
	router := ladderReport(t, table, Options{Seed: 1, Repeats: 1, Tasks: 240, Brief: true}).Router
	// The other two routes solve under 80% of what the strongest does.
	if router.Solved.Value < 0.93 || router.Cost.Value > 0.8 {
		t.Errorf("router: %+v", router)
	}
}

func TestTheSameSeedGivesTheSameReport(t *testing.T) {
	t.Parallel()
	table := ladderOf(16, "a b", kind{"implement", []outcome{{0.6, 1}, {0.8, 3}}})
	o := Options{Seed: 7, Repeats: 1, Tasks: 24, Brief: true}
	if a, b := ladderReport(t, table, o), ladderReport(t, table, o); !reflect.DeepEqual(a, b) {
		t.Errorf("%+v, and then %+v", a.Router, b.Router)
	}
}

// A period is a stretch of a router's life.
type period struct {
	table      *Table
	tasks      int
	feedback   feedback
	candidates int // how many of the routes exist by then
}

// lifeOf returns, for the end of each period, the share of unseen tasks that start
// on each route.
func lifeOf(t *testing.T, periods ...period) (shares [][]float64) {
	t.Helper()
	policy, o := periods[0].table.disguise(testpolicy.New()), Options{Seed: 1}
	_, err := inLabs(t.Context(), o, policy, 1, func(ctx context.Context, l lab, _ int) (struct{}, error) {
		const unseen = 40
		random, next := o.random(0), unseen
		for _, p := range periods {
			l.policy.Candidates = policy.Candidates[:p.candidates]
			for _, task := range p.table.tasks[next : next+p.tasks] {
				if err := l.live(ctx, task, p.feedback, random); err != nil {
					return struct{}{}, err
				}
			}
			next += p.tasks
			share := make([]float64, len(policy.Candidates))
			for _, task := range p.table.tasks[:unseen] {
				c, err := l.plan(ctx, task)
				if err != nil {
					return struct{}{}, err
				}
				share[c[0]] += 1.0 / unseen
			}
			shares = append(shares, share)
		}
		return struct{}{}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return shares
}

func world(outcomes ...outcome) *Table {
	return ladderOf(2100, "a b c", kind{"implement", outcomes})
}

func TestTheRouterLeavesAModelThatGetsWorse(t *testing.T) {
	t.Parallel()
	before := world(outcome{0.9, 1}, outcome{0.9, 3}, outcome{0.9, 9})
	after := world(outcome{0.3, 1}, outcome{0.9, 3}, outcome{0.9, 9})
	shares := lifeOf(t, period{before, 400, full, 3}, period{after, 150, full, 3})
	if shares[0][0] < 0.8 || shares[1][0] > 0.2 {
		t.Errorf("shares before and after: %.2f", shares)
	}
}

func TestTheRouterFindsANewModel(t *testing.T) {
	t.Parallel()
	table := world(outcome{0.6, 4}, outcome{0.8, 9}, outcome{0.9, 2})
	shares := lifeOf(t, period{table, 400, full, 2}, period{table, 200, full, 3})
	if shares[1][2] < 0.8 {
		t.Errorf("shares before and after: %.2f", shares)
	}
}

func TestMoreOutcomesNeverMakeItWorse(t *testing.T) {
	t.Parallel()
	table := world(outcome{0.2, 1}, outcome{0.5, 3}, outcome{0.9, 5})
	shares := lifeOf(t, period{table, 20, full, 3}, period{table, 180, full, 3}, period{table, 1800, full, 3})
	if best := []float64{shares[0][2], shares[1][2], shares[2][2]}; !slices.IsSorted(best) || best[2] < 0.9 {
		t.Errorf("the best route's share after 20, 200 and 2,000 tasks: %.2f", best)
	}
}

func TestThinFeedbackDoesNotDriftDown(t *testing.T) {
	t.Parallel()
	table := world(outcome{0.6, 0.5}, outcome{0.8, 2}, outcome{0.85, 12})
	shares := lifeOf(t, period{table, 0, thin, 3}, period{table, 400, thin, 3})
	if shares[0][1] < 0.9 || shares[1][0] > shares[0][0] {
		t.Errorf("shares before and after: %.2f", shares)
	}
}

func TestAGoodJudgeMakesUpForThinFeedback(t *testing.T) {
	t.Parallel()
	table := world(outcome{0.1, 1}, outcome{0.3, 3}, outcome{0.9, 5})
	unchecked := feedback{judge: &mockJudge{wrong: 0.1}}
	shares := lifeOf(t, period{table, 0, unchecked, 3}, period{table, 120, unchecked, 3})
	if shares[0][2] > 0.1 || shares[1][2] < 0.7 {
		t.Errorf("shares before and after: %.2f", shares)
	}
}

func TestTheIntervalOfACalibrationErrorHoldsIt(t *testing.T) {
	// In every band of confidence, exactly that share of the guesses is right.
	talks := make([][]guess, 20)
	for i := range 1000 {
		tenths := i/10%9 + 1
		g := guess{Answer: routing.Answer{Phase: routing.Plan, Confidence: float64(tenths)/10 + 0.01}, want: routing.Write}
		if i%10 < tenths {
			g.want = routing.Plan
		}
		talks[i%19] = append(talks[i%19], g)
	}
	f := bootstrap(Options{}.random(0), talks, miscalibration)
	if f.Low < 0 || f.Low > f.Value || f.High <= f.Value {
		t.Errorf("got %.3f (%.3f to %.3f)", f.Value, f.Low, f.High)
	}
}

func TestAPGR(t *testing.T) {
	for want, calls := range map[float64][]call{
		0.875: {{0.1, 0}, {0.9, 1}, {0.2, 0}, {0.3, 0}},
		0.125: {{0.1, 1}, {0.9, 0}, {0.2, 0}, {0.3, 0}},
		0.5:   {{0.1, 1}, {0.9, 1}},
	} {
		if got := apgr([][]call{calls}); got != want {
			t.Errorf("apgr(%v) = %v, want %v", calls, got, want)
		}
	}
}

func TestTextThatTellsTheGapIsUsed(t *testing.T) {
	t.Parallel()
	table := ladderOf(200, "weak strong",
		kind{"name the capital", []outcome{{solved: 0.9}, {solved: 0.9}}},
		kind{"prove the theorem", []outcome{{solved: 0.3}, {solved: 0.9}}})
	g, err := table.Gap(t.Context(), Options{Policy: testpolicy.New(), Seed: 1, Repeats: 1})
	if err != nil {
		t.Fatal(err)
	}
	// A perfect ranking gives 0.75.
	if g.Strong != "strong" || g.APGR.Value < 0.7 || g.APGR.Low > g.APGR.Value || g.APGR.High < g.APGR.Value {
		t.Errorf("got %+v", g)
	}
}

func TestMiscalibration(t *testing.T) {
	answer := func(confidence float64, want routing.Phase) guess {
		return guess{Answer: routing.Answer{Phase: routing.Plan, Confidence: confidence}, want: want}
	}
	guesses := []guess{
		answer(0.5, routing.Plan),
		answer(0.5, routing.Write),
		answer(1, routing.Plan),
		answer(1, routing.Write),
		{want: routing.Plan},
	}
	if got := miscalibration([][]guess{guesses}); got != 0.25 {
		t.Errorf("got %v, want 0.25", got)
	}
}

func TestNoRealNameReachesTheRouter(t *testing.T) {
	table := ladderOf(4, "claude-opus-5-5@low claude-opus-5-5@max claude-haiku-5-5",
		kind{"", []outcome{{1, 2}, {1, 6}, {1, 1}}})
	policy := table.disguise(testpolicy.New())
	if got, want := fmt.Sprint(policy.Candidates), "[model-1@low model-1@max model-2]"; got != want {
		t.Errorf("candidates %s, want %s", got, want)
	}
	got := policy.Catalog.Specs["model-1"].Input / policy.Catalog.Specs["model-2"].Input
	if math.Abs(got-4) > 1e-9 {
		t.Errorf("the prices differ %v times, and the mean costs 4", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(strings.Repeat(`{"text":"a","outcomes":{"a@low":{"score":1,"cost":2},"b":{"score":0,"cost":0}}}`+"\n", folds))
	f.Add(strings.Repeat(`{"text":"a","phase":"plan","conversation":1}`+"\n", folds))
	f.Fuzz(func(t *testing.T, data string) {
		in, err := Read(strings.NewReader(data), "", testpolicy.New())
		if err != nil {
			return
		}
		if (in.Table == nil) == (in.Prompts == nil) {
			t.Fatalf("read as both kinds or neither: %+v", in)
		}
		if in.Table != nil {
			if _, err := json.Marshal(in.Table.disguise(testpolicy.New()).Catalog.Specs); err != nil {
				t.Fatal(err)
			}
		}
	})
}
