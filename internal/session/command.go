package session

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A RouteCommand is a run of /route.
type RouteCommand struct {
	Args   string
	ByUser bool // typed at the prompt, not sent by a program or a plugin
}

func (e RouteCommand) apply(m *machine) {
	c, err := ParseCommand(m.world.Policy, e.Args)
	switch {
	case !e.ByUser && c.Verb != Show && c.Verb != Why:
		m.reply.Text = "route: user-only command"
	case err != nil:
		m.reply.Text = err.Error()
	default:
		m.reply.Text = m.run(c)
	}
}

func (m *machine) run(c Command) string {
	switch c.Verb {
	case Show:
		return m.show()
	case Why:
		return m.why()
	case Good:
		return m.rate(trajectories.Success)
	case Bad:
		return m.rate(trajectories.Failure)
	case Reload:
		m.Resting = nil
		return "config read again\n" + m.show()
	case Clear:
		m.Pin, m.Next, m.Host.Launched, m.Host.Chosen = routing.Override{}, routing.Override{}, "", ""
	}
	c.Pin.By = "/route"
	if c.Pin.Phase != "" || c.Pin.Route.Effort != "" {
		m.Host.Chosen = ""
	}
	m.Pin, m.Switches = over(c.Pin, m.Pin), c.Switches.or(m.Switches)
	return m.settings()
}

func (m *machine) rate(outcome trajectories.Outcome) string {
	if m.Main.Sent.Model == "" {
		return "there is no turn to judge yet"
	}
	m.Main.Verdict, m.reply.Verdict = outcome, outcome
	return "the last turn is recorded as a " + outcome.String()
}

func (m *machine) show() string {
	if m.Main.Sent.Model == "" {
		return "no turn yet\n" + m.settings()
	}
	turn := "last turn: " + describe(m.Main.Current)
	if sent := m.Main.Sent; sent != m.Main.Current.Route {
		turn += ", sent on " + brief(sent)
	}
	return turn + "\n" + m.settings()
}

// settings describes the pin and the switches.
func (m *machine) settings() string {
	on, pin := m.switches(), m.pin()
	word := map[bool]string{true: "on", false: "off"}
	return fmt.Sprintf("%s\nrouting %s · switch %s · verbose %s · spinner %s%s", m.describePin(pin),
		word[is(on.Enabled)], word[is(on.ModelSwitch)], word[is(on.Verbose)], word[is(on.Spinner)], ModeNote(m.world.Mode))
}

func (m *machine) describePin(pin routing.Override) string {
	if pin == (routing.Override{}) {
		return "nothing is pinned"
	}
	policy := m.policy()
	route := pin.Route.Or(policy.PhaseRoute(pin.Phase))
	route.Model = policy.Resolve(route.Model)
	text := fmt.Sprintf("pinned by %s: %s", pin.By, strings.TrimSpace(string(pin.Phase)+" "+brief(route)))
	if route.Model != "" && route.Model != m.Host.Route.Model && !policy.MainModelSwitch {
		text += "; the model is waiting for /route switch on"
	}
	if running := m.Main.Sent.Model != "" && m.Main.Ending == ""; running && route.Effort != "" {
		if spec, _ := policy.Catalog.Lookup(m.Main.Sent.Model); spec.EffortByMessage {
			text += "; the effort changes with the next prompt or skill"
		}
	}
	return text
}

func (m *machine) why() string {
	d := m.TurnDecision
	if d == nil {
		return "no turn has been routed yet"
	}
	lines := []string{describe(m.Main.Current) + ModeNote(m.world.Mode), "phase: " + d.PhaseReason}
	for _, rung := range d.Ladder {
		mark := " "
		if rung.WonModel || rung.WonEffort {
			mark = "→"
		}
		lines = append(lines, fmt.Sprintf("%s %-8s  %-17s  %s", mark, rung.Source, brief(rung.Route), rung.Reason))
	}
	for _, change := range d.Switches {
		lines = append(lines, "cache: "+change.String())
	}
	return strings.Join(lines, "\n")
}

func describe(c Choice) string {
	return fmt.Sprintf("%s for %s (model: %s, effort: %s)", brief(c.Route), cmp.Or(c.Phase, "an unsure phase"), c.Source.Model, c.Source.Effort)
}

// ModeNote returns what to add to a decision in a mode that keeps it from being
// sent, with a space before it.
func ModeNote(mode trajectories.Mode) string {
	return map[trajectories.Mode]string{
		trajectories.ModeShadow:  " (shadow mode: nothing is changed)",
		trajectories.ModeControl: " (left unrouted by the trial: only pins are sent)",
	}[mode]
}
