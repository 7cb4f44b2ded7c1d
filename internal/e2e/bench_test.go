package e2e

import (
	"bytes"
	"os/exec"
	"slices"
	"testing"

	"example.com/router/internal/host/claudecode/models"
)

// BenchmarkTurn times a headless run of one turn with 50 tool calls. It also
// reports the size of the first request, to show what the plugin adds to it.
func BenchmarkTurn(b *testing.B) {
	for _, c := range []struct {
		name string
		host func(testing.TB) *Host
	}{
		{"without", New},
		{"plugin", func(b testing.TB) *Host { return Installed(b) }},
		{"settings-hooks", func(b testing.TB) *Host { return Installed(b, "--settings-hooks") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			h := c.host(b)
			h.API.Script(rote, slices.Repeat([]Reply{Bash("true")}, 50)...)
			h.Claude(rote) // the first run fills the host's caches
			h.cpu = 0
			for b.Loop() {
				h.Claude(rote)
			}
			b.ReportMetric(float64(h.cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(len(h.API.Requests(rote)[0].Body)), "bytes/request")
		})
	}
}

// BenchmarkHook times a whole process that routes one prompt.
func BenchmarkHook(b *testing.B) {
	h := New(b)
	h.teach(debug, "", "opus", "high")
	step := Input{"model": h.Model(models.Opus), "effort": "medium"}
	event := []byte(encode(Input{"event": "turn.step", "session": "s", "text": debug, "e": step}))
	for b.Loop() {
		cmd := exec.Command(h.Binary(), "hook")
		cmd.Dir, cmd.Env, cmd.Stdin = h.Project, h.Env, bytes.NewReader(event)
		if out, err := cmd.Output(); err != nil || !bytes.Contains(out, []byte(`"effort":"high"`)) {
			b.Fatalf("%v: %s", err, out)
		}
	}
}
