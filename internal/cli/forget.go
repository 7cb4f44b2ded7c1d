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
	"unicode/utf8"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
)

// The limits of the text that --matching takes. A shorter one is in nearly every record.
const minMatching, maxMatching = 3, 4096

type forgetOptions struct {
	project   string
	all       bool
	olderThan string
	source    string
	matching  string
	dryRun    bool
	yes       bool
}

func forgetCommand(c *console) *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget [ID...]",
		Short: "Remove records for good, by ID, project, text, source or age",
		Long: `Remove trajectories and lessons for good, with all that was learned from them.
Their text leaves every file of the router's, and pretrain does not read them
back in. A copy that cannot be reached is named. Claude Code's own transcripts,
and your exports, are not touched.

Conditions add up. --matching and --source look in every project, and
--older-than alone in the current one, unless you add --project or --all.`,
		Example: `  router forget 3f9c2ab41d07e655
  router forget --project ~/clients
  router forget --matching hunter2
  router forget --older-than 90d --all --dry-run`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			s, err := o.selection(ctx, c.engine, args)
			if err != nil {
				return err
			}
			return c.forget(ctx, s, o)
		}),
	}
	f := cmd.Flags()
	f.StringVar(&o.project, "project", "", "the project at this `path`, or every project within that folder")
	f.BoolVar(&o.all, "all", false, "every project")
	f.StringVar(&o.matching, "matching", "", "only what holds this exact `text`, in any field and letter case")
	f.StringVar(&o.source, "source", "", "only what came from the teammate of this `name`, whom sync then distrusts")
	f.StringVar(&o.olderThan, "older-than", "", "only what is older than this `age`, such as 12h, 90d or 8w, or a date")
	f.BoolVar(&o.dryRun, "dry-run", false, "count what would be forgotten")
	f.BoolVarP(&o.yes, "yes", "y", false, "do not ask first on a terminal")
	cmd.MarkFlagsMutuallyExclusive("project", "all")
	cmd.MarkFlagsMutuallyExclusive("source", "matching")
	cmd.MarkFlagsMutuallyExclusive("source", "older-than")
	// An unset shell variable must not widen what is forgotten.
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range []string{"project", "matching", "source", "older-than"} {
			if flag := f.Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return usagef("--%s is empty", name)
			}
		}
		return nil
	}
	return cmd
}

func (o forgetOptions) selection(ctx context.Context, e *engine.Engine, ids []string) (s engine.Selection, err error) {
	hasCondition := o.all || o.project != "" || o.olderThan != "" || o.source != "" || o.matching != ""
	s.IDs = ids
	s.Text = strings.TrimSpace(o.matching)
	switch length := utf8.RuneCountInString(s.Text); {
	case len(ids) > 0 && hasCondition:
		return s, usagef("give IDs or conditions, not both")
	case len(ids) == 0 && !hasCondition:
		return s, usagef(
			"say what to forget: IDs, --project PATH, --matching TEXT, --source NAME, --older-than AGE or --all")
	case s.Text != "" && (length < minMatching || length > maxMatching):
		return s, usagef("--matching takes from %d to %d characters", minMatching, maxMatching)
	}
	if o.source != "" {
		s.Origin = reasoningbank.OriginTeam + strings.TrimPrefix(o.source, reasoningbank.OriginTeam)
	}
	if o.olderThan != "" {
		if s.Before, err = parseCutoff(o.olderThan, e.Now()); err != nil {
			return s, err
		}
	}
	switch {
	case o.project != "":
		s.Scope, err = e.ScopeOf(ctx, o.project)
	case o.olderThan != "" && !o.all && s.Text == "":
		s.Project = e.Project()
	}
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
	return time.Time{}, usagef(
		"--older-than takes a whole number of hours, days or weeks, such as 90d, or a date, such as 2026-01-31")
}

func (c *console) forget(ctx context.Context, s engine.Selection, o forgetOptions) error {
	f, err := c.engine.PlanForget(ctx, s)
	if err != nil {
		return err
	}
	if !o.dryRun {
		mustAsk := len(s.IDs) == 0 && !o.yes && f.Trajectories+f.Lessons+len(f.Damaged) > 0
		if mustAsk && !c.confirm("Forget "+describeForgetting(f, s)+"?") {
			return errors.New("nothing was forgotten")
		}
		if f, err = c.engine.Forget(ctx, s); err != nil {
			return err
		}
	}
	result := struct {
		engine.Forgetting
		DryRun bool `json:"dryRun"`
	}{f, o.dryRun}
	if err := c.print(result, func(p *ui.Page) { printForgetting(p, f, s, o.dryRun) }); err != nil {
		return err
	}
	if len(f.Left) > 0 {
		return errors.New(
			"some copies are left: once the cause is mended, the next forgetting in that project removes them")
	}
	return nil
}

func printForgetting(p *ui.Page, f engine.Forgetting, s engine.Selection, dryRun bool) {
	forgot, deleted := "Forgot", "Deleted"
	if dryRun {
		forgot, deleted = "Would forget", "Would delete"
	}
	p.Printf("%s %s.", forgot, describeForgetting(f, s))
	if s.Below || s.Project == "" && len(s.IDs) == 0 {
		for _, root := range f.Projects {
			p.Printf("  %s", root)
		}
	}
	for _, folder := range f.Damaged {
		p.Printf("%s the damaged bank in %s, which may hold the same text.", deleted, folder)
	}
	for _, root := range f.Spared {
		p.Printf("%s is a project of its own, and is kept: name it with --project.", root)
	}
	for _, notice := range f.Shared {
		p.Printf("%s", notice)
	}
	for _, left := range f.Left {
		p.Printf("Left in %s.", left)
	}
	if !dryRun {
		p.Text(ui.Plain, "Not touched: Claude Code's transcripts, git, your exports and the agents that build-agents wrote.")
	}
}

func describeForgetting(f engine.Forgetting, s engine.Selection) string {
	what := describeRecords(f.Trajectories, f.Lessons)
	if s.Text != "" {
		what += " with that text"
	}
	if s.Origin != "" {
		what += " from " + s.Origin
	}
	if !s.Before.IsZero() {
		what += " from before " + s.Before.Local().Format("2006-01-02 15:04")
	}
	switch {
	case len(s.IDs) > 0:
		return what
	case s.Project == "":
		return what + " in all projects"
	case s.Below:
		return what + " in " + textio.Plural(len(f.Projects), "project") + " within " + s.Project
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
	answer, err := bufio.NewReader(c.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}
