package teamsync

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
)

func TestScrubber(t *testing.T) {
	unix := newScrubber("/data/a b/api", "/home/dev")
	windows := newScrubber(`C:\Users\A B\my_app`, `C:\Users\A B`)
	for _, tc := range []struct {
		s        scrubber
		in, want string
	}{
		{s: unix, in: "fix /data/a b/api/src/x.go:12", want: "fix ./src/x.go:12"},
		{s: unix, in: `cd "/data/a b/api" && make`, want: `cd "./" && make`},
		{s: unix, in: "build /data/a b/api, then test /data/a b/api.", want: "build ./, then test ./."},
		{s: unix, in: "see /data/a b/api-v2/x.go", want: "see [PATH]"},
		{s: unix, in: "(/home/dev), ~/.ssh/config and /Users/other/x", want: "([PATH]), [PATH] and [PATH]"},
		{s: unix, in: "PATH=bin:/opt/tools/bin gcc -I/usr/include", want: "PATH=bin:[PATH] gcc -I[PATH]"},
		{s: unix, in: "open file:///tmp/report.html", want: "open file://[PATH]"},
		{s: unix, in: "**/home/dev/x** and `/tmp/y`", want: "**[PATH] and `[PATH]`"},
		{s: unix, in: "GET /api/users, https://example.com/home/x, src/tmp/x, and/or",
			want: "GET /api/users, https://example.com/home/x, src/tmp/x, and/or"},
		{s: windows, in: `edit c:\users\a b\my_app\src\x.cs`, want: `edit ./src\x.cs`},
		{s: windows, in: `C:/Users/A B/notes.txt, D:\x and \\nas\share`, want: "[PATH], [PATH] and [PATH]"},
	} {
		if got := tc.s.text(tc.in); got != tc.want {
			t.Errorf("%q became %q, want %q", tc.in, got, tc.want)
		}
	}
}

func FuzzScrubberHidesTheHome(f *testing.F) {
	f.Add("see", "/x and more")
	s := newScrubber("/home/dev/api", "/home/dev")
	f.Fuzz(func(t *testing.T, before, after string) {
		got := s.text(before + " /home/dev" + after)
		if strings.Contains(got, "/home/dev") && !strings.Contains(before+after, "/home/dev") {
			t.Errorf("left %q", got)
		}
	})
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(`{"kind": "turn", "task": "x", "text": "y", "time": "2026-01-01T00:00:00Z", "files": [], "cost": 1}`))
	p := offline(f, "a")
	f.Fuzz(func(t *testing.T, body []byte) {
		a := p.unpack("b", []entry{
			{ID: "x", Kind: KindTrajectory, Body: body},
			{ID: "y", Kind: KindLesson, Body: body},
		})
		testenv.Equal(t, "the bank's refusal of a trajectory", errOf(p.Bank.Record(t.Context(), a.trajectories...)), nil)
		testenv.Equal(t, "the bank's refusal of a lesson", errOf(p.Bank.Remember(t.Context(), a.lessons...)), nil)
	})
}

func TestEveryFullCloneHasOneName(t *testing.T) {
	program, dir := testenv.Need(t, "git"), t.TempDir()
	t.Setenv("HOME", dir)
	git := func(args string) {
		options := []string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}
		cmd := exec.Command(program, append(options, strings.Fields(args)...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	name := func(folder string) (string, error) { return DefaultName(t.Context(), filepath.Join(dir, folder)) }
	git("init api")
	fails(t, errOf(name("api")), "no git commit")
	git("-C api commit --allow-empty -m first")
	git("clone api early")
	git("-C api commit --allow-empty -m second")
	git("clone --no-local --depth 1 api shallow")
	git("init other")
	git("-C other commit --allow-empty -m unrelated")

	testenv.Equal(t, "a clone", must(name("early")), must(name("api")))
	testenv.Equal(t, "unrelated", must(name("other")) == must(name("api")), false)
	fails(t, errOf(name("shallow")), "shallow clone")
}
