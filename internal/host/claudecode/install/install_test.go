package install

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/testenv"
)

// setUp returns a folder with the given settings, unless they are "absent", and
// a file that stands for the binary.
func setUp(t *testing.T, settings string) (Folder, string) {
	t.Helper()
	f := In(filepath.Join(t.TempDir(), "O'Brien's $home"))
	executable := filepath.Join(t.TempDir(), "router")
	check(t, os.MkdirAll(f.dir, 0o700))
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

func uninstall(t *testing.T, f Folder) {
	t.Helper()
	_, err := f.Uninstall()
	check(t, err)
}

// snapshot returns the mode and content of everything in a folder.
func snapshot(t *testing.T, f Folder) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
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
				check(t, f.Install(Options{Executable: executable, Mode: mode, StatusLine: true}))
				status := f.Inspect(executable, "")
				if status.Mode != mode || len(status.Problems) > 0 || status.StatusLine == NoStatusLine {
					t.Fatalf("after installing %s: %+v", mode, status)
				}
			}
			text, err := os.ReadFile(f.settings())
			check(t, err)
			if !json.Valid([]byte(strings.TrimPrefix(string(text), "\uFEFF"))) {
				t.Errorf("not valid JSON:\n%s", text)
			}
			testenv.Equal(t, "hooks", strings.Count(string(text), "' hook"), len(hookEvents))
			if strings.Contains(settings, "my-line") != strings.Contains(string(text), "my-line") {
				t.Errorf("the user's status line is gone:\n%s", text)
			}
			for path, content := range snapshot(t, f) {
				if path != f.settings() && strings.Contains(content, "hush") {
					t.Errorf("%s holds a copy of the settings", path)
				}
			}
			for range 2 {
				uninstall(t, f)
				if diff := cmp.Diff(before, snapshot(t, f)); diff != "" {
					t.Errorf("uninstalling left a trace:\n%s", diff)
				}
			}
		})
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	f, executable := setUp(t, "absent")
	check(t, f.Install(Options{Executable: executable, Mode: SettingsHooks}))
	text, err := os.ReadFile(f.settings())
	check(t, err)
	// The host rewrites the whole file, and the user joins the router's group.
	var settings map[string]any
	joined := strings.Replace(string(text), `[{"type"`, `[{"command":"mine"},{"type"`, 1)
	check(t, json.Unmarshal([]byte(joined), &settings))
	settings["model"] = "sonnet"
	text, err = json.Marshal(settings)
	check(t, err)
	check(t, os.WriteFile(f.settings(), text, 0o600))

	uninstall(t, f)
	want := `{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]},"model":"sonnet"}`
	testenv.Equal(t, "the settings", settingsOf(t, f), want)
}

func TestBadSettingsAreLeftAlone(t *testing.T) {
	for settings, cause := range map[string]string{
		"{\n\"model\" 1}":                        "line 2",
		`{"a": 1,}`:                              "trailing comma",
		"[]":                                     "object",
		`{"hooks": []}`:                          "hooks is not",
		`{"hooks": {"Stop": 1}}`:                 "hooks.Stop",
		"\xff\xfe{\x00}\x00":                     "UTF-8",
		`{"a":` + strings.Repeat("[", 3_000_000): "nested too deeply",
	} {
		f, executable := setUp(t, settings)
		before := snapshot(t, f)
		err := f.Install(Options{Executable: executable, Mode: SettingsHooks})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want an error with %q", settings, err, cause)
		}
		if diff := cmp.Diff(before, snapshot(t, f)); diff != "" {
			t.Errorf("%.40q: a refused install changed something:\n%s", settings, diff)
		}
		check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
	}
}

func TestAnotherPluginOfTheNameIsKept(t *testing.T) {
	f, executable := setUp(t, "absent")
	check(t, write(filepath.Join(f.plugin(), "SKILL.md"), []byte("mine"), 0o600))
	before := snapshot(t, f)
	if err := f.Install(Options{Executable: executable, Mode: Plugin}); err == nil {
		t.Error("it was overwritten")
	}
	uninstall(t, f)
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
		check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
		check(t, spoil(f))
		problems := f.Inspect(executable, "").Problems
		if len(problems) != 1 || !strings.Contains(problems[0].What, want) {
			t.Errorf("got %q, want %q", problems, want)
		}
		check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
		if problems := f.Inspect(executable, "").Problems; len(problems) > 0 {
			t.Errorf("after installing again: %q", problems)
		}
	}
}

func settingsOf(t *testing.T, f Folder) string {
	t.Helper()
	text, err := os.ReadFile(f.settings())
	check(t, err)
	return string(text)
}

func TestRewrittenCommandsAreStillTheRouters(t *testing.T) {
	for name, path := range map[string]string{
		"quoted variable": `\"$HOME/.claude/model-router/bin/router\"`,
		"bare variable":   `${HOME}/.claude/model-router/bin/router`,
		"tilde":           `~/.claude/model-router/bin/router`,
		"in parts":        `\"$HOME\"'/.claude/model-router/bin/router'`,
		"escaped slashes": `~\/.claude\/model-router\/bin\/router`,
		"windows":         `\"C:\\Users\\me\\.claude\\model-router\\bin\\router.exe\"`,
	} {
		t.Run(name, func(t *testing.T) {
			f, executable := setUp(t, "{}")
			options := Options{Executable: executable, Mode: SettingsHooks, StatusLine: true}
			check(t, f.Install(options))
			written := strings.Trim(jsonString(posixQuote(f.binary())), `"`)
			rewrite := func() {
				check(t, os.WriteFile(f.settings(), []byte(strings.ReplaceAll(settingsOf(t, f), written, path)), 0o600))
			}

			rewrite()
			testenv.Equal(t, "the mode", f.Inspect(executable, "").Mode, SettingsHooks)
			check(t, f.Install(options))
			testenv.Equal(t, "hooks", strings.Count(settingsOf(t, f), " hook "), len(hookEvents))
			rewrite()
			uninstall(t, f)
			testenv.Equal(t, "the settings", settingsOf(t, f), "{}")
		})
	}
}

func TestAUsersScriptThatCallsTheRouterStays(t *testing.T) {
	const settings = `{
	"statusLine": {"command": "tee log | ~/.claude/model-router/bin/router statusline"},
	"hooks": {"Stop": [{"hooks": [{"command": "~/.claude/model-router/bin/router hook || notify-me"}]}]}}`
	f, _ := setUp(t, settings)
	uninstall(t, f)
	testenv.Equal(t, "the settings", settingsOf(t, f), settings)
}

func TestALinkToAMissingFileStaysALink(t *testing.T) {
	f, executable := setUp(t, "absent")
	target := filepath.Join(t.TempDir(), "dotfiles", "claude.json")
	if err := os.Symlink(target, f.settings()); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	before := snapshot(t, f)

	check(t, f.Install(Options{Executable: executable, Mode: SettingsHooks}))
	if _, err := os.Stat(target); err != nil {
		t.Errorf("the target was not created: %v", err)
	}
	uninstall(t, f)
	testenv.Equal(t, "the folder", snapshot(t, f), before)
}

func TestWindowsNeedsNoParticularShell(t *testing.T) {
	f, executable := setUp(t, "{}")
	f.windows = true
	before := snapshot(t, f)
	options := Options{Executable: executable, Mode: SettingsHooks, StatusLine: true}
	check(t, f.Install(options))
	check(t, os.WriteFile(executable, []byte("a newer program"), 0o700))
	check(t, f.Install(options))

	status := f.Inspect(executable, "")
	testenv.Equal(t, "the problems", status.Problems, []Problem{})
	testenv.Equal(t, "the status line", status.StatusLine, OurStatusLine)
	testenv.Equal(t, "hooks with args", strings.Count(settingsOf(t, f), `"args": ["hook"]`), len(hookEvents))
	plain := Folder{dir: "C:/Users/me/.claude", windows: true}
	want := "C:/Users/me/.claude/model-router/bin/router.exe statusline"
	testenv.Equal(t, "with a plain path", plain.statusLineCommand(), want)

	uninstall(t, f)
	testenv.Equal(t, "the folder", snapshot(t, f), before)
}

func TestAMarketplaceCopyGetsNoSecond(t *testing.T) {
	f, executable := setUp(t, "{}")
	check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
	check(t, os.WriteFile(f.settings(), []byte(`{"enabledPlugins": {"model-router@team": true}}`), 0o600))

	check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
	testenv.Equal(t, "a copy in the skills folder", f.hasPlugin(), false)
	testenv.Equal(t, "the plugin", f.Inspect(executable, "").PluginID, "model-router@team")
	if err := f.Install(Options{Executable: executable, Mode: SettingsHooks}); err == nil {
		t.Error("settings hooks were installed beside the plugin")
	}
}

func TestAStrangersPluginOfTheNameIsNotOurs(t *testing.T) {
	f, executable := setUp(t, `{"enabledPlugins": {"model-router@other": true}}`)
	registry := `{"plugins": {"model-router@other": [{"installPath": ` + jsonString(t.TempDir()) + `}]}}`
	check(t, write(f.path("plugins", "installed_plugins.json"), []byte(registry), 0o600))

	check(t, f.Install(Options{Executable: executable, Mode: Plugin}))
	testenv.Equal(t, "the mode", f.Inspect(executable, "").Mode, Plugin)
}

// Whatever the settings hold, installing either refuses them or can be undone.
func FuzzSettings(f *testing.F) {
	f.Add(ownSettings)
	f.Add(`{"hooks": {"Stop": [1, {"hooks": [{"command": 2, "args": [3]}]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := &settings{old: []byte(text)}
		if s.parse() != nil || mentionsBinary(s.old) || !s.tree.IsStandard() {
			return
		}
		before := string(s.tree.Pack())
		if s.addHooks(In("/home").hookCommand()) != nil {
			return
		}
		s.old = s.tree.Pack()
		check(t, s.parse())
		testenv.Equal(t, "hooks were found", s.removeHooks(), true)
		testenv.Equal(t, "the settings", string(s.tree.Pack()), before)
	})
}
