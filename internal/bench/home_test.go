package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/trajectories"
)

// A home is a user whose bank holds one project of some size. That is the worst
// case: more projects mean smaller vector files.
type home struct{ dir, project string }

func (h home) env() []string { return []string{"HOME=" + h.dir, "USERPROFILE=" + h.dir, "USER=bench"} }

func (h home) app(b *testing.B) *engine.Engine {
	b.Helper()
	env := map[string]string{"HOME": h.dir, "USERPROFILE": h.dir}
	a, err := claudecode.NewEngine(h.project, func(name string) string { return env[name] })
	must(b, err)
	b.Cleanup(func() { a.Close() })
	return a
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// atEachSize runs a benchmark for each size in BENCH_SIZES. The homes are kept in
// BENCH_DIR if that is set, since the largest takes minutes to fill.
func atEachSize(b *testing.B, f func(*testing.B, home)) {
	root, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("BENCH_DIR"), b.TempDir()))
	must(b, err)
	for name := range strings.FieldsSeq(cmp.Or(os.Getenv("BENCH_SIZES"), "5000")) {
		size, err := strconv.Atoi(name)
		must(b, err)
		b.Run(name, func(b *testing.B) {
			h := home{filepath.Join(root, name), filepath.Join(root, name, "project")}
			if a := h.app(b); !a.HasBank() {
				fill(b, a, size)
			}
			f(b, h)
		})
	}
}

// fill gives a new user three years of work.
func fill(b *testing.B, a *engine.Engine, size int) {
	const batch, span = 2000, 3 * 365 * 24 * time.Hour
	must(b, errors.Join(os.MkdirAll(filepath.Join(a.Dir, ".git"), 0o700), os.MkdirAll(a.Host.Dir(), 0o700)))
	must(b, os.WriteFile(a.ConfigPath(), fmt.Appendf(nil, `{"bank": {"maxTrajectories": %d}}`, 10*size), 0o600))
	bank, err := a.Bank(b.Context())
	must(b, err)
	work, start := corpus.New(1), time.Now().Add(-span)
	for done := 0; done < size; {
		var ts []trajectories.Trajectory
		for ; len(ts) < batch && done < size; done++ {
			ts = append(ts, work.Trajectory(a.Project(), start.Add(span/time.Duration(size)*time.Duration(done+1))))
		}
		_, err := bank.Record(b.Context(), ts...)
		must(b, err)
	}
	_, err = bank.Consolidate(b.Context())
	must(b, errors.Join(err, a.Close()))
}
