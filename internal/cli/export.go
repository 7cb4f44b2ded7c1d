package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
)

func exportCommand(c *console) *cobra.Command {
	var project string
	var force bool
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the bank out as JSON Lines",
		Long: `Write every trajectory and lesson, and the IDs of those forgotten, as JSON
Lines: to a file that only you can read, or else to standard output. It holds
the text of your tasks, without their secrets. router import reads it back.

With --json and no file, they are printed as one list, which import also reads.`,
		Example: `  router export bank.jsonl
  router export --project . | gzip > api.jsonl.gz`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			ctx, stop := interruptible(ctx)
			defer stop()
			bank, err := c.engine.Bank(ctx)
			if err != nil {
				return err
			}
			if project != "" {
				project = c.engine.ProjectOf(project)
			}
			if len(args) == 0 || args[0] == "-" {
				return c.printLines(func(w io.Writer) error {
					_, err := bank.Export(ctx, w, project)
					return err
				})
			}
			var n reasoningbank.Exported
			err = writeNew(c.engine.Abs(args[0]), force, func(w io.Writer) (err error) {
				n, err = bank.Export(ctx, w, project)
				return err
			})
			if err != nil {
				return err
			}
			return c.print(n, func(p *ui.Page) { p.Printf("Wrote %s to %s.", describeRecords(n.Trajectories, n.Lessons), args[0]) })
		}),
	}
	cmd.Flags().StringVar(&project, "project", "", "only the project at this `path`")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}

// printLines streams the JSON Lines that write gives: as they are, or under --json
// as one list.
func (c *console) printLines(write func(io.Writer) error) error {
	if !c.json {
		return write(c.Stdout)
	}
	list := jsonList{w: bufio.NewWriter(c.Stdout)}
	_ = list.w.WriteByte('[') // a bufio.Writer keeps its first error for Flush
	if err := write(&list); err != nil {
		return err
	}
	_, _ = list.w.WriteString("]\n")
	return list.w.Flush()
}

// A jsonList puts a comma between the lines that are written to it.
type jsonList struct {
	w     *bufio.Writer
	ended bool // the last byte ended a line
}

func (l *jsonList) Write(p []byte) (n int, err error) {
	for part := range bytes.Lines(p) {
		if l.ended {
			_ = l.w.WriteByte(',')
		}
		l.ended = part[len(part)-1] == '\n'
		written, err := l.w.Write(part)
		if n += written; err != nil {
			return n, err
		}
	}
	return n, nil
}

// writeNew lets write fill a private file, which takes its name once it is whole.
func writeNew(path string, replace bool, write func(io.Writer) error) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file: give none, and redirect standard output", path)
	case !replace:
		return fmt.Errorf("%s exists: add --force to replace it", path)
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".part*")
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(f.Name())
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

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
			if o.Project != "" {
				o.Project = c.engine.ProjectOf(o.Project)
			}
			done, err := c.importFile(ctx, args[0], o)
			if err != nil {
				return err
			}
			return c.print(done, func(p *ui.Page) {
				t, l := done.Trajectories, done.Lessons
				p.Printf("Imported %s.", describeRecords(t.Added+t.Updated+t.Unchanged, l.Added+l.Updated+l.Unchanged))
				if n := t.Forgotten + l.Forgotten; n > 0 {
					p.Printf("Left out %s that you had forgotten; --revive brings them back.", textio.Plural(n, "record"))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&o.Project, "project", "", "put every record in the project at this `path`, as after moving a repository")
	cmd.Flags().BoolVar(&o.Revive, "revive", false, "also store the records that were forgotten here")
	return cmd
}

func (c *console) importFile(ctx context.Context, name string, o reasoningbank.ImportOptions) (done reasoningbank.Imported, err error) {
	r, err := c.open(name)
	if err != nil {
		return done, err
	}
	defer r.Close()
	bank, err := c.engine.Bank(ctx)
	if err != nil {
		return done, err
	}
	if done, err = bank.Import(ctx, r, o); err != nil {
		if name == "-" {
			name = "standard input"
		}
		return done, fmt.Errorf("%s: %w", name, err)
	}
	return done, nil
}
