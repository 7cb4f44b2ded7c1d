package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/teamsync"
	"example.com/router/internal/teamsync/pgtest"
	"example.com/router/internal/testenv"
	"example.com/router/routing"
)

// A teamMachine has a home and a checkout of its own.
type teamMachine struct {
	t        *testing.T
	dir, url string
}

func (m teamMachine) try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.dir, teamsync.EnvURL + "=" + m.url}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m teamMachine) run(program string, args ...string) string {
	m.t.Helper()
	out, err := m.try(program, args...)
	if err != nil {
		m.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return out
}

func TestANewcomerGetsTheRoutesThatATeammateTaught(t *testing.T) {
	pg, git, router := pgtest.Start(t), testenv.Need(t, "git"), binary
	const password = "open-sesame"
	url := pg.URL(pgtest.Admin, password, "postgres")
	veteran, newcomer := teamMachine{t, t.TempDir(), url}, teamMachine{t, t.TempDir(), url}
	veteran.run(git, "init")
	veteran.run(git, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first")
	newcomer.run(git, "clone", veteran.dir, ".")
	route := func(m teamMachine) routing.Route {
		var answer routing.Answer
		if err := json.Unmarshal([]byte(m.run(router, "route", "implement the retry logic for the payment client", "--json")), &answer); err != nil {
			t.Fatal(err)
		}
		return answer.Route
	}
	says := func(out, want string) {
		t.Helper()
		if !strings.Contains(out, want) {
			t.Errorf("got %q, want %q in it", out, want)
		}
	}

	untaught := route(newcomer)
	for range 20 {
		const task = "implement retry logic in the payment client"
		veteran.run(router, "record", task, "--model", string(untaught.Model), "--effort", string(untaught.Effort), "--outcome", "failure")
		veteran.run(router, "record", task, "--model", "opus", "--effort", "high", "--outcome", "success")
	}
	taught := route(veteran)
	if taught == untaught {
		t.Fatalf("the outcomes left the route at %v", taught)
	}

	out, _ := veteran.try(router, "sync")
	says(out, "sync is off")
	says(veteran.run(router, "sync", "--dry-run"), "Would send: trajectories 40,")
	veteran.run(router, "sync", "setup")
	veteran.run(router, "sync", "enable", "--label", "veteran")
	says(veteran.run(router, "sync"), "Sent: trajectories 40,")
	says(newcomer.run(router, "sync", "enable"), "router sync trust admin/veteran")
	says(newcomer.run(router, "sync"), "Received: trajectories 40,")
	says(newcomer.run(router, "explain", "retry logic in the payment client"), "[team:admin/veteran] implement")
	says(newcomer.run(router, "hooks", "explain", "retry logic in the payment client", "--json"), `"text":"(a teammate's task)"`)
	newcomer.run(router, "sync", "trust", "admin/veteran")
	says(newcomer.run(router, "sync", "status"), "outcomes and lessons")

	pg.Kill()
	out, _ = newcomer.try(router, "sync")
	says(out, "connect to the team bank: connection refused")
	if got := route(newcomer); got != taught {
		t.Errorf("the newcomer's route is %v, want %v", got, taught)
	}
	bank, err := os.ReadFile(filepath.Join(newcomer.dir, ".claude", "model-router", "bank.db"))
	if err != nil || bytes.Contains(bank, []byte(password)) {
		t.Errorf("the bank holds the password, or cannot be read: %v", err)
	}

	pg.Restart()
	veteran.run(router, "forget", "--project", ".")
	veteran.run(router, "sync")
	says(newcomer.run(router, "sync"), "forgotten 40.")
	if got := route(newcomer); got != untaught {
		t.Errorf("once the outcomes are forgotten the route is %v, want %v", got, untaught)
	}
}
