package e2e

import (
	"fmt"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
)

func (h *Host) defineSkill(name, frontmatter string) {
	text := fmt.Sprintf("---\nname: %s\ndescription: A skill.\n%s\n---\nWork.\n", name, frontmatter)
	h.Write(h.Path("skills/"+name+"/SKILL.md"), text)
}

// efforts returns the routes of one model at each of the efforts.
func efforts(model, list string) (routes []string) {
	for effort := range strings.FieldsSeq(list) {
		routes = append(routes, model+"@"+effort)
	}
	return routes
}

func TestOneSlotForATurn(t *testing.T) { onBothMachines(t, oneSlotForATurn) }

func oneSlotForATurn(_ *testing.T, h *Host) {
	h.Configure(`{"skills": {"audit": "verify"}}`)
	h.defineSkill("audit", "")
	h.defineSkill("plain", "")
	h.defineSkill("deep", "effort: xhigh")
	h.defineSkill("effort-max", "")

	h.API.Script(rote, Skill("model-router:phase", "plan"), Bash("true"), Skill("audit", ""),
		Skill("plain", ""), Skill("effort-max", ""), Skill("deep", ""))
	h.Claude(rote)
	h.Want(rote, efforts("opus", "low xhigh xhigh high low max xhigh")...)

	// Another skill does not empty the slot that a prompt rule filled.
	h.API.Script("ultrathink", Skill("plain", ""), Skill("audit", ""))
	h.Claude("ultrathink", "--continue")
	h.Want("ultrathink", efforts("opus", "max max high")...)

	h.Claude("/audit the first thing")
	h.Want("the first thing", "opus@high")
	h.Claude("/deep commit it at once", "--continue")
	h.Want("at once", "opus@xhigh")
	h.Claude("push the branch", "--continue")
	h.Want("push the branch", "opus@low")
}

func TestNoAnswerClaimsAChangeThatIsDropped(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.Script(rote,
		Use(routeTool, Input{"phase": "plan"}), Skill("effort-high", ""), Skill("model-router:phase", "high"))
	h.Claude(rote)
	h.Want(rote, efforts("opus", "low low low high")...)
	sent := h.API.Requests(rote)
	contains(t, sent[1].Results[0], "still low", "model-router:phase")
	contains(t, sent[2].Body, "Launching skill: effort-high", `the args \"high\"`)
}

func TestRouteToolWhereTheModelTakesIt(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.defineSkill("effort-max", "")
	h.API.Script(rote,
		Use(routeTool, Input{"phase": "plan"}), Skill("effort-max", ""), Use(routeTool, Input{"clear": true}))
	h.Claude(rote, "--model", string(olderOpus()))
	// On such a model a guess does not go below the default, since coming back would lose the cache.
	h.Want(rote, efforts(short(olderOpus()), "high xhigh max high")...)
	sent := h.API.Requests(rote)
	contains(t, sent[1].Results[0], "goes on "+short(olderOpus())+" xhigh")
	if strings.Contains(sent[2].Body, "Base directory for this skill") {
		t.Error("effort-max was loaded, where an answer in place would do")
	}
}

func TestTypedEffortWhenHeadless(t *testing.T) { onBothMachines(t, typedEffortWhenHeadless) }

func typedEffortWhenHeadless(_ *testing.T, h *Host) {
	h.Claude("/effort-high " + rote)
	h.Want(rote, "opus@high")
}

func TestPinBeatsADeclaration(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Env = append(h.Env, "ROUTER_PIN=effort=high")
	h.API.Script(rote, Use(routeTool, Input{"effort": "low"}), Skill("model-router:phase", "escalate"))
	h.Claude(rote)
	h.Want(rote, times(3, "opus@high")...)
	contains(t, h.API.Requests(rote)[1].Results[0], "stays "+h.Short(models.Opus)+" high")
	contains(t, h.Claude("/route off"), "route: user-only command")
}
