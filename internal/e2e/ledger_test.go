package e2e

import (
	"encoding/json"
	"math"
	"testing"

	"example.com/router/internal/engine"
)

func decoded[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func TestTheLedgerAndTheLogAgreeWithTheHost(t *testing.T) {
	t.Parallel()
	const task, errand = "add a retry flag to the upload command", "find where uploads are retried"
	h := Installed(t)
	h.Configure(`{"judge": false, "secondOpinion": false}`) // the host counts their requests too
	h.API.SetContext(40_000)
	h.API.SetCacheWrites(3000)
	h.API.Script(task, Agent("Explore", errand), Bash("true"))
	want := decoded[struct {
		Cost float64 `json:"total_cost_usd"`
	}](t, h.Claude(task, "--output-format", "json")).Cost
	agrees := func(what string, got float64) {
		if want == 0 || math.Abs(got/want-1) > 0.005 {
			t.Errorf("%s says $%v, and the host $%v", what, got, want)
		}
	}
	h.Router("pretrain") // for whatever the host wrote as it exited
	agrees("metrics", decoded[struct{ Cost float64 }](t, h.Router("metrics", "--json")).Cost)

	log := decoded[[]engine.LogEntry](t, h.Router("log", "--json"))
	if len(log) != 2 || log[1].Agent != "Explore" {
		t.Fatalf("got %+v, want a turn and its sub-agent", log)
	}
	var total float64
	for i, cue := range []string{task, errand} {
		if sent := h.API.Requests(cue)[0].Route; log[i].Route != sent || log[i].Cost == nil {
			t.Fatalf("got %+v, want %s and a cost", log[i], sent)
		}
		total += *log[i].Cost
	}
	agrees("the log", total)
}

func TestLiftsStopOnceTheAllowanceIsSpent(t *testing.T) {
	t.Parallel()
	const (
		costly = "design the architecture of the upload service, and weigh the options"
		next   = "design the architecture of the billing service, and weigh the options"
		asked  = "design the architecture of the search service, ultrathink"
	)
	h := Installed(t)
	h.API.SetCacheWrites(150_000) // $0.75 for each request, of which a third is the lift's
	steps := make([]Reply, 25)
	for i := range steps {
		steps[i] = Bash("true")
	}
	h.API.Script(costly, steps...)
	h.Claude(costly)
	if sent := h.API.Requests(costly)[0]; sent.Effort != "high" {
		t.Fatalf("the first design went on %s, so this test shows nothing", sent.Route)
	}
	h.Claude(next)
	h.Want(next, "opus@medium")
	h.Claude(asked)
	h.Want(asked, "opus@max")
	contains(t, h.Router("report"), "allowance")
}
