package cli

import (
	"context"
	"errors"
	"io"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/trajectories/project"
)

// canGuide reports whether "router install" should go on to ask questions: someone
// is there to answer, and the working folder is a repository that may be learned from.
func (c *console) canGuide() bool {
	_, inRepository := project.Checkout(c.engine.Dir)
	hasTerminal := ui.IsTerminal(c.Stdin) && ui.IsTerminal(c.Stdout)
	return hasTerminal && !c.json && inRepository && c.engine.MayRecord() == nil
}

// guide offers to pretrain, and then lets the user pick a setting. Ending the input
// ends it, and changes nothing more.
func (c *console) guide(ctx context.Context) error {
	err := c.converse(ctx, ui.NewDialogue(c.Stdin, c.Stdout))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (c *console) converse(ctx context.Context, dialogue ui.Dialogue) error {
	wanted, err := dialogue.Confirm("Learn from this repository's history and past sessions now (pretrain)?")
	if err != nil {
		return err
	}
	if !wanted {
		return c.say("Later, run 'router pretrain' and then 'router tune'.")
	}
	return c.pretrain(ctx, learn.Options{})
}

// say prints a paragraph.
func (c *console) say(format string, args ...any) error {
	return c.print(nil, func(p *ui.Page) { p.Text(ui.Plain, format, args...) })
}
