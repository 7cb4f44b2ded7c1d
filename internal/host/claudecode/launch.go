package claudecode

import (
	"strings"

	"example.com/router/internal/session"
)

// launchOf reads the flags with which Claude Code was started. It tells a plugin
// nothing of them, and what it sends cannot show a flag that agrees with the saved
// setting. Where they cannot be read, a session still infers the others.
func launchOf(args []string) session.Launch {
	var launch session.Launch
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch name {
		case "--":
			return launch
		case "--effort":
			launch.Effort = word(value).level()
		case "--model":
			launch.Model = true
		}
	}
	return launch
}
