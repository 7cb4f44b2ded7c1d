package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/internal/session"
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
		Short: "Tidy the bank, and run the optional LLM judge",
		Long: `Remove what is past bank.retentionDays or over bank.maxTrajectories, merge
duplicate lessons, retire contradicted ones, and verify, repair and compact the
vector files. Sessions do a little of this as they start and end.

If the config names a judge, this is the only command that asks it anything.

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
					return errors.Join(err, ctx.Err())
				}
				// Between rounds it holds nothing, and a fault may have passed by the next.
				if err := errors.Join(err, c.engine.Close()); err != nil {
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
	bank, err := c.engine.Bank(ctx)
	if err != nil {
		return err
	}
	var m maintenance
	var judgeErr error
	if m.Judge, judgeErr = c.review(ctx, bank); judgeErr != nil {
		judgeErr = fmt.Errorf("judge: %w", judgeErr)
	}
	if m.Consolidation, err = bank.Consolidate(ctx); err == nil {
		err = errors.Join(learn.Tidy(ctx, bank), session.NewStore(c.engine.Home).Expire(c.engine.Now()))
	}
	if err == nil {
		err = c.print(m, func(p *ui.Page) { printMaintenance(p, m) })
	}
	return errors.Join(judgeErr, err)
}

// review runs the config's judge. It returns nil if there is none.
func (c *console) review(ctx context.Context, bank *reasoningbank.Bank) (*llm.Review, error) {
	cfg, err := c.engine.Config()
	if err != nil || cfg.Judge.URL == "" {
		return nil, err
	}
	key := strings.TrimSpace(c.Getenv(cfg.Judge.KeyEnv))
	if cfg.Judge.KeyEnv != "" && key == "" {
		return nil, errors.New("the variable that judge.keyEnv names is not set")
	}
	review, err := llm.Reviewer{
		Options: cfg.Judge, Bank: bank, Key: key, Threshold: cfg.Bank.DistillationThreshold, Now: c.engine.Now,
		Excluded: func(project string) bool { return c.engine.In(project).Excluded() },
	}.Review(ctx)
	return &review, err
}

func printMaintenance(p *ui.Page, m maintenance) {
	var judge llm.Review
	if m.Judge != nil {
		judge = *m.Judge
	}
	table, idle := ui.Table{Right: "r"}, true
	for _, row := range []struct {
		count int
		what  string
	}{
		{judge.Judged, "attempts judged"}, {judge.Distilled, "insights written"}, {judge.Abstained, "questions that the judge left open"},
		{m.Aged, "trajectories aged out"}, {m.Evicted, "trajectories over the cap evicted"},
		{m.Merged, "duplicate lessons merged"}, {m.Contradicted, "contradicted lessons set aside"},
		{m.Embedded, "texts embedded"}, {m.Linked, "vectors linked"},
		{m.Compacted, "vector files compacted"}, {m.Repaired, "vector files repaired"}, {m.Orphans, "stray files removed"},
	} {
		if row.count > 0 {
			idle = false
			table.Row(ui.Plain, textio.Count(row.count), row.what)
		}
	}
	p.Table(&table)
	for _, note := range []struct {
		applies bool
		text    string
	}{
		{idle && m.Finished, "The bank is tidy."},
		{!m.Finished, "Another process was using the bank, so some is left for the next time."},
		{!m.AgeingResumes.IsZero(), "The clock has jumped ahead, so age is measured from before that until " + m.AgeingResumes.Local().Format(time.DateOnly) + "."},
		{judge.Busy, "Another process is running the judge."},
		{judge.Capped, "The judge has used " + textio.Plural(judge.Tokens, "token") + " today, and one more request could pass judge.dailyTokens."},
	} {
		if note.applies {
			p.Text(ui.Plain, "%s", note.text)
		}
	}
}
