// Package cli is the command line. A command parses its flags into an options
// struct, asks another package to do the work, and prints the result as text or
// as JSON.
package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"
)

// A group is a line of the help, or the list of everyday commands.
type group string

const (
	groupEveryday   group = "Everyday"
	groupData       group = "Your data"
	groupSettings   group = "Settings"
	groupScripts    group = "Scripts"
	groupClaudeFlow group = "claude-flow"
	groupSwarms     group = "Swarms"
	groupTeams      group = "Teams"
)

// A command is one word after "router". Building all of them takes longer than
// some take to run, so only the one that is named is built.
type command struct {
	name  string
	group group
	build func(*console) *cobra.Command
}

// commands returns every command, in the order of the help.
func commands() []command {
	return []command{
		{"install", groupEveryday, installCommand},
		{"pretrain", groupEveryday, pretrainCommand},
		{"tune", groupEveryday, tuneCommand},
		{"explain", groupEveryday, explainCommand},
		{"log", groupEveryday, logCommand},
		{"report", groupEveryday, reportCommand},
		{"doctor", groupEveryday, doctorCommand},

		{"rehearse", groupData, rehearseCommand},
		{"memory", groupData, memoryCommand},
		{"forget", groupData, forgetCommand},
		{"export", groupData, exportCommand},
		{"import", groupData, importCommand},
		{"metrics", groupData, metricsCommand},
		{"maintain", groupData, maintainCommand},

		{"config", groupSettings, configCommand},
		{"embedder", groupSettings, embedderCommand},
		{"statusline", groupSettings, statuslineCommand},
		{"completion", groupSettings, completionCommand},
		{"uninstall", groupSettings, uninstallCommand},

		{"route", groupScripts, routeCommand},
		{"record", groupScripts, recordCommand},
		{"eval", groupScripts, evalCommand},
		{"hook", groupScripts, hookCommand},

		{"hooks", groupClaudeFlow, hooksCommand},
		{"mcp", groupClaudeFlow, mcpCommand},
		{"swarm", groupSwarms, swarmCommand},
		{"sync", groupTeams, syncCommand},
	}
}

// A Process is what the command line needs of the operating system.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Getwd          func() (string, error)
}

// Run runs one command line. It has already told the user of the error that it
// returns.
func Run(ctx context.Context, args []string, p Process) error {
	c := &console{Process: p}
	args = respellCommand(args)
	c.args = args
	root := c.root(args)
	root.SetArgs(c.respellFlags(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	if !c.started && err != nil {
		err = usageError{err}
	}
	if closeErr := c.close(); err == nil {
		err = closeErr
	}
	c.report(cmd, err)
	return err
}

func (c *console) root(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "router",
		Short: "Give each task in Claude Code the model and effort that it needs",
		Long: `Router gives each task in a Claude Code session the model and reasoning effort
that it needs, and learns from how your own work turns out. Pins always win.

Exit codes: 0 done, 1 failed or refused, 2 wrong usage, 5 a command that should
not be run, 130 interrupted.`,
		Example: `  router install
  router pretrain
  router explain "why does the login test flake?"`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(c.Stdin)
	root.SetOut(c.Stdout)
	root.SetErr(c.Stderr)
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON value, and nothing else, on standard output")
	root.CompletionOptions.DisableDefaultCmd = true
	c.describe(root)

	all := commands()
	isNamed := func(cmd command) bool { return len(args) > 0 && cmd.name == args[0] }
	if i := slices.IndexFunc(all, isNamed); i >= 0 {
		all = all[i : i+1]
	}
	for _, entry := range all {
		root.AddCommand(entry.build(c))
	}
	return root
}
