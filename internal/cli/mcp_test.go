package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpServer returns the command for a server in a scratch home and project.
func mcpServer(t *testing.T, home string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary, append([]string{"mcp"}, args...)...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

func connectMCP(t *testing.T, home string, args ...string) mcpClient {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: mcpServer(t, home, args...)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return mcpClient{session, t}
}

// call returns a tool's structured result as JSON, or "error: " and its text.
func (c mcpClient) call(tool, arguments string) string {
	res, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "protocol error: " + err.Error()
	}
	if res.IsError {
		return "error: " + res.Content[0].(*mcp.TextContent).Text
	}
	data, _ := json.Marshal(res.StructuredContent)
	return string(data)
}

func TestMCPListsTheHooksSet(t *testing.T) {
	t.Parallel()
	var readers, writers []string
	for tool, err := range connectMCP(t, t.TempDir()).Tools(t.Context(), nil) {
		if err != nil || tool.Description == "" || tool.OutputSchema == nil {
			t.Fatalf("%+v, %v", tool, err)
		}
		if tool.Annotations.ReadOnlyHint {
			readers = append(readers, tool.Name)
		} else {
			writers = append(writers, tool.Name)
		}
	}
	const want = "hooks_explain hooks_list hooks_metrics hooks_pre-command hooks_pre-edit hooks_route " +
		"memory_search system_status"
	if strings.Join(readers, " ") != want {
		t.Errorf("the read-only tools are %v", readers)
	}
	if want := "hooks_post-command hooks_post-edit hooks_pretrain memory_store"; strings.Join(writers, " ") != want {
		t.Errorf("the other tools are %v", writers)
	}
}

func TestMCPServesOnlyTheSetsAskedFor(t *testing.T) {
	t.Parallel()
	c := connectMCP(t, t.TempDir(), "--tools", "swarm")
	if got := c.call("hooks_metrics", `{}`); !strings.HasPrefix(got, "protocol error") {
		t.Error(got)
	}
	out, err := mcpServer(t, t.TempDir(), "--tools", "hooks,magic").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "choose among") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestMCPTools(t *testing.T) {
	t.Parallel()
	c := connectMCP(t, t.TempDir())
	for _, step := range []struct{ tool, arguments, want string }{
		{"hooks_metrics", `{}`, `"trajectories":0`},
		{"hooks_pre-command", `{"command": "rm -fr ~"}`, `"shouldProceed":false`},
		{"hooks/pre-command", `{"command": "ls"}`, `"riskLevel":"low"`},
		{"hooks_post-command", `{"command": "make", "exitCode": 2}`, `"quality":0.3`},
		{"hooks_post-edit", `{"filePath": "a.go", "success": false, "outcome": "a typo"}`, `"recorded":true`},
		{"hooks_pre-edit", `{"filePath": "a.go", "operation": "create"}`, `failed: a typo`},
		{"hooks_route", `{"task": "review this diff"}`, `"recommendedAgent":"reviewer"`},
		{"hooks_explain", `{"task": "review this diff", "context": "it is small"}`, `"ladder":[`},
		{"hooks_pretrain", `{}`, `"commits":{`},
		{"hooks_metrics", `{"category": "edits", "timeRange": "day"}`, `"edits":{"failures":1`},
		{"hooks_list", `{"category": "security"}`, `"runs":2`},
		{"memory_store", `{"key": "db", "value": "orders are kept in PostgreSQL"}`, `"namespace":"default","origin":"agent"`},
		{"memory_store", `{"key": "limits", "value": {"orders": 5}, "namespace": "api"}`, `"value":"{\"orders\":5}"`},
		{"memory_search", `{"query": "where are orders kept?", "limit": 1}`, `PostgreSQL`},
		{"memory_search", `{"query": "orders", "namespace": "api"}`, `"count":1`},
		{"memory_search", `{"query": "db"}`, `PostgreSQL`},
		{"memory_search", `{"query": "quantum giraffe"}`, `"results":[]`},
		{"system_status", `{}`, `"trajectories":2`},

		// Mistakes are results, and the server goes on.
		{"hooks_route", `{}`, `error: validating "arguments"`},
		{"hooks_route", `{"task": " "}`, `error: no task was given`},
		{"hooks_pre-edit", `{"filePath": "a.go", "operation": "shred"}`, `error: validating "arguments"`},
		{"hooks_pretrain", `{"repositoryPath": "missing"}`, `error: `},
		{"memory_store", `{"key": "big", "value": "` + strings.Repeat("a", 1<<20) + `"}`,
			`error: the value is over the limit`},
		{"nothing", `{}`, `protocol error: `},
		{"hooks_metrics", `{}`, `"trajectories":2`},
	} {
		got := c.call(step.tool, step.arguments)
		if !strings.Contains(got, step.want) || strings.HasPrefix(got, "{") == strings.Contains(step.want, "error: ") {
			t.Errorf("%s %.80s\n gave %.600s\n want %s", step.tool, step.arguments, got, step.want)
		}
	}
}

func TestMCPCallsRunSideBySideAndSeeConfigChanges(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	c := connectMCP(t, home)
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() { c.call("hooks_post-edit", `{"filePath": "a.go"}`) })
	}
	wg.Wait()
	config := filepath.Join(home, ".claude", "model-router.json")
	if err := os.WriteFile(config, []byte(`{"guard": "ask"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	got := c.call("system_status", `{}`)
	if !strings.Contains(got, `"trajectories":16`) || !strings.Contains(got, `"guard":"ask"`) {
		t.Error(got)
	}
}

const mcpHandshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

const mcpCall = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":` +
	`{"name":"hooks_post-edit","arguments":{"filePath":"a.go"}}}` + "\n"

func TestMCPAnswersPipedRequestsAndSurvivesBadLines(t *testing.T) {
	t.Parallel()
	cmd := mcpServer(t, t.TempDir())
	cmd.Stdin = strings.NewReader(mcpHandshake + "not json\r\n\n{}\n" + mcpCall)
	out, err := cmd.Output()
	for _, want := range []string{`"serverInfo"`, `-32700`, `-32600`, `"recorded":true`} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("no %s in %s (%v)", want, out, err)
		}
	}
}

// All that a server sees of its client's death is that both pipes close. Each of
// these must then end by itself, whether it was idle, part-way through a line or
// at work.
func TestMCPEndsWithItsClient(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for _, last := range slices.Repeat([]string{"", mcpCall[:40], mcpCall, mcpCall + mcpCall[:40], "\n"}, 10) {
		cmd := mcpServer(t, home)
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(stdin, mcpHandshake)
		if line, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
			t.Fatalf("no handshake: %q, %v", line, err)
		}
		_, _ = io.WriteString(stdin, last)
		stdout.Close()
		stdin.Close()
		_ = cmd.Wait() // its code may tell of the broken pipe
	}
	if got := connectMCP(t, home).call("system_status", `{}`); !strings.HasPrefix(got, "{") {
		t.Errorf("the bank did not survive: %s", got)
	}
}
