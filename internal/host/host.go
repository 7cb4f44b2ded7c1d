// Package host says what the engine needs of the program whose sessions it
// routes. Claude Code is the one host today; see the package claudecode.
//
// A host's adapter has two parts. It implements [Host], which the engine asks
// about the user's set-up. And it turns the host's events into calls of the
// engine, whose answers it turns back.
package host

import (
	"example.com/router/internal/config"
	"example.com/router/internal/session"
	"example.com/router/routing"
	"example.com/router/trajectories/turns"
)

// A Host is one installation of a coding agent, as one user has set it up. Its
// methods change nothing. They pass over any file of the host's that cannot be
// read, since complaining about that is the host's own job.
type Host interface {
	// Dir returns the host's own folder. The router keeps its config there, and
	// by default all that it records.
	Dir() string

	// Policy returns the host's models and built-in tables, as far as they are known
	// without a session. The caller may change the maps in it.
	Policy() routing.Policy

	// Setup returns what a session that started at a place would be allowed and would
	// send, by the user's saved settings and environment.
	Setup(c config.Config, at Place) session.Setup

	// Agent describes the sub-agent of a type that a session at a place would start,
	// and returns the route that its definition or the environment fixes for it.
	Agent(name string, at Place) (agent routing.Agent, explicit routing.Route)

	// AgentType returns the host's own spelling of a type of sub-agent.
	AgentType(name string) string

	// InstructionFiles returns the paths, which need not exist, of the files whose text
	// the model is always given in the project at root.
	InstructionFiles(root string) []string

	// InstructionImports returns the paths, which need not exist, of the files that the
	// text of an instruction file pulls in.
	InstructionImports(file, text string) []string

	// PrivateDirs returns the names of the host's folders that hold the user's data.
	PrivateDirs() []string

	// SessionID returns the ID of the session that runs this process, or "".
	SessionID() string

	// Transcripts returns the record of the user's sessions.
	Transcripts() turns.Source
}

// A Place is a working folder, and the root of its project.
type Place struct{ Dir, Root string }
