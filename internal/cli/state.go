package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/textio"
	"example.com/router/internal/version"
	"example.com/router/trajectories"
)

// routerState is what "router" alone shows.
type routerState struct {
	Version string       `json:"version"`
	Mode    install.Mode `json:"mode"`
	Routing string       `json:"routing"` // whether sessions here are routed, in words
	Project string       `json:"project"`

	// What is learned of this project.
	Records int `json:"records"` // of any kind
	Tasks   int `json:"tasks"`   // turns and sub-agents
	Lessons int `json:"lessons"`

	Next nextStep `json:"next"`

	bankErr error // why what is learned is unknown
}

// A nextStep is a command that is worth running now.
type nextStep struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

// showState creates nothing and starts no other program.
func (c *console) showState(ctx context.Context, _ []string) error {
	executable, err := thisProgram()
	if err != nil {
		return err
	}
	status := c.hostFolder().Inspect(executable, c.checkoutTop())
	state := routerState{Version: version.String(), Mode: status.Mode, Project: c.engine.Project()}
	state.bankErr = c.countLearned(ctx, &state)
	state.Routing, state.Next = c.assess(status, state)

	return c.print(state, func(p *ui.Page) {
		p.Text(ui.Strong, "router %s", state.Version)
		var table ui.Table
		table.Row(ui.Plain, "Routing", state.Routing)
		table.Row(ui.Plain, "Project", state.Project)
		table.Row(ui.Plain, "Learned", state.learned())
		p.Table(&table)
		p.Printf("")
		p.Text(ui.Plain, "Next: '%s' %s.", state.Next.Command, state.Next.Why)
		p.Text(ui.Faint, "'router help' lists the commands.")
	})
}

func (c *console) countLearned(ctx context.Context, state *routerState) error {
	if !c.engine.HasBank() {
		return nil
	}
	bank, err := c.engine.OpenBank(ctx)
	if err != nil {
		return err
	}
	metrics, err := bank.Metrics(ctx, state.Project, time.Time{})
	if err != nil {
		return err
	}
	state.Records = metrics.Count
	state.Tasks = metrics.Kinds[trajectories.KindTurn].Count + metrics.Kinds[trajectories.KindAgent].Count
	state.Lessons = metrics.Memories
	return nil
}

func (s routerState) learned() string {
	switch {
	case s.bankErr != nil:
		return "unknown: " + s.bankErr.Error()
	case s.Records+s.Lessons == 0:
		return "nothing yet"
	}
	return fmt.Sprintf("%s, %s and %s",
		textio.Plural(s.Tasks, "task"),
		textio.Plural(s.Records-s.Tasks, "other record"),
		textio.Plural(s.Lessons, "lesson"))
}

// assess says whether sessions here are routed, and what to do next.
func (c *console) assess(status install.Status, state routerState) (routed string, next nextStep) {
	mend := nextStep{Command: "router doctor", Why: "says what is wrong, and how to mend it"}
	showConfig := nextStep{Command: "router config", Why: "shows your settings"}
	settings, configErr := c.engine.Config()
	switch {
	case configErr != nil || c.engine.Gate().Err() != nil:
		return "off: the config cannot be read", mend
	case status.Mode == install.None:
		return "off: not installed", nextStep{Command: "router install", Why: "routes every Claude Code session"}
	case len(status.Problems) > 0:
		return "installed, with a problem: " + status.Problems[0].What, mend
	case !settings.Enabled:
		return "off: enabled is false in the config", showConfig
	case c.engine.Excluded():
		return "off: this folder is excluded", showConfig
	case slices.Contains(settings.Hooks.Disabled, hookrun.Route):
		return "off: the route hook is disabled", nextStep{Command: "router hooks enable route", Why: "turns it on"}
	case settings.Shadow:
		routed = "in shadow mode: it decides and records, and changes nothing"
	case status.Mode == install.SettingsHooks:
		routed = "on for sub-agents: installed as settings hooks"
	default:
		routed = "on: installed as the plugin " + status.PluginID
	}

	switch {
	case state.bankErr != nil:
		return routed, mend
	case state.Records+state.Lessons == 0:
		return routed, nextStep{Command: "router pretrain", Why: "learns from a repository's history and sessions"}
	case state.Tasks == 0:
		return routed, nextStep{Command: "claude", Why: "starts a routed session, which the router learns from"}
	}
	return routed, nextStep{Command: "router tune", Why: "shows what each setting would have cost you"}
}
