package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/router/swarm"
)

const swarmBlock = "From other agents, not from the user"

// swarmTurn runs a turn in which nothing but agents and the swarm is allowed.
func (h *Host) swarmTurn(prompt string, flags ...string) {
	h.t.Helper()
	flags = append(flags, "-p", "--permission-mode", "default")
	flags = append(flags, "--allowedTools", "Agent", "Bash(router swarm *)", "mcp__router")
	h.run(prompt, h.claude, flags...)
}

func swarmHost(t *testing.T) *Host {
	h := Installed(t)
	h.putRouterOnPath()
	return h
}

func (h *Host) onlyHandoff() swarm.Handoff {
	h.t.Helper()
	var list struct{ Handoffs []swarm.Handoff }
	out := h.Router("swarm", "handoffs", "--all", "--json")
	if err := json.Unmarshal([]byte(out), &list); err != nil || len(list.Handoffs) != 1 {
		h.t.Fatalf("handoffs: %v, %v", list, err)
	}
	return list.Handoffs[0]
}

// lastRequest returns the request that holds all that a prompt's tools answered.
func (h *Host) lastRequest(cue string) Request {
	h.t.Helper()
	requests := h.API.Requests(cue)
	if len(requests) == 0 {
		h.t.Fatalf("no request for %q", cue)
	}
	return requests[len(requests)-1]
}

func (h *Host) wantSeen(cue, text string, times int) {
	h.t.Helper()
	last := h.lastRequest(cue)
	if got := strings.Count(last.Body, text); got != times {
		h.t.Errorf("%s saw %q %d times, want %d; its last results: %q", cue, text, got, times, last.Results)
	}
}

func TestTwoSubAgentsCompleteAHandoff(t *testing.T) {
	t.Parallel()
	h := swarmHost(t)
	h.API.Script("FIRST", Bash("router swarm join"), Agent("general-purpose", "CODER"))
	h.API.Script("CODER",
		Bash(`router swarm handoff tester "test the login flow" '{"decisions": ["tokens last an hour"]}'`),
		Bash("router swarm broadcast merged"))
	h.swarmTurn("FIRST")
	offered, coder := h.onlyHandoff(), h.lastRequest("CODER")
	if offered.From != coder.Agent {
		t.Errorf("the handoff is from %q, want the sub-agent's id %q", offered.From, coder.Agent)
	}
	h.wantSeen("FIRST", "context from "+coder.Agent, 1)

	h.Router("swarm", "send", coder.Session, "sent between turns")
	h.API.Script("SECOND", append(Agent("general-purpose", "TESTER"), Agent("general-purpose", "BYSTANDER")...))
	h.API.Script("BYSTANDER", Bash("echo router swarm messages"), Bash("ls"))
	h.API.Script("TESTER", Bash("router swarm join --as tester"),
		Bash("router swarm accept-handoff "+offered.ID+" --as tester"),
		Bash("router swarm complete-handoff "+offered.ID+` '{"success": true}' --as tester`))
	h.swarmTurn("SECOND", "--continue")

	if done := h.onlyHandoff(); done.Status != swarm.Completed {
		t.Errorf("the handoff is %s: %q", done.Status, h.lastRequest("TESTER").Results)
	}
	h.wantSeen("TESTER", swarmBlock, 1)
	h.wantSeen("TESTER", "handoff from "+coder.Agent+" (high)", 1)
	h.wantSeen("TESTER", "tokens last an hour", 1)
	h.wantSeen("BYSTANDER", swarmBlock, 0)
	h.wantSeen("BYSTANDER", "host-agent", 0)
	h.wantSeen("SECOND", "sent between turns", 1)
	if agents := h.Router("swarm", "agents", "--json"); strings.Count(agents, `"live":false`) != 3 {
		t.Errorf("want the session and both sub-agents to have left: %s", agents)
	}
}

func TestASubAgentHasItsOwnIdentityOverMCP(t *testing.T) {
	t.Parallel()
	h := swarmHost(t)
	h.Router("swarm", "broadcast", "main is red")
	h.API.Script("MAIN", Agent("general-purpose", "WORKER"))
	h.API.Script("WORKER", Use("mcp__router__swarm_handoff", Input{"to": "tester", "description": "test it"}))
	server := Input{"command": h.Binary(), "args": []string{"mcp", "--tools", "swarm"}}
	h.swarmTurn("MAIN", "--mcp-config", encode(Input{"mcpServers": Input{"router": server}}))
	if got, want := h.onlyHandoff().From, h.lastRequest("WORKER").Agent; got != want {
		t.Errorf("the handoff is from %q, want %q", got, want)
	}
	h.wantSeen("WORKER", "main is red", 1)
	h.wantSeen("MAIN", "main is red", 0)
}

const swarmIntroduction = "Agents in this project share a swarm"

func TestASubAgentIsToldOfASwarmAndReachedByItsType(t *testing.T) {
	t.Parallel()
	h := swarmHost(t)
	h.Write(h.Path("agents/tester.md"), "---\nname: tester\ndescription: Runs tests\n---\nYou test.")
	h.API.Script("BEFORE", Agent("tester", "ALONE"))
	h.swarmTurn("BEFORE")
	h.wantSeen("ALONE", swarmIntroduction, 0)

	h.Router("swarm", "handoff", "tester", "test the login flow", "--as", "coder")
	id := h.onlyHandoff().ID
	h.API.Script("AFTER", Agent("general-purpose", "BYSTANDER"), Agent("tester", "TESTER"))
	h.API.Script("BYSTANDER", Bash("ls"))
	h.API.Script("TESTER", Bash("router swarm accept-handoff "+id), Bash("router swarm complete-handoff "+id))
	h.swarmTurn("AFTER")

	h.wantSeen("BYSTANDER", swarmIntroduction, 1)
	h.wantSeen("BYSTANDER", swarmBlock, 0)
	h.wantSeen("TESTER", swarmIntroduction, 1)
	h.wantSeen("TESTER", "handoff from coder", 1)
	if done := h.onlyHandoff(); done.Status != swarm.Completed {
		t.Errorf("the handoff is %s: %q", done.Status, h.lastRequest("TESTER").Results)
	}
}

// The sub-agent is running when the swarm begins, and never calls it.
func TestARunningSubAgentGetsWhatIsSentToItsType(t *testing.T) {
	t.Parallel()
	h := swarmHost(t)
	h.Write(h.Path("agents/tester.md"), "---\nname: tester\ndescription: Runs tests\n---\nYou test.")
	h.API.Script("MAIN", append(Agent("tester", "TESTER"), Agent("general-purpose", "CODER")...))
	h.API.Script("TESTER", Bash("touch started; until [ -e sent ]; do sleep 0.1; done"), Bash("ls"))
	h.API.Script("CODER",
		Bash("until [ -e started ]; do sleep 0.1; done"),
		Bash("router swarm send tester 'the fix is in' && touch sent"))
	h.Claude("MAIN")

	h.wantSeen("TESTER", swarmIntroduction, 1)
	h.wantSeen("TESTER", "the fix is in", 1)
}
