package session

import (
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
	c, err := ParseCommand(m.env.Policy, e.Args)
	switch {
	case !e.ByUser && !c.Verb.readOnly():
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
	case Help:
		return help(m.env.Policy)
	case Good:
		return m.rate(trajectories.Success)
	case Bad:
		return m.rate(trajectories.Failure)
	case Log, Remember, Lessons:
		m.reply.Delegated = c
		return ""
	case Reload:
		m.Cooldowns = nil
		return "config read again\n" + m.show()
	case Clear:
		m.Pin = routing.Override{}
		m.Next = routing.Override{}
		m.Process.Launched = ""
		m.Process.Chosen = ""
	}
	c.Pin.By = "/route"
	if c.Pin.Phase != "" || c.Pin.Route.Effort != "" {
		m.Process.Chosen = ""
	}
	m.Pin = over(c.Pin, m.Pin)
	m.Switches = c.Switches.or(m.Switches)
	return m.settings()
}

func (m *machine) rate(outcome trajectories.Outcome) string {
	switch {
	case m.Main.Sent.Model == "":
		return "there is no turn to judge yet"
	case !m.enabled():
		return "routing is off, so nothing is recorded"
	}
	m.Main.Recap.Rated = outcome
	m.reply.Verdict = outcome
	return "the last turn is recorded as a " + outcome.String()
}

func (m *machine) show() string {
	lines := []string{"no turn yet", m.settings()}
	if m.Main.Sent.Model != "" {
		lines[0] = "last turn: " + m.describe(m.Main)
	}
	if limits := DescribeLimits(m.Limits, m.env.Now); len(limits) > 0 {
		lines = append(lines, "limits: "+strings.Join(limits, " · "))
	}
	return strings.Join(lines, "\n")
}

// settings describes the pin and the switches.
func (m *machine) settings() string {
	on := m.switches()
	word := func(b *bool) string { return map[bool]string{true: "on", false: "off"}[isOn(b)] }
	switches := fmt.Sprintf("routing %s · switch %s · verbose %s · spinner %s",
		word(on.Enabled), word(on.ModelSwitch), word(on.Verbose), word(on.Spinner))
	return m.describePin() + "\n" + switches + ModeNote(m.env.Mode)
}

func (m *machine) describePin() string {
	pin, policy := m.pin(), m.policy()
	if pin == (routing.Override{}) {
		return "nothing is pinned"
	}
	route := pin.Route.Or(policy.PhaseRoute(pin.Phase))
	route.Model = policy.Resolve(route.Model)
	text := fmt.Sprintf("pinned by %s: %s", pin.By, strings.TrimSpace(string(pin.Phase)+" "+brief(route)))
	own := m.unrouted(m.Process.Unrouted).Or(m.env.Unrouted)
	if route.Model != "" && !m.sameModel(route.Model, own.Model) && !policy.MainModelSwitch {
		text += "; the model is waiting for /route switch on"
	}
	if capped := route.Capped(m.env.EffortCap); capped != route {
		text += fmt.Sprintf("; your settings allow no more than %s", capped.Effort)
	}
	if m.Main.running() && route.Effort != "" && m.effortWaits(m.Main.Sent.Model) {
		text += "; the effort changes with the next prompt or skill"
	}
	return text
}

func (m *machine) why() string {
	d := m.TurnDecision
	if d == nil {
		return "no turn has been routed yet"
	}
	phase := "phase: " + d.PhaseReason
	if d.GuessedBy != "" {
		phase += fmt.Sprintf(" (guessed by %s)", d.GuessedBy)
	}
	lines := []string{m.describe(m.Main), phase}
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

func help(policy routing.Policy) string {
	return `what may follow /route:
  (nothing), why, log     the route, the reasons for it, this session's decisions
  PHASE, MODEL, EFFORT    pin the main loop, as in "/route sonnet high"; "clear" removes the pin
  on, off                 route, or let every request pass
  switch on|off           let the main model change; also verbose and spinner
  good, bad               your verdict on the last turn
  remember TEXT           keep a note for this project
  lessons                 review the lessons that wait for your word
  reload                  let models that the API refused be tried again
phases: ` + phaseList(policy)
}
