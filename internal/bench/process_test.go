package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/corpus"
)

// A call is one run of the router. In its arguments TASK and FILE stand for a new
// prompt and a new path each time.
type call struct {
	name  string
	args  string
	event func(h home, task string) any // on standard input
}

func pluginEvent(name string, e map[string]any) func(home, string) any {
	return func(h home, task string) any {
		for _, field := range []string{"text", "prompt", "tool_use_id"} {
			e[field] = task
		}
		return map[string]any{
			"event":   name,
			"session": fmt.Sprint(time.Now().UnixMilli() / 250), // a new one now and then keeps its file at a usual size
			"cwd":     h.project,
			"e":       e,
			"text":    task,
			"model":   opus,
			"aliases": map[string]any{"opus": opus, "sonnet": "claude-sonnet-5-6", "haiku": "claude-haiku-5-5"},
			"info":    map[string]any{"promptId": task},
			"usage":   map[string]any{"context": map[string]any{"tokens": 81_000}},
		}
	}
}

const opus = "claude-opus-5-6"

// routedPrompt is the event that decides a turn's route.
func routedPrompt() call {
	return call{
		"hook-step",
		"hook",
		pluginEvent("turn.step", map[string]any{"model": opus, "effort": "medium"}),
	}
}

func calls() []call {
	return []call{
		{"hook-prompt", "hook", pluginEvent("prompt.submit", map[string]any{"origin": map[string]any{"kind": "composer"}})},
		routedPrompt(),
		{"hook-spawn", "hook", pluginEvent("agent.spawn", map[string]any{
			"subagentType": "general-purpose", "parentModel": opus, "provider": map[string]any{"plugin": "engine"},
		})},
		{name: "route", args: "route --json TASK"},
		{name: "explain", args: "explain TASK"},
		{name: "record", args: "record TASK --model sonnet --effort medium --outcome success"},
		{name: "metrics", args: "metrics"},
		{
			"statusline",
			"statusline",
			func(h home, _ string) any { return map[string]any{"session_id": "s", "cwd": h.project} },
		},
		{name: "pre-command", args: "hooks pre-command TASK"},
		{name: "pre-edit", args: "hooks pre-edit FILE"},
		{name: "post-edit", args: "hooks post-edit FILE --success true"},
		{name: "hooks-metrics", args: "hooks metrics"},
		{name: "swarm-broadcast", args: "swarm broadcast TASK"},
		{name: "swarm-messages", args: "swarm messages"},
		{name: "memory-search", args: "memory search TASK"},
		{name: "version", args: "--version"},
	}
}

// BenchmarkProcess times whole processes. Each run of the router takes its turn
// with an empty Go program, so that both meet the same machine. It reports medians
// and their ratio.
func BenchmarkProcess(b *testing.B) {
	router, work := buildRouter(b), freshWork()
	empty := buildReference(b, "empty")

	atEachSize(b, func(b *testing.B, h home) {
		for _, c := range calls() {
			b.Run(c.name, func(b *testing.B) {
				var ours, floor []time.Duration
				for b.Loop() {
					ours = append(ours, timed(b, c.command(b, router, h, work)))
					floor = append(floor, timed(b, h.command(empty)))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(ours), "ms")
				b.ReportMetric(median(ours)/median(floor), "x-empty")
				reportMemory(b, c.command(b, router, h, work))
			})
		}
	})
}

func buildRouter(b *testing.B) string {
	router, err := testenv.BuildRouter(b.TempDir())
	must(b, err)
	return router
}

// buildReference builds a program of testdata, to compare the router with.
func buildReference(b *testing.B, name string) string {
	path := filepath.Join(b.TempDir(), name+".exe") // which Windows needs, and others ignore
	must(b, exec.Command("go", "build", "-o", path, "./testdata/"+name).Run())
	return path
}

// freshWork never gives a task that an earlier run has recorded.
func freshWork() *corpus.Corpus { return corpus.New(uint64(time.Now().UnixNano())) }

func (h home) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = h.project, h.env(), os.Stderr
	return cmd
}

func (c call) command(b *testing.B, router string, h home, work *corpus.Corpus) *exec.Cmd {
	task, _ := work.Prompt()
	args := strings.Fields(c.args)
	for i, arg := range args {
		args[i] = strings.NewReplacer("TASK", task, "FILE", work.File()).Replace(arg)
	}
	cmd := h.command(router, args...)
	if c.event != nil {
		event, err := json.Marshal(c.event(h, task))
		must(b, err)
		r, w, err := os.Pipe()
		must(b, err)
		_, err = w.Write(event)
		must(b, err)
		w.Close()
		b.Cleanup(func() { r.Close() })
		cmd.Stdin = r
	}
	return cmd
}

func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%q: %v", cmd.Args, err)
	}
	return time.Since(start)
}

func median(times []time.Duration) float64 { return percentile(times, 50) }

// percentile returns it in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return float64(times[len(times)*percent/100]) / float64(time.Millisecond)
}
