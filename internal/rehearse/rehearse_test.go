//go:build unix

package rehearse_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/rehearse"
	"example.com/router/internal/testenv"
)

// find makes a dry run in a folder, as a new user.
func find(t *testing.T, dir string, options rehearse.Options) (rehearse.Result, error) {
	t.Helper()
	env := map[string]string{"HOME": t.TempDir()}
	e, err := claudecode.NewEngine(dir, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	r, err := rehearse.New(t.Context(), e, nil, options)
	if err != nil {
		return rehearse.Result{}, err
	}
	return r.Run(t.Context())
}

func commit(repo *testenv.Repo, message string, files map[string]string) {
	for path, text := range files {
		repo.Write(path, text)
	}
	repo.Commit(message)
}

func subjects(result rehearse.Result) (all []string) {
	for _, task := range result.Tasks {
		all = append(all, task.Subject)
	}
	return all
}

func TestLayouts(t *testing.T) {
	const rustTests = "\n#[cfg(test)]\nmod tests {\n" +
		"    #[test]\n    fn two() {\n        assert_eq!(super::n(), 2);\n    }\n}\n"
	for name, c := range map[string]struct {
		program, check string
		before, after  map[string]string
	}{
		"Go": {
			program: "go",
			before:  map[string]string{"go.mod": "module shop\n", "cart/n.go": "package cart\nconst N = 1\n"},
			after: map[string]string{
				"cart/n.go":      "package cart\nconst N = 2\n",
				"cart/n_test.go": "package cart\nimport \"testing\"\nfunc TestN(t *testing.T) { if N != 2 { t.Fail() } }\n",
			},
		},
		"Python": {
			program: "python3",
			check:   "python3 -m unittest discover -s tests",
			before:  map[string]string{"shop.py": "N = 1\n"},
			after: map[string]string{
				"shop.py": "N = 2\n",
				"tests/test_shop.py": "import shop, unittest\n" +
					"class N(unittest.TestCase):\n  def test_n(self): self.assertEqual(shop.N, 2)\n",
			},
		},
		"JavaScript": {
			program: "npm",
			before: map[string]string{
				"package.json": `{"scripts": {"test": "node src/n.test.js"}}`,
				"src/n.js":     "exports.n = 1\n",
			},
			after: map[string]string{
				"src/n.js":      "exports.n = 2\n",
				"src/n.test.js": "require('assert').equal(require('./n').n, 2)\n",
			},
		},
		"Rust, with its tests in the source": {
			program: "cargo",
			before: map[string]string{
				"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
				"src/lib.rs": "pub fn n() -> u8 { 1 }\n",
			},
			after: map[string]string{"src/lib.rs": "pub fn n() -> u8 { 2 }\n" + rustTests},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, c.program)
			repo := testenv.NewRepo(t, "shop")
			commit(repo, "Start", c.before)
			commit(repo, "Make it two", c.after)
			result, err := find(t, repo.Dir, rehearse.Options{Check: c.check})
			if diff := cmp.Diff([]string{"Make it two"}, subjects(result)); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestOnlyACommitWithATrustworthyCheckIsATask(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	change := func(message, source, test string) {
		commit(repo, message, map[string]string{"n.sh": source, "tests/run.sh": ". ./n.sh\n" + test})
	}
	change("Start", "n=0\n", "true\n")
	change("A task", "n=1\n", "test $n = 1\n")
	change("A refactoring", "n=$((1))\n", "test $n -eq 1\n")
	change("Broken", "n=2\n", "test $n = 3\n")
	change("Flaky", "n=4\n", "test $n = 4 && mkdir ran\n")
	change("Huge", "n=5\n"+strings.Repeat(":\n", 500), "test $n = 5\n")
	commit(repo, "No test", map[string]string{"n.sh": "n=6\n"})
	commit(repo, "No source", map[string]string{"tests/more.sh": "true\n", "README.md": "Shop\n"})
	repo.Write("n.sh", "uncommitted\n")

	result, err := find(t, repo.Dir, rehearse.Options{Check: "sh tests/run.sh"})
	if diff := cmp.Diff([]string{"A task"}, subjects(result)); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if result.Commits != 8 || result.Candidates != 4 || len(result.Dropped) != 3 {
		t.Errorf("got %+v, want 4 candidates of 8 commits, and three reasons", result)
	}
	if notes := strings.Join(result.Notes, " "); !strings.Contains(notes, "uncommitted") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestWhyThereIsNothingToRehearse(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	commit(repo, "Start", map[string]string{"n.sh": "n=0\n"})
	commit(repo, "A task", map[string]string{"n.sh": "n=1\n", "tests/run.sh": ". ./n.sh; . ./made.sh; test $n = 1\n"})
	shallow := filepath.Join(t.TempDir(), "shallow")
	repo.Git("clone", "--depth=1", "file://"+repo.Dir, shallow)
	const check = "sh tests/run.sh"

	for want, c := range map[string]struct {
		dir     string
		options rehearse.Options
	}{
		"no git repository":     {dir: t.TempDir()},
		"no tests were found":   {dir: repo.Dir},
		"git fetch --unshallow": {dir: shallow, options: rehearse.Options{Check: check}},
		"--setup":               {dir: repo.Dir, options: rehearse.Options{Check: check}},
		"the setup failed: no":  {dir: repo.Dir, options: rehearse.Options{Check: check, Setup: "echo no; false"}},
		"has no price":          {dir: repo.Dir, options: rehearse.Options{Routes: []string{"team-large-2"}}},
	} {
		if _, err := find(t, c.dir, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if result, err := find(t, repo.Dir, rehearse.Options{Check: check, Setup: "touch made.sh"}); len(result.Tasks) != 1 {
		t.Errorf("with a setup: %+v, %v", result, err)
	}
}
