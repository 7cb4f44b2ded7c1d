package teamsync

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/router/internal/privacy"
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
	tm := newDatabase(t, pg, database, "UTF8")
	testenv.Equal(t, "created", must(tm.connect(pgtest.Admin).Setup(t.Context())), true)
	return tm
}

func newDatabase(t testing.TB, pg *pgtest.Server, database, encoding string) *team {
	t.Helper()
	create := fmt.Sprintf("CREATE DATABASE %s TEMPLATE template0 ENCODING '%s'", database, encoding)
	must(pg.Connect(t, "postgres").Exec(t.Context(), create))
	return &team{t: t, pg: pg, database: database}
}

func url(s string) func(string) string {
	return func(name string) string { return map[string]string{EnvURL: s}[name] }
}

func (tm *team) env(role string) func(string) string {
	return url(tm.pg.URL(role, password, tm.database))
}

func (tm *team) connect(role string) *Server {
	s := must(Connect(tm.t.Context(), tm.env(role)))
	tm.t.Cleanup(func() { s.Close() })
	return s
}

func (tm *team) admin() *pgx.Conn { return tm.pg.Connect(tm.t, tm.database) }

func (tm *team) exec(stmt string, args ...any) {
	conn := tm.admin()
	defer conn.Close(tm.t.Context())
	must(conn.Exec(tm.t.Context(), stmt, args...))
}

// stored returns all that the server holds, as text.
func (tm *team) stored() string {
	conn := tm.admin()
	defer conn.Close(tm.t.Context())
	rows := must(conn.Query(tm.t.Context(),
		"SELECT r::text FROM router.records r UNION ALL SELECT s::text FROM router.sources s"))
	return strings.Join(must(pgx.CollectRows(rows, pgx.RowTo[string])), "\n")
}

// A member is a bank on a machine of its own, with just the documented grants.
type member struct {
	Project
	*team
	role string
}

// invite gives a role its grants, and a new bank that has not enabled sync.
func (tm *team) invite(role string) *member {
	tm.exec(fmt.Sprintf(`DO $$ BEGIN CREATE ROLE %s LOGIN PASSWORD '%s';
		EXCEPTION WHEN duplicate_object THEN END $$; %s`, role, password, strings.ReplaceAll(Grants, "member", role)))
	return &member{Project: offline(tm.t, role), team: tm, role: role}
}

// join returns a member who shares numbers.
func (tm *team) join(role string) *member {
	m := tm.invite(role)
	m.enable(Options{Name: "api"})
	return m
}

// joinWithText returns a member who shares text too.
func (tm *team) joinWithText(role string) *member {
	m := tm.invite(role)
	m.enable(Options{Name: "api", Text: new(true)})
	return m
}

func offline(t testing.TB, user string) Project {
	policy := testpolicy.New()
	bank := must(reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{Catalog: policy.Catalog}))
	t.Cleanup(func() { bank.Close() })
	home := "/home/" + user
	return Project{
		Bank: bank, Gate: privacy.New(privacy.Rules{}), Root: home + "/src/api", Home: home, Policy: policy, Now: time.Now,
	}
}

func (m *member) enable(opts Options) {
	m.t.Helper()
	testenv.Equal(m.t, "enable", m.Enable(m.t.Context(), m.connect(m.role), opts), nil)
}

func (m *member) trust(source string) {
	m.t.Helper()
	testenv.Equal(m.t, "trust", m.Trust(m.t.Context(), source), nil)
}

func (m *member) try() (Report, error) { return m.Sync(m.t.Context(), m.env(m.role)) }
func (m *member) sync() Report         { return must(m.try()) }

func (m *member) erase(e Erasure) ([]Erased, error) {
	return m.Erase(m.t.Context(), m.connect(m.role), e)
}

// onDisk reports whether any file of the bank holds some text.
func (m *member) onDisk(text string) bool {
	found := false
	err := filepath.WalkDir(m.Bank.Dir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = found || bytes.Contains(must(os.ReadFile(path)), []byte(text))
		}
		return err
	})
	return must(found, err)
}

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
	ctx := tm.t.Context()
	conn := tm.admin()
	must(conn.Exec(ctx, fmt.Sprintf(`SELECT pg_advisory_lock(1);
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON router.records INITIALLY DEFERRED
		FOR EACH ROW WHEN (NEW.source = '%s' AND NEW.seq > %d) EXECUTE FUNCTION stall()`, source, beyond)))
	return func(n int) {
		for held := 0; held < n; time.Sleep(5 * time.Millisecond) {
			row := conn.QueryRow(ctx, "SELECT count(*) FROM pg_locks WHERE NOT granted")
			testenv.Equal(tm.t, "count locks", row.Scan(&held), nil)
		}
	}, func() { must(conn.Exec(ctx, "SELECT pg_advisory_unlock(1)")) }
}

func (m *member) start() <-chan error {
	done := make(chan error, 1)
	go func() { done <- errOf(m.try()) }()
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
