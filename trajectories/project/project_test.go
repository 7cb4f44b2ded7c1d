package project_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/trajectories/project"
)

func ExampleRoot() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Print(err)
		return
	}
	defer os.RemoveAll(dir)
	if err := os.MkdirAll(filepath.Join(dir, "shop", ".git"), 0o700); err != nil {
		log.Print(err)
		return
	}

	root, isRepo := project.Root(filepath.Join(dir, "shop", "cmd", "server"))
	fmt.Println(filepath.Base(root), isRepo)
	// Output: shop true
}

func TestADotfilesRepositoryHoldsOnlyTheHomeFolder(t *testing.T) {
	home := testenv.NewRepo(t, "home")
	t.Setenv("HOME", home.Dir)
	t.Setenv("USERPROFILE", home.Dir)
	home.Git("init", "src/api")
	for dir, want := range map[string]string{".": ".", "notes": "notes", "a/b": "a/b", "src/api/cmd": "src/api"} {
		got, _ := project.Root(filepath.Join(home.Dir, dir))
		testenv.Equal(t, "the root of "+dir, got, filepath.Join(home.Dir, want))
	}
}

func TestCreatedTellsRepositoriesApart(t *testing.T) {
	repo := testenv.NewRepo(t, "api")
	repo.Git("init", "--bare", "../bare.git")
	repo.Git("init", "--template=", "../no-templates")
	repo.Git("init", "--separate-git-dir", ".git/nested", "../separate")
	created := project.Created(repo.Dir)
	repo.Commit("Start", "main.go")
	repo.Git("gc")
	repo.Git("init")
	testenv.Equal(t, "after some work", project.Created(repo.Dir), created)

	base := filepath.Dir(repo.Dir)
	for _, name := range []string{"api", "bare.git", "no-templates", "separate"} {
		if project.Created(filepath.Join(base, name)).IsZero() {
			t.Errorf("%s is taken for a plain folder", name)
		}
	}
	if at := project.Created(base); !at.IsZero() {
		t.Errorf("a plain folder was created at %v", at)
	}
}

func TestRoot(t *testing.T) {
	repo := testenv.NewRepo(t, "a/api")
	base := filepath.Dir(filepath.Dir(repo.Dir))
	repo.Commit("Start")
	repo.Git("init", "../../b/api")
	repo.Git("worktree", "add", "../../feature")
	repo.Git("clone", "--bare", ".", "../../bare.git")
	repo.Git("-C", "../../bare.git", "worktree", "add", "../trunk")
	repo.Git("init", "--separate-git-dir", ".git/nested", "vendored")
	want := map[string]string{
		"a/api": "a/api", "a/api/since/deleted": "a/api", "feature": "a/api", "feature/sub": "a/api",
		"b/api": "b/api", "trunk": "bare.git", "a/api/vendored": "a/api/vendored",
	}
	if os.Symlink(filepath.Join(base, "a", "api"), filepath.Join(base, "link")) == nil {
		want["link/sub"] = "a/api"
	}
	for dir, root := range want {
		if got, isRepo := project.Root(filepath.Join(base, dir)); got != filepath.Join(base, root) || !isRepo {
			t.Errorf("Root(%s) = %s, %v; want %s", dir, got, isRepo, root)
		}
	}
	if got, isRepo := project.Root(filepath.Join(base, "a")); got != filepath.Join(base, "a") || isRepo {
		t.Errorf("outside a repository, Root = %s, %v", got, isRepo)
	}
	testenv.Equal(t, "the worktrees", project.Worktrees(repo.Dir), []string{filepath.Join(base, "feature")})
}
