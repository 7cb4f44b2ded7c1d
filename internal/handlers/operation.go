package handlers

import (
	"example.com/router/hooks"
	"example.com/router/internal/app"
	"example.com/router/internal/config"
)

// inOperations lists the built-in hooks that run for "router hooks" and MCP.
func inOperations(a *app.App) []hooks.Hook {
	return []hooks.Hook{
		guardHook(a, config.GuardDeny),
	}
}
