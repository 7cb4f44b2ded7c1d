package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// maxFound is the most that a search gives, and what it sifts for one kind.
const maxFound = 100

func memorySearchCommand(c *console) *cobra.Command {
	var q memoryQuery
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find the lessons and trajectories that hold a text, or are like it",
		Long: `Find the lessons and trajectories that hold the exact text, in any field and
letter case, and after them those that are like it, the likest first.`,
		Example: `  router memory search "flaky login test"
  router memory search --kind commit --all "rate limit"`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			text := strings.TrimSpace(strings.Join(args, " "))
			if text == "" {
				return usagef("the text is empty")
			}
			if err := q.check(maxFound); err != nil {
				return err
			}
			return c.searchMemories(ctx, q, text)
		}),
	}
	q.flags(cmd, 10)
	return cmd
}

func (c *console) searchMemories(ctx context.Context, q memoryQuery, text string) error {
	bank, project, err := q.open(ctx, c.engine)
	if err != nil {
		return err
	}
	filter := reasoningbank.Filter{Project: project, Kind: q.kind, Limit: q.limit}
	lessons, err := bank.LessonsHolding(ctx, filter, text)
	if err != nil {
		return err
	}
	ts, err := bank.TrajectoriesHolding(ctx, filter, text)
	if err != nil {
		return err
	}
	m := newMemories()
	m.add(lessons, ts, likeness{Similarity: 1, Exact: true})

	projects := []string{project}
	if q.all {
		if projects, err = bank.Projects(ctx); err != nil {
			return err
		}
	}
	for _, root := range projects {
		if err := m.addAlike(ctx, bank, reasoningbank.Search{Project: root, Text: text, K: q.limit}, q.kind); err != nil {
			return err
		}
	}
	if q.all {
		if err := c.hideExcluded(&m); err != nil {
			return err
		}
	}
	m.keepLikest(q.limit)
	return c.print(m, func(p *ui.Page) {
		printMemories(p, m, q.all)
		switch {
		case m.isEmpty() && q.all:
			p.Text(ui.Plain, "Nothing is like that.")
		case m.isEmpty():
			p.Text(ui.Plain, "Nothing is like that in this project; --all searches every one.")
		}
	})
}

// addAlike adds the records of one project that are like a text and not yet among
// the memories. If kind is set, they are of that kind.
func (m *memories) addAlike(ctx context.Context, bank *reasoningbank.Bank, s reasoningbank.Search, kind string) error {
	kinds := []trajectories.Kind{
		trajectories.KindTurn, trajectories.KindCommit, trajectories.KindEdit, trajectories.KindCommand,
	}
	if kind != "" {
		s.K = maxFound
		kinds = []trajectories.Kind{trajectories.Kind(kind)}
	}
	lessons, err := bank.Recall(ctx, s)
	if err != nil {
		return err
	}
	for _, r := range lessons {
		isNew := !slices.ContainsFunc(m.Lessons, func(l foundLesson) bool { return l.ID == r.ID })
		if isNew && (kind == "" || string(r.Kind) == kind) {
			m.Lessons = append(m.Lessons, foundLesson{r.Lesson, likeness{Similarity: r.Similarity}})
		}
	}
	matches, err := bank.Retrieve(ctx, s, kinds...)
	if err != nil {
		return err
	}
	for _, r := range matches {
		isNew := !slices.ContainsFunc(m.Trajectories, func(t foundTrajectory) bool { return t.ID == r.ID })
		if isNew && (kind == "" || string(r.Kind) == kind) {
			m.Trajectories = append(m.Trajectories, foundTrajectory{r.Trajectory, likeness{Similarity: r.Similarity}})
		}
	}
	return nil
}

// keepLikest sorts the memories, and keeps up to limit of each sort. Among equals the earlier stay first.
func (m *memories) keepLikest(limit int) {
	slices.SortStableFunc(m.Lessons, func(a, b foundLesson) int { return cmp.Compare(b.Similarity, a.Similarity) })
	slices.SortStableFunc(m.Trajectories, func(a, b foundTrajectory) int {
		return cmp.Compare(b.Similarity, a.Similarity)
	})
	m.Lessons = m.Lessons[:min(len(m.Lessons), limit)]
	m.Trajectories = m.Trajectories[:min(len(m.Trajectories), limit)]
}
