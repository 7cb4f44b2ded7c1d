package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/config"
	"example.com/router/internal/host/claudecode/checks"
	"example.com/router/internal/host/claudecode/install"
)

func installCommand(c *console) *cobra.Command {
	var settingsHooks, statusLine bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Route every Claude Code session of this user",
		Long: `Copy this program and its plugin into Claude Code's folder. No setting changes.
Install again to upgrade. The plugin needs Claude Code ` + checks.MinimumHost + ` or later.

In a repository, on a terminal, it then offers to learn from your past sessions,
shows what each setting would have cost, and asks which to use. With no
terminal it asks nothing.

If you have the plugin from a marketplace, no second copy is added. Where
plugins cannot run code, --settings-hooks routes sub-agents through hooks in
settings.json. Installing either way removes the other.`,
		Example: `  router install
  router install --statusline
  router install --settings-hooks`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			options := install.Options{Mode: install.Plugin, StatusLine: statusLine}
			if settingsHooks {
				options.Mode = install.SettingsHooks
			}
			return c.install(ctx, options)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&settingsHooks, "settings-hooks", false, "use settings hooks, which route sub-agents only")
	flags.BoolVar(&statusLine, "statusline", false, "also show the route in the status line, unless you have your own")
	return cmd
}

// installed is the result of "router install".
type installed struct {
	install.Status
	Judge string `json:"judge"` // what it sends and costs, in words
}

func (c *console) install(ctx context.Context, options install.Options) error {
	executable, err := thisProgram()
	if err != nil {
		return err
	}
	options.Executable = executable
	folder := c.hostFolder()
	if err := folder.Install(options); err != nil {
		return err
	}
	result := installed{Status: folder.Inspect(executable, "")}
	settings, configErr := c.engine.Config()
	if configErr != nil {
		problem := install.Problem{What: "nothing is routed until this is mended", Fix: configErr.Error()}
		result.Problems = append(result.Problems, problem)
	}
	for _, problem := range result.Problems {
		c.warn("%s", problem)
	}
	result.Judge = judgeNotice(settings, result.Mode)

	guided := c.canGuide()
	err = c.print(result, func(p *ui.Page) {
		c.printMode(p, result.Status)
		if options.StatusLine && result.StatusLine == install.UserStatusLine {
			p.Text(ui.Plain, "Your own status line stays. "+
				"To show the route in it, pass its input to 'router statusline'.")
		}
		p.Printf("")
		p.Text(ui.Plain, "%s", result.Judge)
		p.Printf("")
		if !guided {
			p.Text(ui.Plain, "Next: run 'router pretrain' in a repository, and then 'router tune'.")
		}
	})
	if err != nil || !guided {
		return err
	}
	return c.guide(ctx)
}

func (c *console) printMode(p *ui.Page, status install.Status) {
	saved := c.engine.SavedRoute()
	switch status.Mode {
	case install.SettingsHooks:
		p.Printf("Installed hooks in %s", status.Settings)
		p.Text(ui.Plain, "In new sessions, each sub-agent gets its model and effort, "+
			"with your saved route, %s, as the baseline.", saved)
		p.Text(ui.Plain, "Settings hooks cannot route the main loop or retry a refused model, "+
			"and there is no /route, route tool or spinner.")
		return
	case install.Marketplace:
		p.Text(ui.Plain, "You have the plugin from a marketplace, as %s, so no second copy was added.", status.PluginID)
	default:
		p.Printf("Installed the plugin in %s", status.Plugin)
	}
	p.Text(ui.Plain, "In new sessions, each prompt gets its effort, and each sub-agent its model and effort.")
	p.Text(ui.Plain, "Your saved route, %s, is now only the baseline. "+
		"In a session, /route shows the route and pins one.", saved)
}

// judgeNotice says whether a model will judge turns, what it is sent, what that
// costs and how to stop it.
func judgeNotice(settings config.Config, mode install.Mode) string {
	const (
		parts = "the task, the end of the answer, the checks that ran and your next prompt, with secrets taken out"
		stop  = "\nTo stop it, set \"judge\": false in the config: router config set judge false"
	)
	switch {
	case settings.Judge.URL != "":
		return "The judge is on. It sends the endpoint in your config " + parts + ", within a daily cap." + stop
	case !settings.HostJudge:
		return "The judge is off: no model is asked how your turns went."
	case mode == install.SettingsHooks:
		return "The judge is off, since it needs the plugin: no model is asked how your turns went."
	case !settings.Enabled || settings.Shadow:
		return "The judge is off for as long as routing is off or in shadow mode."
	}
	notice := "The judge is on. After a turn it asks Haiku, through your own Claude Code login, how that turn went. " +
		"It sends " + parts + "."
	if settings.SecondOpinion {
		notice += " It may also ask what kind of work an unclear prompt is."
	}
	return notice + " It costs a few cents at first, and then at most 1% of your bill." + stop
}
