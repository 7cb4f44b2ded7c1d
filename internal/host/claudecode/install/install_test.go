package install

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// setUp returns a folder with the given settings, unless they are "absent", and
// a file that stands for the binary.
func setUp(t *testing.T, settings string) (Folder, string) {
	t.Helper()
	f, executable := Folder(filepath.Join(t.TempDir(), "O'Brien's $home")), filepath.Join(t.TempDir(), "router")
	check(t, os.MkdirAll(string(f), 0o700))
	check(t, os.WriteFile(executable, []byte("a program"), 0o700))
	if settings != "absent" {
		check(t, os.WriteFile(f.settings(), []byte(settings), 0o640))
	}
	return f, executable
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// snapshot returns the mode and content of everything in a folder.
func snapshot(t *testing.T, f Folder) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.Walk(string(f), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			data, _ := os.ReadFile(path)
			all[path] = info.Mode().String() + " " + string(data)
		}
		return err
	}))
	return all
}

const ownSettings = `{
    "statusLine": {"type": "command", "command": "my-line"},
    "env": {"TOKEN": "hush", "BIG": 1e400, "TEXT": "\u00e9<"},
    "hooks": {
        "Stop": [],
        "PreToolUse": [ {"matcher": "Bash", "hooks": [{"type": "command", "command": "router hook"}]} ]
    }
}
`

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, settings := range map[string]string{
		"absent": "absent", "empty": "", "blank": " \r\n", "no keys": "{}", "no hooks": `{"hooks":{ } }`,
		"own": ownSettings, "windows": "\uFEFF" + strings.ReplaceAll(ownSettings, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			f, executable := setUp(t, settings)
			before := snapshot(t, f)
			for _, mode := range []Mode{SettingsHooks, Plugin, SettingsHooks, SettingsHooks} {
				check(t, f.Install(Options{executable, mode, true}))
				status := f.Inspect(executable)
				if status.Mode != mode || len(status.Problems) > 0 || status.StatusLine == NoStatusLine {
					t.Fatalf("after installing %s: %+v", mode, status)
				}
			}
			text, err := os.ReadFile(f.settings())
			check(t, err)
			if !json.Valid([]byte(strings.TrimPrefix(string(text), "\uFEFF"))) || strings.Count(string(text), "' hook") != len(hookEvents) {
				t.Errorf("want valid JSON with one hook for each event, got\n%s", text)
			}
			if strings.Contains(settings, "my-line") != strings.Contains(string(text), "my-line") {
				t.Errorf("the user's status line is gone:\n%s", text)
			}
			for path, content := range snapshot(t, f) {
				if path != f.settings() && strings.Contains(content, "hush") {
					t.Errorf("%s holds a copy of the settings", path)
				}
			}
			for range 2 {
				check(t, f.Uninstall())
				if diff := cmp.Diff(before, snapshot(t, f)); diff != "" {
					t.Errorf("uninstalling left a trace:\n%s", diff)
				}
			}
		})
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	f, executable := setUp(t, "absent")
	check(t, f.Install(Options{executable, SettingsHooks, false}))
	text, err := os.ReadFile(f.settings())
	check(t, err)
	// The host rewrites the whole file, and the user joins the router's group.
	var settings map[string]any
	check(t, json.Unmarshal([]byte(strings.Replace(string(text), `[{"type"`, `[{"command":"mine"},{"type"`, 1)), &settings))
	settings["model"] = "sonnet"
	text, err = json.Marshal(settings)
	check(t, err)
	check(t, os.WriteFile(f.settings(), text, 0o600))

	check(t, f.Uninstall())
	if want := `{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]},"model":"sonnet"}`; !holds(f.settings(), []byte(want)) {
		t.Errorf("got %s, want %s", snapshot(t, f)[f.settings()], want)
	}
}

func TestBadSettingsAreLeftAlone(t *testing.T) {
	for settings, cause := range map[string]string{
		"{\n\"model\" 1}": "line 2", `{"a": 1,}`: "trailing comma", "[]": "object", `{"hooks": []}`: "hooks is not", `{"hooks": {"Stop": 1}}`: "hooks.Stop",
	} {
		f, executable := setUp(t, settings)
		before := snapshot(t, f)
		if err := f.Install(Options{executable, SettingsHooks, false}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", settings, err, cause)
		}
		if diff := cmp.Diff(before, snapshot(t, f)); diff != "" {
			t.Errorf("%q: a refused install changed something:\n%s", settings, diff)
		}
		check(t, f.Install(Options{executable, Plugin, false}))
	}
}

func TestAnotherPluginOfTheNameIsKept(t *testing.T) {
	f, executable := setUp(t, "absent")
	check(t, write(filepath.Join(f.plugin(), "SKILL.md"), []byte("mine"), 0o600))
	before := snapshot(t, f)
	if err := f.Install(Options{executable, Plugin, false}); err == nil {
		t.Error("it was overwritten")
	}
	check(t, f.Uninstall())
	if diff := cmp.Diff(before, snapshot(t, f)); diff != "" {
		t.Error(diff)
	}
}

func TestInspectFindsWhatInstallingAgainMends(t *testing.T) {
	for want, spoil := range map[string]func(Folder) error{
		"is missing":      func(f Folder) error { return os.Remove(f.binary()) },
		"another build":   func(f Folder) error { return os.WriteFile(f.binary(), []byte("older"), 0o700) },
		"another version": func(f Folder) error { return os.Remove(filepath.Join(f.plugin(), "hooks", "register.ts")) },
	} {
		f, executable := setUp(t, "absent")
		check(t, f.Install(Options{executable, Plugin, false}))
		check(t, spoil(f))
		if problems := f.Inspect(executable).Problems; len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("got %q, want %q", problems, want)
		}
		check(t, f.Install(Options{executable, Plugin, false}))
		if problems := f.Inspect(executable).Problems; len(problems) > 0 {
			t.Errorf("after installing again: %q", problems)
		}
	}
}
