package session

import (
	"cmp"
	"fmt"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// cooldownTime is how long a refused model is left out.
const cooldownTime = 30 * time.Minute

// rewrite returns one part of a decided route if the host must be told of it.
func rewrite[P ~string](mode trajectories.Mode, source routing.Source, decided, unrouted P) P {
	switch {
	case mode == trajectories.ModeShadow,
		mode == trajectories.ModeControl && source != routing.SourcePin,
		source == routing.SourceOff,
		source == routing.SourceExplicit,
		source == routing.SourceSession && (decided == unrouted || unrouted == ""):
		return ""
	}
	return decided
}

// wanted returns the route that a loop asks for, as far as the host allows it.
func (m *machine) wanted(l *Loop) routing.Route {
	route := l.Rewrite.Or(l.Explicit).Or(l.Current.Unrouted).Capped(m.env.EffortCap)
	if l.Refused {
		route.Model = l.Current.Unrouted.Model
	}
	route.Model = m.env.Policy.Resolve(route.Model)
	return m.env.Policy.Catalog.Fit(route)
}

// next returns the route that a loop's next request will really go on.
func (m *machine) next(l *Loop) routing.Route {
	route := m.wanted(l)
	if m.effortWaits(route.Model) && !l.NewInput && l.Sent.Effort != "" {
		route.Effort = l.Sent.Effort
	}
	return route
}

// effortWaits reports whether a model hears of a new effort only along with new
// input. That is assumed of an unknown one, so that no change is ever claimed
// that the host then drops.
func (m *machine) effortWaits(model routing.Model) bool {
	spec, known := m.env.Policy.Catalog.Lookup(model)
	return !known || spec.EffortByMessage
}

// send notes that a loop's next request goes out, and says how to change it.
func (m *machine) send(l *Loop) {
	sent := m.next(l)
	waits := sent != m.wanted(l) && m.enabled() // a decision is recorded once it is sent
	changed := l.Unrecorded && !waits || sent != l.Sent
	l.Sent = sent
	l.NewInput = false
	l.NewSkill = ""
	if changed {
		l.Unrecorded = waits
		m.record(l)
		m.logRoute(l)
	}

	// The host is asked for exactly what is said to be sent.
	own := l.Current.Unrouted.Model
	if l.Rewrite.Effort != "" {
		m.reply.Rewrite.Effort = sent.Effort
	}
	if l.Rewrite.Model != "" || l.Refused {
		m.reply.Rewrite.Model = sent.Model
	}
	if l.Rewrite.Model != "" && sent.Model != own {
		m.reply.Fallback = own
	}
	if l == &m.Main {
		m.reply.Rewrite = m.reply.Rewrite.Or(m.restoration(sent))
	}
}

// logRoute shows what a loop's latest request went on, under verbose.
func (m *machine) logRoute(l *Loop) {
	if on := m.switches(); isOn(on.Verbose) && isOn(on.Enabled) {
		m.log(fmt.Sprintf("%s: %s; %s", cmp.Or(l.Agent.Type, "main"), m.describe(*l), l.Reason))
	}
}

// describe says what a loop's latest request went on, and who decided that.
func (m *machine) describe(l Loop) string {
	c := l.Current
	phase := cmp.Or(c.Phase, "an unsure phase")
	decision := fmt.Sprintf("for %s (model: %s, effort: %s)", phase, c.Source.Model, c.Source.Effort)
	if c.Source.Trial {
		decision += ", as a trial"
	}
	switch {
	case l.Sent == c.Route:
		return fmt.Sprintf("%s %s%s", brief(l.Sent), decision, ModeNote(m.Mode))
	case onlyWatches(m.Mode):
		decision += ModeNote(m.Mode)
		return fmt.Sprintf("%s was sent, where the router would send %s %s", brief(l.Sent), brief(c.Route), decision)
	case l.Refused:
		return fmt.Sprintf("%s was sent, since the API refused the model chosen %s", brief(l.Sent), decision)
	}
	return fmt.Sprintf("%s was sent; a change %s is taken only when a skill loads or you type", brief(l.Sent), decision)
}

// ModeNote returns what to add to a decision in a mode that keeps it from being
// sent, with a space before it.
func ModeNote(mode trajectories.Mode) string {
	return map[trajectories.Mode]string{
		trajectories.ModeShadow:  " (shadow mode: nothing is changed)",
		trajectories.ModeControl: " (left unrouted by the trial: only pins are sent)",
	}[mode]
}

// A Refusal says that a request failed on the router's model, and then went
// through on the fallback.
type Refusal struct{ Agent string }

func (e Refusal) apply(m *machine) {
	l := m.loop(e.Agent)
	if l == nil || l.Refused || l.Rewrite.Model == "" {
		return
	}
	refused, own := l.Sent.Model, l.Current.Unrouted.Model
	m.Cooldowns = append(m.Cooldowns, Cooldown{Model: refused, Until: m.env.Now.Add(cooldownTime)})
	m.log(fmt.Sprintf("the API refused %s, so %s took over", refused, own))

	l.Refused = true
	m.revise(l, l.Current.Unrouted)
	m.send(l)
}
