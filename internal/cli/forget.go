package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
)

type forgetOptions struct {
	scope
	olderThan   string
	dryRun, yes bool
}

func forgetCommand(c *console) *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget [ID...]",
		Short: "Remove records for good, by ID, project or age",
		Long: `Remove trajectories and lessons for good, with all that was learned from them.
Their text leaves every file of the router's, and pretrain does not read them
back in. Claude Code's own transcripts, and your exports, are not touched.

--older-than keeps to the current project, unless you add --project or --all.`,
		Example: `  router forget 3f9c2ab41d07e655
  router forget --project ~/src/client-work
  router forget --older-than 90d --all --dry-run`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			s, err := o.selection(c.engine, args)
			if err != nil {
				return err
			}
			return c.forget(ctx, s, o)
		}),
	}
	o.flags(cmd)
	f := cmd.Flags()
	f.StringVar(&o.olderThan, "older-than", "", "only what is older than this `age`, such as 12h, 90d or 8w, or than a date")
	f.BoolVar(&o.dryRun, "dry-run", false, "count what would be forgotten")
	f.BoolVarP(&o.yes, "yes", "y", false, "do not ask first on a terminal")
	return cmd
}

func (o forgetOptions) selection(a *engine.Engine, ids []string) (s engine.Selection, err error) {
	switch selects := o.all || o.path != "" || o.olderThan != ""; {
	case len(ids) > 0 && selects:
		return s, usagef("give IDs or a project and an age, not both")
	case len(ids) > 0:
		return engine.Selection{IDs: ids}, nil
	case !selects:
		return s, usagef("say what to forget: IDs, --project PATH, --older-than AGE or --all")
	case o.olderThan != "":
		s.Before, err = parseCutoff(o.olderThan, a.Now())
	}
	s.Project = o.project(a)
	return s, err
}

// parseCutoff reads an age, or a date in the user's time zone.
func parseCutoff(s string, now time.Time) (time.Time, error) {
	const maxCount = 100_000
	s = strings.ToLower(strings.TrimSpace(s))
	if date, err := time.ParseInLocation(time.DateOnly, s, time.Local); err == nil && date.Unix() > 0 {
		return date, nil
	}
	for suffix, hours := range map[string]int64{"h": 1, "d": 24, "w": 7 * 24} {
		if number, ok := strings.CutSuffix(s, suffix); ok {
			if n, err := strconv.ParseInt(number, 10, 64); err == nil && n >= 0 && n <= maxCount {
				return time.Unix(now.Unix()-n*hours*3600, int64(now.Nanosecond())), nil
			}
		}
	}
	return time.Time{}, usagef("--older-than takes a whole number of hours, days or weeks, such as 90d, or a date, such as 2026-01-31")
}

func (c *console) forget(ctx context.Context, s engine.Selection, o forgetOptions) error {
	n, err := c.engine.Count(ctx, s)
	if err != nil {
		return err
	}
	verb := "Would forget"
	if !o.dryRun {
		if len(s.IDs) == 0 && !o.yes && n != (reasoningbank.Forgotten{}) && !c.confirm("Forget "+describeForgotten(n, s)+"?") {
			return errors.New("nothing was forgotten")
		}
		if n, err = c.engine.Forget(ctx, s); err != nil {
			return err
		}
		verb = "Forgot"
	}
	return c.print(struct {
		reasoningbank.Forgotten
		DryRun bool `json:"dryRun"`
	}{n, o.dryRun}, func(p *ui.Page) { p.Printf("%s %s.", verb, describeForgotten(n, s)) })
}

func describeForgotten(n reasoningbank.Forgotten, s engine.Selection) string {
	what := describeRecords(n.Trajectories, n.Lessons)
	if !s.Before.IsZero() {
		what += " from before " + s.Before.Local().Format("2006-01-02 15:04")
	}
	switch {
	case len(s.IDs) > 0:
		return what
	case s.Project == "":
		return what + " in all projects"
	}
	return what + " in " + s.Project
}

func describeRecords(trajectories, lessons int) string {
	return describeTrajectories(trajectories) + " and " + textio.Plural(lessons, "lesson")
}

func describeTrajectories(n int) string {
	if n == 1 {
		return "1 trajectory"
	}
	return textio.Count(n) + " trajectories"
}

// confirm asks a question if a person is there to answer it. A script means what
// it says.
func (c *console) confirm(question string) bool {
	if in, ok := c.Stdin.(*os.File); !ok || !ui.IsTerminal(in) || !ui.IsTerminal(c.Stderr) {
		return true
	}
	fmt.Fprint(c.Stderr, textio.OneLine(question), " [y/N] ")
	answer, _ := bufio.NewReader(c.Stdin).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
