package purge

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/audit"
	"example.com/router/internal/debuglog"
	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
	"example.com/router/store"
)

// A kind is one kind of file that the router writes.
type kind struct {
	pattern string                 // under the router's folder, as for [path.Match]
	isOurs  func(data []byte) bool // nil if the name is proof enough in any folder
	sibling string                 // the extension of the file whose content tells, if not this one's

	// imported is set for what the user brought in. It may be their only copy, so it
	// stays in a folder that they chose.
	imported bool
}

func kinds() []kind {
	hash := strings.Repeat("[0-9a-f]", 16)
	setAside := path.Join(engine.DamagedDir, "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-*")
	all := []kind{
		{pattern: path.Join(reasoningbank.VectorsDir, "*-"+hash+".hnsw*")},
		{pattern: "sync.lock"},
		{pattern: "embedder-resting"},
		{pattern: engine.SeenFile, isOurs: hasOnlyKeys("newer", "lostCache")},
		{pattern: debuglog.FileName, isOurs: isTrace},
		// A session's state vouches for its other files, so they go before it.
		{pattern: "sessions/*.lock", isOurs: isSession, sibling: ".json"},
		{pattern: "sessions/*.jsonl", isOurs: isSession, sibling: ".json"},
		{pattern: "sessions/*.json", isOurs: isSession},
		{pattern: "sessions/*.jsonl", isOurs: hasKeys("key", "source", "unrouted")}, // if that state is damaged
		{pattern: path.Join(ops.MetricsDir, "*.json"), isOurs: hasKeys("tasks", "edits", "commands", "tokens")},
		{pattern: "models/*.model", imported: true},
	}
	for _, name := range slices.Concat(store.Files(), audit.Files(), llm.Files(), engine.SwarmFiles()) {
		all = append(all, kind{pattern: name})
	}
	for _, name := range store.Files() {
		all = append(all, kind{pattern: path.Join(setAside, name)})
	}
	return all
}

// firstObject returns the members of the JSON object that data starts with, or nil.
func firstObject(data []byte) map[string]json.RawMessage {
	var members map[string]json.RawMessage
	if json.NewDecoder(bytes.NewReader(data)).Decode(&members) != nil {
		return nil
	}
	return members
}

// hasKeys returns a test for a file that starts with an object with all these keys.
func hasKeys(keys ...string) func([]byte) bool {
	return func(data []byte) bool {
		members := firstObject(data)
		return !slices.ContainsFunc(keys, func(key string) bool { return members[key] == nil })
	}
}

// hasOnlyKeys returns a test for an object that has some of these keys, and no other.
func hasOnlyKeys(keys ...string) func([]byte) bool {
	return func(data []byte) bool {
		members := firstObject(data)
		for key := range members {
			if !slices.Contains(keys, key) {
				return false
			}
		}
		return len(members) > 0
	}
}

// isTrace reports whether data is the trace of a run with ROUTER_DEBUG set.
func isTrace(data []byte) bool {
	return bytes.HasPrefix(data, []byte("time=")) && bytes.Contains(data, []byte(` command="router`))
}

// isSession reports whether data is the state of a session. Every key of that is
// optional, but a session that holds anything has a project or a decision.
func isSession(data []byte) bool {
	members := firstObject(data)
	var project string
	if json.Unmarshal(members["project"], &project) == nil && filepath.IsAbs(project) {
		return true
	}
	return members["turnDecision"] != nil || members["agentDecision"] != nil
}
