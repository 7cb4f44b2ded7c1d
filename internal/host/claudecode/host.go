package claudecode

import "example.com/router/internal/engine"

// NewEngine returns the engine of a Claude Code user, seen from a working folder.
func NewEngine(dir string, getenv func(string) string) (*engine.Engine, error) {
	e, err := engine.New(dir, getenv)
	if err == nil {
		e.Host = Host{e.ClaudeDir}
	}
	return e, err
}

// Host is Claude Code as one user has set it up.
type Host struct{ dir string }

// Dir implements [host.Host].
func (h Host) Dir() string { return h.dir }

// AgentType implements [host.Host].
func (h Host) AgentType(name string) string { return engine.AgentOfType(name).Type }
