package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/trajectories/project"
)

func ExampleRoot() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	_ = os.MkdirAll(filepath.Join(dir, "shop", ".git"), 0o700)

	root, isRepo := project.Root(filepath.Join(dir, "shop", "cmd", "server"))
	fmt.Println(filepath.Base(root), isRepo)
	// Output: shop true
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
	if got := project.Worktrees(filepath.Join(base, "a", "api")); !slices.Equal(got, []string{filepath.Join(base, "feature")}) {
		t.Errorf("Worktrees = %v", got)
	}
}
