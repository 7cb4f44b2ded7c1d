package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/internal/rehearse"
	"example.com/router/internal/textio"
	"example.com/router/internal/tune"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

func pretrainCommand(c *console) *cobra.Command {
	var opts learn.Options
	cmd := &cobra.Command{
		Use:   "pretrain [PATH]",
		Short: "Learn from a repository's history and its past sessions",
		Long: `Learn from the repository at PATH, by default the working folder: its past
Claude Code sessions, commits, layout, dependencies and check commands.

Only what is new is read, so it is safe to repeat and to interrupt. Secrets are
taken out before anything is stored.`,
		Example: `  router pretrain
  router pretrain ../api --no-transcripts
  router pretrain --transcripts ~/.claude/projects`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			if opts.NoTranscripts && opts.Transcripts != "" {
				return usagef("--transcripts and --no-transcripts contradict each other")
			}
			if len(args) > 0 {
				opts.Path = args[0]
			}
			return c.pretrain(ctx, opts)
		}),
	}
	cmd.Flags().BoolVar(&opts.NoTranscripts, "no-transcripts", false, "leave out past sessions")
	cmd.Flags().StringVar(&opts.Transcripts, "transcripts", "", "read every transcript under `DIR`, whatever its project")
	cmd.Flags().BoolVar(&opts.Force, "force", false, "read again what has been read; nothing is counted twice")
	return cmd
}

func (c *console) pretrain(ctx context.Context, opts learn.Options) error {
	collectSeldom()
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := ui.NewBar(c.Stderr, c.Getenv)
	opts.Progress = func(p learn.Progress) { bar.Show("Reading "+p.Stage, p.Done, p.Total) }
	summary, err := c.engine.Pretrain(ctx, opts)
	bar.Clear()
	if err != nil {
		return err
	}
	sources := summary.Project
	if opts.Transcripts != "" {
		sources += " and " + opts.Transcripts
	}
	result := pretrainResult{Summary: summary}
	if result.Tune, err = c.tuneAnswer(ctx, summary); err != nil {
		c.warn("could not work out what each setting would cost: %v", err)
	}
	if summary.Commits.Added > 0 {
		if result.Rehearsable, err = rehearse.Candidates(ctx, c.engine.Abs(opts.Path)); err != nil {
			c.engine.Log.WarnContext(ctx, "the commits to rehearse were not counted", "error", err)
		}
	}
	return c.print(result, func(p *ui.Page) {
		printSummary(p, sources, summary)
		if result.Rehearsable > 0 {
			p.Printf("")
			p.Text(ui.Plain, "%s may serve to measure routes on this code: see router rehearse --dry-run.",
				textio.Plural(result.Rehearsable, "recent commit"))
		}
		if result.Tune != "" {
			p.Printf("")
			p.Text(ui.Plain, "%s", result.Tune)
		}
	})
}

// collectSeldom trades memory for time, in a command whose heap is a few megabytes and
// nearly all of whose allocations are soon garbage.
func collectSeldom() {
	const gcPercent = 400
	debug.SetGCPercent(gcPercent)
}

// A pretrainResult is what was learned, and what the user may want to do next.
type pretrainResult struct {
	learn.Summary
	Rehearsable int    `json:"rehearsable,omitempty"` // recent commits that change source and tests
	Tune        string `json:"tune,omitempty"`        // the answer of router tune, in one line
}

func (c *console) tuneAnswer(ctx context.Context, s learn.Summary) (string, error) {
	tuner, err := tune.For(ctx, c.engine)
	if err != nil {
		return "", err
	}
	if s.Transcripts > 0 {
		return tuner.FreshLine(ctx)
	}
	return tuner.Line(ctx)
}

func printSummary(p *ui.Page, sources string, s learn.Summary) {
	var learned ui.Table
	rows := 0
	row := func(thing string, t reasoningbank.WriteCounts, detail string) {
		if t.Added+t.Updated == 0 {
			return
		}
		what := textio.Plural(t.Added, "new "+thing)
		if t.Updated > 0 {
			what += ", " + textio.Count(t.Updated) + " revised"
		}
		learned.Row(ui.Plain, what, detail)
		rows++
	}
	row("commit", s.Commits, textio.Count(s.Reverted)+" reverted")
	row("turn", s.Turns, "from "+textio.Plural(s.Transcripts, "transcript"))
	row("sub-agent run", s.Agents, "")
	row("lesson", s.Facts, "on layout, dependencies and checks")
	if rows == 0 {
		p.Printf("Nothing new to learn from %s.", sources)
	} else {
		p.Printf("Learned from %s:", sources)
		p.Table(&learned)
	}
	if attempts := s.Turns.Added + s.Agents.Added; attempts > 0 {
		p.Heading("The new turns and sub-agent runs")
		p.Table(describeAttempts(s, attempts))
	}
	if len(s.Checks) > 0 && s.Facts.Added > 0 {
		p.Heading("Checks that the project declares")
		var checks ui.Table
		for _, check := range s.Checks {
			checks.Row(ui.Plain, check)
		}
		p.Table(&checks)
	}
	for _, note := range s.Notes {
		p.Printf("")
		p.Text(ui.Caution, "%s", note)
	}
}

func describeAttempts(s learn.Summary, attempts int) *ui.Table {
	var phases []string
	for _, phase := range slices.SortedFunc(maps.Keys(s.Phases), func(a, b routing.Phase) int {
		return cmp.Or(s.Phases[b]-s.Phases[a], cmp.Compare(a, b))
	}) {
		phases = append(phases, fmt.Sprintf("%s %s", textio.Count(s.Phases[phase]), phase))
	}
	var t ui.Table
	t.Row(ui.Plain, "verdicts", fmt.Sprintf("%s succeeded, %s failed, %s unknown",
		textio.Count(s.Successes), textio.Count(s.Failures), textio.Count(attempts-s.Successes-s.Failures)))
	t.Row(ui.Plain, "phases", cmp.Or(strings.Join(phases, ", "), "none that their actions show"))
	tokens := textio.Count(s.Tokens.Prompt() + s.Tokens.Output)
	t.Row(ui.Plain, "tokens", tokens+", or "+textio.USD(s.Cost)+" at list price")
	return &t
}
