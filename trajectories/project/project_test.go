package project_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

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
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"init", "a/api"},
		{"init", "b/api"},
		{"-C", "a/api", "commit", "--allow-empty", "-m", "Start"},
		{"-C", "a/api", "worktree", "add", "../../feature"},
		{"clone", "--bare", "a/api", "bare.git"},
		{"-C", "bare.git", "worktree", "add", "../trunk"},
		{"init", "--separate-git-dir", "a/api/.git/nested", "a/api/vendored"},
	} {
		git := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		git.Dir, git.Env = base, []string{"HOME=" + base, "PATH=" + os.Getenv("PATH")}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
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
