package cli

import (
	"bytes"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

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
