package teamsync

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const password = "open-sesame"

// A team is a team bank in a database of its own.
type team struct {
	t        testing.TB
	pg       *pgtest.Server
	database string
}

func newTeam(t testing.TB, pg *pgtest.Server, database string) *team {
	t.Helper()
	must(pg.Connect(t, "postgres").Exec(t.Context(), "CREATE DATABASE "+database))
	tm := &team{t, pg, database}
	testenv.Equal(t, "created", must(tm.connect(pgtest.Admin).Setup(t.Context())), true)
	return tm
}

func url(s string) func(string) string {
	return func(name string) string { return map[string]string{EnvURL: s}[name] }
}

func (tm *team) connect(role string) *Server {
	s := must(Connect(tm.t.Context(), url(tm.pg.URL(role, password, tm.database))))
	tm.t.Cleanup(func() { s.Close() })
	return s
}

func (tm *team) admin() *pgx.Conn { return tm.pg.Connect(tm.t, tm.database) }

func (tm *team) exec(stmt string, args ...any) { must(tm.admin().Exec(tm.t.Context(), stmt, args...)) }

// stored returns all that the server holds, as text.
func (tm *team) stored() string {
	rows := must(tm.admin().Query(tm.t.Context(), "SELECT r::text FROM router.records r UNION ALL SELECT s::text FROM router.sources s"))
	return strings.Join(must(pgx.CollectRows(rows, pgx.RowTo[string])), "\n")
}

// A member is a bank on a machine of its own, with just the documented grants.
type member struct {
	Project
	*team
	role string
}

func (tm *team) join(role string) *member {
	m := &member{offline(tm.t, role), tm, role}
	tm.exec(fmt.Sprintf(`DO $$ BEGIN CREATE ROLE %s LOGIN PASSWORD '%s'; EXCEPTION WHEN duplicate_object THEN END $$; %s`,
		role, password, strings.ReplaceAll(Grants, "member", role)))
	testenv.Equal(tm.t, "enable", m.Enable(tm.t.Context(), tm.connect(role), Options{Name: "api"}), nil)
	return m
}

func offline(t testing.TB, user string) Project {
	bank := must(reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{}))
	t.Cleanup(func() { bank.Close() })
	home := "/home/" + user
	return Project{Bank: bank, Root: home + "/src/api", Home: home, Policy: testpolicy.New(), Now: time.Now}
}

func (m *member) try() (Report, error) { return m.Sync(m.t.Context(), m.connect(m.role)) }
func (m *member) sync() Report         { return must(m.try()) }

func (p Project) attemptAt(task string) trajectories.Trajectory {
	return trajectories.Trajectory{
		ID: reasoningbank.NewID(), Kind: trajectories.KindTurn, Task: task, Project: p.Root,
		Route:   routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium},
		Verdict: trajectories.Stated(trajectories.Success, ""),
	}
}

func (m *member) work(task string) string {
	t := m.attemptAt(task)
	must(m.Bank.Record(m.t.Context(), t))
	return t.ID
}

func (m *member) workMany(n int) {
	for chunk := range slices.Chunk(make([]trajectories.Trajectory, n), batchSize) {
		for i := range chunk {
			chunk[i] = m.attemptAt(fmt.Sprint("fix bug ", n, " for ", m.role))
			n--
		}
		must(m.Bank.Record(m.t.Context(), chunk...))
	}
}

func (m *member) note(key, text string) string {
	l := trajectories.Lesson{Project: m.Root, Kind: trajectories.LessonNote, Key: key, Text: text, Confidence: 1}
	must(m.Bank.Remember(m.t.Context(), l))
	return m.Bank.LessonID(l)
}

func (m *member) trajectories() []trajectories.Trajectory {
	return must(m.Bank.Trajectories(m.t.Context(), reasoningbank.Filter{Project: m.Root}))
}

func (m *member) freePages() (n int) {
	testenv.Equal(m.t, "count", m.Bank.DB().QueryRowContext(m.t.Context(), `PRAGMA freelist_count`).Scan(&n), nil)
	return n
}

func (m *member) tasks() (tasks []string) {
	for _, t := range m.trajectories() {
		tasks = append(tasks, t.Task)
	}
	slices.Sort(tasks)
	return tasks
}

func (m *member) lessons() (texts []string) {
	for _, l := range must(m.Bank.Lessons(m.t.Context(), reasoningbank.Filter{Project: m.Root})) {
		texts = append(texts, strings.TrimSpace(l.Origin+" "+l.Text))
	}
	slices.Sort(texts)
	return texts
}

// stall holds up each push of a source beyond a seq just before it commits. It
// returns a wait for n sessions to be held, and the release.
func (tm *team) stall(source string, beyond int) (await func(n int), release func()) {
	ctx, conn := tm.t.Context(), tm.admin()
	must(conn.Exec(ctx, fmt.Sprintf(`SELECT pg_advisory_lock(1);
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON router.records INITIALLY DEFERRED
		FOR EACH ROW WHEN (NEW.source = '%s' AND NEW.seq > %d) EXECUTE FUNCTION stall()`, source, beyond)))
	return func(n int) {
		for held := 0; held < n; time.Sleep(5 * time.Millisecond) {
			testenv.Equal(tm.t, "count locks", conn.QueryRow(ctx, "SELECT count(*) FROM pg_locks WHERE NOT granted").Scan(&held), nil)
		}
	}, func() { must(conn.Exec(ctx, "SELECT pg_advisory_unlock(1)")) }
}

func (m *member) start() <-chan error {
	done, s := make(chan error, 1), m.connect(m.role)
	go func() { done <- errOf(m.Sync(m.t.Context(), s)) }()
	return done
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func fails(t testing.TB, err error, saying string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		t.Errorf("got %v, want an error saying %q", err, saying)
	}
}
