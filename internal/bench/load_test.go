package bench

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
)

// BenchmarkPromptDuringPretrain routes one prompt after another for as long as
// another process learns from 10,000 commits.
func BenchmarkPromptDuringPretrain(b *testing.B) {
	router, work, repo := buildRouter(b), freshWork(), testenv.NewRepo(b, "shop")
	repo.MakeUpHistory(10_000)
	atEachSize(b, func(b *testing.B, h home) {
		var times []time.Duration
		for b.Loop() {
			// The copy takes the commits, and still knows the project by its first path.
			copied := home{b.TempDir(), h.project}
			must(b, os.CopyFS(copied.dir, os.DirFS(h.dir)))
			pretrain := copied.command(router, "pretrain", "--no-transcripts", repo.Dir)
			pretrain.Env = append(pretrain.Env, "PATH="+os.Getenv("PATH"))
			done := make(chan error, 1)
			go func() { done <- pretrain.Run() }()
			for len(done) == 0 {
				times = append(times, timed(b, routedPrompt().command(b, router, copied, work)))
			}
			must(b, <-done)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(len(times)), "prompts")
		b.ReportMetric(median(times), "ms")
		b.ReportMetric(percentile(times, 99), "p99-ms")
	})
}

// BenchmarkPaste routes a prompt that ends in 10 MB of a log, sent through a pipe.
// It sets what that adds beside what reading it adds to a program that does no more.
func BenchmarkPaste(b *testing.B) {
	const line = "2026-03-01T09:00:00Z WARN worker 7: \"sync\" timed out after 30 s\n"
	router, work, paste := buildRouter(b), freshWork(), strings.Repeat(line, 10e6/len(line))
	reader := buildReference(b, "reader")
	atEachSize(b, func(b *testing.B, h home) {
		var long, short, readLong, readNone []time.Duration
		for b.Loop() {
			task, _ := work.Prompt()
			event := routedPrompt().event(h, task).(map[string]any)
			event["text"] = task + "\n" + paste
			data, err := json.Marshal(event)
			must(b, err)
			hook, read := h.command(router, "hook"), h.command(reader)
			hook.Stdin, read.Stdin = bytes.NewReader(data), bytes.NewReader(data)
			long, readLong = append(long, timed(b, hook)), append(readLong, timed(b, read))
			short = append(short, timed(b, routedPrompt().command(b, router, h, work)))
			readNone = append(readNone, timed(b, h.command(reader)))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(long), "ms")
		b.ReportMetric(median(long)-median(short), "added-ms")
		b.ReportMetric(median(readLong)-median(readNone), "reading-ms")
	})
}

// BenchmarkCommand times the commands that no session waits for.
func BenchmarkCommand(b *testing.B) {
	router, out := buildRouter(b), filepath.Join(b.TempDir(), "out")
	atEachSize(b, func(b *testing.B, h home) {
		for _, c := range []struct {
			name string
			args []string
		}{
			{"report", []string{"report"}},
			{"export", []string{"export", "--force", out}},
			{"doctor", []string{"doctor"}},
			{"maintain", []string{"maintain"}},
			{"memory-list", []string{"memory", "list"}},
		} {
			b.Run(c.name, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					times = append(times, timed(b, h.command(router, c.args...)))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(times), "ms")
			})
		}
	})
}
