package learn_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"example.com/router/internal/learn"
	"example.com/router/internal/testenv"
	"example.com/router/trajectories/transcript/transcripttest"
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
	for _, n := range []int{2_500, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			repo := testenv.NewRepo(b, "shop")
			git := exec.Command("git", "-C", repo.Dir, "fast-import", "--quiet")
			git.Stdin = bytes.NewReader(madeUpHistory(n))
			if out, err := git.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			for b.Loop() {
				if s := newUser(b, repo.Dir).pretrain(learn.Options{}); s.Commits.Added != n {
					b.Fatalf("%+v", s)
				}
			}
			b.ReportMetric(float64(n*b.N)/b.Elapsed().Minutes(), "commits/min")
		})
	}
}

// madeUpHistory returns n commits of two files each, for git fast-import.
func madeUpHistory(n int) []byte {
	verbs := strings.Fields("Add Fix Remove Rename Document Test Cache Validate Log Simplify")
	nouns := strings.Fields("cart price invoice session token upload queue worker schema report filter export coupon address refund " +
		"search index locale theme webhook retry timeout cursor batch")
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	var stream []byte
	for i := range n {
		message := fmt.Sprintf("%s the %s %s in %s %s", pick(verbs), pick(nouns), pick(nouns), pick(nouns), pick(nouns))
		stream = fmt.Appendf(stream, "commit refs/heads/main\ncommitter test <test@example.com> %d +0000\ndata %d\n%s\n", 1_600_000_000+600*i, len(message), message)
		for range 2 {
			text := strings.Repeat("an old line\n", 100) + message
			stream = fmt.Appendf(stream, "M 644 inline %s/%s.go\ndata %d\n%s\n", pick(nouns), pick(nouns), len(text), text)
		}
	}
	return stream
}
