package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/doctor"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
	"example.com/router/store"
)

func installCommand(c *console) *cobra.Command {
	var settingsHooks, statusLine bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Route every Claude Code session of this user",
		Long: `Copy this program and its plugin into Claude Code's folder. No setting changes.
Install again to upgrade.

Where plugins cannot run code, --settings-hooks routes sub-agents through hooks
in settings.json. Installing either way removes the other.`,
		Example: `  router install
  router install --statusline
  router install --settings-hooks`,
		Args: cobra.NoArgs,
		RunE: c.run(func(context.Context, []string) error {
			o := install.Options{Mode: install.Plugin, StatusLine: statusLine}
			if settingsHooks {
				o.Mode = install.SettingsHooks
			}
			return c.install(o)
		}),
	}
	cmd.Flags().BoolVar(&settingsHooks, "settings-hooks", false, "use settings hooks, which route sub-agents only")
	cmd.Flags().BoolVar(&statusLine, "statusline", false, "also show the route in the status line, unless you have your own")
	return cmd
}

func (c *console) install(o install.Options) (err error) {
	if o.Executable, err = os.Executable(); err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	folder := install.Folder(c.engine.Host.Dir())
	if err := folder.Install(o); err != nil {
		return err
	}
	status := folder.Inspect(o.Executable)
	if _, err := c.engine.Config(); err != nil {
		status.Problems = append(status.Problems, "nothing is routed until this is mended: "+err.Error())
	}
	for _, problem := range status.Problems {
		c.warn("%s", problem)
	}
	return c.print(status, func(p *ui.Page) {
		if status.Mode == install.Plugin {
			p.Printf("Installed the plugin in %s", status.Plugin)
			p.Text(ui.Plain, "In new sessions, each prompt gets its effort, and each sub-agent its model and effort.")
			p.Text(ui.Plain, "Your saved route, %s, is now only the baseline. In a session, /route shows the route and pins one.", c.engine.SavedRoute())
		} else {
			p.Printf("Installed hooks in %s", status.Settings)
			p.Text(ui.Plain, "In new sessions, each sub-agent gets its model and effort, with your saved route, %s, as the baseline.", c.engine.SavedRoute())
			p.Text(ui.Plain, "Settings hooks cannot route the main loop or retry a refused model, and there is no /route, route tool or spinner.")
		}
		if o.StatusLine && status.StatusLine == install.UserStatusLine {
			p.Text(ui.Plain, "Your own status line stays. To show the route in it, pass its input to 'router statusline'.")
		}
		p.Text(ui.Plain, "Next: run 'router pretrain' in a repository.")
	})
}

func uninstallCommand(c *console) *cobra.Command {
	var purge bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take the router out of Claude Code",
		Long: `Remove the plugin, the hooks, the status line and the copy of this program that
"install" added. What the router has learned stays, unless --purge is given.
Your config file always stays.`,
		Example: `  router uninstall
  router uninstall --purge`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(func(context.Context, []string) error { return c.uninstall(purge) }),
	}
	cmd.Flags().BoolVar(&purge, "purge", false, "also delete the bank, and all else that the router has recorded")
	return cmd
}

// recorded names what the router keeps in its home. Models that the user has
// imported are not among them.
func recorded() []string {
	return append(store.Files(), reasoningbank.VectorsDir, doctor.DamagedDir, llm.LockName,
		"sessions", "audit", "metrics", "swarm", "sync.lock", "embedder-resting")
}

func (c *console) uninstall(purge bool) error {
	folder := install.Folder(c.engine.Host.Dir())
	result := struct {
		Removed  install.Mode `json:"removed"`
		Home     string       `json:"home"`
		BankKept bool         `json:"bankKept"`
	}{Removed: folder.Inspect("").Mode, Home: c.engine.Home}
	if err := folder.Uninstall(); err != nil {
		return err
	}
	if purge {
		if err := folder.Purge(c.engine.Home, recorded()...); err != nil {
			return err
		}
	}
	result.BankKept = c.engine.HasBank()
	return c.print(result, func(p *ui.Page) {
		if result.Removed == install.None {
			p.Text(ui.Plain, "The router was not installed.")
		} else {
			p.Text(ui.Good, "Uninstalled. Sessions that are running go on unrouted.")
		}
		if result.BankKept {
			p.Printf("What it learned is kept in %s", result.Home)
			p.Text(ui.Plain, "'router uninstall --purge' deletes that too.")
		} else if purge {
			p.Text(ui.Plain, "All that it recorded is deleted.")
		}
	})
}
