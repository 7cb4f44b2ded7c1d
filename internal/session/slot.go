package session

import (
	"errors"
	"fmt"
	"strings"

	"example.com/router/routing"
)

// PhaseSkill is the skill with which the model declares a phase. Loading it is
// new input, so the effort that follows is sent.
const PhaseSkill = "model-router:phase"

// A Skill is a skill that has loaded.
type Skill struct {
	Agent string // in whose loop; empty for the main loop
	Name  string
	Args  string
	Route routing.Route // from its frontmatter
}

func (e Skill) apply(m *machine) {
	if l := m.loop(e.Agent); l != nil {
		m.load(l, e)
	}
}

func (m *machine) load(l *Loop, skill Skill) {
	l.Input, l.Skewed = true, l.Skewed || skill.Route != routing.Route{}
	wish := routing.Override{Phase: m.world.Policy.Skills[skill.Name], Route: skill.Route}
	if effort, ok := EffortSkill(skill.Name); ok {
		wish.Route.Effort = effort
	}
	// The host also finds a plugin's skill by its bare name.
	if skill.Name == PhaseSkill || "model-router:"+skill.Name == PhaseSkill {
		c, err := ParseCommand(m.world.Policy, skill.Args)
		if wish = c.Pin; err != nil || wish == (routing.Override{}) && c.Verb != Clear {
			return
		}
		wish.Route.Model = "" // the model may name work or effort, not its successor
		l.Ruled = false
	}
	if wish != (routing.Override{}) {
		wish.By = "the skill " + skill.Name
		l.Slot, l.Ruled = wish, false
	} else if !l.Ruled {
		l.Slot = wish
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
	m.reply.Text = m.declare(l, routing.Override{Route: routing.Route{Effort: e.Effort}, By: "the skill effort-" + string(e.Effort)})
	m.reply.Answered = !e.Exists || m.next(l) == m.wanted(l)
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
			m.reply.Prompt, m.reply.Text = e.Task, "the effort stays: this session is not routed"
		}
		return
	}
	m.reply.Prompt = e.Task
	m.Next = routing.Override{Route: routing.Route{Effort: e.Effort}, By: "/effort-" + string(e.Effort)}
	switch pin := m.pin(); {
	case pin.Route.Or(m.world.Policy.PhaseRoute(pin.Phase)).Effort != "":
		m.reply.Text = "the effort stays pinned by " + pin.By
	case e.Task == "":
		m.reply.Text = fmt.Sprintf("%s effort for the next prompt", e.Effort)
	default:
		m.reply.Text = fmt.Sprintf("%s effort for this task", e.Effort)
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
	wish, err := e.wish(m.world.Policy)
	switch l := m.loop(e.Agent); {
	case err != nil:
		m.reply.Text = "Nothing changed: " + err.Error() + "."
	case l == nil || !m.steers():
		m.reply.Text = "Nothing changed: this task is not routed."
	default:
		m.reply.Text = m.declare(l, wish)
	}
}

func (e Declaration) wish(policy routing.Policy) (wish routing.Override, err error) {
	if e.Phase == "" && e.Effort == "" {
		if !e.Clear {
			err = errors.New("give a phase, an effort or clear")
		}
		return wish, err
	}
	wish.By = "the route tool"
	if e.Phase != "" {
		wish.Phase, err = policy.ParsePhase(e.Phase)
	}
	if e.Effort != "" && err == nil {
		wish.Route.Effort, err = routing.ParseEffort(e.Effort)
	}
	return wish, err
}

// declare fills a loop's slot, and tells the model what will really be sent.
func (m *machine) declare(l *Loop, wish routing.Override) string {
	l.Slot, l.Ruled = wish, false
	m.revise(l, l.Current.Unrouted)
	next, source := m.next(l), l.Current.Source.Effort
	switch {
	case source == routing.SourcePin || source == routing.SourceExplicit:
		return fmt.Sprintf("The route stays %s: the user or the caller has set it.", brief(next))
	case next == m.wanted(l):
		return fmt.Sprintf("The next request goes on %s.", brief(next))
	}
	args := strings.TrimSpace(string(wish.Phase) + " " + string(wish.Route.Effort))
	if args == "" {
		args = string(Clear)
	}
	return fmt.Sprintf("The effort is still %s: this model takes a new one only when a skill loads. To apply it, call the skill %s with the args %q.",
		next.Effort, PhaseSkill, args)
}
