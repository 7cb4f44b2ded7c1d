package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/doctor"
	"example.com/router/internal/textio"
)

func doctorCommand(c *console) *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find what is wrong, and say how to mend it",
		Long: `Check Claude Code, the plugin, the config, the bank and its index, the models
that were seen, other routers and recent failures. Each problem comes with its
fix. It exits 1 if there is a problem, and 0 if there are only warnings.`,
		Example: `  router doctor
  router doctor --repair`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(func(ctx context.Context, _ []string) error { return c.doctor(ctx, repair) }),
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "rebuild vector files, and save what can be saved of a damaged bank")
	return cmd
}

func (c *console) doctor(ctx context.Context, repair bool) error {
	executable, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	var result struct {
		doctor.Report
		Repair *doctor.Repair `json:"repair,omitempty"`
	}
	if repair {
		if result.Repair, err = doctor.Mend(ctx, c.engine); err != nil {
			return err
		}
	}
	result.Report = doctor.Examine(ctx, c.engine, executable)
	err = c.print(result, func(p *ui.Page) {
		if r := result.Repair; r != nil {
			p.Text(ui.Strong, "Saved %s and %s from the damaged bank.", textio.Plural(r.Saved.Trajectories, "record"), textio.Plural(r.Saved.Lessons, "lesson"))
			p.Text(ui.Plain, "It is kept in %s, where forget does not reach. Run 'router pretrain' to read in what was lost, and set up 'router sync' again if you use it.\n", r.Kept)
		}
		printFindings(p, result.Findings)
	})
	if err == nil && !result.OK {
		return errReported
	}
	return err
}

func printFindings(p *ui.Page, findings []doctor.Finding) {
	var t ui.Table
	for _, f := range findings {
		mark, style := "✓", ui.Plain
		switch f.Status {
		case doctor.Warning:
			mark, style = "!", ui.Caution
		case doctor.Problem:
			mark, style = "✗", ui.Bad
		}
		t.Row(style, mark+" "+f.Check, f.Detail)
		if f.Fix != "" {
			t.Row(ui.Plain, "", "Fix: "+f.Fix)
		}
	}
	p.Table(&t)
}
