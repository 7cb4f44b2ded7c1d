package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/purge"
)

func uninstallCommand(c *console) *cobra.Command {
	var purging bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take the router out of Claude Code",
		Long: `Remove the plugin, the hooks, the status line and the copy of this program that
"install" added. What the router has learned stays, unless --purge is given.
Your config file always stays, and so does any file that the router did not
write.`,
		Example: `  router uninstall
  router uninstall --purge`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(func(context.Context, []string) error { return c.uninstall(purging) }),
	}
	cmd.Flags().BoolVar(&purging, "purge", false, "also delete the bank, and all else that the router has recorded")
	return cmd
}

// uninstalled is the result of "router uninstall".
type uninstalled struct {
	Removed  install.Mode `json:"removed"`
	Home     string       `json:"home"`
	BankKept bool         `json:"bankKept"`
	Purged   bool         `json:"purged"`

	// Left names what a purge left in the router's own folder.
	Left []string `json:"left,omitempty"`
	// StillEnabled is the id of a plugin that only Claude Code can remove.
	StillEnabled string `json:"stillEnabled,omitempty"`
}

func (c *console) uninstall(purging bool) error {
	folder := c.hostFolder()
	removed, err := folder.Uninstall()
	if err != nil {
		return err
	}
	result := uninstalled{
		Removed:      removed,
		Home:         c.engine.Home,
		Purged:       purging,
		StillEnabled: folder.MarketplacePlugin(c.checkoutTop()),
	}
	if purging {
		dedicated := c.engine.Home == folder.DefaultHome()
		left, err := purge.Home(c.engine.Home, dedicated)
		if err != nil {
			return err
		}
		if dedicated {
			result.Left = left
		}
	}
	result.BankKept = c.engine.HasBank()
	return c.print(result, func(p *ui.Page) { printUninstalled(p, result) })
}

func printUninstalled(p *ui.Page, result uninstalled) {
	switch {
	case result.StillEnabled != "":
		p.Text(ui.Caution, "Sessions are still routed, by a plugin that came from a marketplace. To remove it:")
		p.Printf("  claude plugin uninstall %s", result.StillEnabled)
	case result.Removed == install.None:
		p.Text(ui.Plain, "The router was not installed.")
	default:
		p.Text(ui.Good, "Uninstalled. Sessions that are running go on unrouted.")
	}
	switch {
	case result.BankKept:
		p.Printf("What it learned is kept in %s", result.Home)
		p.Text(ui.Plain, "'router uninstall --purge' deletes that too.")
	case result.Purged:
		p.Text(ui.Plain, "All that it recorded is deleted.")
	}
	if len(result.Left) > 0 {
		p.Printf("Left in %s: %s", result.Home, strings.Join(result.Left, ", "))
	}
}
