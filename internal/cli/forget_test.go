package cli_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// An owner is a user with a scratch home, who runs programs in one project.
type owner struct {
	t         *testing.T
	home, dir string
}

func (o owner) command(program string, args ...string) *exec.Cmd {
	if program == "router" {
		program = filepath.Join(filepath.Dir(binary), program)
	}
	cmd := exec.CommandContext(o.t.Context(), program, args...)
	cmd.Dir = o.dir
	cmd.Env = []string{"HOME=" + o.home, "USERPROFILE=" + o.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (o owner) feed(input, program string, args ...string) string {
	o.t.Helper()
	stderr := new(bytes.Buffer)
	cmd := o.command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		o.t.Fatalf("%s %q: %v\n%s", program, args, err, stderr)
	}
	return string(out)
}

func (o owner) router(args ...string) string {
	o.t.Helper()
	return o.feed("", "router", args...)
}

func (o owner) write(path, content string) {
	o.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		o.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		o.t.Fatal(err)
	}
}

func (o owner) project(name string) owner {
	dir := filepath.Join(o.home, name)
	o.dir = o.home
	o.feed("", "git", "init", "-q", dir)
	o.dir = dir
	return o
}

func (o owner) prompt(session, text string) string {
	o.t.Helper()
	const event = `{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q,"prompt":%q}`
	return o.feed(fmt.Sprintf(event, session, o.dir, text), "router", "hook")
}

// delegate starts a sub-agent, whose task the session's file then holds.
func (o owner) delegate(session, task string) {
	o.t.Helper()
	const event = `{"hook_event_name":"PreToolUse","session_id":%q,"cwd":%q,"tool_name":"Agent","tool_use_id":"t",
		"tool_input":{"subagent_type":"general-purpose","description":"work","prompt":%q}}`
	o.feed(fmt.Sprintf(event, session, o.dir, task), "router", "hook")
}

// holding returns the top-level names in the router's folder that hold a text.
func (o owner) holding(text string) (names []string) {
	o.t.Helper()
	folder := os.DirFS(filepath.Join(o.home, ".claude", "model-router"))
	if err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		if top, _, _ := strings.Cut(strings.TrimSuffix(path, "-wal"), "/"); bytes.Contains(data, []byte(text)) {
			names = append(names, top)
		}
		return err
	}); err != nil {
		o.t.Fatal(err)
	}
	return slices.Compact(names)
}

const (
	privateWord = "quokka"
	privateTask = "fix the " + privateWord + " parser"
)

// busyOwner has a word and a secret in a prompt, a command, its output, a commit,
// a note, a session's file and the audit trail.
func busyOwner(t *testing.T) (o owner, secret string) {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	o = owner{t: t, home: home}.project("api")
	secret = "ghp_" + strings.Repeat("aB3x", 9)
	said := privateTask + " with " + secret
	for i := range 3 {
		for _, name := range []string{privateWord + ".go", "main.go"} {
			o.write(filepath.Join(o.dir, name), fmt.Sprint(i))
		}
		o.feed("", "git", "add", ".")
		o.feed("", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", said)
	}

	const (
		reply  = `{"type":"assistant","message":{"id":"m%d","model":"claude-opus-5-5",%s}}`
		use    = `"content":[{"type":"tool_use","id":"t%d","name":%q,"input":%s}]`
		result = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%d",%s}]}}`
		done   = `"stop_reason":"end_turn","content":[{"type":"text","text":"Done."}]`
	)
	edit := fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b"}`, filepath.Join(o.dir, "main.go"))
	lines := []string{fmt.Sprintf(`{"type":"user","cwd":%q,"sessionId":"one","message":{"content":%q}}`, o.dir, said)}
	for i, call := range [][3]string{
		{"Bash", `{"command":"curl -u me:` + secret + ` localhost"}`, `"content":""`},
		{"Bash", `{"command":"go test ./` + privateWord + `"}`, `"is_error":true,"content":"Exit code 1\nFAIL ` + said + `"`},
		{"Edit", edit, `"content":"done"`},
		{"Bash", `{"command":"go test ./` + privateWord + `"}`, `"content":"ok"`},
	} {
		lines = append(lines, fmt.Sprintf(reply, i, fmt.Sprintf(use, i, call[0], call[1])), fmt.Sprintf(result, i, call[2]))
	}
	lines = append(lines, fmt.Sprintf(reply, len(lines), done), "")
	o.write(filepath.Join(home, "transcripts", "one.jsonl"), strings.Join(lines, "\n"))
	o.pretrain()
	o.router("memory", "add", "the "+privateWord+" login is "+secret)
	o.router("hooks", "notify", "--message", said)
	o.delegate("two", said)
	return o, secret
}

func (o owner) pretrain() {
	o.t.Helper()
	o.router("pretrain", "--force", "--transcripts", filepath.Join(o.home, "transcripts"))
}

func TestForgottenTextIsInNoFile(t *testing.T) {
	for name, arguments := range map[string][]string{
		"by project": {"--project", "."},
		"by age":     {"--older-than", "0d", "--all"},
	} {
		t.Run(name, func(t *testing.T) {
			o, _ := busyOwner(t)
			if got, want := o.holding(privateWord), []string{"audit", "bank.db", "sessions"}; !slices.Equal(got, want) {
				t.Fatalf("beforehand the word is in %q, want %q", got, want)
			}
			o.router(append([]string{"forget"}, arguments...)...)
			if left := o.holding(privateWord); left != nil {
				t.Errorf("the word is still in %q", left)
			}
			o.pretrain()
			if o.holding(privateWord) != nil {
				t.Errorf("pretrain read it back in:\n%s", o.router("export"))
			}
		})
	}
}

func TestOneForgottenTaskIsInNoFile(t *testing.T) {
	o, _ := busyOwner(t)
	const task = "rename the wombat flag"
	var receipt struct{ ID string }
	out := o.router("record", task, "--model", "opus", "--outcome", "success", "--json")
	if err := json.Unmarshal([]byte(out), &receipt); err != nil {
		t.Fatal(err)
	}
	o.delegate("three", task)
	o.router("forget", receipt.ID)
	if gone, kept := o.holding("wombat"), o.holding(privateWord); gone != nil || kept == nil {
		t.Errorf("the task is in %q, and the others in %q", gone, kept)
	}
}

func TestASecretIsInNoFileExportOrRequest(t *testing.T) {
	o, secret := busyOwner(t)
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		requests <- string(body)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"{\"lesson\":\"Log in with %s first.\"}"}}]}`, secret)
	}))
	defer server.Close()
	o.write(filepath.Join(o.home, ".claude", "model-router.json"),
		fmt.Sprintf(`{"judge":{"url":%q,"model":"small","distill":true}}`, server.URL))
	o.prompt("three", privateTask)
	if len(requests) > 0 {
		t.Fatal("a hook asked the judge")
	}
	o.router("maintain")
	if len(requests) != 1 {
		t.Fatalf("maintain made %d requests", len(requests))
	}
	for name, text := range map[string]string{"request": <-requests, "export": o.router("export")} {
		if !strings.Contains(text, privateTask) || strings.Contains(text, secret) {
			t.Errorf("the %s is %s", name, text)
		}
	}
	if files := o.holding(secret); files != nil {
		t.Errorf("the secret is in %q", files)
	}
}

func TestLessonsAreOfferedOnlyAtHome(t *testing.T) {
	o, _ := busyOwner(t)
	answer := o.prompt("three", privateTask)
	if !strings.Contains(answer, "usually changes along with `"+privateWord) {
		t.Errorf("at home the answer is %s", answer)
	}
	other := o.project(filepath.Join("other", "api"))
	other.router("memory", "add", "the parser is generated")
	answer = other.prompt("four", privateTask) + other.router("memory", "search", privateTask, "--json")
	if strings.Contains(answer, privateWord) {
		t.Errorf("elsewhere the answer is %s", answer)
	}
}

func TestPretrainingAgainChangesNoLesson(t *testing.T) {
	o, _ := busyOwner(t)
	want := o.router("export")
	o.pretrain()
	o.pretrain()
	if got := o.router("export"); got != want || !strings.Contains(got, "usually changes along with") {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestMaintainWatchesUntilInterrupted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C")
	}
	t.Parallel()
	home := t.TempDir()
	cmd := owner{t, home, home}.command("router", "maintain", "--watch", "--every", "1s", "--json")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	rounds := bufio.NewScanner(out)
	for range 2 {
		if !rounds.Scan() || !json.Valid(rounds.Bytes()) {
			t.Fatalf("a round printed %q", rounds.Text())
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v", err)
	}
}
