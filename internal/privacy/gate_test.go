package privacy_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/privacy"
	"example.com/router/internal/testenv"
	"example.com/router/trajectories"
)

// A machine is a scratch home folder.
type machine struct {
	t    testing.TB
	home string
}

func newMachine(t testing.TB, folders ...string) machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := machine{t: t, home: home}
	for _, folder := range folders {
		m.check(os.MkdirAll(m.path(folder), 0o700))
	}
	return m
}

func (m machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) path(name string) string { return filepath.Join(m.home, name) }

func (m machine) link(name, target string) {
	m.t.Helper()
	m.check(os.Symlink(m.path(target), m.path(name)))
}

func (m machine) rules(exclude ...string) privacy.Rules {
	variables := map[string]string{"HOME": m.home, "WORK": m.path("clients")}
	return privacy.Rules{Exclude: exclude, Home: m.home, Getenv: func(name string) string { return variables[name] }}
}

func (m machine) gate(exclude ...string) *privacy.Gate { return privacy.New(m.rules(exclude...)) }

// wantExcluded checks which of some folders a gate excludes.
func (m machine) wantExcluded(g *privacy.Gate, folders map[string]bool) {
	m.t.Helper()
	for folder, want := range folders {
		if got := g.Excludes(m.path(folder)); got != want {
			m.t.Errorf("%s is excluded: got %v, want %v", folder, got, want)
		}
	}
}

func TestEverySpellingOfAFolderExcludesIt(t *testing.T) {
	m := newMachine(t, "clients/acme/src", "clients/group", "clients-old", "shop", "disk/beta", "disk/gamma")
	m.link("clients/beta", "disk/beta")
	m.link("clients/group/gamma", "disk/gamma")
	m.link("shortcut", "clients/acme")
	m.link("work", "clients")
	for _, entry := range []string{
		m.path("clients"), "~/clients", " ~/clients/ ", "~/clients/*", "~/clients/**", "~/cl?ents", "~/**/clients",
		"$HOME/clients", "${HOME}/clients", "$WORK", "%WORK%", "~/work", "~/shop/../clients",
	} {
		t.Run(entry, func(t *testing.T) {
			m := machine{t: t, home: m.home}
			g := m.gate(entry)
			testenv.Equal(t, "missing", g.Missing(), nil)
			m.wantExcluded(g, map[string]bool{
				"clients/acme": true, "clients/acme/src": true, "clients/acme/gone": true, "shortcut/src": true,
				"clients/beta": true, "disk/beta": true, "disk/gamma": true,
				".": false, "shop": false, "clients-old": false, "disk": false,
			})
		})
	}
}

func TestAnUnreadableListRefusesEverything(t *testing.T) {
	m := newMachine(t, "shop")
	misspelt := m.rules()
	misspelt.Unreadable = true
	for name, rules := range map[string]privacy.Rules{
		"a list in one entry": m.rules("~/clients, ~/shop"),
		"choices in braces":   m.rules("~/{clients,shop}"),
		"a misspelt key":      misspelt,
		"a relative path":     m.rules("clients"),
		"an empty entry":      m.rules("~/clients", ""),
		"an unset name":       m.rules("$CLIENTS/acme"),
		"another's home":      m.rules("~other/clients"),
	} {
		t.Run(name, func(t *testing.T) {
			g := privacy.New(rules)
			if err := g.Check(m.path("shop")); !errors.Is(err, privacy.ErrUnreadable) {
				t.Errorf("got %v, want %v", err, privacy.ErrUnreadable)
			}
			_, kept := g.Trajectory(trajectories.Trajectory{Project: m.path("shop")})
			testenv.Equal(t, "a trajectory is kept", kept, false)
		})
	}
}

func TestAMissingFolderIsNamedAndStillExcluded(t *testing.T) {
	m := newMachine(t, "shop", "[old]")
	g := m.gate("~/cleints", "~/none/*", "~/[old]")
	testenv.Equal(t, "missing", g.Missing(), []string{"~/cleints", "~/none/*"})
	m.wantExcluded(g, map[string]bool{"cleints/acme": true, "none/acme": true, "[old]": true, "shop": false})
}

func TestOffRefusesEverything(t *testing.T) {
	g := privacy.New(privacy.Rules{Off: true})
	if err := g.Check("/src/shop"); !errors.Is(err, privacy.ErrOff) {
		t.Errorf("got %v, want %v", err, privacy.ErrOff)
	}
	_, text := g.Text("/src/shop", "fix it")
	_, trajectory := g.Trajectory(trajectories.Trajectory{Task: "fix it"})
	_, lesson := g.Lesson(trajectories.Lesson{Text: "fix it"})
	testenv.Equal(t, "kept", []bool{text, trajectory, lesson}, []bool{false, false, false})
}

func TestWorktrees(t *testing.T) {
	repo := testenv.NewRepo(t, "acme")
	m := machine{t: t, home: filepath.Dir(repo.Dir)}
	repo.Commit("start", "private/a.txt", "public/b.txt")
	for _, name := range []string{"live", "deleted", "removed", "acme/.trees/inner"} {
		repo.Git("worktree", "add", m.path(name))
	}
	m.check(os.RemoveAll(m.path("deleted")))
	repo.Git("worktree", "remove", m.path("removed"))
	repo.Git("worktree", "remove", m.path("acme/.trees/inner"))
	m.check(os.MkdirAll(m.path("shop/.git"), 0o700))
	m.check(os.Mkdir(m.path("notes"), 0o700))

	m.wantExcluded(m.gate("~/acme"), map[string]bool{
		"live/public": true, "deleted": true, "removed/public": true, "shop": false, "shop/gone": false,
	})
	m.wantExcluded(m.gate("~/acme/private"), map[string]bool{
		"acme/private": true, "live/private": true, "deleted/private": true, "acme/.trees/inner/private": true,
		"acme": false, "live": false, "live/public": false, "acme/public/private": false,
	})
	m.wantExcluded(m.gate("~/live"), map[string]bool{"live": true, "acme": false})
	m.wantExcluded(m.gate("~/notes"), map[string]bool{"removed": false})
	testenv.Equal(t, "another machine's folder", m.gate("~/acme").Excludes("/elsewhere/user/shop"), false)
}

func TestWhatIsStoredOfARemovedFolderCanStillBeSeen(t *testing.T) {
	m := newMachine(t, "acme/.git")
	g := m.gate("~/acme")
	for folder, hidden := range map[string]bool{"old-shop": false, "Acme-fix": true, "trees/acme/fix": true} {
		stored := trajectories.Trajectory{Project: m.path(folder), Task: "fix the cart"}
		testenv.Equal(t, folder+" is hidden", g.ExcludesTrajectory(stored), hidden)
		_, admitted := g.Trajectory(stored)
		testenv.Equal(t, folder+" is admitted", admitted, false)
	}
}

func TestReachingIn(t *testing.T) {
	m := newMachine(t, "clients/acme", "Tax Returns", "shop/secret", "shop/src", "shop/.git")
	m.link("shop/vendor", "clients/acme")
	g := m.gate("~/clients", "~/Tax Returns", "~/shop/secret")
	shop := m.path("shop")
	for line, want := range map[string]bool{
		"cat ../clients/acme/a.txt":            true,
		`diff a "$HOME"/clients/acme/a`:        true,
		"cp ${HOME}/clients/a .":               true,
		"cd .. && grep -r x clients":           true,
		"(cd ~; cd clients; ls)":               true,
		"make --directory=" + shop + "/secret": true,
		"cc -I../clients/acme x.c":             true,
		"ls vendor":                            true,
		"wc -l <secret/a":                      true,
		"cat ../*/acme/*":                      true,
		`open ~/Tax\ Returns/2025.pdf`:         true,
		`ls "../Tax Returns"`:                  true,
		"git show HEAD:secret/a":               true,
		"go test ./... && cat src/*.go":        false,
		"ls .. ~/clients-old src/secret":       false,
	} {
		if got := g.ExcludesCommand(shop, line); got != want {
			t.Errorf("the command %q reaches in: got %v, want %v", line, got, want)
		}
	}
	for text, want := range map[string]bool{
		"do it as in ~/clients/acme.":           true,
		"see @secret/plan.md":                   true,
		"./secret/a.go:12: undefined: x":        true,
		"+++ b/secret/a.go":                     true,
		"read ~/Tax Returns/2025.pdf, please":   true,
		"[a](file://" + m.path("clients") + ")": true,
		"FAIL example.com/shop/secret 0.1s":     true,
		"keep the secret from our clients":      false,
		"fix src/clients/api.go and/or tests":   false,
	} {
		if got := g.ExcludesText(shop, text); got != want {
			t.Errorf("the text %q reaches in: got %v, want %v", text, got, want)
		}
	}
}

func TestRecordsAreRefusedWholeOrRedacted(t *testing.T) {
	m := newMachine(t, "shop/secret")
	g := m.gate("~/shop/secret")
	shop := m.path("shop")
	for name, steps := range map[string]trajectories.Steps{
		"file":    {Files: []trajectories.File{{Path: "a.go"}, {Path: "secret/b.go"}}},
		"command": {Commands: []trajectories.Command{{Line: "make -C secret"}}},
		"error":   {Commands: []trajectories.Command{{Line: "make", Error: "secret/b.go:1: bad"}}},
		"commit":  {Commits: []trajectories.Commit{{Subject: "Move secret/b.go"}}},
	} {
		if got, kept := g.Trajectory(trajectories.Trajectory{Project: shop, Task: "tidy", Steps: steps}); kept {
			t.Errorf("a trajectory that reaches in by a %s was kept: %+v", name, got)
		}
	}
	_, kept := g.Lesson(trajectories.Lesson{Project: shop, Text: "they change together", Files: []string{"secret/b.go"}})
	testenv.Equal(t, "the lesson is kept", kept, false)

	commands := []trajectories.Command{{Line: "DB_PASSWORD=swordfish make"}}
	got, kept := g.Trajectory(trajectories.Trajectory{Project: shop, Steps: trajectories.Steps{Commands: commands}})
	testenv.Equal(t, "the trajectory is kept", kept, true)
	testenv.Equal(t, "its command", got.Steps.Commands[0].Line, "DB_PASSWORD=[REDACTED] make")
	testenv.Equal(t, "the caller's command", commands[0].Line, "DB_PASSWORD=swordfish make")
}

func TestAGateWithNoRulesAllocatesNothing(t *testing.T) {
	g := privacy.New(privacy.Rules{})
	prompt := strings.Repeat("look at internal/cart/price.go and say why it rounds down. ", 10)
	testenv.Equal(t, "allocations", testing.AllocsPerRun(1, func() { g.Text("/src/shop", prompt) }), 0)
}

func FuzzAnExcludedPathIsFoundInAnyText(f *testing.F) {
	f.Add("cd ..;", `"*/[`)
	f.Add("${", "%x% ~ a/ b/ -I :")
	m := newMachine(f, "clients")
	g := m.gate("~/clients")
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + "\n~/clients/a\n" + after
		if !g.ExcludesText(m.home, text) || !g.ExcludesCommand(m.home, text) {
			t.Errorf("%q passed", text)
		}
	})
}
