// Package modelrouter holds the Claude Code plugin, so that the binary can
// install it.
package modelrouter

import "embed"

// Files is the plugin's folder, without its tests.
//
//go:embed README.md .claude-plugin/plugin.json .claude-plugin/icon.png hooks/hooks.json hooks/register.ts hooks/binary.ts skills
var Files embed.FS
