package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/routing"
)

// repositoryRoot returns the top of this repository, which is the marketplace.
func repositoryRoot(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func (h *Host) putRouterOnPath() {
	h.Env = append(h.Env, "PATH="+filepath.Dir(h.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// fromMarketplace returns a machine on which Claude Code itself installed the plugin.
func fromMarketplace(t *testing.T) *Host {
	t.Helper()
	h := New(t)
	h.putRouterOnPath()
	h.run("", h.claude, "plugin", "marketplace", "add", repositoryRoot(t))
	h.run("", h.claude, "plugin", "install", "model-router")
	return h
}

// wantChoreRouted runs a chore, which goes at low effort only if it is routed.
func (h *Host) wantChoreRouted(flags ...string) {
	h.t.Helper()
	h.Claude("commit this", flags...)
	if got := h.lastRequest("commit this").Effort; got != routing.Low {
		h.t.Errorf("the chore was sent at %s effort, want low", got)
	}
}

func TestThePluginWorksFromTheMarketplace(t *testing.T) {
	t.Parallel()
	h := fromMarketplace(t)
	report := h.Router("doctor")
	for _, want := range []string{"loaded by Claude Code, as model-router@router", "no other router was found"} {
		if !strings.Contains(report, want) {
			t.Errorf("doctor does not say %q:\n%s", want, report)
		}
	}

	h.Router("install")
	if _, err := os.Stat(h.Path("skills")); err == nil {
		t.Error("install added a second copy")
	}
	h.wantChoreRouted()
	if out := h.Router("uninstall"); !strings.Contains(out, "claude plugin uninstall model-router@router") {
		t.Errorf("uninstall does not say how to remove the plugin:\n%s", out)
	}
}

func TestAnOrganisationThatAllowsOnlyItsMarketplaceIsRouted(t *testing.T) {
	t.Parallel()
	h := fromMarketplace(t)
	source := Input{"source": "directory", "path": repositoryRoot(t)}
	h.wantChoreRouted("--managed-settings", encode(Input{
		"extraKnownMarketplaces":  Input{"router": Input{"source": source}},
		"strictKnownMarketplaces": []Input{source},
		"enabledPlugins":          Input{"model-router@router": true},
	}))
}

func TestAJobInCINeedsOnlyThePluginsFolder(t *testing.T) {
	t.Parallel()
	h := New(t)
	h.putRouterOnPath()
	plugin := filepath.Join(repositoryRoot(t), "mods", "model-router")
	h.wantChoreRouted("--plugin-dir", plugin, "--setting-sources", "project")
}

// As after any session, with every default, a purge must find all that was written.
func TestAPurgeAfterASessionLeavesNothing(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.Script("add a flag", Bash("ls"), Agent("Explore", "find the parser"))
	h.Claude("add a flag")
	h.Claude("commit this", "--continue")
	out := h.Router("uninstall", "--purge")
	if _, err := os.Stat(h.Path("model-router")); err == nil {
		t.Errorf("the router's folder is still there:\n%s", out)
	}
}
