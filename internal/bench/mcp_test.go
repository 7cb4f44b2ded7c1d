package bench

import (
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// BenchmarkMCP times tool calls as a client sees them, over the pipes of a
// server that is already running.
func BenchmarkMCP(b *testing.B) {
	router, work := buildRouter(b), freshWork()
	task := func() any { text, _ := work.Prompt(); return text }
	file := func() any { return work.File() }
	yes := func() any { return true }
	type arguments map[string]func() any

	atEachSize(b, func(b *testing.B, h home) {
		server := &mcp.CommandTransport{Command: h.command(router, "mcp", "--tools", "all")}
		client, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), server, nil)
		must(b, err)
		defer client.Close()
		for _, tool := range []struct {
			name string
			args arguments
		}{
			{"hooks_route", arguments{"task": task}},
			{"hooks_explain", arguments{"task": task}},
			{"hooks_pre-edit", arguments{"filePath": file}},
			{"hooks_post-edit", arguments{"filePath": file, "success": yes}},
			{"hooks_pre-command", arguments{"command": task}},
			{"hooks_post-command", arguments{"command": task, "success": yes}},
			{"hooks_metrics", nil},
			{"hooks_list", nil},
			{"memory_store", arguments{"key": file, "value": task}},
			{"memory_search", arguments{"query": task}},
			{"system_status", nil},
			{"swarm_broadcast", arguments{"content": task}},
			{"swarm_messages", nil},
		} {
			b.Run(tool.name, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					args := map[string]any{}
					for name, value := range tool.args {
						args[name] = value()
					}
					start := time.Now()
					result, err := client.CallTool(b.Context(), &mcp.CallToolParams{Name: tool.name, Arguments: args})
					times = append(times, time.Since(start))
					must(b, err)
					if result.IsError {
						b.Fatalf("%+v", result.Content[0])
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(times), "ms")
			})
		}
	})
}
