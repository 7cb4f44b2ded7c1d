package claudecode

import (
	"context"
	"slices"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/session"
)

// command answers /route and /effort-low, and takes note of the host's own /effort
// and /model.
func (c *pluginCall) command(ctx context.Context) engine.Answer {
	name, args := string(c.e.Command), strings.TrimSpace(string(c.e.Args))
	effort, isEffortCommand := session.EffortSkill(name)
	switch {
	case name == "route":
		return c.session.Command(ctx, session.RouteCommand{Args: args, ByUser: c.e.Origin.Kind == "composer"})
	case isEffortCommand:
		return c.session.Steer(ctx, session.TypedEffort{Effort: effort, Task: args, Exists: c.exists(name)})
	case name == "effort" && (args == "auto" || word(args).level() != ""):
		return c.session.Steer(ctx, session.Level{Effort: word(args).level()})
	case name == "model" && args != "":
		return c.session.Steer(ctx, session.ModelChoice{})
	}
	return engine.Answer{}
}

// exists reports whether the user has a skill or a command of that name.
func (c *pluginCall) exists(name string) bool { return slices.Contains(c.Commands, name) }

// callSkill answers the model's call of a skill, before that loads.
func (c *pluginCall) callSkill(ctx context.Context) engine.Answer {
	name := string(c.e.Skill)
	effort, ok := session.EffortSkill(name)
	if !ok {
		return engine.Answer{}
	}
	return c.session.Steer(ctx, session.EffortCall{Agent: c.e.AgentID, Effort: effort, Exists: c.exists(name)})
}

// skill describes a skill that has loaded. One of a plugin may have been called by
// its bare name. Its frontmatter is read from its file, since a managed machine
// shows a plugin none.
func (c *pluginCall) skill(agent, name, args string) session.Skill {
	name = strings.TrimPrefix(name, "/")
	known := append(slices.Clone(c.Commands), session.PhaseSkill)
	if !c.exists(name) {
		if i := slices.IndexFunc(known, func(full string) bool { return strings.HasSuffix(full, ":"+name) }); i >= 0 {
			name = known[i]
		}
	}
	skill := session.Skill{Agent: agent, Name: name, Args: args}
	own := c.host.place(c.engine.Place()).SkillRoute(name)
	skill.Route.Effort = own.Effort
	if model, err := c.setup.Policy.ParseModel(string(own.Model)); err == nil { // "inherit" is no model
		skill.Route.Model = model
	}
	return skill
}

// declare answers the model's call of the route tool.
func (c *pluginCall) declare(ctx context.Context) engine.Answer {
	return c.session.Steer(ctx, session.Declaration{
		Agent:  c.e.AgentID,
		Phase:  string(c.e.Phase),
		Effort: string(c.e.Effort),
		Clear:  c.e.Clear,
	})
}
