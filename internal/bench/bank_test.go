package bench

import (
	"errors"
	"testing"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// BenchmarkInProcess times the Go API on a bank that is already open.
func BenchmarkInProcess(b *testing.B) {
	atEachSize(b, func(b *testing.B, h home) {
		a, ctx, work := h.app(b), b.Context(), corpus.New(2)
		bank, err := a.Bank(ctx)
		must(b, err)
		run := func(name string, op func(task string) error) {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					task, _ := work.Prompt()
					must(b, op(task))
				}
			})
		}
		run("retrieve", func(task string) error {
			_, err := bank.Retrieve(ctx, reasoningbank.Search{Project: h.project, Text: task})
			return err
		})
		run("decide", func(task string) error {
			_, err := a.Ask(ctx, engine.Question{Task: task, Brief: true})
			return err
		})
		run("metrics", func(string) error {
			_, err := bank.Metrics(ctx, "", time.Time{})
			return err
		})
		run("metrics-month", func(string) error {
			_, err := bank.Metrics(ctx, h.project, time.Now().AddDate(0, -1, 0))
			return err
		})
		// A turn that changed two files and passed a check, which is all that distils.
		// It is rolled back, so that the bank keeps its size.
		undo := errors.New("undo")
		run("record-and-distil", func(string) error {
			t := work.Trajectory(h.project, time.Now())
			for t.Phase != routing.Implement || t.Verdict.Outcome != trajectories.Success {
				t = work.Trajectory(h.project, time.Now())
			}
			err := bank.Update(ctx, func(tx *reasoningbank.Tx) error {
				if _, err := tx.Record(t); err != nil {
					return err
				}
				return undo
			})
			if errors.Is(err, undo) {
				return nil
			}
			return err
		})
	})
}
