package mcpserver

import (
	"context"

	"example.com/router/internal/ops"
)

// addV2 adds operations of the other sets under claude-flow V2's names.
func addV2(s *Server) {
	addSwarmSetup(s, "task_orchestrate")
	add(s, "memory_usage", destroys, "Store, retrieve, delete or list this project's notes.", useMemory)
	add(s, "neural_status", reads, "The router's settings in this project, and how much it has learned.", (*ops.Handlers).Status)
	add(s, "neural_train", writes, "Learn from a repository's commits, dependencies and past sessions.", (*ops.Handlers).Pretrain)
}

type memoryUsage struct {
	Action    string `json:"action" enum:"store,retrieve,delete,list"`
	Key       string `json:"key,omitempty"`
	Value     any    `json:"value,omitempty" jsonschema:"what to store"`
	Namespace string `json:"namespace,omitempty"`
}

// A memoryUse has the one note that was acted on, or for a list all of them.
type memoryUse struct {
	Action  string       `json:"action"`
	Key     string       `json:"key,omitempty"`
	Value   string       `json:"value,omitempty"`
	Results []ops.Memory `json:"results,omitzero"`
}

func useMemory(h *ops.Handlers, ctx context.Context, in memoryUsage) (memoryUse, error) { //nolint:revive // the order of a method expression
	key := ops.MemoryKey{Key: in.Key, Namespace: in.Namespace}
	var note ops.Memory
	var list ops.MemoryList
	var err error
	switch in.Action {
	case "store":
		note, err = h.StoreMemory(ctx, ops.MemoryRequest{MemoryKey: key, Value: in.Value})
	case "retrieve":
		note, err = h.Memory(ctx, key)
	case "delete":
		note, err = h.DeleteMemory(ctx, key)
	case "list":
		list, err = h.Memories(ctx, key)
	}
	return memoryUse{in.Action, note.Key, note.Value, list.Results}, err
}
