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

	"github.com/spf13/cobra"

	"example.com/router/internal/atomicfile"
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
			file := "-"
			if len(args) > 0 {
				file = args[0]
			}
			return c.export(ctx, scope{path: project, all: project == ""}, file, force)
		}),
	}
	cmd.Flags().StringVar(&project, "project", "", "only the project at this `path`")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}

func (c *console) export(ctx context.Context, s scope, file string, force bool) error {
	bank, project, err := s.open(ctx, c.engine)
	if err != nil {
		return err
	}
	excluder, err := c.excluder()
	if err != nil {
		return err
	}
	var n reasoningbank.Exported
	write := func(w io.Writer) (err error) {
		n, err = bank.Export(ctx, w, reasoningbank.ExportOptions{Project: project, Excluder: excluder})
		if n.Excluded > 0 {
			c.warn("left out %s of excluded folders; 'router forget' removes them from the bank",
				textio.Plural(n.Excluded, "record"))
		}
		return err
	}
	if file == "-" {
		return c.printLines(write)
	}
	path := c.engine.Abs(file)
	if err := checkWritable(path, force); err != nil {
		return err
	}
	if err := atomicfile.Stream(path, 0o600, write); err != nil {
		return err
	}
	return c.print(n, func(p *ui.Page) { p.Printf("Wrote %s to %s.", describeRecords(n.Trajectories, n.Lessons), file) })
}

// excluder returns what keeps the excluded folders out of a list of records, or nil if there are none.
func (c *console) excluder() (reasoningbank.Excluder, error) {
	gate := c.engine.Gate()
	if !gate.Excluding() {
		return nil, nil
	}
	return gate, gate.Err()
}

// checkWritable refuses a path that is taken, unless it is a plain file that may be replaced.
func checkWritable(path string, replace bool) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file: give none, and redirect standard output", path)
	case !replace:
		return fmt.Errorf("%s exists: add --force to replace it", path)
	}
	return nil
}

// printLines streams the JSON Lines that write gives: as they are, or under --json
// as one list.
func (c *console) printLines(write func(io.Writer) error) error {
	if !c.json {
		return write(c.Stdout)
	}
	list := jsonList{w: bufio.NewWriter(c.Stdout)}
	if err := list.w.WriteByte('['); err != nil {
		return err
	}
	if err := write(&list); err != nil {
		return err
	}
	if _, err := list.w.WriteString("]\n"); err != nil {
		return err
	}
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
			if err := l.w.WriteByte(','); err != nil {
				return n, err
			}
		}
		l.ended = part[len(part)-1] == '\n'
		written, err := l.w.Write(part)
		n += written
		if err != nil {
			return n, err
		}
	}
	return n, nil
}
