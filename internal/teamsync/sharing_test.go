package teamsync

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/router/internal/privacy"
	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const mark = "zebrafinch"

// markedAttempt has the mark in every field that holds something a user wrote.
func markedAttempt(t *rapid.T, root string) trajectories.Trajectory {
	text := func() string { return rapid.StringMatching(`[a-z /.é-]{0,8}`).Draw(t, "text") + mark }
	route := func() routing.Route {
		id := rapid.SampledFrom([]string{"%s", "claude-opus-5-5-%s", "%s/claude-opus-5-5", "claude-%s-5"}).Draw(t, "model")
		return routing.Route{Model: routing.Model(fmt.Sprintf(id, mark)), Effort: routing.High}
	}
	return trajectories.Trajectory{
		ID:          reasoningbank.NewID() + text(),
		Kind:        rapid.SampledFrom([]trajectories.Kind{"turn", "agent", "rehearsal", "commit", "edit"}).Draw(t, "kind"),
		Project:     root,
		Task:        text(),
		Session:     text(),
		Agent:       text(),
		Phase:       routing.Phase(text()),
		Route:       route(),
		Unrouted:    route(),
		Proposed:    route(),
		Failed:      []routing.Route{route()},
		Retries:     text(),
		Fingerprint: text(),
		Offered:     []string{text()},
		Steps: trajectories.Steps{
			Files:    []trajectories.File{{Path: text()}},
			Commands: []trajectories.Command{{Line: text(), Error: text(), Check: true, Outcome: trajectories.Success}},
			Commits:  []trajectories.Commit{{Hash: text(), Subject: text()}},
		},
		Verdict: trajectories.Stated(trajectories.Failure, text()),
	}
}

func testNumbersOnly(t *testing.T, tm *team) {
	a, b := tm.join("a"), tm.join("b")
	a.Root += mark
	a.enable(Options{Name: "api"})
	b.enable(Options{})
	testenv.Property(t, func(rt *rapid.T) {
		attempt := markedAttempt(rt, a.Root)
		must(a.Bank.Record(t.Context(), attempt))
		if rapid.IntRange(0, 9).Draw(rt, "what follows") == 0 {
			a.note(attempt.Session, attempt.Task)
			forget := func(tx *reasoningbank.Tx) error { return errOf(tx.Forget(attempt.ID)) }
			testenv.Equal(t, "forget", a.Bank.Update(t.Context(), forget), nil)
		}
	})
	a.sync()
	b.sync()
	b.trust("a")
	b.sync()
	if stored := tm.stored(); strings.Contains(stored, mark) || len(b.trajectories()) == 0 {
		t.Errorf("%d outcomes arrived, and the server holds:\n%.3000s", len(b.trajectories()), stored)
	}
	testenv.Equal(t, "the mark is in the teammate's files", b.onDisk(mark), false)
	testenv.Equal(t, "the mark is in the author's files", a.onDisk(mark), true)
}

func testFromJoiningOn(t *testing.T, tm *team) {
	a := tm.invite("a")
	old := a.attemptAt("last month's work")
	old.Time = time.Now().AddDate(0, -1, 0)
	must(a.Bank.Record(t.Context(), old))
	a.enable(Options{Name: "api", Text: new(true)})
	a.work("today's work")
	a.work("as in ~/clients/acme")
	a.Gate = privacy.New(privacy.Rules{Exclude: []string{"~/clients"}, Home: a.Home})
	testenv.Equal(t, "sent", a.sync().Sent, Counts{Trajectories: 1})
	testenv.Equal(t, "today's is there", strings.Contains(tm.stored(), "today's"), true)

	a.enable(Options{Since: old.Time})
	testenv.Equal(t, "sent on request", a.sync().Sent, Counts{Trajectories: 2})

	a.Gate = privacy.New(privacy.Rules{Off: true})
	fails(t, errOf(a.try()), "turned off")
}

func testChoicesLast(t *testing.T, tm *team) {
	a := tm.join("a")
	a.work("private")
	a.enable(Options{ReceiveOnly: new(true)})
	a.enable(Options{})
	a.sync()
	testenv.Equal(t, "on the server", tm.stored(), "")

	shown := ""
	must(a.DryRun(t.Context(), Options{ReceiveOnly: new(false), Text: new(true)}, func(r Record) error {
		shown += string(r.Body)
		return nil
	}))
	testenv.Equal(t, "the preview shows the text", strings.Contains(shown, "private"), true)
	testenv.Equal(t, "the preview chooses it", must(a.Status(t.Context())).Text, false)

	a.enable(Options{ReceiveOnly: new(false), Text: new(true), Named: new(true)})
	a.enable(Options{})
	testenv.Equal(t, "text, after enabling again", must(a.Status(t.Context())).Text, true)
	a.enable(Options{Name: "web"})
	status := must(a.Status(t.Context()))
	testenv.Equal(t, "text and name, in another project", []bool{status.Text, status.Named}, []bool{false, false})
}

func testTrouble(t *testing.T, tm *team) {
	a := tm.join("a")
	wantTrouble := func(want string) {
		t.Helper()
		if got := must(a.Status(t.Context())).Trouble(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("the trouble is %q, want %q", got, want)
		}
	}
	wantTrouble("")
	fails(t, errOf(a.Sync(t.Context(), url(""))), "no team bank is named")
	wantTrouble("no team bank is named")
	a.sync()
	wantTrouble("")
	a.Now = func() time.Time { return time.Now().Add(staleAfter + time.Hour) }
	wantTrouble("stale")
	testenv.Equal(t, "disable", a.Disable(t.Context()), nil)
	wantTrouble("")
}

func testEncodings(t *testing.T, tm *team) {
	const task = "Größe prüfen: 価格 – “ok” 🙂"
	for _, encoding := range []string{"latin1", "win1252", "euc_jp", "sql_ascii"} {
		other := newDatabase(t, tm.pg, encoding, encoding)
		must(other.connect(pgtest.Admin).Setup(t.Context()))
		a, b := other.joinWithText("a"), other.join("b")
		a.work(task)
		a.sync()
		b.sync()
		testenv.Equal(t, encoding, b.tasks(), []string{task})
	}
}

// The server, its rows and the member's link are as the first release left them.
func testFirstRelease(t *testing.T, tm *team) {
	old := newDatabase(t, tm.pg, "old", "UTF8")
	old.exec(string(must(os.ReadFile("testdata/first-release.sql"))))
	a, b := old.invite("a"), old.join("b")
	sent := a.attemptAt("sent long ago")
	sent.Time = time.Now().AddDate(0, -1, 0)
	must(a.Bank.Record(t.Context(), sent))
	old.exec(`INSERT INTO router.sources VALUES ('api', 'a', 1)`)
	old.exec(`INSERT INTO router.records VALUES ('api', 'a', $1, 1, 'W', 'trajectory', $2)`, wireID(sent.ID),
		`{"kind":"turn","task":"sent long ago","time":"2026-01-01T00:00:00Z","outcome":"success","judge":"user"}`)
	state := fmt.Sprintf(`{"enabled":true,"receiveOnly":false,"team":%q,"project":"api","role":"a","source":"a",
		"writer":"W","pushed":1,"head":1,"lessons":{},"peers":{"a":{"trusted":false,"cursors":{"trajectory":1}}},
		"lastSync":%q}`, must(old.connect("a").identify(t.Context())).Team, time.Now().Format(time.RFC3339))
	saveLink := func(tx *reasoningbank.Tx) error { return tx.SetState("sync:"+a.Root, []byte(state)) }
	testenv.Equal(t, "save the link", a.Bank.Update(t.Context(), saveLink), nil)

	a.work("written since")
	a.note("k", "noted since")
	testenv.Equal(t, "sent", a.sync().Sent, Counts{Trajectories: 1})
	b.sync()
	testenv.Equal(t, "the teammate's tasks", b.tasks(), []string{"", "sent long ago"})

	must(a.erase(Erasure{OnlyText: true}))
	b.sync()
	testenv.Equal(t, "once the text is erased", b.tasks(), []string{"", ""})
}

func testReport(t *testing.T, tm *team) {
	a, b, c := tm.join("a"), tm.join("b"), tm.join("c")
	a.enable(Options{Named: new(true), Since: time.Now().AddDate(-1, 0, 0)})
	c.enable(Options{Name: "web"})
	work := func(m *member, phase routing.Phase, cost float64, outcome trajectories.Outcome, daysAgo int) {
		attempt := m.attemptAt("a task")
		attempt.Phase = phase
		attempt.Cost = cost
		attempt.Verdict = trajectories.Verdict{Outcome: outcome}
		attempt.Time = time.Now().AddDate(0, 0, -daysAgo)
		must(m.Bank.Record(t.Context(), attempt))
		m.sync()
	}
	work(a, routing.Plan, 8, trajectories.Success, 30)
	work(a, routing.Plan, 4, trajectories.Failure, 0)
	work(b, routing.Implement, 2, trajectories.Success, 0)
	work(c, "", 1, trajectories.Unknown, 0)
	tm.exec(`INSERT INTO router.sources VALUES ('api', 'd', 2);
		INSERT INTO router.records VALUES
		('api', 'd', 'x', 1, '', 'trajectory', '{"kind":"turn","time":"2026-01-01T00:00:00Z","cost":1e300}'),
		('api', 'd', 'y', 2, '', 'trajectory', '{"kind":"turn","time":"2026-01-01T00:00:00Z","saving":0.5}')`)

	server := tm.connect("b")
	costs := func(lines []Line) map[string]float64 {
		byName := map[string]float64{}
		for _, line := range lines {
			byName[line.Name] = line.Cost
		}
		return byName
	}
	all := must(server.Report(t.Context(), "", time.Time{}))
	testenv.Equal(t, "total", all.Total,
		Line{Tasks: 5, Cost: 15, Saving: 0.5, Counts: trajectories.Counts{Successes: 2, Failures: 1}})
	testenv.Equal(t, "projects", costs(all.Projects), map[string]float64{"api": 14, "web": 1})
	testenv.Equal(t, "phases", costs(all.Phases), map[string]float64{"plan": 12, "implement": 2, Unknown: 1})
	testenv.Equal(t, "models", costs(all.Models), map[string]float64{"claude-sonnet-5-5": 15, Unknown: 0})
	testenv.Equal(t, "members", costs(all.Members), map[string]float64{"a": 12, OtherMembers: 3})

	a.enable(Options{Named: new(false)})
	a.sync()
	recent := must(server.Report(t.Context(), "api", time.Now().AddDate(0, 0, -7)))
	testenv.Equal(t, "members of late, once a takes it back", costs(recent.Members), map[string]float64{OtherMembers: 6})
}
