package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func memoryCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Look through what the bank holds, and add notes",
		Long: `The bank holds trajectories, which are past tasks, and lessons, which are drawn
from them or written by you. These commands keep to the current project unless
told otherwise.`,
		Example: `  router memory list
  router memory search "flaky login test"
  router memory add "Run make generate after changing a .proto file"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(memoryListCommand(c), memorySearchCommand(c), memoryShowCommand(c), memoryAddCommand(c))
	cmd.AddCommand(memoryReviewCommand(c))
	return cmd
}

// A scope is the projects that a command concerns.
type scope struct {
	path string
	all  bool
}

func (s *scope) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.path, "project", "", "the project at this `path` instead of the current one")
	cmd.Flags().BoolVar(&s.all, "all", false, "every project")
	cmd.MarkFlagsMutuallyExclusive("project", "all")
}

// open returns the bank for reading, and the name of the one project, or "" for all.
func (s scope) open(ctx context.Context, e *engine.Engine) (*reasoningbank.Bank, string, error) {
	if s.all {
		bank, err := e.Bank(ctx)
		return bank, "", err
	}
	path := cmp.Or(s.path, ".")
	bank, err := e.In(path).Bank(ctx)
	if err != nil {
		return nil, "", err
	}
	project, err := bank.ProjectFor(ctx, e.ProjectOf(path))
	return bank, project, err
}

func memoryAddCommand(c *console) *cobra.Command {
	note := trajectories.Lesson{Kind: trajectories.LessonNote, Confidence: 1}
	cmd := &cobra.Command{
		Use:   "add TEXT",
		Short: "Store a note for this project",
		Long: `Store a note for this project. A session offers it to the model when a task is
close to it. Secrets are taken out first.`,
		Example: `  router memory add "Run make generate after changing a .proto file"
  router memory add --key staging "Staging deploys from the release branch"`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			note.Text = strings.TrimSpace(strings.Join(args, " "))
			if note.Text == "" {
				return usagef("the note is empty")
			}
			stored, err := addNote(ctx, c.engine, note)
			if err != nil {
				return err
			}
			return c.print(stored, func(p *ui.Page) { p.Printf("Stored as %s.", stored.ID) })
		}),
	}
	f := cmd.Flags()
	f.StringVar(&note.Key, "key", "", "a `name` for the note; it replaces an earlier one of that name")
	f.StringVar(&note.Namespace, "namespace", "", "the `name` of a group of notes (default: bank.namespace in the config)")
	return cmd
}

// addNote stores a note in the current project, and returns it as stored.
func addNote(ctx context.Context, e *engine.Engine, note trajectories.Lesson) (trajectories.Lesson, error) {
	if err := e.MayRecord(); err != nil {
		return note, err
	}
	note.Project = e.Project()
	note.Cue = note.Key
	note.Time = e.Now()
	note, ok := e.Gate().Lesson(note)
	if !ok {
		return note, errors.New("the note names something in an excluded folder, so it is not stored")
	}
	bank, err := e.ClaimedBank(ctx, note.Project)
	if err != nil {
		return note, err
	}
	counts, err := bank.Remember(ctx, note)
	if err != nil {
		return note, err
	}
	if counts.Forgotten > 0 {
		return note, errors.New("that note was forgotten at a time that is still to come: check the clock")
	}
	stored, _, err := bank.Lesson(ctx, bank.LessonID(note))
	return stored, err
}
