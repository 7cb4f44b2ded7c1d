package e2e

import (
	"encoding/json"
	"slices"
	"testing"
	"time"
)

// BenchmarkTurn times a headless run of one turn with 50 tool calls, on machines that
// take turns. It reports the median seconds of each, for the turn as the host times it
// and for the whole run, and the size of the first request.
func BenchmarkTurn(b *testing.B) {
	machines := []struct {
		name      string
		host      *Host
		turn, run []float64
	}{
		{name: "without", host: New(b)},
		{name: "empty-plugin", host: withEmptyPlugin(b)},
		{name: "plugin", host: Installed(b)},
		{name: "settings-hooks", host: Installed(b, "--settings-hooks")},
	}
	for _, m := range machines {
		m.host.API.Script(rote, slices.Repeat([]Reply{Bash("true")}, 50)...)
		m.host.Claude(rote) // the first run fills the host's caches
	}
	for b.Loop() {
		for i := range machines {
			m, start := &machines[i], time.Now()
			var result struct {
				Turn float64 `json:"duration_ms"`
			}
			if err := json.Unmarshal([]byte(m.host.Claude(rote, "--output-format", "json")), &result); err != nil {
				b.Fatal(err)
			}
			m.run = append(m.run, time.Since(start).Seconds())
			m.turn = append(m.turn, result.Turn/1000)
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for _, m := range machines {
		b.ReportMetric(median(m.turn), m.name+"-turn-s")
		b.ReportMetric(median(m.run), m.name+"-run-s")
		b.ReportMetric(float64(len(m.host.API.Requests(rote)[0].Body)), m.name+"-bytes")
	}
}

// withEmptyPlugin returns a machine with a plugin that hears the same events as the
// router's, and does nothing with them.
func withEmptyPlugin(b testing.TB) *Host {
	h := New(b)
	h.Write(h.Path("skills/empty/.claude-plugin/plugin.json"), `{"name": "empty"}`)
	h.Write(h.Path("skills/empty/hooks/hooks.json"), `{"modules": ["./register.ts"]}`)
	source := "export const register = on => {\n"
	for _, event := range []string{
		"session.start", "session.end", "prompt.submit", "turn.start", "turn.complete",
		"agent.spawn", "tool.call", "tool.check",
	} {
		source += "on('" + event + "', ($, e, next) => next(e))\n"
	}
	source += "on('turn.step', async function* ($, e, next) { return yield* next(e) })\n}\n"
	h.Write(h.Path("skills/empty/hooks/register.ts"), source)
	return h
}
