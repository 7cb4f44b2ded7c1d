package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/version"
)

// describe gives the root its version and help. Cobra's own know nothing of
// --json, and end with success on a word that they do not know.
func (c *console) describe(root *cobra.Command) {
	showVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*showVersion:
			return c.runQuietly(c.showState)(cmd, args)
		case c.json:
			return c.printJSON(map[string]string{"version": version.String()})
		}
		_, err := io.WriteString(c.Stdout, "router "+version.String()+"\n")
		return err
	}
	text := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root && !c.json {
			text(cmd, args)
		} else if err := c.print(helpOf(cmd), func(p *ui.Page) { printOverview(p, root) }); err != nil {
			c.warn("%v", err)
		}
	})
	root.SetHelpCommand(helpCommand(root))
	if len(c.args) > 0 && strings.HasPrefix(c.args[0], cobra.ShellCompRequestCmd) {
		root.PersistentPreRun = func(*cobra.Command, []string) { completeValues(root, valueChoices()) }
	}
}

// printOverview prints the help of "router" itself: each everyday command with its
// summary, and the others by name, a group to a line.
func printOverview(p *ui.Page, root *cobra.Command) {
	summaries := map[string]string{}
	for _, cmd := range root.Commands() {
		summaries[cmd.Name()] = cmd.Short
	}
	var everyday, others ui.Table
	var groups []group
	names := map[group][]string{}
	for _, cmd := range commands() {
		if cmd.group == groupEveryday {
			everyday.Row(ui.Plain, cmd.name, summaries[cmd.name])
			continue
		}
		if names[cmd.group] == nil {
			groups = append(groups, cmd.group)
		}
		names[cmd.group] = append(names[cmd.group], cmd.name)
	}
	for _, g := range groups {
		others.Row(ui.Plain, string(g)+":", strings.Join(names[g], ", "))
	}

	about, exitCodes, _ := strings.Cut(root.Long, "\n\n")
	p.Printf("%s\n\nUsage:\n  router [COMMAND] [--json]", about)
	p.Heading("Everyday commands:")
	p.Table(&everyday)
	p.Heading("More:")
	p.Table(&others)
	p.Printf("\n'router' alone shows the state and the next step, 'router help COMMAND' how to")
	p.Printf("use a command, and 'router --version' the version.\n\n%s", exitCodes)
}

func helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show how to use a command",
		Long:    "Show how to use a command. With --json, it is described for a program.",
		Example: "  router help explain\n  router help hooks pre-command --json",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			cmd, _, _ := root.Find(args)
			return helpOf(cmd).Commands, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			cmd, rest, err := root.Find(respellCommand(args))
			if err != nil || len(rest) > 0 {
				return usagef("unknown command %q", strings.Join(args, " "))
			}
			cmd.InitDefaultHelpFlag()
			return cmd.Help()
		},
	}
}

// A help is a command's help, as JSON.
type help struct {
	Usage       string     `json:"usage"`
	Summary     string     `json:"summary"`
	Description string     `json:"description"`
	Examples    []string   `json:"examples"`
	Commands    []string   `json:"commands"`
	Flags       []flagHelp `json:"flags"`
}

type flagHelp struct {
	Name    string `json:"name"`
	Usage   string `json:"usage"`
	Default string `json:"default"`
}

func helpOf(cmd *cobra.Command) help {
	h := help{
		Usage:       cmd.UseLine(),
		Summary:     cmd.Short,
		Description: cmd.Long,
		Examples:    []string{},
		Commands:    []string{},
		Flags:       []flagHelp{},
	}
	for line := range strings.Lines(cmd.Example) {
		h.Examples = append(h.Examples, strings.TrimSpace(line))
	}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			h.Commands = append(h.Commands, sub.Name())
		}
	}
	for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		flags.VisitAll(func(f *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(f); !f.Hidden {
				h.Flags = append(h.Flags, flagHelp{Name: f.Name, Usage: usage, Default: f.DefValue})
			}
		})
	}
	return h
}
