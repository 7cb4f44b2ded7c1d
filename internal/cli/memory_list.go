package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// A memoryQuery is the flags of list and search.
type memoryQuery struct {
	scope
	kind  string
	limit int
}

func (q *memoryQuery) flags(cmd *cobra.Command, limit int) {
	q.scope.flags(cmd)
	cmd.Flags().StringVar(&q.kind, "kind", "", "only this `kind` of lesson or trajectory")
	cmd.Flags().IntVar(&q.limit, "limit", limit, "the most lessons, and the most trajectories, to show")
}

func (q *memoryQuery) check(most int) error {
	const (
		lessonKinds     = "check together fix pitfall fact note insight pattern"
		trajectoryKinds = "turn agent rehearsal commit edit command"
	)
	kinds := strings.Fields(lessonKinds + " " + trajectoryKinds)
	q.kind = strings.ToLower(strings.TrimSpace(q.kind))
	switch {
	case q.kind != "" && !slices.Contains(kinds, q.kind):
		return usagef("unknown kind %q: choose from %s", q.kind, strings.Join(kinds, ", "))
	case q.limit < 1 || q.limit > most:
		return usagef("--limit must be from 1 to %d", most)
	}
	return nil
}

// memories is the answer of list and of search.
type memories struct {
	Lessons      []foundLesson     `json:"lessons"`
	Trajectories []foundTrajectory `json:"trajectories"`
}

type foundLesson struct {
	trajectories.Lesson
	likeness
}

type foundTrajectory struct {
	trajectories.Trajectory
	likeness
}

// A likeness says how a search found a record. In a list it is zero.
type likeness struct {
	Similarity float64 `json:"similarity,omitempty"`
	Exact      bool    `json:"exact,omitempty"` // the record holds the very text
}

func newMemories() memories {
	return memories{Lessons: []foundLesson{}, Trajectories: []foundTrajectory{}}
}

func (m memories) isEmpty() bool { return len(m.Lessons)+len(m.Trajectories) == 0 }

// add appends records that were all found in the same way.
func (m *memories) add(lessons []trajectories.Lesson, ts []trajectories.Trajectory, how likeness) {
	for _, l := range lessons {
		m.Lessons = append(m.Lessons, foundLesson{l, how})
	}
	for _, t := range ts {
		m.Trajectories = append(m.Trajectories, foundTrajectory{t, how})
	}
}

// hideExcluded takes the records of excluded folders out of a view of all projects.
// They can still be seen, and so forgotten, by naming their project.
func (c *console) hideExcluded(m *memories) error {
	x, err := c.excluder()
	if err != nil || x == nil {
		return err
	}
	m.Lessons = slices.DeleteFunc(m.Lessons, func(l foundLesson) bool { return x.ExcludesLesson(l.Lesson) })
	m.Trajectories = slices.DeleteFunc(m.Trajectories, func(t foundTrajectory) bool {
		return x.ExcludesTrajectory(t.Trajectory)
	})
	return nil
}

func memoryListCommand(c *console) *cobra.Command {
	const mostListed = 100_000
	var q memoryQuery
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the newest lessons and trajectories",
		Long:  `List the newest lessons and trajectories. For all of them, use router export.`,
		Example: `  router memory list
  router memory list --kind note --all`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			if err := q.check(mostListed); err != nil {
				return err
			}
			return c.listMemories(ctx, q)
		}),
	}
	q.flags(cmd, 20)
	return cmd
}

func (c *console) listMemories(ctx context.Context, q memoryQuery) error {
	bank, project, err := q.open(ctx, c.engine)
	if err != nil {
		return err
	}
	filter := reasoningbank.Filter{Project: project, Kind: q.kind, Limit: q.limit}
	lessons, err := bank.Lessons(ctx, filter)
	if err != nil {
		return err
	}
	ts, err := bank.Trajectories(ctx, filter)
	if err != nil {
		return err
	}
	m := newMemories()
	m.add(lessons, ts, likeness{})
	if q.all {
		if err := c.hideExcluded(&m); err != nil {
			return err
		}
	}
	return c.print(m, func(p *ui.Page) {
		printMemories(p, m, q.all)
		if m.isEmpty() {
			p.Text(ui.Plain, "%s", q.describeNone())
		}
	})
}

// describeNone is what an empty list says.
func (q memoryQuery) describeNone() string {
	where := "in this project"
	if q.all {
		where = "in any project"
	}
	switch q.kind {
	case "":
		return "Nothing is stored here yet. Run 'router pretrain' to learn from this repository."
	case string(trajectories.LessonNote):
		return fmt.Sprintf("There are no notes %s. Add one with 'router memory add TEXT'.", where)
	}
	return fmt.Sprintf("There are no records of the kind %s %s.", q.kind, where)
}

func printMemories(p *ui.Page, m memories, withProject bool) {
	label := func(project, text string) string {
		if withProject {
			return project + ": " + text
		}
		return text
	}
	if len(m.Lessons) > 0 {
		p.Heading("Lessons")
		const shown = 240 // bytes
		var table ui.Table
		for _, l := range m.Lessons {
			l.Text = textio.Shorten(l.Text, shown)
			table.Row(ui.Plain, l.ID, l.describe(l.Time), string(l.Kind), label(l.Project, l.Text))
		}
		p.Table(&table)
	}
	if len(m.Trajectories) > 0 {
		p.Heading("Trajectories")
		table := ui.Table{Clip: true}
		for _, t := range m.Trajectories {
			task := label(t.Project, taskOf(t.Trajectory))
			table.Row(ui.Plain, t.ID, t.describe(t.Time), string(t.Kind), string(t.Verdict.Outcome), task)
		}
		p.Table(&table)
	}
}

// describe returns how a record was found, or in a list its date.
func (l likeness) describe(at time.Time) string {
	switch {
	case l.Exact:
		return "exact"
	case l.Similarity > 0:
		return fmt.Sprintf("%.2f", l.Similarity)
	}
	return at.Local().Format(time.DateOnly)
}

// taskOf returns the text to show for a trajectory. A team shares numbers without any.
func taskOf(t trajectories.Trajectory) string {
	if t.Task == "" && strings.HasPrefix(t.Origin, reasoningbank.OriginTeam) {
		return "(a teammate's outcome)"
	}
	return t.Task
}
