package flow

import (
	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
)

func (c commands) preCommand() *cobra.Command {
	var req ops.CommandRequest
	cmd := &cobra.Command{
		Use:   "pre-command COMMAND",
		Short: "Rate the risk of a shell command, without running it",
		Long: `Rate the risk of a shell command as low, medium, high or critical, and say how
it went before. The exit code is 5 if it should not be run: it is critical, or
one of your hooks stopped it.

The command is parsed and never run. This is a safety net, not a sandbox.`,
		Example: `  router hooks pre-command "rm -rf ./build"
  router hooks pre-command "rm -rf *" --working-dir ~ --json`,
	}
	cmd.Flags().StringVarP(&req.Command, "command", "c", "", "the `command`, if not an argument")
	cmd.Flags().StringVar(&req.WorkingDir, "working-dir", "", "the `folder` in which it would run")
	return operation[ops.CommandAdvice]{
		subject: &req.Command,
		do:      with(&req, (*ops.Operations).PreCommand),
		text:    printCommandAdvice,
		exit: func(a ops.CommandAdvice) error {
			if a.ShouldProceed {
				return nil
			}
			return ErrUnsafe
		},
	}.attach(c, cmd)
}

func printCommandAdvice(p *ui.Page, a ops.CommandAdvice) {
	if a.ShouldProceed {
		p.Text(ui.Strong, "Risk: %s.", a.RiskLevel)
	} else {
		p.Text(ui.Bad, "Risk: %s. Do not run it.", a.RiskLevel)
	}
	if h := a.History; h != nil && h.Runs > 0 {
		p.Printf("It succeeded in %d of its last %s.", h.Successes, textio.Plural(h.Runs, "run"))
		if h.LastError != "" {
			p.Text(ui.Plain, "The last one failed: %s", h.LastError)
		}
	}
	printSection(p, "Concerns", a.Concerns, oneCell)
	printSection(p, "Recommendations", a.Recommendations, oneCell)
}

func (c commands) postCommand() *cobra.Command {
	var req ops.CommandOutcome
	cmd := &cobra.Command{
		Use:   "post-command COMMAND",
		Short: "Record how a shell command went",
		Long: `Record how a shell command went. Of its output, only the start of a failure's is
kept.`,
		Example: `  router hooks post-command "go test ./..." --success true --time 4200
  router hooks post-command "npm test" --exit-code 1 --error "2 tests failed"`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.Command, "command", "c", "", "the `command`, if not an argument")
	f.IntVarP(&req.ExitCode, "exit-code", "e", 0, "its exit `code`")
	f.StringVar(&req.Output, "output", "", "the `text` that it printed")
	f.StringVar(&req.Error, "error", "", "the `text` of its error")
	f.Int64Var(&req.Time, "time", 0, "the `milliseconds` that it took")
	successFlag(cmd, &req.Success, "whether it worked (default: whether the exit code is 0)")
	return operation[ops.Recorded]{
		subject: &req.Command,
		do:      with(&req, (*ops.Operations).PostCommand),
		text:    printRecorded,
	}.attach(c, cmd)
}
