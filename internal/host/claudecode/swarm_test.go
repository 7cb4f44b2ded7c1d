package claudecode

import (
	"regexp"
	"strings"
	"testing"
)

func TestASubAgentsSwarmCommandsAreStamped(t *testing.T) {
	// Each § is where the flag belongs.
	for _, want := range []string{
		`router swarm send tester "it's done"§`,
		`cd api && /opt/bin/router --json swarm stats§ 2>&1 | head`,
		`router swarm accept-handoff "$(router swarm-handoffs§ | cut -f1)"§ # why`,
		`timeout 60 "/a b/router" swarm send x§ -- --force`,
		"router swarm broadcast 'déjà vu'§\nrouter swarm leave§",
		`echo router swarm send x y`,
		`git commit -m "router swarm send"`,
		`router route "swarm"`,
		`router swarm send "unclosed`,
	} {
		command := strings.ReplaceAll(want, "§", "")
		got := command
		if input := withCaller(toolCall("Bash", "a1", object{"command": command}), "s"); input != nil {
			got = textOf(input, "command")
		}
		if got != strings.ReplaceAll(want, "§", " --host-agent=a1") {
			t.Errorf("%s\nbecame %s", want, got)
		}
		if got != command && !regexp.MustCompile(swarmCalls).MatchString("Bash "+command) {
			t.Errorf("the plugin would not report %s", command)
		}
	}
}
