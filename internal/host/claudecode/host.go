// Package claudecode is all that the router knows of Claude Code, with the packages
// below it. [Host] tells the engine about the user's set-up. [Host.Handle] turns one
// event, from the plugin or from a settings hook, into a call of the engine, and
// turns the answer back. It translates, and decides nothing.
package claudecode

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/agentfile"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/internal/userpath"
	"example.com/router/routing"
	"example.com/router/trajectories/turns"
)

// folderName is the name of Claude Code's folder, in a home or in a project.
const folderName = ".claude"

// Host is Claude Code as one user has set it up. It implements [host.Host].
type Host struct {
	dir    string
	getenv func(string) string
}

// New returns the Claude Code of an environment. A relative CLAUDE_CONFIG_DIR is
// taken from the working folder.
func New(workDir string, getenv func(string) string) (Host, error) {
	home, dir := userpath.Home(getenv), getenv("CLAUDE_CONFIG_DIR")
	if home == "" && dir == "" {
		return Host{}, errors.New("no home folder: set HOME or CLAUDE_CONFIG_DIR")
	}
	dir = cmp.Or(dir, filepath.Join(home, folderName))
	return Host{dir: userpath.Abs(home, workDir, dir), getenv: getenv}, nil
}

// NewEngine returns the engine of a Claude Code user, seen from a working folder.
func NewEngine(workDir string, getenv func(string) string) (*engine.Engine, error) {
	h, err := New(workDir, getenv)
	if err != nil {
		return nil, err
	}
	return engine.New(h, workDir, getenv), nil
}

// Dir implements [host.Host].
func (h Host) Dir() string { return h.dir }

// Policy implements [host.Host].
func (Host) Policy() routing.Policy { return models.Policy() }

// SessionID implements [host.Host].
func (h Host) SessionID() string { return h.getenv("CLAUDE_CODE_SESSION_ID") }

// PrivateDirs implements [host.Host].
func (h Host) PrivateDirs() []string { return []string{folderName} }

// Transcripts implements [host.Host].
func (h Host) Transcripts() turns.Source { return transcript.NewSource(h.dir) }

// InstructionFiles implements [host.Host].
func (h Host) InstructionFiles(root string) []string {
	files := []string{
		filepath.Join(root, "CLAUDE.md"),
		filepath.Join(root, "CLAUDE.local.md"),
		filepath.Join(root, "AGENTS.md"),
		filepath.Join(root, folderName, "CLAUDE.md"),
		filepath.Join(h.dir, "CLAUDE.md"),
	}
	rules := filepath.Join(root, folderName, "rules")
	if entries, err := os.ReadDir(rules); err == nil {
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
				files = append(files, filepath.Join(rules, entry.Name()))
			}
		}
	}
	return files
}

// defaultAgent is the type of a sub-agent whose call names none.
const defaultAgent = "general-purpose"

func builtinAgents() []string {
	return []string{"Explore", "Plan", defaultAgent, "claude", "claude-code-guide", "statusline-setup"}
}

// AgentType implements [host.Host].
func (Host) AgentType(name string) string {
	name = strings.TrimSpace(name)
	for _, builtin := range builtinAgents() {
		if strings.EqualFold(builtin, name) {
			return builtin
		}
	}
	return name
}

// Agent implements [host.Host].
func (h Host) Agent(name string, at host.Place) (routing.Agent, routing.Route) {
	agent := routing.Agent{Type: h.AgentType(name)}
	file, defined := h.agentFile(agent.Type, at)
	agent.Builtin = !defined && slices.Contains(builtinAgents(), agent.Type)
	agent.NeverRouted = agent.Type == "fork"
	return agent, h.explicit(routing.Route{}, file)
}

func (h Host) place(at host.Place) agentfile.Place {
	return agentfile.Place{Dir: at.Dir, Root: at.Root, ClaudeDir: h.dir}
}

func (h Host) agentFile(agentType string, at host.Place) (agents.Agent, bool) {
	return h.place(at).Find(agentType)
}

// explicit returns all that fixes a sub-agent's route: the call that starts it,
// the environment, and its own file, of which the host shows a plugin nothing.
func (h Host) explicit(call routing.Route, file agents.Agent) routing.Route {
	const inherit = "inherit"
	if forAll := h.getenv("CLAUDE_CODE_SUBAGENT_MODEL"); forAll != inherit {
		call.Model = cmp.Or(call.Model, routing.Model(forAll))
	}
	route := call.Or(file.Route)
	if route.Model == inherit {
		route.Model = routing.SessionModel
	}
	return route
}
