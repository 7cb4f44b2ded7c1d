package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
)

// A maintenance is the result of one round of maintain.
type maintenance struct {
	reasoningbank.Consolidation
	Judge *llm.Review `json:"judge,omitempty"` // if the config names one
}

func maintainCommand(c *console) *cobra.Command {
	var watch bool
	var every time.Duration
	cmd := &cobra.Command{
		Use:   "maintain",
		Short: "Tidy the bank, and run a judge at an endpoint",
		Long: `Remove what is past bank.retentionDays or over bank.maxTrajectories, merge
duplicate lessons, retire contradicted ones, and verify, repair and compact the
vector files. Sessions do a little of this as they end.

If the config names an endpoint for the judge, this is the only command that
asks it anything.

--watch repeats until it is interrupted; with --json, each round prints a line.`,
		Example: `  router maintain
  router maintain --watch --every 30m`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			if every < time.Second {
				return usagef("--every must be at least 1s")
			}
			ctx, stop := interruptible(ctx)
			defer stop()
			for {
				err := c.maintain(ctx)
				if !watch || ctx.Err() != nil {
					return cmp.Or(err, ctx.Err())
				}
				// Between rounds it holds nothing, and a fault may have passed by the next.
				closeErr := c.engine.Close()
				if err := errors.Join(err, closeErr); err != nil {
					c.warn("%v", err)
				}
				select {
				case <-time.After(every):
					c.engine.ReloadConfig()
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "keep running")
	cmd.Flags().DurationVar(&every, "every", 10*time.Minute, "the `pause` between rounds of --watch")
	return cmd
}

// maintain runs one round and prints it. A judge that fails stops nothing else.
func (c *console) maintain(ctx context.Context) error {
	review, judgeErr := c.engine.JudgeAtEndpoint(ctx)
	if judgeErr != nil {
		judgeErr = fmt.Errorf("judge: %w", judgeErr)
	}
	tidied, err := c.tidy(ctx)
	if err == nil {
		m := maintenance{Consolidation: tidied, Judge: review}
		err = c.print(m, func(p *ui.Page) { printMaintenance(p, m) })
	}
	return errors.Join(judgeErr, err)
}

func (c *console) tidy(ctx context.Context) (done reasoningbank.Consolidation, err error) {
	bank, err := c.engine.Bank(ctx)
	if err != nil {
		return done, err
	}
	if done, err = bank.Consolidate(ctx); err != nil {
		return done, err
	}
	if err := c.engine.TidyTranscripts(ctx); err != nil {
		return done, err
	}
	return done, c.engine.Sessions().Expire(c.engine.Now())
}

func printMaintenance(p *ui.Page, m maintenance) {
	var judge llm.Review
	if m.Judge != nil {
		judge = *m.Judge
	}
	table := ui.Table{Right: "r"}
	idle := true
	row := func(count int, what string) {
		if count > 0 {
			idle = false
			table.Row(ui.Plain, textio.Count(count), what)
		}
	}
	row(judge.Judged, "attempts judged")
	row(judge.Distilled, "lessons drafted, for 'router memory review'")
	row(judge.Abstained, "questions that the judge left open")
	row(m.Aged, "trajectories aged out")
	row(m.Evicted, "trajectories over the cap evicted")
	row(m.Merged, "duplicate lessons merged")
	row(m.Contradicted, "contradicted lessons set aside")
	row(m.Embedded, "texts embedded")
	row(m.Linked, "vectors linked")
	row(m.Compacted, "vector files compacted")
	row(m.Repaired, "vector files repaired")
	row(m.Orphans, "stray files removed")
	p.Table(&table)

	if !m.Finished {
		p.Text(ui.Plain, "Another process was using the bank, so some is left for the next time.")
	} else if idle {
		p.Text(ui.Plain, "The bank is tidy.")
	}
	if !m.AgeingResumes.IsZero() {
		p.Text(ui.Plain, "The clock has jumped ahead, so age is measured from before that until %s.",
			m.AgeingResumes.Local().Format(time.DateOnly))
	}
	if judge.Busy {
		p.Text(ui.Plain, "Another process is running the judge.")
	}
	if judge.Capped {
		p.Text(ui.Plain, "The judge has used %s today, and one more request could pass judge.dailyTokens.",
			textio.Plural(judge.Tokens, "token"))
	}
	if !judge.Resumes.IsZero() {
		p.Text(ui.Plain, "The judge's server has asked to be left alone until %s.",
			judge.Resumes.Local().Format(time.DateTime))
	}
}
