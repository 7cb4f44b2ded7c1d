package e2e

import (
	"fmt"
	"slices"
	"testing"
)

const routeTool = "mcp__model-router__route"

func (h *Host) defineAgent(name, frontmatter string) {
	text := fmt.Sprintf("---\nname: %s\ndescription: An agent.\n%s\n---\nWork.\n", name, frontmatter)
	h.Write(h.Path("agents/"+name+".md"), text)
}

func TestSubAgentPrecedence(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.teach("find the parser", "Explore", "haiku", "high")
	h.Configure(`{"agents": {"listed": "mechanical", "fixed": "mechanical", "Plan": "verify", "kit:scout": "explore"}}`)
	h.Env = append(h.Env, "ROUTER_PIN=max")
	h.Write(h.Path("skills/kit/.claude-plugin/plugin.json"), `{"name": "kit"}`)
	h.Write(h.Path("skills/kit/agents/scout.md"), "---\nname: scout\ndescription: An agent.\neffort: high\n---\nWork.\n")
	h.defineAgent("unlisted", "")
	h.defineAgent("listed", "")
	h.defineAgent("fixed", "model: opus\neffort: medium") // the same as the session's, so only the file shows it
	declare := Skill("model-router:phase", "escalate")
	h.API.Script("task for fixed", declare)
	h.API.Script("task for listed", Bash("true"), declare)
	h.API.Script("find the parser now", declare)
	h.API.Script("delegate", slices.Concat(
		Agent("unlisted", "task for unlisted"), Agent("listed", "task for listed"), Agent("fixed", "task for fixed"),
		Agent("kit:scout", "task for scout"), Agent("Plan", "task for Plan"), Agent("Explore", "please find the parser"),
		Agent("Explore", "find the parser now", "model", "opus", "effort", "low"),
	))
	h.Claude("delegate")

	h.Want("task for unlisted", "opus@medium")
	h.Want("task for listed", "haiku@low", "haiku@low", "haiku@max")
	h.Want("task for fixed", times(2, "opus@medium")...)
	h.Want("task for scout", "sonnet@high")
	h.Want("task for Plan", "sonnet@high")
	h.Want("please find the parser", "haiku@high")
	h.Want("find the parser now", times(2, "opus@low")...)
	h.Want("delegate", times(2, "opus@max")...)
}

func TestSubAgentModelFromTheEnvironment(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Env = append(h.Env, "CLAUDE_CODE_SUBAGENT_MODEL=sonnet")
	h.API.Script("delegate", Agent("general-purpose", rote))
	h.Claude("delegate")
	h.Want(rote, "sonnet@low")
}

func TestParallelAndNestedAgentsKeepTheirOwnRoutes(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"agents": {"general-purpose": "verify"}}`)
	var all Reply
	for i := range 3 {
		all = slices.Concat(all,
			Agent("Explore", fmt.Sprint("look ", i), "run_in_background", true),
			Agent("Plan", fmt.Sprint("weigh ", i), "run_in_background", true))
	}
	h.API.Script(rote, slices.Concat(all, Agent("general-purpose", "the outer task")))
	h.API.Script("look ", Bash("true"))
	h.API.Script("the outer task", Agent("Plan", "the inner task"), Skill("model-router:phase", "max"))
	h.Claude(rote)

	h.Want("look ", times(6, "sonnet@medium")...)
	h.Want("weigh ", times(3, "opus@xhigh")...)
	h.Want("the outer task", "sonnet@high", "sonnet@high", "sonnet@max")
	h.Want("the inner task", "opus@xhigh")
	// Neither an agent's declaration nor its notification moves the main loop.
	for _, req := range h.API.Requests("") {
		if req.Agent == "" && h.Named(req.Route) != "opus@low" {
			t.Errorf("the main loop went on %s for %.40q", req.Route, req.Prompt)
		}
	}
}

func TestForksAndWorkflowAgentsAreLeftAlone(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Env = append(h.Env, "CLAUDE_CODE_FORK_SUBAGENT=1")
	h.API.Script("delegate", slices.Concat(
		Agent("fork", "ultrathink in the fork"),
		Use("Workflow", Input{"script": "export const meta = {name: 'w', description: 'd', phases: []}\n" +
			"await agent('ultrathink in the workflow')"}),
	))
	h.Claude("delegate")
	for _, cue := range []string{"in the fork", "in the workflow"} {
		requests := slices.DeleteFunc(h.API.Requests(cue), func(r Request) bool { return r.Agent == "" })
		if len(requests) != 1 || h.Named(requests[0].Route) != "opus@medium" {
			t.Errorf("%s: %d requests, or one that was routed", cue, len(requests))
		}
	}
}

func TestSettingsHooks(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	contains(t, h.Router("install", "--settings-hooks"), "cannot route the main loop")
	h.API.Script(rote,
		Agent("Explore", "find the parser"), Agent("Plan", "weigh the options", "model", "sonnet"),
		Agent("Explore", "find the parser"))
	h.Claude(rote)
	h.Want(rote, times(4, "opus@medium")...)
	h.Want("weigh the options", "sonnet@xhigh")
	h.wantRetry("find the parser")
	if agent := h.recorded("weigh the options"); agent.Source.Effort != "default" {
		t.Errorf("the sub-agent was recorded with sources %+v", agent.Source)
	}
}

// wantRetry requires that an Explore task was sent twice, the second time higher.
func (h *Host) wantRetry(cue string) {
	h.t.Helper()
	tries := h.API.Requests(cue)
	higher := len(tries) == 2 && h.Named(tries[0].Route) == "sonnet@medium" && tries[1].Route != tries[0].Route
	if !higher || !h.last().Escalated {
		h.t.Errorf("want an escalated second try, got %d tries and %s", len(tries), h.last().Route)
	}
}
