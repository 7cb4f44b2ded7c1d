package mcpserver

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/host/claudecode/agentfile"
	"example.com/router/internal/ops"
)

// A toolStep is a call and a pattern for its answer, in which a refusal begins with
// "error: ". $ID in the arguments is what the latest pattern with a group caught.
type toolStep struct{ tool, args, want string }

// playSet makes the calls, which must cover every tool of the set.
func playSet(t *testing.T, set string, steps []toolStep) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	env := map[string]string{"CLAUDE_CONFIG_DIR": t.TempDir(), "USER": "coder"}
	open := func() (*ops.Operations, func(), error) {
		e, err := claudecode.NewEngine(dir, func(name string) string { return env[name] })
		if err != nil {
			return nil, nil, err
		}
		operations := ops.New(e, agentfile.Place{Dir: dir, Root: dir, ClaudeDir: e.Host.Dir()}, "")
		done := func() {
			check(operations.Close())
			check(e.Close())
		}
		return operations, done, nil
	}
	server, err := New(open, []string{set})
	check(err)
	near, far := mcp.NewInMemoryTransports()
	_, err = server.mcp.Connect(t.Context(), far, nil)
	check(err)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	check(err)
	defer client.Close()

	id, called := "", map[string]bool{}
	for _, step := range steps {
		called[step.tool] = true
		arguments := json.RawMessage(strings.ReplaceAll(step.args, "$ID", id))
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: arguments})
		check(err)
		got := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			got = "error: " + got
		}
		match := regexp.MustCompile(step.want).FindStringSubmatch(got)
		if match == nil {
			t.Fatalf("%s %s gave %s, want %s", step.tool, step.args, got, step.want)
		} else if len(match) > 1 {
			id = match[1]
		}
	}
	for tool, err := range client.Tools(t.Context(), nil) {
		if check(err); !called[tool.Name] {
			t.Errorf("no step calls %s", tool.Name)
		}
	}
}

func TestTheSwarmSet(t *testing.T) {
	playSet(t, "swarm", []toolStep{
		{"swarm_init", `{"topology": "star", "maxAgents": 2}`, `"topology":"star"`},
		{"agent_spawn", `{"type": "tester", "name": "tester", "capabilities": ["go"]}`, `"route":.*"model":"claude-`},
		{"swarm_join", `{}`, `"name":"coder"`},
		{"agent_spawn", `{"type": "reviewer"}`, `^error: the swarm is full`},
		{"swarm_send", `{"to": "tester", "content": "hi", "priority": "soon"}`, `^error: unknown priority`},
		{"swarm_send", `{"to": "tester", "content": "hi"}`, `"from":"coder"`},
		{"swarm_broadcast", `{"content": "all"}`, `"to":"\*"`},
		{"swarm_messages", `{"as": "tester"}`, `"count":2`},
		{"swarm_pattern-broadcast", `{"strategy": "small commits"}`, `"(pattern_\w+)"`},
		{"swarm_import-pattern", `{"id": "$ID", "as": "tester"}`, `"imported":true`},
		{"swarm_patterns", `{}`, `"acknowledgements":\["tester"\]`},
		{"swarm_consensus-status", `{}`, `^error: there has been no vote`},
		{"swarm_consensus", `{"question": "ship?", "options": ["yes", "no"], "timeoutMs": 600000}`, `"(consensus_\w+)"`},
		{"swarm_vote", `{"id": "$ID", "option": "yes"}`, `"accepted":true`},
		{"swarm_leave", `{"as": "tester"}`, `"live":false`},
		{"swarm_consensus-status", `{"id": "$ID"}`, `"result":"yes"`},
		{"swarm_consensus-status", `{}`, `"result":"yes"`},
		{"swarm_handoff", `{"to": "tester", "description": "load test", "context": {"blockers": ["no server"]}}`,
			`"(handoff_\w+)"`},
		{"swarm_handoffs", `{}`, `no server`},
		{"swarm_reject-handoff", `{"id": "$ID", "as": "tester"}`, `"status":"rejected"`},
		{"tasks_create", `{"task": "fix the login test", "priority": "high"}`, `"taskId":"(\w+)"`},
		{"swarm_tasks", `{}`, `"count":1`},
		{"swarm_accept-handoff", `{"id": "$ID", "hostAgent": "a1"}`, `"to":"a1"`},
		{"swarm_complete-handoff", `{"id": "$ID", "hostAgent": "a1", "result": {"tests": 3}}`, `"status":"completed"`},
		{"swarm_agents", `{}`, `"count":3`},
		{"swarm_stats", `{}`, `"tasksCompleted":1`},
		{"swarm_events", `{"limit": 2}`, `handoff:completed`},
	})
}

func TestTheV2Set(t *testing.T) {
	playSet(t, "v2", []toolStep{
		{"swarm_init", `{"topology": "tree"}`, `^error: unknown topology`},
		{"agent_spawn", `{"type": "coder"}`, `"name":"coder-\w+"`},
		{"task_orchestrate", `{"task": "fix the login test", "priority": "medium"}`, `"status":"pending"`},
		{"memory_usage", `{"action": "store", "key": "port", "value": "8080", "namespace": "dev"}`, `"key":"port"`},
		{"memory_usage", `{"action": "retrieve", "key": "port", "namespace": "dev"}`, `"value":"8080"`},
		{"memory_usage", `{"action": "list"}`, `"results":.*"8080"`},
		{"memory_usage", `{"action": "delete", "key": "port", "namespace": "dev"}`, `"key":"port"`},
		{"memory_usage", `{"action": "retrieve", "key": "port", "namespace": "dev"}`, `^error: .*no note`},
		{"memory_usage", `{"action": "search"}`, `^error: .*action`},
		{"neural_status", `{}`, `"trajectories":0`},
		{"neural_train", `{}`, `^{`},
	})
}
