package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/trajectories"
)

func memoryReviewCommand(c *console) *cobra.Command {
	var accept, reject []string
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Accept or reject the lessons that wait for you",
		Long: `A sentence that the judge drafted or an agent stored is not offered to a model
until you accept it. Nor is a lesson that was retired because it kept coming
before failures.

On a terminal this asks about each. Otherwise it lists them, along with the
lessons that are offered. A lesson that you reject is forgotten.`,
		Example: `  router memory review
  router memory review --accept 3f9c2ab4 --reject 81d07e65`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			review, err := c.engine.ReviewLessons(ctx)
			if err != nil {
				return err
			}
			if len(accept)+len(reject) > 0 {
				err = c.decideLessons(ctx, review, accept, reject)
			} else if in, ok := c.Stdin.(*os.File); ok && ui.IsTerminal(in) && ui.IsTerminal(c.Stderr) && !c.json {
				err = c.askAboutLessons(ctx, review.Waiting)
			}
			if err != nil {
				return err
			}
			if review, err = c.engine.ReviewLessons(ctx); err != nil {
				return err
			}
			return c.print(review, func(p *ui.Page) { printLessonReview(p, review) })
		}),
	}
	cmd.Flags().StringSliceVar(&accept, "accept", nil, "accept the lesson with this `ID`")
	cmd.Flags().StringSliceVar(&reject, "reject", nil, "reject the lesson with this `ID`")
	return cmd
}

// decideLessons accepts and rejects lessons by their IDs, once it has found them all.
func (c *console) decideLessons(ctx context.Context, review engine.LessonReview, accept, reject []string) error {
	accepted, err := review.Find(accept)
	if err != nil {
		return err
	}
	rejected, err := review.Find(reject)
	if err != nil {
		return err
	}
	if err := c.engine.AcceptLessons(ctx, accepted...); err != nil {
		return err
	}
	return c.engine.RejectLessons(ctx, rejected...)
}

func (c *console) askAboutLessons(ctx context.Context, waiting []trajectories.Lesson) error {
	answers := bufio.NewReader(c.Stdin)
	for _, l := range waiting {
		fmt.Fprintf(c.Stderr, "%s\n[a]ccept, [r]eject, [q]uit, or Enter to leave it: ", engine.DescribeWaiting(l))
		answer, err := answers.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "a", "accept", "y", "yes":
			err = c.engine.AcceptLessons(ctx, l)
		case "r", "reject":
			err = c.engine.RejectLessons(ctx, l)
		case "q", "quit":
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func printLessonReview(p *ui.Page, review engine.LessonReview) {
	if len(review.Waiting) == 0 {
		p.Text(ui.Plain, "Nothing is waiting for your review.")
	} else {
		p.Heading("Waiting for your review")
		var table ui.Table
		for _, l := range review.Waiting {
			table.Row(ui.Plain, l.ID, engine.DescribeWaiting(l))
		}
		p.Table(&table)
		p.Text(ui.Faint, "Answer with --accept ID or --reject ID.")
	}
	if len(review.Offered) > 0 {
		p.Heading("Offered when a task is close")
		var table ui.Table
		for _, l := range review.Offered {
			table.Row(ui.Plain, l.ID, engine.DescribeLesson(l))
		}
		p.Table(&table)
	}
}
