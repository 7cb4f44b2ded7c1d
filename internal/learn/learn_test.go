package learn_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/learn"
	"example.com/router/internal/privacy"
	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// A user has a scratch home.
type user struct {
	*engine.Engine
	t testing.TB
}

func newUser(t testing.TB, dir string) user {
	t.Helper()
	home := t.TempDir()
	getenv := func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] }
	e, err := claudecode.NewEngine(dir, getenv)
	u := user{e, t}
	u.must(err)
	t.Cleanup(func() { u.must(e.Close()) })
	return u
}

func (u user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u user) configure(config map[string]any) {
	u.t.Helper()
	text, err := json.Marshal(config)
	u.must(err)
	u.must(os.MkdirAll(filepath.Dir(u.ConfigPath()), 0o700))
	u.must(os.WriteFile(u.ConfigPath(), text, 0o600))
	u.ReloadConfig()
}

func (u user) bank() *reasoningbank.Bank {
	u.t.Helper()
	bank, err := u.Bank(u.t.Context())
	u.must(err)
	return bank
}

func (u user) save(s *transcripttest.Session) string {
	return s.Save(u.t, filepath.Join(u.Host.Dir(), "projects", transcript.FolderName(s.Dir)))
}

func (u user) pretrain(opts learn.Options) learn.Summary {
	u.t.Helper()
	summary, err := u.Pretrain(u.t.Context(), opts)
	u.must(err)
	return summary
}

func (u user) catchUp(s *transcripttest.Session) turns.Turn {
	u.t.Helper()
	reading, err := u.LearnSession(u.t.Context(), u.save(s))
	u.must(err)
	latest, _ := reading.Latest()
	return latest
}

// rows returns all that the bank holds, oldest first.
func (u user) rows() []trajectories.Trajectory {
	u.t.Helper()
	bank, err := u.Bank(u.t.Context())
	u.must(err)
	rows, err := bank.Trajectories(u.t.Context(), reasoningbank.Filter{})
	u.must(err)
	slices.SortFunc(rows, func(a, b trajectories.Trajectory) int {
		return strings.Compare(a.Time.Format(time.RFC3339)+a.ID, b.Time.Format(time.RFC3339)+b.ID)
	})
	return rows
}

func (u user) tokens() (sum routing.Tokens) {
	for _, row := range u.rows() {
		sum = sum.Add(row.Tokens)
	}
	return sum
}

// want requires the rows, each as its task and any sign of its verdict.
func (u user) want(want ...string) {
	u.t.Helper()
	var got []string
	for _, row := range u.rows() {
		if row.Verdict.Outcome != trajectories.Unknown {
			row.Task += ": " + string(row.Verdict.Sign)
		}
		got = append(got, row.Task)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.t.Error(diff)
	}
}

func TestPretrainThreeTimes(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Write("go.mod", "module shop\n")
	repo.Commit("Add a retry to the cart", "cart.go")
	repo.Git("revert", "HEAD")
	repo.Write("go.mod", "module shop\n")
	u := newUser(t, repo.Dir)
	u.save(transcripttest.New("s", repo.Dir).Busy(2))

	first := u.pretrain(learn.Options{})
	if first.Commits.Added != 2 || first.Turns.Added != 2 || first.Facts.Added < 2 || first.Reverted != 1 {
		t.Errorf("first run: %+v", first)
	}
	decide := func() routing.Answer {
		config, err := u.Config()
		u.must(err)
		bank, err := u.Bank(t.Context())
		u.must(err)
		request := routing.Request{Task: "add a retry to the cart", Project: repo.Dir}
		d, err := routing.Decide(t.Context(), config.Policy, bank, request)
		u.must(err)
		return d.Answer
	}
	rows, answer := u.rows(), decide()
	for _, force := range []bool{false, true} {
		s := u.pretrain(learn.Options{Force: force})
		all := s.Commits.Add(s.Turns).Add(s.Facts)
		if all.Added+all.Updated+s.Reverted != 0 || s.Cost != 0 || force != (s.Transcripts > 0) {
			t.Errorf("force %v: %+v", force, s)
		}
		if diff := cmp.Diff(rows, u.rows()) + cmp.Diff(answer, decide()); diff != "" {
			t.Errorf("force %v: %s", force, diff)
		}
	}
}

func TestALimitOnCommitsLeavesTheRestForLater(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("One")
	repo.Commit("Two")
	u := newUser(t, repo.Dir)
	u.pretrain(learn.Options{MaxCommits: 1})
	u.want("Two")
	u.pretrain(learn.Options{})
	u.want("One", "Two")
}

func TestLiveSession(t *testing.T) {
	u := newUser(t, t.TempDir())
	s := transcripttest.New("s", u.Dir)
	if _, err := u.Rate(t.Context(), u.save(s), trajectories.Success); !errors.Is(err, learn.ErrNoTurn) {
		t.Errorf("rating nothing: %v", err)
	}
	u.catchUp(s.Prompt("fix it").Edit("a.go").Fail("go test", "FAIL"))
	u.want("fix it")
	first := u.catchUp(s.Edit("a.go").Pass("go test", "ok").Done())
	u.want("fix it: checks")
	second := u.catchUp(s.Prompt("that didn't work").Done())
	u.want("fix it: correction", "that didn't work")
	if second.Retries != first.ID || !slices.Equal(second.Failed, []routing.Route{s.Route}) {
		t.Errorf("the retry is %+v", second)
	}

	_, err := u.Rate(t.Context(), u.save(s), trajectories.Success)
	u.must(err)
	u.catchUp(s.Prompt("still failing").Done())
	if v := u.rows()[1].Verdict; v.By != trajectories.ByUser || v.Outcome != trajectories.Success {
		t.Errorf("the user's verdict became %+v", v)
	}
	if got := u.tokens(); got != s.Tokens {
		t.Errorf("tokens %v, want %v", got, s.Tokens)
	}
}

func TestResentSubAgent(t *testing.T) {
	u := newUser(t, t.TempDir())
	main := transcripttest.New("s", u.Dir).Prompt("look").Done()
	for i, task := range []string{"find where retries are set", "find where retries are set, and look in vendor"} {
		agent := transcripttest.New("s", u.Dir)
		agent.Agent, agent.Now = fmt.Sprint("a", i), main.Now.Add(time.Duration(i)*time.Minute)
		u.save(agent.Prompt(task).Done())
		u.catchUp(main)
	}
	for range 2 {
		u.want("look", "find where retries are set: resent", "find where retries are set, and look in vendor")
		if rows := u.rows(); rows[2].Retries != rows[1].ID || len(rows[2].Failed) != 1 {
			t.Errorf("the retry is %+v", rows[2])
		}
		u.pretrain(learn.Options{Force: true})
	}
}

func TestAResumedCopyRevisesTheOriginal(t *testing.T) {
	u := newUser(t, t.TempDir())
	s := transcripttest.New("s", u.Dir).Prompt("fix it").Pass("go test", "ok").Done()
	u.catchUp(s)
	u.catchUp(s.Fork("copy").Prompt("that didn't work").Done())
	u.catchUp(s.Line("summary", nil))
	u.want("fix it: correction", "that didn't work")
}

// Sessions grow, fork in the middle of turns, lose their start to compaction and
// are caught half written, and are read in any order.
func TestEachReplyIsCountedOnce(t *testing.T) {
	testenv.Property(t, func(rt *rapid.T) {
		u := newUser(t, t.TempDir())
		defer u.Close()
		sessions := []*transcripttest.Session{transcripttest.New("s0", u.Dir)}
		for range rapid.IntRange(1, 25).Draw(rt, "steps") {
			s := sessions[rapid.IntRange(0, len(sessions)-1).Draw(rt, "session")]
			at := rapid.IntRange(0, len(s.Text)).Draw(rt, "at")
			switch rapid.IntRange(0, 6).Draw(rt, "step") {
			case 0:
				s.Prompt("do it")
			case 1:
				s.Prompt("<task-notification>").Done()
			case 2:
				s.Pass("go test", "ok")
			case 3:
				s.Done()
			case 4:
				sessions = append(sessions, s.Fork(fmt.Sprint("s", len(sessions))))
			case 5:
				fork := s.Fork(fmt.Sprint("s", len(sessions)))
				fork.Text = fork.Text[bytes.LastIndexByte(fork.Text[:at], '\n')+1:]
				sessions = append(sessions, fork)
			case 6:
				caught := *s
				caught.Text = s.Text[:at]
				u.catchUp(&caught)
			}
		}
		var want routing.Tokens
		for _, s := range sessions {
			u.save(s)
			want = want.Add(s.Tokens)
		}
		for _, force := range []bool{false, true} {
			u.pretrain(learn.Options{NoGit: true, NoFacts: true, Force: force})
			if u.tokens() != want {
				rt.Fatalf("force %v: tokens %v, want %v", force, u.tokens(), want)
			}
		}
	})
}

func TestImportedTurnsAreNotCountedAgain(t *testing.T) {
	old := newUser(t, t.TempDir())
	s := transcripttest.New("s", old.Dir).Busy(1)
	old.catchUp(s)
	u := newUser(t, old.Dir)
	bank, err := u.Bank(t.Context())
	u.must(err)
	_, err = bank.Record(t.Context(), old.rows()...)
	u.must(err)
	if u.catchUp(s); u.tokens() != s.Tokens {
		t.Errorf("tokens %v, want %v", u.tokens(), s.Tokens)
	}
}

func TestInterruptedOrRacedGivesTheSameBank(t *testing.T) {
	dir, folder := t.TempDir(), t.TempDir()
	s := transcripttest.New("s", dir)
	for i := range 300 { // more than one transaction stores
		s.Prompt(fmt.Sprint("task ", i)).Pass("go test", "ok").Done().Prompt("that didn't work").Done()
	}
	s.Save(t, folder)
	opts := learn.Options{Transcripts: folder}
	whole := newUser(t, dir)
	whole.pretrain(opts)

	raced := newUser(t, dir)
	var racers sync.WaitGroup
	for range 3 {
		racers.Go(func() {
			if _, err := raced.Pretrain(t.Context(), opts); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()

	stopped := newUser(t, dir)
	ctx, stop := context.WithCancel(t.Context())
	_, err := stopped.Pretrain(ctx, learn.Options{Transcripts: folder, Progress: func(learn.Progress) { stop() }})
	if n := len(stopped.rows()); !errors.Is(err, context.Canceled) || n == 0 || n == len(whole.rows()) {
		t.Fatalf("stopped with %d rows: %v", n, err)
	}
	stopped.pretrain(opts)
	if diff := cmp.Diff(whole.rows(), stopped.rows()) + cmp.Diff(whole.rows(), raced.rows()); diff != "" {
		t.Error(diff)
	}
}

func TestProjects(t *testing.T) {
	repo, namesake := testenv.NewRepo(t, "api"), testenv.NewRepo(t, "api")
	repo.Commit("Start")
	repo.Git("worktree", "add", "../feature")
	repo.Git("init", "../api-v2")
	u := newUser(t, repo.Dir)
	for i, dir := range []string{repo.Dir, repo.Dir + "/cmd", repo.Dir + "/../feature", repo.Dir + "-v2", namesake.Dir} {
		s := transcripttest.New(fmt.Sprint("s", i), filepath.Clean(dir))
		s.Now = s.Now.Add(time.Duration(i) * time.Minute)
		u.save(s.Prompt("in " + filepath.Base(s.Dir)).Edit("a.go").Done())
	}
	u.pretrain(learn.Options{NoGit: true})
	u.want("in api", "in cmd", "in feature")
	u.pretrain(learn.Options{NoGit: true, Transcripts: u.Host.Dir()})
	var got []string
	for _, row := range u.rows() {
		got = append(got, row.Project+" "+row.Steps.Files[0].Path)
	}
	want := []string{
		repo.Dir + " a.go", repo.Dir + " cmd/a.go", repo.Dir + " a.go", repo.Dir + "-v2 a.go", namesake.Dir + " a.go",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestExclude(t *testing.T) {
	u, private := newUser(t, t.TempDir()), t.TempDir()
	u.save(transcripttest.New("a", private).Prompt("private").Done())
	wanderer := transcripttest.New("b", u.Dir).Prompt("public").Done()
	wanderer.Dir = private
	path := u.save(wanderer.Prompt("wandered in").Done())
	u.configure(map[string]any{"exclude": []string{private}})

	if _, err := u.Pretrain(t.Context(), learn.Options{Path: private}); !errors.Is(err, privacy.ErrExcluded) {
		t.Errorf("pretrain: %v", err)
	}
	if _, err := u.In(private).LearnSession(t.Context(), path); err != nil || u.HasBank() {
		t.Errorf("session: %v, bank %v", err, u.HasBank())
	}
	u.pretrain(learn.Options{Transcripts: u.Host.Dir()})
	u.want("public")
}

func TestReverts(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("Start", "a.go", "b.go", "c.go")
	u := newUser(t, repo.Dir)
	s := transcripttest.New("s", repo.Dir)
	s.Now = repo.Now
	s.Prompt("change b").Edit("b.go").Done().Prompt("change c").Edit("c.go").Done()
	byHand := repo.Commit("Change b", "b.go")
	s.Now = repo.Now
	byTurn := repo.Commit("Change a", "a.go")
	s.Prompt("change a").Edit("a.go")
	s.Pass("go test && git commit -am 'Change a'", "[main "+byTurn[:7]+"] Change a").Done()
	repo.Git("revert", byHand, byTurn)

	// The reverts are known before the turns are.
	u.pretrain(learn.Options{})
	u.save(s)
	u.pretrain(learn.Options{})
	signs := func() string {
		var all []string
		for _, row := range u.rows() {
			if row.Verdict.Sign == trajectories.SignRevert {
				all = append(all, row.Task)
			}
		}
		return strings.Join(all, ", ")
	}
	if got := signs(); got != "change b, Change b, change a, Change a" {
		t.Errorf("reverted: %s", got)
	}
	repo.Git("revert", "HEAD")
	u.catchUp(s.Prompt("bring it back").Pass("git revert HEAD", "").Done())
	if got := signs(); got != `change b, Change b, Revert "Change a"` {
		t.Errorf("after a revert of a revert: %s", got)
	}
}

func TestForgottenRowsStayAway(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("Start")
	u := newUser(t, repo.Dir)
	s := transcripttest.New("s", repo.Dir).Prompt("embarrassing").Done()
	u.save(s)
	u.pretrain(learn.Options{})
	bank, err := u.Bank(t.Context())
	u.must(err)
	_, err = bank.Forget(t.Context(), u.rows()[0].ID, u.rows()[1].ID)
	u.must(err)
	u.save(s.Done())
	u.pretrain(learn.Options{Force: true})
	u.want()
}

func TestSecretsAreInNoFile(t *testing.T) {
	const secret = "madeUpMadeUpMadeUp"
	const key = "sk-" + "ant-" + secret
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("Use "+key+"\n\nThe password is "+secret+".", key+".txt")
	repo.Git("revert", "HEAD")
	u := newUser(t, repo.Dir)
	u.save(transcripttest.New("s", repo.Dir).Prompt("use "+key).Edit(key+".go").
		Fail("TOKEN="+secret+" go test", "FAIL "+key).Pass("git commit", "[main 3f9c2ab] "+key).Done())
	if s := u.pretrain(learn.Options{}); s.Turns.Added != 1 || s.Commits.Added != 2 {
		t.Fatalf("%+v", s)
	}
	u.must(filepath.WalkDir(u.Home, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			t.Errorf("the secret is in %s", path)
		}
		return err
	}))
}

func TestBookmarksGoWithTheirFiles(t *testing.T) {
	u := newUser(t, t.TempDir())
	path := u.save(transcripttest.New("s", u.Dir).Prompt("a").Done())
	bank, err := u.Bank(t.Context())
	u.must(err)
	for _, want := range []int{1, 0} {
		u.pretrain(learn.Options{})
		got, err := bank.CursorNames(t.Context(), "transcript:")
		u.must(err)
		if len(got) != want {
			t.Errorf("bookmarks %q, want %d", got, want)
		}
		u.must(os.RemoveAll(path))
	}
}
