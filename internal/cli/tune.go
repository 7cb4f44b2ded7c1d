package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/textio"
	"example.com/router/internal/tune"
	"example.com/router/routing"
)

type tuneOptions struct {
	ledgerFlags
	model  string
	effort string
	cache  string
	turns  bool
	apply  string
}

func tuneCommand(c *console) *cobra.Command {
	var o tuneOptions
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "See what each setting would have cost on your own sessions, and pick one",
		Long: `Replay your past sessions under each setting, with the prompt cache simulated,
and show what each would have cost beside the same work with no router. It works
straight after pretrain, sends nothing, and changes no setting without --apply.`,
		Example: `  router tune
  router tune --project . --days 30
  router tune --model opus --effort high --cache 1h
  router tune --apply switch+keepWarm`,
		Args: cobra.NoArgs,
	}
	cmd.RunE = c.run(func(ctx context.Context, _ []string) error {
		if cmd.Flags().Changed("apply") {
			return c.applySetting(o.apply)
		}
		return c.tune(ctx, o)
	})
	f := cmd.Flags()
	o.register(cmd)
	f.StringVar(&o.model, "model", "", "compare with this `model` unrouted, in place of your own")
	f.StringVar(&o.effort, "effort", "", "compare with this `effort` unrouted, in place of your own")
	f.StringVar(&o.cache, "cache", "", "compare with a prompt cache of this `lifetime`: 5m or 1h")
	f.BoolVar(&o.turns, "turns", false, "list each turn's route: for every setting with --json, else for the best")
	f.StringVar(&o.apply, "apply", "", "write the setting with this `name` to the config")
	return cmd
}

func (c *console) tune(ctx context.Context, o tuneOptions) error {
	collectSeldom()
	tuner, err := tune.For(ctx, c.engine)
	if err != nil {
		return err
	}
	req, err := o.request(tuner.Config.Policy)
	if err != nil {
		return usagef("%v", err)
	}
	req.Filter = c.ledgerFilter(o.ledgerFlags)
	result, err := tuner.Run(ctx, req)
	if err != nil {
		return err
	}
	if req == (tune.Request{Turns: o.turns}) { // all the sessions, on the user's own baseline
		if err := tuner.Remember(ctx, result); err != nil {
			c.warn("the answer is not kept for the report: %v", err)
		}
	}
	return c.print(result, func(p *ui.Page) { printTune(p, result) })
}

func (o tuneOptions) request(policy routing.Policy) (req tune.Request, err error) {
	req.Turns = o.turns
	if o.model != "" {
		if req.Route.Model, err = policy.ParseModel(o.model); err != nil {
			return req, err
		}
	}
	if o.effort != "" {
		if req.Route.Effort, err = routing.ParseEffort(o.effort); err != nil {
			return req, err
		}
	}
	if o.cache != "" {
		req.Cache, err = tune.ParseCache(o.cache)
	}
	return req, err
}

func (c *console) applySetting(name string) error {
	setting, err := tune.ParseSetting(name)
	if err != nil {
		return usagef("%v", err)
	}
	if err := setting.Apply(c.engine.ConfigFile()); err != nil {
		return err
	}
	applied := struct {
		tune.Setting
		Path string `json:"path"`
	}{Setting: setting, Path: c.engine.ConfigPath()}
	return c.print(applied, func(p *ui.Page) {
		p.Printf("Set %s in %s. It holds from the next prompt.", setting.Name, applied.Path)
		if setting.HourCache {
			p.Text(ui.Caution, "One step is left to you: %s.", claudecode.HourCacheStep)
		}
	})
}

func printTune(p *ui.Page, r tune.Result) {
	if r.Turns == 0 {
		p.Text(ui.Plain, "%s", tune.NoTurns)
		return
	}
	p.Text(ui.Plain, "%s\n", r.Span(time.Local))
	costs := ui.Table{Right: "lrrr"}
	costs.Row(ui.Faint, "setting", "cost", "change", "more steps", "")
	var changes ui.Table
	for _, o := range r.Options {
		style, marks := ui.Plain, ""
		switch {
		case o.Name == r.Recommended && o.InForce:
			style, marks = ui.Good, "recommended, and yours"
		case o.Name == r.Recommended:
			style, marks = ui.Good, "recommended"
		case o.InForce:
			marks = "yours"
		}
		costs.Row(style, o.Name, textio.USD(o.Cost), textio.Change(o.Change), textio.Change(o.MoreSteps), marks)
		changes.Row(ui.Plain, o.Name, o.Changes())
	}
	p.Table(&costs)
	p.Heading("What each changes")
	p.Table(&changes)
	if best, _ := r.Option(r.Recommended); len(best.Turns) > 0 {
		printTunedTurns(p, best)
	}
	p.Heading("What this rests on")
	printList(p, ui.Faint, r.Notes()...)
	p.Text(ui.Plain, "\n%s", r.Line())
}

func printTunedTurns(p *ui.Page, o tune.Option) {
	p.Heading("Each turn under " + o.Name)
	t := ui.Table{Clip: true}
	for _, turn := range o.Turns {
		t.Row(ui.Plain, turn.Time.Local().Format("2006-01-02 15:04"), string(turn.Phase), turn.Short(), turn.Session)
	}
	p.Table(&t)
}

// prepareTuneAnswer spares the next report its replay.
func (c *console) prepareTuneAnswer(ctx context.Context) error {
	tuner, err := tune.For(ctx, c.engine)
	if err != nil {
		return err
	}
	return tuner.Prepare(ctx)
}
