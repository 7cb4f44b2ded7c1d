package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/trajectories"
)

// turn enters a prompt, and requires the route that it is sent on.
func (t *Terminal) turn(prompt, route string) {
	t.host.t.Helper()
	t.Ask(prompt)
	t.host.Want(prompt, route)
}

func TestRouteCommand(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	term := h.Terminal()

	// In a terminal the host lifts its own effort for this word, which is no pin.
	term.turn("ultrathink first", "opus@max")
	term.turn(rote, "opus@low")

	term.Say("/route plan", "pinned by /route")
	term.turn("ultrathink on one", "opus@xhigh")
	term.Say("/route model=sonnet low", "waiting for /route switch on")
	term.turn("ultrathink on two", "opus@low")
	term.Say("/route switch on", "· verbose")
	term.turn("ultrathink on three", "sonnet@low")
	term.Say("/route why", "effort lost to pin")
	term.Say("/route off", "· verbose")
	term.turn("commit the fourth change", "opus@medium")
	term.Say("/route on switch off verbose on", "· verbose")
	term.Say("/route clear", "nothing is pinned")
	term.turn("ultrathink on five", "opus@max")
	term.Await("main: " + h.Short(models.Opus) + " max for escalate")
	term.Say("/route sonet", "mechanical, orchestrate")

	term.Say("/route bad", "recorded as a failure")
	verdict := h.recorded("ultrathink on five").Verdict
	if verdict.Outcome != trajectories.Failure || verdict.By != trajectories.ByUser {
		t.Errorf("recorded %+v", verdict)
	}
}

func TestEffortCommandsAndSessionBoundaries(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	term := h.Terminal()

	term.Say("/effort-xhigh", "xhigh effort for the next prompt")
	term.turn("commit the first change", "opus@xhigh")
	term.turn("commit the second change", "opus@low")
	term.Ask("/effort-high commit the third change")
	h.Want("commit the third change", "opus@high")

	term.Say("/effort max", "Set effort level")
	term.turn("commit the fourth change", "opus@max")
	term.Say("/effort auto", "⎿")
	term.turn("commit the fifth change", "opus@low")

	// A pin outlasts compaction, and is not seen by a session beside it or after it.
	term.Say("/route high", "pinned by /route")
	term.Say("/compact", "Compacted")
	term.turn("commit the sixth change", "opus@high")
	h.Claude("commit the seventh change")
	h.Want("commit the seventh change", "opus@low")
	term.Type("/clear")
	h.Eventually(func() bool { return !strings.Contains(term.Screen(), "sixth") }, term.Screen)
	term.turn("commit the eighth change", "opus@low")

	pinned := h.API.Requests("commit the sixth change")[0].Session
	h.Claude("commit the ninth change", "--resume", pinned)
	h.Want("commit the ninth change", "opus@high")
}

func TestWhileATurnRuns(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"guard": "ask"}`)
	h.API.Script(rote, Bash("until test -e signal; do sleep 0.1; done"))
	term := h.Terminal()
	term.Type(rote)
	term.Await(h.Short(models.Opus) + " low · mechanical")
	term.Await("until test")

	// The host runs the command at once, and shows its answer after the turn. A
	// message typed meanwhile is new input, so the effort that follows is sent.
	term.Type("/route high")
	h.Eventually(func() bool {
		state, _ := session.NewStore(h.Path("model-router")).Latest(h.Project)
		return state.Pin.By != ""
	}, term.Screen)
	term.Type("one more thing")
	term.Await("to edit queued")
	h.Write(filepath.Join(h.Project, "signal"), "")
	term.Await("s · done ")
	term.Await("the effort changes with the next prompt")
	h.Want("", "opus@low", "opus@high")
	term.Say("/route clear", "nothing is pinned")

	h.API.Script("push the branch", Bash(critical))
	term.Type("push the branch")
	term.Await("guard rates this command critical")
	h.Want("push the branch", "opus@low")
}

func TestLearningNeedsNoEndOfSession(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"hooks": {"disabled": ["learn"]}}`)
	h.Claude("a turn that was never read")
	metrics := func() string { return h.Router("metrics", "--json") }
	contains(t, metrics(), `"trajectories":0,`)

	h.Configure("{}")
	term := h.Terminal()
	h.Eventually(func() bool { return strings.Contains(metrics(), `"trajectories":1,`) }, metrics)
	term.Ask(rote)
	h.Eventually(func() bool { return strings.Contains(metrics(), `"trajectories":2,`) }, metrics)
}
