package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/privacy"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
)

func importCommand(c *console) *cobra.Command {
	var o reasoningbank.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Read an export into the bank",
		Long: `Read what router export wrote, from a file or from - for standard input. If any
line is bad, nothing is stored. A record replaces one with the same ID, so
importing twice changes nothing.

An import becomes your own: its notes and lessons are offered to the model.`,
		Example: `  router import bank.jsonl
  gunzip < api.jsonl.gz | router import --project ~/src/api -`,
		Args: cobra.ExactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			done, err := c.importFile(ctx, args[0], o)
			if err != nil {
				return err
			}
			return c.print(done, func(p *ui.Page) { printImported(p, done) })
		}),
	}
	cmd.Flags().StringVar(&o.Project, "project", "", "put every record in the project at this `path`")
	cmd.Flags().BoolVar(&o.Revive, "revive", false, "also store the records that were forgotten here")
	return cmd
}

func (c *console) importFile(
	ctx context.Context, name string, o reasoningbank.ImportOptions,
) (done reasoningbank.Imported, err error) {
	// The working folder matters only if the records are to go there.
	err = c.engine.In(o.Project).MayRecord()
	if err != nil && (o.Project != "" || !errors.Is(err, privacy.ErrExcluded)) {
		return done, err
	}
	if o.Excluder, err = c.excluder(); err != nil {
		return done, err
	}
	r, err := c.open(name)
	if err != nil {
		return done, err
	}
	defer r.Close()
	root := c.engine.ProjectOf(o.Project)
	bank, err := c.engine.ClaimedBank(ctx, root)
	if err != nil {
		return done, err
	}
	if o.Project != "" {
		o.Project = root
	}
	if done, err = bank.Import(ctx, r, o); err != nil {
		if name == "-" {
			name = "standard input"
		}
		return done, fmt.Errorf("%s: %w", name, err)
	}
	return done, nil
}

func printImported(p *ui.Page, done reasoningbank.Imported) {
	t, l := done.Trajectories, done.Lessons
	p.Printf("Imported %s.", describeRecords(t.Added+t.Updated+t.Unchanged, l.Added+l.Updated+l.Unchanged))
	if n := t.Forgotten + l.Forgotten; n > 0 {
		p.Printf("Left out %s that you had forgotten; --revive brings them back.", textio.Plural(n, "record"))
	}
	if done.Excluded > 0 {
		p.Printf("Left out %s of excluded folders.", textio.Plural(done.Excluded, "record"))
	}
}
