package reasoningbank_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

const projectTask = "fix the flaky login test"

// A claimed is a repository of which a bank holds a turn, a note and a cursor.
type claimed struct {
	*testenv.Repo
	t    *testing.T
	bank *reasoningbank.Bank
	note string // its ID
}

func newClaimed(t *testing.T) claimed {
	t.Parallel()
	c := claimed{Repo: testenv.NewRepo(t, "api"), t: t, bank: emptyBank(t)}
	c.Commit("Start the API", "main.go")
	c.claim(c.Dir)
	turn := mending("turn", projectTask, "make test", trajectories.Success, "login.go")
	turn.Project = c.Dir
	mustRecord(t, c.bank, turn)
	note := noteOf("Deploy from the release branch")
	note.Project = c.Dir
	mustRemember(t, c.bank, note)
	c.note = c.bank.LessonID(note)
	noError(t, c.bank.Update(t.Context(), func(tx *reasoningbank.Tx) error { return tx.SaveCursor("history:"+c.Dir, 7) }))
	return c
}

func (c claimed) beside(name string) string { return filepath.Join(filepath.Dir(c.Dir), name) }

func (c claimed) claim(root string) {
	c.t.Helper()
	noError(c.t, c.bank.Claim(c.t.Context(), root))
}

// replaceWithStranger makes an unrelated repository at the first one's path, which must be free.
func (c claimed) replaceWithStranger() {
	noError(c.t, os.Mkdir(c.Dir, 0o700))
	c.Git("init")
	c.Commit("Start something else", "other.go")
}

// wantMemoryAt checks that all that the bank held is found under root, and under no other name.
func (c claimed) wantMemoryAt(root string) {
	c.t.Helper()
	ctx := c.t.Context()
	matches, err := c.bank.Retrieve(ctx, reasoningbank.Search{Project: root, Text: "the login test is flaky"})
	if err != nil || len(matches) != 1 || matches[0].Project != root {
		c.t.Fatalf("Retrieve() = %+v, %v; want the turn, in %s", matches, err, root)
	}
	touching, err := c.bank.Touching(ctx, root, "login.go", 5)
	noError(c.t, err)
	testenv.Equal(c.t, "turns that changed the file", len(touching), 1)
	note := noteOf("Deploy from the release branch")
	note.Project = root
	testenv.Equal(c.t, "the note's ID", c.bank.LessonID(note), c.note)
	cursor, err := reasoningbank.LoadCursor[int](ctx, c.bank, "history:"+root)
	noError(c.t, err)
	testenv.Equal(c.t, "the cursor", cursor, 7)
	m, err := c.bank.Metrics(ctx, root, time.Time{})
	noError(c.t, err)
	testenv.Equal(c.t, "the count", m.Count, 1)
	wantSound(c.t, c.bank)
}

func (c claimed) wantNothingAt(root string) {
	c.t.Helper()
	found, err := c.bank.Select(c.t.Context(), reasoningbank.Selection{Scope: reasoningbank.Scope{Project: root}})
	noError(c.t, err)
	testenv.Equal(c.t, "what is in "+root, found, reasoningbank.Selected{})
}

// promptSees returns the project that a prompt at root would read.
func (c claimed) promptSees(root string) string {
	c.t.Helper()
	name, err := c.bank.ProjectFor(c.t.Context(), root)
	noError(c.t, err)
	return name
}

func TestMemoryFollowsAMove(t *testing.T) {
	c := newClaimed(t)
	moved := c.beside("shop & <co>")
	noError(t, os.Rename(c.Dir, moved))
	c.wantMemoryAt(c.promptSees(moved))

	c.claim(moved)
	c.wantMemoryAt(moved)
	c.wantNothingAt(c.Dir)
	testenv.Equal(t, "the former roots", c.bank.FormerRoots(moved), []string{c.Dir})
	stored, _, err := c.bank.Trajectory(t.Context(), "turn")
	noError(t, err)
	testenv.Equal(t, "storing it again", mustRecord(t, c.bank, stored), reasoningbank.WriteCounts{Unchanged: 1})

	noError(t, os.Rename(moved, c.Dir))
	c.claim(c.Dir)
	c.wantMemoryAt(c.Dir)
}

func TestMemoryGoesToACloneOnlyIfTheOriginalIsGone(t *testing.T) {
	c := newClaimed(t)
	c.Git("clone", ".", "../twin")
	c.Git("clone", ".", "../heir")
	c.claim(c.beside("twin"))
	c.wantNothingAt(c.beside("twin"))
	c.wantMemoryAt(c.Dir)

	noError(t, os.RemoveAll(c.Dir))
	c.claim(c.beside("heir"))
	c.wantMemoryAt(c.beside("heir"))
}

func TestMemoryOutlastsCloningAgain(t *testing.T) {
	c := newClaimed(t)
	c.Git("clone", "--bare", ".", "../remote.git")
	for _, depth := range []string{"--depth=9", "--depth=1"} { // the second lacks the root commit
		c.Commit("Go on", "main.go")
		c.Git("push", "../remote.git", "main")
		noError(t, os.RemoveAll(c.Dir))
		noError(t, os.Mkdir(c.Dir, 0o700))
		c.Git("clone", depth, "file://"+filepath.ToSlash(c.beside("remote.git")), ".")
		c.claim(c.Dir)
		c.wantMemoryAt(c.Dir)
	}
}

func TestMemoryOutlastsRewritingHistory(t *testing.T) {
	c := newClaimed(t)
	c.Git("commit", "--amend", "--message", "Start again")
	c.claim(c.Dir)
	c.wantMemoryAt(c.Dir)
}

func TestAStrangerStartsEmpty(t *testing.T) {
	c := newClaimed(t)
	moved := c.beside("moved")
	noError(t, os.Rename(c.Dir, moved))
	c.replaceWithStranger()
	c.wantNothingAt(c.promptSees(c.Dir))

	c.claim(c.Dir)
	c.wantNothingAt(c.Dir)
	same := noteOf("Deploy from the release branch")
	same.Project = c.Dir
	mustRemember(t, c.bank, same)

	c.claim(moved)
	c.wantMemoryAt(moved)
	if id := c.bank.LessonID(same); id == c.note {
		t.Errorf("the stranger's note has the other's ID, %s", id)
	}
}

func TestATurnReadLateGoesToTheRepositoryThatItRanIn(t *testing.T) {
	c := newClaimed(t)
	earlier, later := turnAt("earlier", time.Now().Add(-time.Hour)), turnAt("later", time.Now().Add(time.Hour))
	earlier.Project = c.Dir
	later.Project = c.Dir
	moved := c.beside("moved")
	noError(t, os.Rename(c.Dir, moved))
	c.replaceWithStranger()
	c.claim(c.Dir)
	c.claim(moved)

	mustRecord(t, c.bank, earlier, later)
	for id, want := range map[string]string{"earlier": moved, "later": c.Dir} {
		stored, _, err := c.bank.Trajectory(t.Context(), id)
		noError(t, err)
		testenv.Equal(t, "the project of "+id, stored.Project, want)
	}
}

func TestAFolderKeepsItsMemoryWhenItBecomesARepository(t *testing.T) {
	c := newClaimed(t)
	turn := turnOf("sketch the plan")
	turn.Project = c.beside("plain")
	noError(t, os.Mkdir(turn.Project, 0o700))
	c.claim(turn.Project)
	mustRecord(t, c.bank, turn)

	c.Git("init", "../plain")
	c.claim(turn.Project)
	found, err := c.bank.Trajectories(t.Context(), reasoningbank.Filter{Project: turn.Project})
	noError(t, err)
	testenv.Equal(t, "its turns", len(found), 1)
}

// An old bank, or an import, names a path at which the bank has never seen the repository.
func TestAProjectIsRecognisedByItsCommits(t *testing.T) {
	repo, bank := testenv.NewRepo(t, "api"), emptyBank(t)
	commit := commitOf(1, "main.go")
	commit.Project = filepath.Join(filepath.Dir(repo.Dir), "gone")
	commit.Steps.Commits = []trajectories.Commit{{Hash: repo.Commit("Start", "main.go")}}
	mustRecord(t, bank, commit)
	consolidate(t, bank)

	noError(t, bank.Claim(t.Context(), repo.Dir))
	projects, err := bank.Projects(t.Context())
	noError(t, err)
	testenv.Equal(t, "the projects", projects, []string{repo.Dir})
}
