package typed_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/host/claudecode/typed"
)

func TestRead(t *testing.T) {
	prompt := func(text string) typed.Message { return typed.Message{Kind: typed.Prompt, Text: text} }
	for text, want := range map[string]typed.Message{
		" commit this\n": prompt("commit this"),
		"<ide_opened_file>a.go</ide_opened_file>commit this":                       prompt("commit this"),
		"<ide_selection>x</ide_selection>\n<ide_diagnostics>y</ide_diagnostics>go": prompt("go"),
		"write the docs\n<system-reminder>it failed</system-reminder>":             prompt("write the docs"),
		"why <system-reminder>?":                            prompt("why <system-reminder>?"),
		"<div>fix this</div>":                               prompt("<div>fix this</div>"),
		"go on " + typed.Reminder("a </system-reminder> b"): prompt("go on"),

		"<system-reminder>only this</system-reminder>":               {},
		"<task-notification>done</task-notification>":                {Kind: typed.Notification},
		`<teammate-message teammate_id="a">wrong</teammate-message>`: {Kind: typed.Notification},
		"<local-command-stdout>ok</local-command-stdout>":            {Kind: typed.Output},
		"[Request interrupted by user for tool use]":                 {Kind: typed.Interrupt},

		"<command-name>/audit</command-name>\n<command-args>the api</command-args>": {
			Kind: typed.Command, Text: "/audit the api", Command: "audit", Args: "the api",
		},
	} {
		if diff := cmp.Diff(want, typed.Read(text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestAsksForUltrathink(t *testing.T) {
	for prompt, want := range map[string]bool{
		"ultrathink":                                 true,
		"Ultrathink about the design":                true,
		"fix the race. ULTRATHINK!":                  true,
		"fix the race.ultrathink":                    false,
		"fix the race... ultrathink.":                true,
		"please ultrathink: is this safe?":           true,
		"fix the race (ultrathink)":                  true,
		"**ultrathink** and fix it":                  true,
		"use ultrathink for this":                    true,
		"don't guess, ultrathink":                    true,
		"don't stop until it works ultrathink":       true,
		"请ultrathink一下":                              true,
		strings.Repeat("log\n", 9000) + "ultrathink": true,
		"see docs/ultrathink.md, and ultrathink":     true,

		"fix the typo in docs/ultrathink.md":   false,
		"open ultrathink.md":                   false,
		"don't ultrathink this":                false,
		"don’t use ultrathink here":            false,
		"no need to ultrathink":                false,
		"commit it without ultrathink":         false,
		"rename ultrathink_mode":               false,
		"add an --ultrathink flag":             false,
		"what does ultrathink do?":             false,
		"document the ultrathink keyword":      false,
		`grep for "ultrathink"`:                false,
		"explain `ultrathink`":                 false,
		"fix this:\n```\nultrathink\n```\nnow": false,
	} {
		if got := typed.AsksForUltrathink(prompt); got != want {
			t.Errorf("%.60q: got %t, want %t", prompt, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<ide_selection>a</ide_selection> ultrathink <system-reminder>")
	f.Add("<command-message>a</command-message><command-name>/a")
	f.Fuzz(func(t *testing.T, text string) {
		if got := typed.Read(text); len(got.Text) > len(text) {
			t.Errorf("%q grew to %q", text, got.Text)
		}
		if typed.AsksForUltrathink(text) && !typed.MentionsUltrathink(text) {
			t.Errorf("%q asks for a word that it does not hold", text)
		}
	})
}
