package checks

import (
	"context"
	"strings"

	"golang.org/x/mod/semver"

	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/textio"
)

const (
	// firstWithMods is the first version of Claude Code in which plugins run code.
	firstWithMods = "2.1.286"
	// MinimumHost is the oldest version on which the router does all its work. Older
	// ones do not tell a plugin where the session's transcript is.
	MinimumHost = "2.1.326"
)

const versionCheck = host.Check("host")

func (c ClaudeCode) version(ctx context.Context) host.Finding {
	const findIt = "install Claude Code, or put claude on your PATH"
	out, err := askClaude(ctx, "--version")
	if err != nil {
		return versionCheck.Warns("the version of Claude Code is unknown: %v", err).WithFix(findIt)
	}
	for word := range strings.FieldsSeq(string(out)) {
		if strings.Count(word, ".") >= 2 && semver.IsValid("v"+word) {
			return judgeVersion(word, c.status.Mode)
		}
	}
	said := textio.Clip(textio.OneLine(string(out)), 80)
	return versionCheck.Warns("the version of Claude Code is unknown: it said %q", said).WithFix(findIt)
}

func judgeVersion(version string, mode install.Mode) host.Finding {
	switch {
	case isOlder(models.TestedHost, version):
		return versionCheck.
			Warns("Claude Code %s, which loads mods, is newer than this router knows (%s)", version, models.TestedHost).
			WithFix("none is needed to go on routing; a newer router may know new models and prices")
	case !isOlder(version, MinimumHost):
		return versionCheck.Passed("Claude Code %s, which loads mods", version)
	}
	hasMods := !isOlder(version, firstWithMods)
	if mode == install.SettingsHooks {
		fault := "loads no mods"
		if hasMods {
			fault = "is too old for the plugin"
		}
		return versionCheck.
			Warns("Claude Code %s %s, so only sub-agents are routed", version, fault).
			WithFix("run 'claude update', then 'router install'")
	}
	if hasMods {
		return versionCheck.
			Failed("Claude Code %s is too old for the plugin to learn from sessions; it needs %s", version, MinimumHost).
			WithFix("run 'claude update'")
	}
	return versionCheck.
		Failed("Claude Code %s loads no mods; the router needs %s or later", version, MinimumHost).
		WithFix("run 'claude update', or 'router install --settings-hooks'")
}

func isOlder(a, b string) bool { return semver.Compare("v"+a, "v"+b) < 0 }
