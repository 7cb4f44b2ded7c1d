package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func memoryCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Look through what the bank holds, and add notes",
		Long: `The bank holds trajectories, which are past tasks, and lessons, which are drawn
from them or written by you. These commands keep to the current project unless
told otherwise.`,
		Example: `  router memory list
  router memory search "flaky login test"
  router memory add "Run make generate after changing a .proto file"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(memoryListCommand(c), memorySearchCommand(c), memoryShowCommand(c), memoryAddCommand(c))
	return cmd
}

// A scope is the projects that a command concerns.
type scope struct {
	path string
	all  bool
}

func (s *scope) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.path, "project", "", "the project at this `path` instead of the current one")
	cmd.Flags().BoolVar(&s.all, "all", false, "every project")
	cmd.MarkFlagsMutuallyExclusive("project", "all")
}

// project returns the root of the one project, or "" for all.
func (s scope) project(a *engine.Engine) string {
	if s.all {
		return ""
	}
	return a.ProjectOf(cmp.Or(s.path, "."))
}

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
	kinds := strings.Fields("check together fix pitfall fact note insight pattern turn agent commit edit command")
	switch q.kind = strings.ToLower(q.kind); {
	case q.kind != "" && !slices.Contains(kinds, q.kind):
		return usagef("unknown kind %q: choose from %s", q.kind, strings.Join(kinds, ", "))
	case q.limit < 1 || q.limit > most:
		return usagef("--limit must be from 1 to %d", most)
	}
	return nil
}

// memories is the answer of list and of search.
type memories struct {
	Lessons      []reasoningbank.Recollection `json:"lessons"`
	Trajectories []reasoningbank.Match        `json:"trajectories"`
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
			bank, err := c.engine.Bank(ctx)
			if err != nil {
				return err
			}
			filter := reasoningbank.Filter{Project: q.project(c.engine), Kind: q.kind, Limit: q.limit}
			lessons, err := bank.Lessons(ctx, filter)
			if err != nil {
				return err
			}
			ts, err := bank.Trajectories(ctx, filter)
			if err != nil {
				return err
			}
			m := memories{make([]reasoningbank.Recollection, len(lessons)), make([]reasoningbank.Match, len(ts))}
			for i, l := range lessons {
				m.Lessons[i].Lesson = l
			}
			for i, t := range ts {
				m.Trajectories[i].Trajectory = t
			}
			return c.print(map[string]any{"lessons": lessons, "trajectories": ts}, func(p *ui.Page) {
				printMemories(p, m, q.all, "Nothing is stored here yet. Run 'router pretrain' to learn from this repository.")
			})
		}),
	}
	q.flags(cmd, 20)
	return cmd
}

func memorySearchCommand(c *console) *cobra.Command {
	var q memoryQuery
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find the lessons and trajectories that are like a text",
		Long:  `Find the lessons and trajectories that are like a text, the likest first.`,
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
			m, err := q.search(ctx, c.engine, text)
			if err != nil {
				return err
			}
			return c.print(m, func(p *ui.Page) { printMemories(p, m, q.all, "Nothing is like that.") })
		}),
	}
	q.flags(cmd, 10)
	return cmd
}

// maxFound is the most that a search gives, and what it sifts for one kind.
const maxFound = 100

func (q memoryQuery) search(ctx context.Context, a *engine.Engine, text string) (memories, error) {
	m := memories{[]reasoningbank.Recollection{}, []reasoningbank.Match{}}
	bank, err := a.Bank(ctx)
	if err != nil {
		return m, err
	}
	projects := []string{q.project(a)}
	if q.all {
		if projects, err = bank.Projects(ctx); err != nil {
			return m, err
		}
	}
	search := reasoningbank.Search{Text: text, K: q.limit}
	kinds := []trajectories.Kind{trajectories.KindTurn, trajectories.KindCommit, trajectories.KindEdit, trajectories.KindCommand}
	if q.kind != "" {
		search.K, kinds = maxFound, []trajectories.Kind{trajectories.Kind(q.kind)}
	}
	for _, search.Project = range projects {
		lessons, err := bank.Recall(ctx, search)
		if err != nil {
			return m, err
		}
		matches, err := bank.Retrieve(ctx, search, kinds...)
		if err != nil {
			return m, err
		}
		m.Lessons, m.Trajectories = append(m.Lessons, lessons...), append(m.Trajectories, matches...)
	}
	m.Lessons = likest(q, m.Lessons, func(r reasoningbank.Recollection) (string, float64) { return string(r.Kind), r.Similarity })
	m.Trajectories = likest(q, m.Trajectories, func(r reasoningbank.Match) (string, float64) { return string(r.Kind), r.Similarity })
	return m, nil
}

// likest returns the best of what was found that is of the query's kind.
func likest[T any](q memoryQuery, found []T, about func(T) (kind string, similarity float64)) []T {
	found = slices.DeleteFunc(found, func(v T) bool {
		kind, _ := about(v)
		return q.kind != "" && kind != q.kind
	})
	slices.SortStableFunc(found, func(a, b T) int {
		_, x := about(a)
		_, y := about(b)
		return cmp.Compare(y, x)
	})
	return found[:min(len(found), q.limit)]
}

func printMemories(p *ui.Page, m memories, withProject bool, empty string) {
	row := func(t *ui.Table, id, project string, at time.Time, similarity float64, cells ...string) {
		when := at.Local().Format(time.DateOnly)
		if similarity > 0 {
			when = fmt.Sprintf("%.2f", similarity)
		}
		if withProject {
			cells[len(cells)-1] = project + ": " + cells[len(cells)-1]
		}
		t.Row(ui.Plain, append([]string{id, when}, cells...)...)
	}
	if len(m.Lessons) > 0 {
		p.Heading("Lessons")
		const shown = 240 // bytes
		var table ui.Table
		for _, l := range m.Lessons {
			if len(l.Text) > shown {
				l.Text = textio.Clip(l.Text, shown) + "…"
			}
			row(&table, l.ID, l.Project, l.Time, l.Similarity, string(l.Kind), l.Text)
		}
		p.Table(&table)
	}
	if len(m.Trajectories) > 0 {
		p.Heading("Trajectories")
		table := ui.Table{Clip: true}
		for _, t := range m.Trajectories {
			row(&table, t.ID, t.Project, t.Time, t.Similarity, string(t.Kind), string(t.Verdict.Outcome), t.Task)
		}
		p.Table(&table)
	}
	if len(m.Lessons)+len(m.Trajectories) == 0 {
		p.Text(ui.Plain, "%s", empty)
	}
}

func memoryShowCommand(c *console) *cobra.Command {
	var s scope
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show one lesson or trajectory in full",
		Long:    `Show all that the bank holds of one lesson or trajectory.`,
		Example: `  router memory show 3f9c2ab41d07e655`,
		Args:    cobra.ExactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			r, err := c.engine.Find(ctx, args[0])
			if err != nil {
				return err
			}
			if project := s.project(c.engine); project != "" && r.Project() != project {
				return fmt.Errorf("%s is of another project: add --all to see it", args[0])
			}
			if r.Lesson != nil {
				return c.print(r.Lesson, func(p *ui.Page) { printLesson(p, *r.Lesson) })
			}
			return c.print(r.Trajectory, func(p *ui.Page) { printTrajectory(p, *r.Trajectory) })
		}),
	}
	s.flags(cmd)
	return cmd
}

// printFields prints a text, and then each name and value that is not empty.
func printFields(p *ui.Page, text string, fields [][2]string) {
	p.Text(ui.Strong, "%s\n", text)
	var table ui.Table
	for _, f := range fields {
		if f[1] != "" {
			table.Row(ui.Plain, f[:]...)
		}
	}
	p.Table(&table)
}

func printLesson(p *ui.Page, l trajectories.Lesson) {
	offered := "no"
	if reasoningbank.Offerable(l) {
		offered = "when a task is close to it"
	}
	printFields(p, l.Text, [][2]string{
		{"id", l.ID}, {"kind", string(l.Kind)}, {"project", l.Project}, {"time", l.Time.Local().Format(time.DateTime)},
		{"origin", l.Origin}, {"namespace", l.Namespace}, {"key", l.Key}, {"found by", l.Cue},
		{"confidence", textio.Percent(l.Confidence)}, {"offered", offered},
		{"borne out by", strings.Join(l.Support, " ")}, {"contradicted by", strings.Join(l.Against, " ")},
	})
}

func printTrajectory(p *ui.Page, t trajectories.Trajectory) {
	fields := [][2]string{
		{"id", t.ID}, {"kind", string(t.Kind)}, {"project", t.Project}, {"time", t.Time.Local().Format(time.DateTime)},
		{"origin", t.Origin}, {"session", t.Session}, {"agent", t.Agent}, {"phase", string(t.Phase)}, {"retries", t.Retries},
		{"outcome", t.Verdict.Outcome.String()}, {"because", t.Verdict.Reason}, {"judged by", string(t.Verdict.By)},
	}
	if t.Route.Model != "" {
		fields = append(fields, [2]string{"route", t.Route.String()})
	}
	if t.Cost > 0 {
		fields = append(fields, [2]string{"list price", textio.USD(t.Cost)})
	}
	for _, f := range t.Steps.Files {
		fields = append(fields, [2]string{"changed", fmt.Sprintf("%s +%d -%d", f.Path, f.Added, f.Deleted)})
	}
	for _, c := range t.Steps.Commands {
		fields = append(fields, [2]string{"ran", fmt.Sprintf("%s (%s)", c.Line, c.Outcome)}, [2]string{"it printed", c.Error})
	}
	printFields(p, t.Task, fields)
}

func memoryAddCommand(c *console) *cobra.Command {
	note := trajectories.Lesson{Kind: trajectories.LessonNote, Confidence: 1}
	cmd := &cobra.Command{
		Use:   "add TEXT",
		Short: "Store a note for this project",
		Long: `Store a note for this project. A session offers it to the model when a task is
close to it. Secrets are taken out first.`,
		Example: `  router memory add "Run make generate after changing a .proto file"
  router memory add --key staging "Staging deploys from the release branch"`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			if note.Text = strings.TrimSpace(strings.Join(args, " ")); note.Text == "" {
				return usagef("the note is empty")
			}
			if c.engine.Excluded() {
				return engine.ErrExcluded
			}
			bank, err := c.engine.Bank(ctx)
			if err != nil {
				return err
			}
			note.Project, note.Cue, note.Time = c.engine.Project(), note.Key, c.engine.Now()
			if tally, err := bank.Remember(ctx, note); err != nil {
				return err
			} else if tally.Forgotten > 0 {
				return errors.New("that note was forgotten at a time that is still to come: check the clock")
			}
			stored, _, err := bank.Lesson(ctx, bank.LessonID(note))
			if err != nil {
				return err
			}
			return c.print(stored, func(p *ui.Page) { p.Printf("Stored as %s.", stored.ID) })
		}),
	}
	cmd.Flags().StringVar(&note.Key, "key", "", "a `name` for the note; it replaces an earlier one of that name")
	cmd.Flags().StringVar(&note.Namespace, "namespace", "", "the `name` of a group of notes (default: bank.namespace in the config)")
	return cmd
}
