package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/eval"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// The most that eval may be asked to replay.
const (
	maxEvalRepeats = 100
	maxEvalTasks   = 100_000
)

type evalReport struct {
	Seed     uint64       `json:"seed"`
	Repeats  int          `json:"repeats"`
	Tasks    int          `json:"tasks"`
	Embedder string       `json:"embedder"`
	Files    []evalFile   `json:"files"`
	Average  *eval.Scores `json:"average,omitempty"` // over two or more ladders
}

// An evalFile holds the one report that suits its kind of file.
type evalFile struct {
	Name   string       `json:"name"`
	Ladder *eval.Ladder `json:"ladder,omitempty"`
	Gap    *eval.Gap    `json:"gap,omitempty"`
	Phases *eval.Phases `json:"phases,omitempty"`
}

func evalCommand(c *console) *cobra.Command {
	o := eval.Options{Policy: models.Policy()}
	cmd := &cobra.Command{
		Use:   "eval FILE[#ROUTES]...",
		Short: "Measure the router on known outcomes or labelled prompts",
		Long: `Replay files of JSON Lines through the real decision and recording code, on
scratch banks. Your own bank is not touched, and of your config only the
embedder is used. Each figure has a 95% interval, and the same seed gives the
same report.

A table of outcomes has one task a line. The score is the share of attempts that
solve it. FILE#TEXT keeps only the routes whose names contain TEXT.

  {"text": "...", "outcomes": {"MODEL[@EFFORT]": {"score": 0.75, "cost": 1.2}}}

A table of two routes may leave out the costs, and is then scored by APGR.
Labelled prompts are in order within each conversation:

  {"text": "...", "conversation": "a", "phase": "plan", "correction": false}`,
		Example: `  router eval outcomes.jsonl
  router eval outcomes.jsonl 'outcomes.jsonl#opus' --brief --repeats 5
  router eval prompts.jsonl --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run(func(ctx context.Context, names []string) error {
			if o.Repeats < 1 || o.Repeats > maxEvalRepeats || o.Tasks < 0 || o.Tasks > maxEvalTasks {
				return usagef("--repeats is from 1 to %d, and --tasks from 0 to %d", maxEvalRepeats, maxEvalTasks)
			}
			ctx, stop := interruptible(ctx)
			defer stop()
			report, err := c.evaluate(ctx, names, o)
			if err != nil {
				return err
			}
			return c.print(report, func(p *ui.Page) { printEval(p, report) })
		}),
	}
	f := cmd.Flags()
	f.Uint64Var(&o.Seed, "seed", 1, "the seed of every random draw")
	f.IntVar(&o.Repeats, "repeats", 2, "how many times a table's four folds are drawn")
	f.IntVar(&o.Tasks, "tasks", 400, "how many tasks the router lives through before it is scored")
	f.BoolVar(&o.Brief, "brief", false, "leave out the other prefer settings, thin feedback and the mock judge")
	return cmd
}

func (c *console) evaluate(ctx context.Context, names []string, o eval.Options) (r evalReport, err error) {
	inputs := make([]eval.Input, len(names))
	for i, name := range names {
		if inputs[i], err = c.readEvalInput(name, o.Policy); err != nil {
			return r, err
		}
	}
	if o.Embedder, err = c.engine.Embedder(); err != nil {
		return r, err
	}
	r = evalReport{Seed: o.Seed, Repeats: o.Repeats, Tasks: o.Tasks, Embedder: o.Embedder.Space()}
	var ladders []*eval.Ladder
	for i, in := range inputs {
		if ui.IsTerminal(c.Stderr) {
			c.warn("replaying %s (%d of %d)", names[i], i+1, len(names))
		}
		file := evalFile{Name: names[i]}
		switch {
		case in.Table == nil:
			file.Phases, err = eval.Prompts(ctx, in.Prompts, o)
		case in.Table.Priced():
			file.Ladder, err = in.Table.Ladder(ctx, o)
			ladders = append(ladders, file.Ladder)
		default:
			file.Gap, err = in.Table.Gap(ctx, o)
		}
		if err != nil {
			return r, fmt.Errorf("%s: %w", names[i], err)
		}
		r.Files = append(r.Files, file)
	}
	if len(ladders) > 1 {
		r.Average = new(eval.Average(ladders))
	}
	return r, nil
}

// readEvalInput reads FILE or FILE#ROUTES. A file's own name may hold a #.
func (c *console) readEvalInput(name string, policy routing.Policy) (eval.Input, error) {
	var only string
	if _, err := os.Stat(c.engine.Abs(name)); err != nil {
		if at := strings.LastIndexByte(name, '#'); at > 0 {
			name, only = name[:at], name[at+1:]
		}
	}
	f, err := c.open(name)
	if err != nil {
		return eval.Input{}, err
	}
	defer f.Close()
	in, err := eval.Read(f, only, policy)
	if err != nil {
		return in, fmt.Errorf("%s: %w", name, err)
	}
	return in, nil
}

func printEval(p *ui.Page, r evalReport) {
	for _, file := range r.Files {
		p.Heading(file.Name)
		switch {
		case file.Ladder != nil:
			l := file.Ladder
			p.Text(ui.Plain, "%s on %d routes. Always taking the strongest solves %s for %s a task; "+
				"the table gives shares of that.",
				textio.Plural(l.Tasks, "task"), l.Routes, textio.Percent(l.Solves), textio.USD(l.Costs))
			printScores(p, l.Scores)
			p.Text(ui.Faint, "The router's commonest chain: %s.", strings.Join(l.Router.Chain, ", "))
		case file.Gap != nil:
			g := file.Gap
			p.Text(ui.Plain, "%s, %s against %s: APGR %.3f (%.3f to %.3f), where chance gives 0.5.",
				textio.Plural(g.Tasks, "task"), g.Strong, g.Weak, g.APGR.Value, g.APGR.Low, g.APGR.High)
		default:
			printPhases(p, file.Phases)
		}
	}
	if r.Average != nil {
		p.Heading("Average over the ladders")
		printScores(p, *r.Average)
	}
	p.Printf("")
	p.Text(ui.Faint, "Seed %d, embedder %s, 95%% intervals in brackets. Costs are estimates: no API was called.",
		r.Seed, r.Embedder)
}

func printScores(p *ui.Page, s eval.Scores) {
	table := ui.Table{Right: "lrr"}
	table.Row(ui.Faint, "", "solved", "cost")
	for _, score := range slices.Concat(s.Baselines, s.Curve) {
		table.Row(ui.Plain, score.Name, percentWithin(score.Solved), percentWithin(score.Cost))
	}
	table.Row(ui.Strong, s.Router.Name, percentWithin(s.Router.Solved), percentWithin(s.Router.Cost))
	for _, score := range slices.Concat(s.Prefer, s.Thin, s.Judged) {
		table.Row(ui.Plain, score.Name, percentWithin(score.Solved), percentWithin(score.Cost))
	}
	p.Table(&table)
	if len(s.Judged) > 0 {
		p.Text(ui.Faint, "The mock judge is a simulation: it errs at random, and no real judge was measured.")
	}
}

func printPhases(p *ui.Page, r *eval.Phases) {
	p.Text(ui.Plain, "%s in %s.", textio.Plural(r.Prompts, "prompt"), textio.Plural(r.Conversations, "conversation"))
	phases := ui.Table{Right: "lrr"}
	phases.Row(ui.Faint, "phase", "empty bank", "after learning")
	row := func(style ui.Style, name string, cold, learned eval.Figure) {
		phases.Row(style, name, percentWithin(cold), percentWithin(learned))
	}
	row(ui.Strong, "right", r.Cold.Right, r.Learned.Right)
	row(ui.Plain, "abstained", r.Cold.Abstained, r.Learned.Abstained)
	row(ui.Plain, "demanding as mechanical", r.Cold.Slighted, r.Learned.Slighted)
	row(ui.Plain, "calibration error", r.Cold.Miscalibration, r.Learned.Miscalibration)
	p.Table(&phases)
	p.Printf("")
	p.Text(ui.Plain, "Corrections: precision %s, recall %s.",
		percentWithin(r.Corrections.Precision), percentWithin(r.Corrections.Recall))
	p.Printf("")
	p.Text(ui.Plain, "Estimated cost with an empty bank, as a share of an unrouted session. "+
		"Every turn is taken to be of one size; router tune replays real ones.")
	bills := ui.Table{Right: "lrr"}
	bills.Row(ui.Faint, "session", "by phase", "with escalation")
	for _, b := range r.Bills {
		bills.Row(ui.Plain, string(b.Session), percentWithin(b.ByPhase), percentWithin(b.Escalating))
	}
	p.Table(&bills)
}

func percentWithin(f eval.Figure) string {
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*f.Value, 100*f.Low, 100*f.High)
}
