package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/doctor"
	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/checks"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/textio"
	"example.com/router/trajectories/project"
)

type doctorOptions struct{ full, repair bool }

func doctorCommand(c *console) *cobra.Command {
	var options doctorOptions
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find what is wrong, and say how to mend it",
		Long: `Check Claude Code, the plugin, the config, the bank and its index, the models
that were seen, the judge, the team's sync, other routers and recent failures.
Each problem comes with its fix. It exits 1 if there is a problem, and 0 if
there are only warnings.`,
		Example: `  router doctor
  router doctor --full
  router doctor --repair`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(func(ctx context.Context, _ []string) error { return c.doctor(ctx, options) }),
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.full, "full", false, "read every record and vector, however large the bank is")
	flags.BoolVar(&options.repair, "repair", false, "rebuild what is derived, and save what it can of a damaged bank")
	return cmd
}

func (c *console) doctor(ctx context.Context, options doctorOptions) error {
	executable, err := thisProgram()
	if err != nil {
		return err
	}
	var result struct {
		doctor.Report
		Repair *doctor.Repair `json:"repair,omitempty"`
	}
	if options.repair {
		if result.Repair, err = doctor.Mend(ctx, c.engine); err != nil {
			return err
		}
	}
	hostChecks := checks.New(c.hostFolder(), executable, c.checkoutTop(), c.engine.UserHome)
	result.Report = doctor.Examine(ctx, c.engine, hostChecks, options.full || options.repair)
	err = c.print(result, func(p *ui.Page) {
		if result.Repair != nil {
			printRepair(p, *result.Repair)
		}
		printFindings(p, result.Findings)
	})
	if err == nil && !result.OK {
		return errReported
	}
	return err
}

func thisProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	return path, nil
}

// hostFolder returns Claude Code's folder, into which the router is installed.
func (c *console) hostFolder() install.Folder { return install.In(c.engine.Host.Dir()) }

// checkoutTop returns the top of the working folder's checkout, or that folder itself.
func (c *console) checkoutTop() string {
	top, _ := project.Checkout(c.engine.Dir)
	return top
}

func printRepair(p *ui.Page, repair doctor.Repair) {
	p.Text(ui.Strong, "Saved %s and %s from the damaged bank.",
		textio.Plural(repair.Saved.Trajectories, "record"), textio.Plural(repair.Saved.Lessons, "lesson"))
	p.Text(ui.Plain, "It is kept in %s. Run 'router pretrain' to read in what was lost, "+
		"and set up 'router sync' again if you use it.\n", repair.Kept)
}

func printFindings(p *ui.Page, findings []host.Finding) {
	var table ui.Table
	for _, finding := range findings {
		mark, style := "✓", ui.Plain
		switch finding.Status {
		case host.Warning:
			mark, style = "!", ui.Caution
		case host.Problem:
			mark, style = "✗", ui.Bad
		}
		table.Row(style, mark+" "+finding.Check, finding.Detail)
		if finding.Fix != "" {
			table.Row(ui.Plain, "", "Fix: "+finding.Fix)
		}
	}
	p.Table(&table)
}
