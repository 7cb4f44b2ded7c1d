package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// refreshes is what only a refresh of the prompt cache says.
const refreshes = `"max_tokens":1,`

// hurried returns a machine under keepWarm on which the minutes until a refresh
// take a moment. It learns nothing, so the number of refreshes is the default one.
func hurried(t *testing.T) *Host {
	t.Helper()
	h := Installed(t)
	h.Configure(`{"keepWarm": true, "hooks": {"disabled": ["learn"]}}`)
	h.API.SetContext(100_000)
	h.Env = append(h.Env, "ROUTER_PIN=switch on sonnet high")
	hurry := `sed 's/"refreshInMs":[0-9]*/"refreshInMs":50/'`
	h.Write(h.Path("model-router/bin/router"), "#!/bin/sh\n'"+h.Binary()+"' hook | "+hurry+"\n")
	return h
}

// reportsItsCache reports whether the host has told of its cache in this session.
// The versions that do not cannot refresh it either.
func (h *Host) reportsItsCache() bool {
	state, err := session.NewStore(h.Path("model-router")).Latest(h.Project)
	if err != nil {
		h.t.Fatal(err)
	}
	return state.TTL != 0
}

func TestARefreshKeepsTheRouteAndThePrefixAndStopsAtItsCap(t *testing.T) {
	t.Parallel()
	h := hurried(t)
	term := h.Terminal()
	term.turn(change, "sonnet@high")

	spec, _ := models.Catalog().Lookup(h.Model(models.Sonnet))
	limit := 0
	if h.reportsItsCache() {
		limit = routing.Habits{}.RefreshesAfter(routing.Implement, spec, 5*time.Minute)
	}
	count := func() string {
		return fmt.Sprintf("%d of %d refreshes:\n%s", len(h.API.Aside(refreshes)), limit, term.Screen())
	}
	h.Eventually(func() bool { return len(h.API.Aside(refreshes)) >= limit }, count)
	term.Say("/route why", "phase: ")
	term.Say("/route help", "phases: ")

	sent := h.API.Aside(refreshes)
	if len(sent) != limit {
		t.Errorf("%d refreshes were sent, want %d", len(sent), limit)
	}
	turn := prefixOf(t, h.API.Requests(change)[0])
	for _, refresh := range sent {
		if got := h.Named(refresh.Route); got != "sonnet@high" || prefixOf(t, refresh) != turn {
			t.Errorf("a refresh went on %s, with the same prefix: %t", got, prefixOf(t, refresh) == turn)
		}
	}
}

// prefixOf returns a request's tools, system prompt and first message.
func prefixOf(t *testing.T, req Request) string {
	t.Helper()
	var body struct {
		Tools    json.RawMessage
		System   []struct{ Text string }
		Messages []struct{ Content content }
	}
	if err := json.Unmarshal([]byte(req.Body), &body); err != nil {
		t.Fatal(err)
	}
	return encode([]any{body.Tools, body.System, body.Messages[0]})
}

func TestRefreshingStopsAfterAMiss(t *testing.T) {
	t.Parallel()
	h := hurried(t)
	h.API.AnswerAside(func(Request) (string, bool) { return "", false })
	term := h.Terminal()
	term.Ask(change)
	if h.reportsItsCache() {
		term.Await("keepWarm has stopped")
	}
	before := len(h.API.Aside(refreshes))
	term.Ask(rote)
	term.Say("/route why", "phase: ")
	if after := len(h.API.Aside(refreshes)); after != before {
		t.Errorf("%d more refreshes were sent", after-before)
	}
}

func TestAHeadlessRunRefreshesNothing(t *testing.T) {
	t.Parallel()
	h := hurried(t)
	binary := h.Path("model-router/bin/router")
	h.Write(binary, "#!/bin/sh\n'"+h.Binary()+"' hook | tee -a '"+h.Path("answers")+"'\n")
	h.Claude(change)
	answers := h.run("", "cat", h.Path("answers"))
	if strings.Contains(answers, "refreshInMs") || len(h.API.Aside(refreshes)) > 0 {
		t.Errorf("a refresh was planned:\n%s", answers)
	}
}
