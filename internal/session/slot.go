package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/routing"
)

// Each turn and each sub-agent has one slot for what is declared of it. This file
// holds all that may write it, and the last writer wins.

// PhaseSkill is the skill with which the model declares a phase. Loading it is
// new input, so the effort that follows is sent.
const PhaseSkill = "model-router:phase"

func (m *machine) matchRules(l *Loop, prompt string) {
	if declared, ok := m.env.Policy.MatchPrompt(prompt); ok && prompt != "" {
		l.Slot = declared
		l.SlotFromRule = true
	}
}

// A Skill is a skill that has loaded.
type Skill struct {
	Agent string // in whose loop; empty for the main loop
	Name  string // with that of its plugin, if it has one
	Args  string
	Route routing.Route // from its frontmatter, if that could be read
}

func (e Skill) apply(m *machine) {
	if l := m.loop(e.Agent); l != nil {
		m.load(l, e)
	}
}

func (m *machine) load(l *Loop, skill Skill) {
	l.NewInput = true
	l.HostMoved = true
	declared := routing.Override{Phase: m.env.Policy.Skills[skill.Name], Route: skill.Route}
	if effort, ok := EffortSkill(skill.Name); ok {
		declared.Route.Effort = effort
	}
	if skill.Name != PhaseSkill {
		l.NewSkill = skill.Name
	} else {
		c, err := ParseCommand(m.env.Policy, skill.Args)
		if err != nil || c.Pin == (routing.Override{}) && c.Verb != Clear {
			return
		}
		declared = c.Pin
		declared.Route.Model = "" // the model may name work or effort, not its successor
		l.SlotFromRule = false
	}
	switch {
	case declared != routing.Override{}:
		declared.By = "the skill " + skill.Name
		l.Slot = declared
		l.SlotFromRule = false
	case !l.SlotFromRule:
		l.Slot = declared
	}
}

// followSkill takes what the host would send just after a skill has loaded for
// that skill's own route, where it differs from the user's setting. A skill that
// is built into the host has no file to say so.
func (m *machine) followSkill(e Request) {
	turn, own := &m.Main, m.Process.Unrouted
	if turn.NewSkill == "" || e.HostMoved || e.Unrouted == turn.Current.Unrouted {
		return
	}
	var moved routing.Route
	if own.Model != "" && e.Unrouted.Model != own.Model {
		moved.Model = e.Unrouted.Model
	}
	usual := m.env.savedEfforts(e.Unrouted.Model)
	if own.Effort != "" && moved.Model == "" {
		usual = []routing.Effort{own.Effort}
	}
	if len(usual) > 0 && !slices.Contains(usual, e.Unrouted.Effort) {
		moved.Effort = e.Unrouted.Effort
	}
	if moved != (routing.Route{}) {
		turn.Slot.Route = turn.Slot.Route.Or(moved)
		turn.Slot.By = "the skill " + turn.NewSkill
		turn.SlotFromRule = false
	}
}

// EffortSkill returns the effort that a name such as "effort-low" stands for.
func EffortSkill(name string) (routing.Effort, bool) {
	level, ok := strings.CutPrefix(name, "effort-")
	return routing.Effort(level), ok && routing.Effort(level).Rank() >= 0
}

// An EffortCall is the model's call of a skill such as effort-low.
type EffortCall struct {
	Agent  string
	Effort routing.Effort
	Exists bool // the user has such a skill
}

func (e EffortCall) apply(m *machine) {
	l := m.loop(e.Agent)
	if l == nil || !m.steers() {
		return
	}
	declared := routing.Override{Route: routing.Route{Effort: e.Effort}, By: "the skill effort-" + string(e.Effort)}
	m.reply.Text = m.declare(l, declared)
	m.reply.Answered = !e.Exists || !m.effortWaits(m.wanted(l).Model)
}

// A TypedEffort is a command such as /effort-low, with the task after it if any.
type TypedEffort struct {
	Effort routing.Effort
	Task   string
	Exists bool // the user has such a skill
}

func (e TypedEffort) apply(m *machine) {
	if !m.steers() {
		if !e.Exists {
			m.reply.Prompt = e.Task
			m.reply.Text = "the effort stays: this session is not routed"
		}
		return
	}
	m.reply.Prompt = e.Task
	m.Next = routing.Override{Route: routing.Route{Effort: e.Effort}, By: "/effort-" + string(e.Effort)}
	effort := m.Next.Route.Capped(m.env.EffortCap).Effort
	switch pin := m.pin(); {
	case pin.Route.Or(m.env.Policy.PhaseRoute(pin.Phase)).Effort != "":
		m.reply.Text = "the effort stays pinned by " + pin.By
	case e.Task == "":
		m.reply.Text = fmt.Sprintf("%s effort for the next prompt", effort)
	default:
		m.reply.Text = fmt.Sprintf("%s effort for this task", effort)
	}
}

// A Declaration is the model's call of the route tool.
type Declaration struct {
	Agent  string
	Phase  string
	Effort string
	Clear  bool
}

func (e Declaration) apply(m *machine) {
	declared, err := e.override(m.env.Policy)
	switch l := m.loop(e.Agent); {
	case err != nil:
		m.reply.Text = "Nothing changed: " + err.Error() + "."
	case l == nil || !m.steers():
		m.reply.Text = "Nothing changed: this task is not routed."
	default:
		m.reply.Text = m.declare(l, declared)
	}
}

func (e Declaration) override(policy routing.Policy) (declared routing.Override, err error) {
	if e.Phase == "" && e.Effort == "" {
		if !e.Clear {
			err = errors.New("give a phase, an effort or clear")
		}
		return declared, err
	}
	declared.By = "the route tool"
	if e.Phase != "" {
		declared.Phase, err = policy.ParsePhase(e.Phase)
	}
	if e.Effort != "" && err == nil {
		declared.Route.Effort, err = routing.ParseEffort(e.Effort)
	}
	return declared, err
}

// declare fills a loop's slot, and tells the model what will really be sent.
func (m *machine) declare(l *Loop, declared routing.Override) string {
	l.Slot = declared
	l.SlotFromRule = false
	m.revise(l, l.Current.Unrouted)
	next, source := m.next(l), l.Current.Source.Effort
	switch {
	case source == routing.SourcePin || source == routing.SourceExplicit:
		return fmt.Sprintf("The route stays %s: the user or the caller has set it.", brief(next))
	case next == m.wanted(l):
		return fmt.Sprintf("The next request goes on %s.", brief(next))
	}
	args := strings.TrimSpace(string(declared.Phase) + " " + string(declared.Route.Effort))
	if args == "" {
		args = string(Clear)
	}
	return fmt.Sprintf("The effort is still %s: this model takes a new one only when a skill loads. "+
		"To apply it, call the skill %s with the args %q.", next.Effort, PhaseSkill, args)
}
