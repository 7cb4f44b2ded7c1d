package reasoningbank_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func changing(paths ...string) (files []trajectories.File) {
	for _, path := range paths {
		files = append(files, trajectories.File{Path: path, Added: 1})
	}
	return files
}

func commitOf(n int, paths ...string) trajectories.Trajectory {
	return trajectories.Trajectory{
		ID: fmt.Sprint("commit-", n), Kind: trajectories.KindCommit, Project: here,
		Task: fmt.Sprint("Change number ", n),
		Time: epoch.Add(time.Duration(n) * time.Minute), Steps: trajectories.Steps{Files: changing(paths...)},
	}
}

// mending is a turn that saw a check fail, changed some files and ran it again.
func mending(id, task, command string, outcome trajectories.Outcome, paths ...string) trajectories.Trajectory {
	t := turnOf(task)
	t.ID = id
	t.Time = epoch
	t.Verdict = trajectories.Stated(outcome, "")
	t.Steps = trajectories.Steps{Edits: 1, Files: changing(paths...), Commands: []trajectories.Command{
		{Line: command, Check: true, Outcome: trajectories.Failure, Error: "panic: assignment to entry in nil map"},
		{Line: command, Check: true, Outcome: outcome, Edits: 1},
	}}
	return t
}

func lessonsOf(t testing.TB, bank *reasoningbank.Bank) []trajectories.Lesson {
	t.Helper()
	lessons, err := bank.Lessons(t.Context(), reasoningbank.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(lessons, func(a, b trajectories.Lesson) int { return strings.Compare(a.Text+a.ID, b.Text+b.ID) })
	return lessons
}

func wantLessons(t *testing.T, bank *reasoningbank.Bank, want ...string) {
	t.Helper()
	var got []string
	for _, l := range lessonsOf(t, bank) {
		got = append(got, l.Text)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("lessons (-want +got):\n%s", diff)
	}
}

const (
	checkLesson   = "`go test ./auth` is a check that has passed here."
	fixLesson     = "`go test ./auth` failed, and passed after a change to `auth/session.go`."
	pitfallLesson = "A change to `auth/session.go` left `go test ./auth` failing."
)

func loginFix(outcome trajectories.Outcome) trajectories.Trajectory {
	return mending("login", "fix the flaky login test", "go test ./auth 2>&1", outcome, "auth/session.go")
}

func TestWhatATrajectoryTeaches(t *testing.T) {
	type attempt = trajectories.Trajectory
	for name, c := range map[string]struct {
		change func(*attempt)
		want   []string
	}{
		"a fix": {change: func(*attempt) {}, want: []string{checkLesson, fixLesson}},
		"a failure": {
			change: func(t *attempt) { *t = loginFix(trajectories.Failure) },
			want:   []string{pitfallLesson},
		},
		"a correction, beside a check that may always have failed": {
			change: func(t *attempt) {
				*t = loginFix(trajectories.Failure)
				t.Verdict.Sign = trajectories.SignCorrection
			},
		},
		"a plain pass": {
			change: func(t *attempt) { t.Steps.Commands = t.Steps.Commands[1:] },
			want:   []string{checkLesson},
		},
		"a flake": {change: func(t *attempt) { t.Steps.Commands[0].Edits = 1 }, want: []string{checkLesson}},
		"a sweeping fix": {
			change: func(t *attempt) { t.Steps.Files = changing(strings.Split("abcdefghi", "")...) },
			want:   []string{checkLesson},
		},
		"a wide fix": {
			change: func(t *attempt) { t.Steps.Files = changing("d", "c", "b", "a") },
			want:   []string{checkLesson, "`go test ./auth` failed, and passed after a change to `a`, `b`, `c` and 1 more."},
		},
		"a trimmed failure": {
			change: func(t *attempt) { t.Steps.Commands[0].Line += " | grep FAIL | tail -5" },
			want:   []string{checkLesson, fixLesson},
		},
		"an unchecked end": {change: func(t *attempt) { t.Steps.Edits = 2 }},
		"no verdict":       {change: func(t *attempt) { t.Verdict = trajectories.Verdict{} }},
		"a poor success":   {change: func(t *attempt) { t.Verdict.Quality = 0.59 }},
		"a teammate's":     {change: func(t *attempt) { t.Origin = "team:other" }},
		"a revert": {
			change: func(t *attempt) {
				t.Verdict = trajectories.Verdict{Outcome: trajectories.Failure, Sign: trajectories.SignRevert}
			},
			want: []string{"A change to `auth/session.go` was reverted."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			bank, turn := emptyBank(t), loginFix(trajectories.Success)
			c.change(&turn)
			mustRecord(t, bank, turn)
			wantLessons(t, bank, c.want...)
		})
	}
}

func TestFilesThatChangeTogether(t *testing.T) {
	bank := emptyBank(t)
	mustRecord(t, bank, commitOf(1, "api.proto", "api.pb.go"), commitOf(2, "api.proto", "api.pb.go", "README"))
	wantLessons(t, bank)
	mustRecord(t, bank, commitOf(3, "api.proto", "api.pb.go"))
	const oneWay = "`api.proto` usually changes along with `api.pb.go`."
	wantLessons(t, bank, oneWay, "`api.pb.go` usually changes along with `api.proto`.")
	mustRecord(t, bank, commitOf(4, "api.pb.go"), commitOf(5, "api.pb.go"), commitOf(6, "api.pb.go"))
	wantLessons(t, bank, oneWay)
}

func TestLessonsAreTakenBackUnderOtherOptions(t *testing.T) {
	dir := t.TempDir()
	lax := openAt(t, dir, reasoningbank.Options{DistillationThreshold: 0.1, Namespace: "first"})
	turn := loginFix(trajectories.Success)
	turn.Verdict.Quality = 0.2
	mustRecord(t, lax, turn)
	wantLessons(t, lax, checkLesson, fixLesson)

	strict := openAt(t, dir, reasoningbank.Options{})
	mustRecord(t, strict, loginFix(trajectories.Failure))
	wantLessons(t, strict, pitfallLesson)
}

func drawTrajectory(t *rapid.T) trajectories.Trajectory {
	n := rapid.IntRange(0, 14).Draw(t, "id")
	paths := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a.go", "b.go", "c.go"}), 1, 3, rapid.ID).Draw(t, "paths")
	if rapid.Bool().Draw(t, "commit") {
		return commitOf(n, paths...)
	}
	outcomes := []trajectories.Outcome{trajectories.Success, trajectories.Failure, trajectories.Unknown}
	turn := mending(fmt.Sprint("turn-", n),
		rapid.SampledFrom([]string{"mend the parser", "repair the cache"}).Draw(t, "task"),
		rapid.SampledFrom([]string{"make test", "go vet"}).Draw(t, "command"),
		rapid.SampledFrom(outcomes).Draw(t, "outcome"), paths...)
	turn.Time = epoch.Add(time.Duration(rapid.IntRange(0, 5).Draw(t, "time")) * time.Hour)
	return turn
}

// Whatever was revised or removed on the way, and in whatever order, the lessons
// are those of the trajectories that are left. They also survive an export.
func TestLessonsFollowFromTheTrajectories(t *testing.T) {
	worn, fresh, imported := emptyBank(t), emptyBank(t), emptyBank(t)
	testenv.Property(t, func(rt *rapid.T) {
		for _, next := range rapid.SliceOfN(rapid.Custom(drawTrajectory), 1, 12).Draw(rt, "changes") {
			if rapid.IntRange(0, 4).Draw(rt, "remove") == 0 {
				removeAll(t, worn, next)
			} else {
				mustRecord(t, worn, next)
			}
		}
		left := trajectoriesOf(t, worn)
		mustRecord(t, fresh, left...)
		export := bytes.NewReader(exportOf(t, worn))
		if _, err := imported.Import(t.Context(), export, reasoningbank.ImportOptions{}); err != nil {
			rt.Fatal(err)
		}
		for _, bank := range []*reasoningbank.Bank{fresh, imported} {
			if diff := cmp.Diff(lessonsOf(t, worn), lessonsOf(t, bank)); diff != "" {
				rt.Fatal(diff)
			}
		}
		for _, bank := range []*reasoningbank.Bank{worn, fresh, imported} {
			removeAll(t, bank, left...)
			if len(lessonsOf(t, bank)) > 0 {
				rt.Fatalf("an empty bank has the lessons %v", lessonsOf(t, bank))
			}
		}
	})
}

func trajectoriesOf(t testing.TB, bank *reasoningbank.Bank) []trajectories.Trajectory {
	t.Helper()
	all, err := bank.Trajectories(t.Context(), reasoningbank.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func removeAll(t testing.TB, bank *reasoningbank.Bank, ts ...trajectories.Trajectory) {
	t.Helper()
	if err := bank.Update(t.Context(), func(tx *reasoningbank.Tx) error {
		for _, gone := range ts {
			if _, err := tx.Remove(gone.ID); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

// history is commits in which a file and its test change together.
func history(from, n int) (commits []trajectories.Trajectory) {
	for i := from; i < from+n; i++ {
		stem := fmt.Sprintf("pkg%d/file%d", i%17, i%29)
		commits = append(commits, commitOf(i, stem+".go", stem+"_test.go", fmt.Sprintf("docs/page%d.md", i%101)))
	}
	return commits
}

func BenchmarkDistill(b *testing.B) {
	b.Run("a turn", func(b *testing.B) {
		bank := emptyBank(b)
		for i := 0; b.Loop(); i++ {
			task := fmt.Sprint("fix test ", i)
			turn := mending(fmt.Sprint(i), task, "go test ./...", trajectories.Success, "a.go", "a_test.go")
			turn.Time = epoch.Add(time.Duration(i) * time.Second)
			mustRecord(b, bank, turn)
		}
	})
	b.Run("500 commits", func(b *testing.B) {
		bank := emptyBank(b)
		for i := 0; b.Loop(); i += 500 {
			mustRecord(b, bank, history(i, 500)...)
		}
	})
}
