package learn_test

import (
	"fmt"
	"testing"

	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/learn"
	"example.com/router/internal/testenv"
)

func BenchmarkPretrainTranscripts(b *testing.B) {
	dir, folder, size := b.TempDir(), b.TempDir(), 0
	for i := range 100 {
		s := transcripttest.New(fmt.Sprint("s", i), dir).Busy(6)
		s.Save(b, folder)
		size += len(s.Text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		newUser(b, dir).pretrain(learn.Options{Transcripts: folder})
	}
}

func BenchmarkPretrainCommits(b *testing.B) {
	for _, n := range []int{2_500, 10_000, 40_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			repo := testenv.NewRepo(b, "shop")
			repo.MakeUpHistory(n)
			for b.Loop() {
				if s := newUser(b, repo.Dir).pretrain(learn.Options{}); s.Commits.Added != n {
					b.Fatalf("%+v", s)
				}
			}
			b.ReportMetric(float64(n*b.N)/b.Elapsed().Minutes(), "commits/min")
		})
	}
}
