package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func memoryShowCommand(c *console) *cobra.Command {
	var s scope
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show one lesson or trajectory in full",
		Long:    `Show all that the bank holds of one lesson or trajectory.`,
		Example: `  router memory show 3f9c2ab41d07e655`,
		Args:    cobra.ExactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			_, project, err := s.open(ctx, c.engine)
			if err != nil {
				return err
			}
			r, err := c.engine.Find(ctx, args[0])
			if err != nil {
				return err
			}
			if project != "" && r.Project() != project {
				return fmt.Errorf("%s is of another project: add --all to see it", args[0])
			}
			if r.Lesson != nil {
				_, withheld := c.engine.In(r.Project()).Checkout().Vet(*r.Lesson)
				return c.print(r.Lesson, func(p *ui.Page) { printLesson(p, *r.Lesson, withheld) })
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

func printLesson(p *ui.Page, l trajectories.Lesson, withheld reasoningbank.Withheld) {
	offered := "when a task is close to it"
	if withheld != "" {
		offered = "no: " + string(withheld)
	}
	printFields(p, l.Text, [][2]string{
		{"id", l.ID},
		{"kind", string(l.Kind)},
		{"project", l.Project},
		{"time", l.Time.Local().Format(time.DateTime)},
		{"origin", l.Origin},
		{"namespace", l.Namespace},
		{"key", l.Key},
		{"found by", l.Cue},
		{"confidence", textio.Percent(l.Confidence)},
		{"offered", offered},
		{"borne out by", strings.Join(l.Support, " ")},
		{"contradicted by", strings.Join(l.Against, " ")},
	})
}

func printTrajectory(p *ui.Page, t trajectories.Trajectory) {
	fields := [][2]string{
		{"id", t.ID},
		{"kind", string(t.Kind)},
		{"project", t.Project},
		{"time", t.Time.Local().Format(time.DateTime)},
		{"origin", t.Origin},
		{"session", t.Session},
		{"agent", t.Agent},
		{"phase", string(t.Phase)},
		{"retries", t.Retries},
		{"outcome", t.Verdict.Outcome.String()},
		{"because", t.Verdict.Reason},
		{"judged by", string(t.Verdict.By)},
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
		fields = append(fields, [2]string{"ran", fmt.Sprintf("%s (%s)", c.Line, c.Outcome)})
		fields = append(fields, [2]string{"it printed", c.Error})
	}
	printFields(p, taskOf(t), fields)
}
