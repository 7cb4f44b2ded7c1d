package cli

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/version"
	"example.com/router/routing"
)

// describe gives the root its version and help. Cobra's own know nothing of
// --json, and end with success on a word that they do not know.
func (c *console) describe(root *cobra.Command) {
	showVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case !*showVersion:
			return cmd.Help()
		case c.json:
			return c.printJSON(map[string]string{"version": version.String()})
		}
		_, err := io.WriteString(c.Stdout, "router "+version.String()+"\n")
		return err
	}
	text := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if !c.json {
			text(cmd, args)
		} else if err := c.printJSON(helpOf(cmd)); err != nil {
			c.warn("%v", err)
		}
	})
	root.SetHelpCommand(helpCommand(root))
	if len(c.args) > 0 && strings.HasPrefix(c.args[0], cobra.ShellCompRequestCmd) {
		root.PersistentPreRun = func(*cobra.Command, []string) { completeValues(root, valueChoices()) }
	}
}

func helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show how to use a command",
		Long:    "Show how to use a command. With --json, it is described for a program.",
		Example: "  router help explain\n  router help hooks pre-command --json",
		GroupID: groupSetup,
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
	h := help{cmd.UseLine(), cmd.Short, cmd.Long, []string{}, []string{}, []flagHelp{}}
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
				h.Flags = append(h.Flags, flagHelp{f.Name, usage, f.DefValue})
			}
		})
	}
	return h
}

func completionCommand(c *console) *cobra.Command {
	shells := map[string]func(*cobra.Command, io.Writer) error{
		"bash":       func(root *cobra.Command, w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"fish":       func(root *cobra.Command, w io.Writer) error { return root.GenFishCompletion(w, true) },
		"powershell": (*cobra.Command).GenPowerShellCompletionWithDesc,
		"zsh":        (*cobra.Command).GenZshCompletion,
	}
	return &cobra.Command{
		Use:   "completion bash|fish|powershell|zsh",
		Short: "Print the script that completes commands in a shell",
		Long: `Print the script that completes the router's commands, flags and values. Load it
from your shell's start-up file. Bash needs the bash-completion package, and zsh
needs compinit.`,
		Example: `  source <(router completion bash)
  source <(router completion zsh)
  router completion fish | source
  router completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: slices.Sorted(maps.Keys(shells)),
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.started = true
			var script bytes.Buffer
			if err := shells[args[0]](cmd.Root(), &script); err != nil {
				return err
			}
			if c.json {
				return c.printJSON(map[string]string{"shell": args[0], "script": script.String()})
			}
			_, err := script.WriteTo(c.Stdout)
			return err
		},
	}
}

// valueChoices gives the built-in values of the flags that mean the same under
// every command.
func valueChoices() map[string][]string {
	aliases := strs(slices.Sorted(maps.Keys(models.Policy().Models)))
	phases := strs(models.Policy().PhaseNames())
	return map[string][]string{
		"model": aliases, "failed": aliases, "effort": strs(routing.Efforts()), "phase": phases, "previous": phases,
	}
}

func strs[S ~string](values []S) (all []string) {
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

// completeValues offers the choices for the flags of cmd and of all below it.
func completeValues(cmd *cobra.Command, choices map[string][]string) {
	for name, values := range choices {
		// The error says that this command has no such flag.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	for _, sub := range cmd.Commands() {
		completeValues(sub, choices)
	}
}
