// Package modelrouter holds the Claude Code plugin, so that the binary can
// install it.
package modelrouter

import "embed"

// Files is the plugin's folder, without its tests.
//
//go:embed README.md .claude-plugin/plugin.json .claude-plugin/icon.png skills
//go:embed hooks/hooks.json hooks/register.ts hooks/protocol.ts hooks/state.ts hooks/binary.ts
var Files embed.FS
