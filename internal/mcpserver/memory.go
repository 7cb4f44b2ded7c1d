package mcpserver

import (
	"context"
	"encoding/json"

	"example.com/router/internal/ops"
)

// A memoryValue is the input of memory_store. A client may send any JSON as the value.
type memoryValue struct {
	ops.MemoryKey
	Value any `json:"value" jsonschema:"text; anything else is kept as JSON"`
}

//nolint:revive // the parameters are in the order of a method expression
func storeMemory(operations *ops.Operations, ctx context.Context, in memoryValue) (ops.Memory, error) {
	text, isText := in.Value.(string)
	if !isText && in.Value != nil {
		encoded, err := json.Marshal(in.Value)
		if err != nil {
			return ops.Memory{}, err
		}
		text = string(encoded)
	}
	return operations.StoreMemory(ctx, in.MemoryKey, text)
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

//nolint:revive // the parameters are in the order of a method expression
func useMemory(operations *ops.Operations, ctx context.Context, in memoryUsage) (memoryUse, error) {
	key := ops.MemoryKey{Key: in.Key, Namespace: in.Namespace}
	var (
		note ops.Memory
		list []ops.Memory
		err  error
	)
	switch in.Action {
	case "store":
		note, err = storeMemory(operations, ctx, memoryValue{MemoryKey: key, Value: in.Value})
	case "retrieve":
		note, err = operations.Memory(ctx, key)
	case "delete":
		note, err = operations.DeleteMemory(ctx, key)
	case "list":
		list, err = operations.Memories(ctx, in.Namespace)
	}
	return memoryUse{Action: in.Action, Key: note.Key, Value: note.Value, Results: list}, err
}
