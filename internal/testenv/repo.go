package testenv

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A Repo is a scratch git repository.
type Repo struct {
	Dir string
	Now time.Time // the date of the next commit; each command adds a minute

	t testing.TB
}

// NewRepo creates a repository in a folder of that name.
func NewRepo(t testing.TB, name string) *Repo {
	t.Helper()
	Need(t, "git")
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{Dir: base, Now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), t: t}
	r.Git("init", "--initial-branch=main", name)
	r.Dir = filepath.Join(base, name)
	return r
}

// Git runs git there, without the user's settings, and returns what it prints.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.git(nil, args...)
}

func (r *Repo) git(input io.Reader, args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	date := fmt.Sprintf("%d +0000", r.Now.Unix())
	cmd.Dir, cmd.Stdin, r.Now = r.Dir, input, r.Now.Add(time.Minute)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date,
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write writes a file of the working tree.
func (r *Repo) Write(path, text string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// Commit gives each of some files a new line of text, commits all that has
// changed, and returns the hash.
func (r *Repo) Commit(message string, files ...string) string {
	r.t.Helper()
	for _, file := range files {
		r.Write(file, fmt.Sprintln(file, r.Now))
	}
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--allow-empty-message", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// MakeUpHistory gives a new repository n commits of two files each.
func (r *Repo) MakeUpHistory(n int) {
	r.t.Helper()
	verbs := strings.Fields("Add Fix Remove Rename Document Test Cache Validate Log Simplify")
	nouns := strings.Fields("cart price invoice session token upload queue worker schema " +
		"report filter export coupon address refund " +
		"search index locale theme webhook retry timeout cursor batch")
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	var stream []byte
	for i := range n {
		message := fmt.Sprintf("%s the %s %s in %s %s", pick(verbs), pick(nouns), pick(nouns), pick(nouns), pick(nouns))
		stream = fmt.Appendf(
			stream,
			"commit refs/heads/main\ncommitter test <test@example.com> %d +0000\ndata %d\n%s\n",
			1_600_000_000+600*i,
			len(message),
			message,
		)
		for range 2 {
			text := strings.Repeat("an old line\n", 100) + message
			stream = fmt.Appendf(stream, "M 644 inline %s/%s.go\ndata %d\n%s\n", pick(nouns), pick(nouns), len(text), text)
		}
	}
	r.git(bytes.NewReader(stream), "fast-import", "--quiet")
}
