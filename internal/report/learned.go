package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Learned says what the bank knows besides turns and sub-agents, and what has come of it.
type Learned struct {
	Commits   int      `json:"commits"`
	Teammates int      `json:"teammates"` // trajectories from other people
	Lessons   int      `json:"lessons"`
	Best      []string `json:"best"` // the surest of the latest lessons of Options.Here

	Changes   []Change `json:"changes"`
	Rerouted  int      `json:"rerouted"`  // first attempts that took another route because of outcomes
	Escalated int      `json:"escalated"` // retries that did
	Trials    int      `json:"trials"`    // tasks that tried another route, to learn about it
}

// A Change is a kind of work that the user's outcomes have moved to another route.
type Change struct {
	Kind   trajectories.Kind `json:"kind"`
	Phase  routing.Phase     `json:"phase"`
	From   routing.Route     `json:"from"` // by the tables alone
	To     routing.Route     `json:"to"`
	Reason string            `json:"reason"`
}

func (b *builder) addLearned(ctx context.Context) error {
	learned := &b.report.Learned
	m, err := b.bank.Metrics(ctx, b.Project, time.Time{})
	if err != nil {
		return err
	}
	learned.Commits = m.Kinds[trajectories.KindCommit].Count
	learned.Lessons = m.Memories
	for _, s := range b.work {
		switch {
		case s.Cause == ledger.Trial:
			learned.Trials += int(s.Tasks)
		case s.Cause == ledger.Learned && s.Retry:
			learned.Escalated += int(s.Tasks)
		case s.Cause == ledger.Learned:
			learned.Rerouted += int(s.Tasks)
		}
	}
	if learned.Best, err = b.bestLessons(ctx); err != nil {
		return err
	}
	learned.Changes, err = b.changes(ctx, m.Judged() > 0)
	return err
}

func (b *builder) bestLessons(ctx context.Context) ([]string, error) {
	const latest = 100
	lessons, err := b.bank.Lessons(ctx, reasoningbank.Filter{Project: b.Here, Limit: latest})
	if err != nil {
		return nil, err
	}
	var best []trajectories.Lesson
	for _, l := range lessons {
		if l.Project == b.Here && !b.Gate.ExcludesLesson(l) {
			best = keepBest(best, l, func(l trajectories.Lesson) float64 { return l.Confidence })
		}
	}
	texts := []string{}
	for _, l := range best {
		texts = append(texts, l.Text)
	}
	return texts, nil
}

// changes decides each kind of the user's work twice, with their outcomes and without.
func (b *builder) changes(ctx context.Context, anyVerdict bool) ([]Change, error) {
	seen := map[Change]bool{}
	for _, s := range b.work {
		if anyVerdict && s.Phase != "" && s.Phase != routing.Continue {
			seen[Change{Kind: trajectories.Kind(s.Kind), Phase: s.Phase}] = true
		}
	}
	changes := []Change{}
	for _, change := range slices.SortedFunc(maps.Keys(seen), func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Phase, b.Phase))
	}) {
		taught, err := b.decide(ctx, b.bank, change.Kind, change.Phase, b.Saved)
		if err != nil {
			return nil, err
		}
		untaught, err := b.decide(ctx, nil, change.Kind, change.Phase, b.Saved)
		if err != nil {
			return nil, err
		}
		if taught.Route != untaught.Route {
			change.From = untaught.Route
			change.To = taught.Route
			change.Reason = taught.Reason()
			changes = append(changes, change)
		}
	}
	return changes, nil
}
