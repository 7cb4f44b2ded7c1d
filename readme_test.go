package router_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/e2e"
	"example.com/router/internal/testenv"
)

// blocks returns the README's fenced blocks of a language.
func blocks(t *testing.T, language string) (found []string) {
	t.Helper()
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(readme, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, "bash"), "-ec", script)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// mainJob runs the README's commands with the router in bin, as a new user, and
// checks that explain prints what the README shows.
func mainJob(t *testing.T, bin string) {
	t.Helper()
	repo := testenv.NewRepo(t, "shell")
	repo.Commit("Add bash completion", "completion.go")
	repo.Commit("Document the flags", "README.md")
	repo.Commit("Fix a race in the completion test", "completion_test.go")
	repo.Commit("Retry the flaky install test", "install_test.go")

	out := shell(t, repo.Dir, blocks(t, "sh")[1], "HOME="+t.TempDir(), "PATH="+bin+":"+os.Getenv("PATH"),
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+e2e.NewAPI(t).URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	_, want, _ := strings.Cut(blocks(t, "text")[1], "\n")
	if !strings.Contains(out, want) {
		t.Errorf("(-README +all output):\n%s", cmp.Diff(want, out))
	}
	if !strings.Contains(out, "matches this build") {
		t.Errorf("doctor does not find the plugin:\n%s", out)
	}
}

func TestReadme(t *testing.T) {
	bin := t.TempDir()
	shell(t, ".", blocks(t, "sh")[0], append(os.Environ(), "GOBIN="+bin)...)
	mainJob(t, bin)
}

func TestReleaseArchive(t *testing.T) {
	testenv.Need(t, "shasum")
	dist, name := t.TempDir(), "router_v0.0.1_"+runtime.GOOS+"_"+runtime.GOARCH
	shell(
		t,
		".",
		`scripts/release v0.0.1 "$OUT"`,
		append(os.Environ(), "OUT="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)...)
	out := shell(
		t,
		dist,
		"shasum -c checksums.txt; tar -xzf *.tar.gz; "+name+"/router --version",
		"PATH="+os.Getenv("PATH"),
		"HOME="+dist,
	)
	if !strings.HasSuffix(out, " v0.0.1\n") {
		t.Errorf("the version is not stamped:\n%s", out)
	}
	mainJob(t, filepath.Join(dist, name))
}

func TestLinksLeadSomewhere(t *testing.T) {
	top, _ := filepath.Glob("*.md")
	pages, _ := filepath.Glob("docs/*.md")
	apart, _ := filepath.Glob("docs/*/*.md")
	for _, page := range slices.Concat(top, pages, apart) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
