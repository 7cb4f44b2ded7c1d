// Package host says what the engine needs of the program whose sessions it
// routes. Claude Code is the one host today; see the package claudecode.
package host

// A Host is one installation of a coding agent, as one user has set it up.
type Host interface {
	// Dir returns the host's own folder. The router keeps its config there, and
	// by default all that it records.
	Dir() string

	// AgentType returns the host's own spelling of a type of sub-agent.
	AgentType(name string) string
}
