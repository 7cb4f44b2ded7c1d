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

// The groups under which help lists the commands.
const (
	groupMain   = "main"
	groupRoute  = "route"
	groupBank   = "bank"
	groupAgents = "agents"
	groupSetup  = "setup"
)

// A command is one word after "router". Building all of them takes longer than
// some take to run, so only the one that is named is built.
type command struct {
	name  string
	group string // empty to leave it out of the help
	build func(*console) *cobra.Command
}

func commands() []command {
	return []command{
		// Start here.
		{"install", groupMain, installCommand},
		{"pretrain", groupMain, pretrainCommand},
		{"explain", groupMain, explainCommand},

		// Routing.
		{"route", groupRoute, routeCommand},
		{"record", groupRoute, recordCommand},
		{"metrics", groupRoute, metricsCommand},
		{"report", groupRoute, reportCommand},
		{"eval", groupRoute, evalCommand},

		// The bank.
		{"memory", groupBank, memoryCommand},
		{"forget", groupBank, forgetCommand},
		{"export", groupBank, exportCommand},
		{"import", groupBank, importCommand},
		{"maintain", groupBank, maintainCommand},

		// Hooks and agents.
		{"hooks", groupAgents, hooksCommand},
		{"mcp", groupAgents, mcpCommand},
		{"statusline", groupAgents, statuslineCommand},
		{"swarm", groupAgents, swarmCommand},
		{"sync", groupAgents, syncCommand},

		// Setting up.
		{"doctor", groupSetup, doctorCommand},
		{"config", groupSetup, configCommand},
		{"embedder", groupSetup, embedderCommand},
		{"uninstall", groupSetup, uninstallCommand},
		{"completion", groupSetup, completionCommand},
		{"hook", groupSetup, hookCommand},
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
	root.AddGroup(
		&cobra.Group{ID: groupMain, Title: "Start here:"},
		&cobra.Group{ID: groupRoute, Title: "Routing:"},
		&cobra.Group{ID: groupBank, Title: "What it has learned:"},
		&cobra.Group{ID: groupAgents, Title: "Hooks, agents and teams:"},
		&cobra.Group{ID: groupSetup, Title: "Setting up:"},
	)
	root.CompletionOptions.DisableDefaultCmd = true
	c.describe(root)

	all := commands()
	if i := slices.IndexFunc(all, func(cmd command) bool { return len(args) > 0 && cmd.name == args[0] }); i >= 0 {
		all = all[i : i+1]
	}
	for _, entry := range all {
		cmd := entry.build(c)
		cmd.GroupID, cmd.Hidden = entry.group, entry.group == ""
		root.AddCommand(cmd)
	}
	return root
}
