package router_test

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "example.com/router/"

// layers is the order of docs/architecture.md. A package may import those of its
// own entry, which includes all below that folder, and those of earlier entries.
var layers = []string{
	"internal/textio", "internal/atomicfile", "internal/userpath", "internal/varint", "internal/shellargs",
	"internal/git", "internal/detach", "internal/debuglog", "internal/mmap", "internal/simd", "internal/version",
	"internal/sourcefile",
	"routing",
	"embed",
	"migrations",
	"store",
	"trajectories",
	"reasoningbank",
	"hooks",
	"swarm",
	"mods",
	"internal/privacy", "internal/agents", "internal/audit", "internal/shellhook",
	"internal/config", "internal/hookrun", "internal/session", "internal/learn", "internal/teamsync",
	"internal/host",
	"internal/engine",
	"internal/ops", "internal/tune", "internal/report", "internal/rehearse", "internal/eval", "internal/purge",
	"internal/doctor", "internal/mcpserver",
	"internal/host/claudecode",
	"internal/cli",
	"cmd/router",
}

// forTests are the packages that the binary does not hold.
var forTests = []string{
	"internal/testenv", "internal/e2e", "internal/bench", "internal/faults",
	"embed/embedtest", "internal/teamsync/pgtest",
}

// bans are imports that a package must not have, even from an earlier layer.
var bans = []struct{ from, to, why string }{
	{"routing", module, "the resolver depends on nothing of ours"},
	{"routing", "os", "the resolver is pure"},
	{"routing", "database/sql", "the resolver is pure"},
	{"routing", "math/rand", "a decision is repeatable"},
	{"hooks", module + "routing", "the registry knows nothing of the router"},
	{"hooks", module + "trajectories", "the registry knows nothing of the router"},
	{"internal/session", module + "store", "pins must work while the bank is broken"},
	{"internal/session", module + "reasoningbank", "pins must work while the bank is broken"},
	{"", "C", "there is no cgo"},
}

func under(path, folder string) bool {
	return folder == "" || path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

// indexOf returns the place of the innermost of the folders that holds a path, or -1.
func indexOf(path string, folders []string) int {
	found := -1
	for i, folder := range folders {
		if under(path, folder) && (found < 0 || len(folder) > len(folders[found])) {
			found = i
		}
	}
	return found
}

func TestLayers(t *testing.T) {
	const format = `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`
	out, err := exec.Command("go", "list", "-f", format, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		from := strings.TrimPrefix(fields[0], module)
		if indexOf(from, forTests) >= 0 {
			continue
		}
		if indexOf(from, layers) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, path := range fields[1:] {
			to, ours := strings.CutPrefix(path, module)
			if ours && (indexOf(to, layers) > indexOf(from, layers) || indexOf(to, forTests) >= 0) {
				t.Errorf("%s imports %s, which comes after it", from, to)
			}
			for _, ban := range bans {
				if under(from, ban.from) && under(path, ban.to) {
					t.Errorf("%s imports %s, but %s", from, path, ban.why)
				}
			}
		}
	}
}
