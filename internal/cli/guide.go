package cli

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/internal/tune"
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
	const later = "Later, run 'router pretrain' and then 'router tune'."
	wanted, err := dialogue.Confirm("Learn from this repository's history and past sessions now (pretrain)?")
	if err != nil {
		return err
	}
	if wanted {
		if err := c.pretrain(ctx, learn.Options{}); err != nil {
			return err
		}
	}
	if !c.engine.HasBank() {
		return c.say(later)
	}
	tuner, err := tune.For(ctx, c.engine)
	if err != nil {
		return err
	}
	found, err := tuner.Run(ctx, tune.Request{})
	switch {
	case err != nil:
		return err
	case found.Turns == 0 && wanted:
		return c.say("\nThere are no past sessions to compare settings on. Run 'router tune' after a few.")
	case found.Turns == 0:
		return c.say(later)
	}
	if err := c.print(found, func(p *ui.Page) { printChoices(p, found) }); err != nil {
		return err
	}
	return c.chooseSetting(dialogue, found)
}

func printChoices(p *ui.Page, found tune.Result) {
	p.Printf("")
	printTune(p, found)
	p.Heading("Settings")
	var table ui.Table
	for i, option := range found.Options {
		table.Row(ui.Plain, strconv.Itoa(i+1), option.Name)
	}
	p.Table(&table)
}

// chooseSetting asks until the answer names a setting. With an empty answer nothing
// changes, since the recommended one may spend money or move the main loop.
func (c *console) chooseSetting(dialogue ui.Dialogue, found tune.Result) error {
	for {
		answer, err := dialogue.Ask("Which setting do you want to use? (number or name; Enter keeps yours)")
		if err != nil {
			return err
		}
		if answer == "" {
			return c.say("Nothing was changed. 'router tune --apply NAME' picks a setting later.")
		}
		for i, option := range found.Options {
			if answer == strconv.Itoa(i+1) || strings.EqualFold(answer, option.Name) {
				return c.applySetting(option.Name)
			}
		}
	}
}

// say prints a paragraph.
func (c *console) say(paragraph string) error {
	return c.print(nil, func(p *ui.Page) { p.Text(ui.Plain, "%s", paragraph) })
}
