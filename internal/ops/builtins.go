package ops

import (
	"example.com/router/hooks"
	"example.com/router/internal/hookrun"
)

// The names of the built-in hooks that do the work of operations.
const (
	commandHistory = "command-history"
	recordCommand  = "record-command"
	editContext    = "edit-context"
	recordEdit     = "record-edit"
	openTask       = "open-task"
	recordTask     = "record-task"
	restoreSession = "restore-session"
	closeSession   = "close-session"
)

// A builtin describes a built-in hook for "router hooks list".
type builtin struct {
	name        string
	category    string
	description string
	events      []hooks.Event
	priority    hooks.Priority // its place among the others, and the user's at Normal
	inSessions  bool
}

// builtins describes every built-in hook. The guard runs in sessions only if the
// user has asked for that.
func builtins(guardInSessions bool) []builtin {
	on := func(events ...hooks.Event) []hooks.Event { return events }
	return []builtin{
		{
			name: hookrun.Guard, category: "security", description: "Rate the risk of a command",
			events: on(hooks.PreCommand), priority: hooks.Critical, inSessions: guardInSessions,
		},
		{
			name: hookrun.SwarmIdentity, category: "swarm", description: "Tell a swarm who is calling, and who has ended",
			events: on(hooks.PreToolUse, hooks.PostTask, hooks.SessionEnd), priority: hooks.Low, inSessions: true,
		},
		{
			name: hookrun.SwarmContext, category: "swarm", description: "Pass a swarm's messages on to its agents",
			events: on(hooks.PreTask, hooks.PostToolUse), priority: hooks.Low, inSessions: true,
		},
		{
			name: hookrun.Route, category: "routing", description: "Set the model and effort of turns and sub-agents",
			events:   on(hooks.SessionStart, hooks.PreTask, hooks.PostTask, hooks.SessionEnd),
			priority: hooks.Critical, inSessions: true,
		},
		{
			name: hookrun.Lessons, category: "learning", description: "Offer the model close lessons along with a prompt",
			events: on(hooks.PreTask), priority: hooks.Low, inSessions: true,
		},
		{
			name: hookrun.Learn, category: "learning", description: "Record turns and sub-agents from the transcript",
			events: on(hooks.PostTask, hooks.SessionEnd), priority: hooks.Normal, inSessions: true,
		},
		{
			name: hookrun.Consolidate, category: "learning", description: "Tidy the bank, and remove old sessions",
			events: on(hooks.SessionEnd), priority: hooks.Low, inSessions: true,
		},
		{
			name: commandHistory, category: "commands", description: "Say how a command went before",
			events: on(hooks.PreCommand), priority: hooks.Low,
		},
		{
			name: recordCommand, category: "commands", description: "Record how a command went",
			events: on(hooks.PostCommand), priority: hooks.High,
		},
		{
			name: editContext, category: "edits", description: "Find a file's tests, companions, lessons and past failures",
			events: on(hooks.PreEdit), priority: hooks.Low,
		},
		{
			name: recordEdit, category: "edits", description: "Record how an edit went",
			events: on(hooks.PostEdit), priority: hooks.High,
		},
		{
			name: openTask, category: "tasks", description: "Route a task, and keep it until its outcome is known",
			events: on(hooks.PreTask), priority: hooks.Low,
		},
		{
			name: recordTask, category: "tasks", description: "Record how a task went",
			events: on(hooks.PostTask), priority: hooks.High,
		},
		{
			name: restoreSession, category: "sessions", description: "Recall a session, and go on with it",
			events: on(hooks.SessionStart), priority: hooks.Low,
		},
		{
			name: closeSession, category: "sessions", description: "Sum a session up, and end it",
			events: on(hooks.SessionEnd), priority: hooks.High,
		},
	}
}
