package cli_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/router/internal/teamsync"
	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/routing"
)

const teamPassword = "open-sesame"

// A teamMachine has a home and a checkout of its own.
type teamMachine struct {
	t    *testing.T
	home string
	dir  string
	url  string
}

// A teamServer is a team bank, and the repository that its members clone.
type teamServer struct {
	*pgtest.Server
	t      *testing.T
	origin *testenv.Repo
}

func newTeamServer(t *testing.T) teamServer {
	s := teamServer{Server: pgtest.Start(t), t: t, origin: testenv.NewRepo(t, "origin")}
	s.origin.Commit("first", "README.md")
	s.machine(pgtest.Admin).run("sync", "setup")
	return s
}

// machine returns a new machine of a role, which it makes if it is new.
func (s teamServer) machine(role string) teamMachine {
	s.t.Helper()
	if role != pgtest.Admin {
		create := "DO $$ BEGIN CREATE ROLE member LOGIN PASSWORD '" + teamPassword + "'; " +
			"EXCEPTION WHEN duplicate_object THEN END $$; " + teamsync.Grants
		_, err := s.Connect(s.t, "postgres").Exec(s.t.Context(), strings.ReplaceAll(create, "member", role))
		testenv.Equal(s.t, "create the role", err, nil)
	}
	home, err := filepath.EvalSymlinks(s.t.TempDir())
	testenv.Equal(s.t, "resolve the home", err, nil)
	m := teamMachine{t: s.t, home: home, dir: filepath.Join(home, "shop"), url: s.URL(role, teamPassword, "postgres")}
	s.origin.Git("clone", ".", m.dir)
	return m
}

// rowsOf returns all that the server holds of a source, as text.
func (s teamServer) rowsOf(source string) string {
	s.t.Helper()
	rows, err := s.Connect(s.t, "postgres").Query(s.t.Context(),
		`SELECT r::text FROM router.records r WHERE source = $1
		UNION ALL SELECT s::text FROM router.sources s WHERE source = $1`, source)
	testenv.Equal(s.t, "query", err, nil)
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	testenv.Equal(s.t, "read", err, nil)
	return strings.Join(all, "\n")
}

func (m teamMachine) try(input string, args ...string) (string, error) {
	cmd := exec.Command(binary, args...)
	cmd.Dir = m.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.home, teamsync.EnvURL + "=" + m.url}
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m teamMachine) feed(input string, args ...string) string {
	m.t.Helper()
	out, err := m.try(input, args...)
	if err != nil {
		m.t.Fatalf("router %v: %v\n%s", args, err, out)
	}
	return out
}

func (m teamMachine) run(args ...string) string {
	m.t.Helper()
	return m.feed("", args...)
}

// says runs a command line, whose words have no blanks, and checks its output.
func (m teamMachine) says(line, want string) {
	m.t.Helper()
	if out, err := m.try("", strings.Fields(line)...); !strings.Contains(out, want) {
		m.t.Errorf("router %s (error: %v) said %q, want %q in it", line, err, out, want)
	}
}

// filesWith returns the router's files that hold some text.
func (m teamMachine) filesWith(text string) (names []string) {
	m.t.Helper()
	folder := filepath.Join(m.home, ".claude", "model-router")
	err := filepath.WalkDir(folder, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) || strings.Contains(e.Name(), text) {
			names = append(names, path)
		}
		return err
	})
	if err != nil && !os.IsNotExist(err) {
		m.t.Fatal(err)
	}
	return names
}

// teamTask is the task on which one member's outcomes are to teach the others.
const teamTask = "implement the retry logic for the payment client"

func (m teamMachine) route() routing.Route {
	m.t.Helper()
	var answer routing.Answer
	testenv.Equal(m.t, "decode", json.Unmarshal([]byte(m.run("route", teamTask, "--json")), &answer), nil)
	return answer.Route
}

func TestOneMembersOutcomesChangeAnothersRouteWithNoTextOnTheServer(t *testing.T) {
	const mark = "zebrafinch"
	server := newTeamServer(t)
	veteran, newcomer, sceptic := server.machine("veteran"), server.machine("newcomer"), server.machine("sceptic")
	untaught := newcomer.route()

	veteran.says("sync", "sync is off")
	veteran.says("sync enable --named", "It sends numbers only")
	routes := map[string]routing.Route{"failure": untaught, "success": {Model: "opus", Effort: "high"}}
	var batch bytes.Buffer
	for subject := range strings.FieldsSeq("cart price invoice session upload queue worker schema report filter " +
		"export coupon address refund search index locale theme webhook cursor") {
		for outcome, route := range routes {
			err := json.NewEncoder(&batch).Encode(map[string]any{
				"task": "implement the " + mark + " " + subject, "phase": "implement", "cost": 1,
				"model": route.Model, "effort": route.Effort, "outcome": outcome,
			})
			testenv.Equal(t, "encode", err, nil)
		}
	}
	veteran.feed(batch.String(), "record", "--batch", "-")
	veteran.says("sync enable --text", mark)
	veteran.says("sync --dry-run", "Would send: trajectories 40,")
	veteran.says("sync", "Sent: trajectories 40,")
	testenv.Equal(t, "the server holds the text", strings.Contains(server.rowsOf("veteran"), mark), false)

	for _, m := range []teamMachine{newcomer, sceptic} {
		m.says("sync enable", "router sync trust veteran")
		m.says("sync", "Received: trajectories 40,")
		if m.route() == untaught {
			t.Errorf("the veteran's outcomes left the route at %v", untaught)
		}
		testenv.Equal(t, "files with the text", m.filesWith(mark), nil)
	}
	sceptic.says("sync distrust veteran", "Removed 40 outcomes")
	sceptic.says("sync", "Received: trajectories 0,")
	testenv.Equal(t, "the sceptic's route", sceptic.route(), untaught)
	sceptic.says("report --team", "The team spent $40.00 on 40 tasks")
	sceptic.says("report --team", "veteran")

	server.Kill()
	newcomer.says("sync", "connect to the team bank: connection refused")
	newcomer.says("sync status", "sync failed")
	newcomer.says("doctor", "sync failed")
	testenv.Equal(t, "files with the password", newcomer.filesWith(teamPassword), nil)
	server.Restart()

	veteran.says("sync enable --text --yes", "It sends numbers and text")
	veteran.run("sync")
	newcomer.run("sync")
	newcomer.says("memory list --json", mark)
	server.machine("veteran").says("sync erase", "Erased 40 tasks")
	newcomer.says("sync", "forgotten 40.")
	testenv.Equal(t, "the server holds the erased text", strings.Contains(server.rowsOf("veteran"), mark), false)
	testenv.Equal(t, "files with the erased text", newcomer.filesWith(mark), nil)
	testenv.Equal(t, "the route once the outcomes are erased", newcomer.route(), untaught)
}
