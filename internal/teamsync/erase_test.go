package teamsync

import (
	"strings"
	"testing"

	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/trajectories"
)

// sharedMark returns an author who has sent a task and a lesson with the mark and a
// task without, and a teammate who has fetched them.
func sharedMark(tm *team, role string) (author, teammate *member) {
	author, teammate = tm.joinWithText(role), tm.join(role+"_mate")
	author.work("feed the " + mark)
	author.note("k", "mind the "+mark)
	author.work("kept")
	author.sync()
	teammate.sync()
	teammate.trust(role)
	teammate.sync()
	testenv.Equal(tm.t, "the teammate has the mark", teammate.onDisk(mark), true)
	return author, teammate
}

// wantGoneForGood has the author revise everything and send it again.
func wantGoneForGood(t *testing.T, author, teammate *member) {
	t.Helper()
	teammate.sync()
	testenv.Equal(t, "the teammate has the mark", teammate.onDisk(mark), false)
	for _, attempt := range author.trajectories() {
		attempt.Verdict = trajectories.Stated(trajectories.Failure, "")
		must(author.Bank.Record(t.Context(), attempt))
	}
	author.enable(Options{})
	author.sync()
	teammate.sync()
	testenv.Equal(t, "the server has the mark again", strings.Contains(author.stored(), mark), false)
	testenv.Equal(t, "the teammate has the mark again", teammate.onDisk(mark), false)
}

func testErase(t *testing.T, tm *team) {
	a, b := sharedMark(tm, "a")
	fails(t, errOf(b.erase(Erasure{Source: "a"})), "only a and the owner")
	fails(t, errOf(b.erase(Erasure{Source: "nobody"})), "has sent nothing")

	elsewhere := tm.invite("a")
	want := []Erased{{Project: "api", Source: "a", Trajectories: 1, Lessons: 1}}
	for _, dryRun := range []bool{true, false} {
		erasure := Erasure{Name: "api", Matching: strings.ToUpper(mark), DryRun: dryRun}
		testenv.Equal(t, "erased", must(elsewhere.erase(erasure)), want)
	}
	wantGoneForGood(t, a, b)
	testenv.Equal(t, "left", b.tasks(), []string{"kept"})

	owner := &member{Project: offline(t, "owner"), team: tm, role: pgtest.Admin}
	must(owner.erase(Erasure{Source: "a", AllProjects: true}))
	a.work("new work")
	wantGoneForGood(t, a, b)
	testenv.Equal(t, "left after the owner's erasure", b.tasks(), []string{"new work"})
}

func testEraseText(t *testing.T, tm *team) {
	a, b := sharedMark(tm, "a")
	must(a.erase(Erasure{OnlyText: true}))
	wantGoneForGood(t, a, b)
	testenv.Equal(t, "the numbers stay", b.tasks(), []string{"", ""})
	testenv.Equal(t, "the author's own", len(a.tasks()), 2)

	must(a.Bank.Forget(t.Context(), a.trajectories()[0].ID))
	a.sync()
	b.sync()
	testenv.Equal(t, "they can still be forgotten", b.tasks(), []string{""})
}

func testForgetInANewBank(t *testing.T, tm *team) {
	a, b := sharedMark(tm, "a")
	fresh := tm.join("a")
	fresh.trust("a")
	fresh.sync()
	ids := []string{must(fresh.copiesOf(t.Context(), "a", KindLesson))[0].bankID}
	for _, attempt := range fresh.trajectories() {
		if strings.Contains(attempt.Task, mark) {
			ids = append(ids, attempt.ID)
		}
	}
	must(fresh.Bank.Forget(t.Context(), ids...))
	fresh.sync()
	wantGoneForGood(t, a, b)
	testenv.Equal(t, "left", b.tasks(), []string{"kept"})
}

func testRowsDeleted(t *testing.T, tm *team) {
	a, b := sharedMark(tm, "a")
	tm.exec("DELETE FROM router.records WHERE body::text LIKE $1", "%"+mark+"%")
	wantGoneForGood(t, a, b)
	testenv.Equal(t, "left", b.tasks(), []string{"kept"})

	c, d := sharedMark(tm, "c")
	tm.exec("TRUNCATE router.records, router.sources")
	wantGoneForGood(t, c, d)
	testenv.Equal(t, "left of a whole log", d.tasks(), nil)
}
