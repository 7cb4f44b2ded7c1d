package teamsync

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/swarm"
	"example.com/router/trajectories"
)

// TestTeam runs each case in its own database of one server.
func TestTeam(t *testing.T) {
	pg := pgtest.Start(t)
	for name, run := range map[string]func(*testing.T, *team){
		"exchange":             testExchange,
		"forget":               testForget,
		"numbers_only":         testNumbersOnly,
		"from_joining_on":      testFromJoiningOn,
		"choices_last":         testChoicesLast,
		"trouble":              testTrouble,
		"erase":                testErase,
		"erase_text":           testEraseText,
		"forget_in_a_new_bank": testForgetInANewBank,
		"rows_deleted":         testRowsDeleted,
		"report":               testReport,
		"encodings":            testEncodings,
		"first_release":        testFirstRelease,
		"trust":                testTrust,
		"offers":               testOffers,
		"what_leaves":          testWhatLeaves,
		"consent":              testConsent,
		"commits_out_of_order": testCommitsOutOfOrder,
		"server_killed":        testServerKilled,
		"server_restored":      testServerRestored,
		"bad_rows":             testBadRows,
		"grants":               testGrants,
		"password_file":        testPasswordFile,
		"connection_errors":    testConnectionErrors,
	} {
		t.Run(name, func(t *testing.T) { run(t, newTeam(t, pg, name)) })
	}
}

func testExchange(t *testing.T, tm *team) {
	a, b := tm.joinWithText("a"), tm.joinWithText("b")
	first := a.attemptAt("fix the login")
	first.Verdict = trajectories.Verdict{}
	retry := a.attemptAt("fix the login, again")
	retry.Retries = first.ID
	retry.Time = time.Now().Add(time.Hour)
	must(a.Bank.Record(t.Context(), first, retry))
	testenv.Equal(t, "sent", a.sync().Sent, Counts{Trajectories: 2})
	testenv.Equal(t, "received", b.sync().Received, Counts{Trajectories: 2})
	got := b.trajectories()
	testenv.Equal(t, "origin", got[0].Origin, "team:a")
	testenv.Equal(t, "project", got[0].Project, b.Root)
	testenv.Equal(t, "retries", got[0].Retries, got[1].ID)

	first.Verdict = trajectories.Stated(trajectories.Failure, "")
	must(a.Bank.Record(t.Context(), first))
	a.sync()
	b.sync()
	testenv.Equal(t, "tasks after a later verdict", len(b.tasks()), 2)
	testenv.Equal(t, "the later verdict", b.trajectories()[1].Verdict.Outcome, trajectories.Failure)
	a.sync() // it finds that the new gap in its log is no deletion

	for _, m := range []*member{a, b} {
		idle := m.sync()
		testenv.Equal(t, "nothing new", []any{idle.Sent, idle.Received, idle.Queries}, []any{Counts{}, Counts{}, 2})
	}
	b.enable(Options{})
	testenv.Equal(t, "all of it again changes nothing", b.sync().Received, Counts{})

	other := tm.joinWithText("c")
	other.enable(Options{Name: "web"})
	testenv.Equal(t, "another project", other.sync().Received, Counts{})
}

func testForget(t *testing.T, tm *team) {
	a, b := tm.joinWithText("a"), tm.joinWithText("b")
	regretted := a.work("regretted task")
	lesson := a.note("k1", "regretted note")
	dropped := a.note("k2", "regretted too")
	a.work("kept")
	a.sync()
	b.sync()
	b.trust("a")
	testenv.Equal(t, "received", b.sync().Received, Counts{Lessons: 2})

	must(a.Bank.Forget(t.Context(), regretted, lesson))
	remove := func(tx *reasoningbank.Tx) error { return errOf(tx.Remove(dropped)) }
	testenv.Equal(t, "removed with no tombstone", a.Bank.Update(t.Context(), remove), nil)
	testenv.Equal(t, "sent", a.sync().Sent, Counts{Forgotten: 3})
	testenv.Equal(t, "on the server", strings.Contains(tm.stored(), "regretted"), false)
	testenv.Equal(t, "received", b.sync().Received, Counts{Forgotten: 3})
	testenv.Equal(t, "left", append(b.tasks(), b.lessons()...), []string{"kept"})
	testenv.Equal(t, "in the teammate's files", b.onDisk("regretted"), false)
	testenv.Equal(t, "said once", a.sync().Sent, Counts{})

	// To forget a teammate's record is a matter for one's own bank.
	must(b.Bank.Forget(t.Context(), b.trajectories()[0].ID))
	b.enable(Options{})
	b.sync()
	a.sync()
	testenv.Equal(t, "here and there", [][]string{b.tasks(), a.tasks()}, [][]string{nil, {"kept"}})
}

func testTrust(t *testing.T, tm *team) {
	a, b, c := tm.joinWithText("a"), tm.joinWithText("b"), tm.joinWithText("c")
	a.note("deploy", "deploy on Fridays")
	b.note("deploy", "never deploy on Fridays")
	a.work("deploy it")
	own := []string{"never deploy on Fridays"}
	a.sync()
	b.sync()
	testenv.Equal(t, "to review", must(b.Review(t.Context(), tm.connect("b"), "a"))[0].Text, "deploy on Fridays")
	testenv.Equal(t, "before trust", b.lessons(), own)
	fails(t, b.Trust(t.Context(), "nobody"), "no source is called")

	for range 2 {
		b.trust("a")
		b.sync()
		testenv.Equal(t, "trusted", b.lessons(), []string{own[0], "team:a deploy on Fridays"})

		c.sync()
		c.trust("b")
		c.sync()
		testenv.Equal(t, "trust is not passed on", c.lessons(), []string{"team:b " + own[0]})

		testenv.Equal(t, "removed", must(b.Distrust(t.Context(), "a")), Counts{Trajectories: 1, Lessons: 1})
		b.sync()
		testenv.Equal(t, "distrusted", b.lessons(), own)
		testenv.Equal(t, "outcomes of the distrusted", b.tasks(), nil)
	}
	testenv.Equal(t, "trust outcomes", b.TrustOutcomes(t.Context(), "a"), nil)
	testenv.Equal(t, "outcomes only", b.sync().Received, Counts{Trajectories: 1})
}

// Trust makes a lesson no more fit for a model than it was at home.
func testOffers(t *testing.T, tm *team) {
	a, b := tm.joinWithText("a"), tm.joinWithText("b")
	const task = "deploy the payment service"
	a.note("deploy", task+" with make release")
	must(a.Bank.Remember(t.Context(),
		trajectories.Lesson{Project: a.Root, Kind: trajectories.LessonNote, Text: task + " unfit 1",
			Against: []string{"x"}},
		trajectories.Lesson{Project: a.Root, Kind: trajectories.LessonInsight, Text: task + " unfit draft"},
		swarm.Pattern{From: "coder", Strategy: task + " unfit 2", Quality: 1}.Lesson(a.Root)))
	a.sync()
	offer := func() string {
		b.sync()
		text, _, err := b.Bank.OfferIn(t.Context(), reasoningbank.Checkout{Project: b.Root}, task, nil)
		return must(text, err)
	}
	testenv.Equal(t, "before trust", offer(), "")
	b.trust("a")
	text := offer()
	if len(b.lessons()) != 3 || !strings.Contains(text, "make release") || strings.Contains(text, "unfit") {
		t.Errorf("of %q, offered %q", b.lessons(), text)
	}
}

func testWhatLeaves(t *testing.T, tm *team) {
	a := tm.joinWithText("private_name")
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	turn := a.attemptAt("use " + key + " in " + a.Root + "/auth.go, as " + a.Home + "/notes.txt says")
	turn.ID = "unsaid-id"
	turn.Session = "unsaid-session"
	turn.Steps.Files = []trajectories.File{{Path: "auth.go"}, {Path: "../unsaid/x.go"}, {Path: "/unsaid/y.go"}}
	turn.Steps.Commands = []trajectories.Command{{Line: "cat unsaid", Error: "unsaid"}}
	commit, elsewhere := a.attemptAt("unsaid commit"), a.attemptAt("unsaid project")
	commit.Kind = trajectories.KindCommit
	elsewhere.Project = "/src/other"
	must(a.Bank.Record(t.Context(), turn, commit, elsewhere))
	must(a.Bank.Remember(t.Context(),
		trajectories.Lesson{Project: a.Root, Kind: trajectories.LessonNote, Text: "unsaid", Origin: "/src/other"}))
	a.note(a.Root+"/Makefile", "run make -C "+a.Root)

	var shown []string
	counts := must(a.DryRun(t.Context(), Options{}, func(r Record) error {
		shown = append(shown, fmt.Sprintf("%s %s %s", r.ID, r.Kind, r.Body))
		return nil
	}))
	testenv.Equal(t, "a dry run sends nothing", tm.stored(), "")
	testenv.Equal(t, "counts", a.sync().Sent, counts)
	rows := must(tm.admin().Query(t.Context(), "SELECT concat_ws(' ', id, kind, body) FROM router.records ORDER BY seq"))
	testenv.Equal(t, "a dry run is exact", must(pgx.CollectRows(rows, pgx.RowTo[string])), shown)

	stored := tm.stored()
	for text, want := range map[string]bool{
		key: false, "/home": false, "unsaid": false, "in ./auth.go, as [PATH] says": true, "make -C ./": true,
	} {
		testenv.Equal(t, text, strings.Contains(stored, text), want)
	}
}

func testConsent(t *testing.T, tm *team) {
	a := tm.joinWithText("a")
	a.work("private")
	other := newTeam(t, tm.pg, "other_team")
	other.join("a")
	fails(t, errOf(a.Sync(t.Context(), other.env("a"))), "not the team bank")
	fails(t, errOf(a.Sync(t.Context(), tm.env(pgtest.Admin))), "not the team bank and role")

	a.enable(Options{ReceiveOnly: new(true)})
	a.sync()
	testenv.Equal(t, "disable", a.Disable(t.Context()), nil)
	fails(t, errOf(a.try()), "sync is off")
	testenv.Equal(t, "on the servers", tm.stored()+other.stored(), "")
}

func testCommitsOutOfOrder(t *testing.T, tm *team) {
	slow, twin := tm.joinWithText("slow"), tm.joinWithText("slow")
	fast, reader := tm.joinWithText("fast"), tm.join("reader")
	slow.work("1 begun first")
	twin.work("2 on a second machine of the same source")
	fast.work("3 begun last")
	await, release := tm.stall("slow", 0)
	first := slow.start()
	await(1)
	second := twin.start()
	await(2)

	fast.sync()
	reader.sync()
	testenv.Equal(t, "while the first is uncommitted", reader.tasks(), []string{"3 begun last"})

	release()
	testenv.Equal(t, "errors", []error{<-first, <-second}, []error{nil, nil})
	for _, m := range []*member{reader, slow, twin, fast} {
		m.sync()
		testenv.Equal(t, "afterwards", m.tasks(),
			[]string{"1 begun first", "2 on a second machine of the same source", "3 begun last"})
	}
}

func testServerKilled(t *testing.T, tm *team) {
	const many = 2*batchSize + 10
	a, b, c := tm.joinWithText("a"), tm.joinWithText("b"), tm.joinWithText("c")
	a.workMany(many)
	b.workMany(10)
	c.workMany(10)

	// First while a's second batch is about to commit.
	await, _ := tm.stall("a", batchSize)
	pushing := a.start()
	await(1)
	tm.pg.Kill()
	fails(t, <-pushing, "write to the team bank")
	tm.pg.Restart()
	testenv.Equal(t, "the push resumes", a.sync().Sent.Trajectories, many-batchSize)

	// Then while b is reading its first page, which makes it look at the clock.
	b.Now = func() time.Time {
		tm.pg.Kill()
		return time.Now()
	}
	fails(t, errOf(b.try()), "read the team bank")
	tm.pg.Restart()
	b.Now = time.Now
	testenv.Equal(t, "the pull resumes", b.sync().Received.Trajectories, many-batchSize)

	for _, m := range []*member{c, a, b} {
		m.sync()
	}
	testenv.Equal(t, "rows", len(a.tasks()), many+20)
	testenv.Equal(t, "b", b.tasks(), a.tasks())
	testenv.Equal(t, "c", c.tasks(), a.tasks())
}

func testServerRestored(t *testing.T, tm *team) {
	a, b := tm.joinWithText("a"), tm.joinWithText("b")
	a.work("before the backup")
	a.sync()
	a.work("after the backup")
	a.sync()
	b.sync()
	tm.exec("DELETE FROM router.records WHERE seq > 1; UPDATE router.sources SET head = 1")

	a.work("after the restore")
	a.sync()
	for _, m := range []*member{b, tm.joinWithText("c")} {
		m.sync()
		testenv.Equal(t, m.role, m.tasks(), a.tasks())
	}
}

func testBadRows(t *testing.T, tm *team) {
	turn := func(more string) string {
		return `{"kind": "turn", "task": "bad", "time": "2026-01-01T00:00:00Z", ` + more + `}`
	}
	bad := []string{
		`[]`, `null`, `{}`, turn(`"cost": -1`), turn(`"cost": 1e300`), turn(`"saving": -1e300`),
		turn(`"quality": 7`), turn(`"outcome": "great"`),
		turn(`"kind": "commit"`), turn(`"tokens": {"input": -5}`), turn(`"route": {"effort": "huge"}`),
		turn(`"route": {"model": "a\u001b[2J"}`), turn(`"task": "` + strings.Repeat("x", maxBody) + `"`),
	}
	odd := turn(`"task": "clear\u001b[2J", "time": "2999-01-01T00:00:00Z", "phase": "mine", "phaseSource": "declared",
		"project": "/elsewhere", "origin": "", "files": [{"path": "../../etc/passwd"}, {"path": "ok.go"}]`)
	b := tm.joinWithText("b")
	own := b.work("own")
	for i, body := range append(bad, odd) {
		id := fmt.Sprint(i)
		if body == odd {
			id = own
		}
		tm.exec("INSERT INTO router.records VALUES ('api', 'odd', $1, $2, '', 'trajectory', $3)", id, i+1, body)
	}
	tm.exec("INSERT INTO router.sources VALUES ('api', 'odd', 99), ('api', E'bad\\nname', 99)")

	report := b.sync()
	testenv.Equal(t, "rejected", report.Rejected, len(bad))
	testenv.Equal(t, "sources", report.Sources, []Source{{Name: "b"}, {Name: "odd"}})
	testenv.Equal(t, "tasks", b.tasks(), []string{"clear[2J", "own"})
	got := b.trajectories()[0]
	testenv.Equal(t, "tamed", []any{got.Origin, got.PhaseSource.Votes(), got.Steps.Files, got.Time.After(time.Now())},
		[]any{"team:odd", false, []trajectories.File{{Path: "ok.go"}}, false})
}

func testGrants(t *testing.T, tm *team) {
	a, b := tm.joinWithText("a"), tm.joinWithText("b")
	a.work("by a")
	a.sync()
	conn := tm.connect("b").conn
	_, err := conn.Exec(t.Context(), "INSERT INTO router.records VALUES ('api', 'a', 'x', 9, '', 'lesson', '{}')")
	fails(t, err, "row-level security")
	changed := must(conn.Exec(t.Context(), "UPDATE router.records SET body = NULL")).RowsAffected()
	testenv.Equal(t, "a's rows that b can change", changed, 0)

	b.enable(Options{Label: "ci"})
	b.work("by b")
	testenv.Equal(t, "source", b.sync().Source, "b/ci")

	tm.exec("REVOKE INSERT, UPDATE ON router.sources, router.records FROM a")
	testenv.Equal(t, "reading needs no more", a.sync().Received.Trajectories, 1)
	a.work("more")
	fails(t, errOf(a.try()), "lacks a grant")
	testenv.Equal(t, "set up twice", must(tm.connect(pgtest.Admin).Setup(t.Context())), false)
}

func testPasswordFile(t *testing.T, tm *team) {
	tm.joinWithText("a")
	file := filepath.Join(t.TempDir(), "pgpass")
	testenv.Equal(t, "write", os.WriteFile(file, []byte("*:*:*:a:"+password+"\r\n"), 0o600), nil)
	for name, value := range map[string]string{
		EnvURL: "", "PGHOST": "127.0.0.1", "PGPORT": fmt.Sprint(tm.admin().Config().Port),
		"PGUSER": "a", "PGDATABASE": tm.database, "PGPASSFILE": file,
	} {
		t.Setenv(name, value)
	}
	s := must(Connect(t.Context(), os.Getenv))
	defer s.Close()
	testenv.Equal(t, "role", must(s.identify(t.Context())).Role, "a")
}

func testConnectionErrors(t *testing.T, tm *team) {
	tm.joinWithText("a")
	const wrong = "not-the-password"
	for address, saying := range map[string]string{
		"":                                   "no team bank is named",
		tm.pg.URL("a", wrong, tm.database):   "password was refused",
		tm.pg.URL("a", password, wrong):      "does not exist",
		tm.pg.URL("a", wrong+"%", "x") + "%": "cannot be read",
	} {
		_, err := Connect(t.Context(), url(address))
		fails(t, err, saying)
		if said := fmt.Sprint(err); strings.Contains(said, wrong) || strings.Contains(said, "127.0.0.1") {
			t.Errorf("%q quotes the connection string", said)
		}
	}
	plain := must(Connect(t.Context(), url(tm.pg.URL("a", password, "postgres"))))
	defer plain.Close()
	fails(t, offline(t, "a").Enable(t.Context(), plain, Options{Name: "api"}), "router sync setup")
}

// BenchmarkFirstSync sends 100,000 trajectories, and fetches them into a new bank.
func BenchmarkFirstSync(b *testing.B) {
	const n = 100_000
	pg := pgtest.Start(b)
	for i := 0; b.Loop(); i++ {
		tm := newTeam(b, pg, fmt.Sprint("bench", i))
		from, to := tm.joinWithText("a"), tm.joinWithText("b")
		from.workMany(n)
		start := time.Now()
		testenv.Equal(b, "sent", from.sync().Sent.Trajectories, n)
		b.ReportMetric(time.Since(start).Seconds(), "send-s")
		start = time.Now()
		testenv.Equal(b, "received", to.sync().Received.Trajectories, n)
		b.ReportMetric(time.Since(start).Seconds(), "fetch-s")
	}
	b.ReportMetric(0, "ns/op") // it would include making the rows
}
