package guard

import (
	"slices"
	"strings"

	"example.com/router/internal/shellargs"
)

const sharedBranches = "main master trunk develop production release"

func (c call) git() string {
	words := c.parseLeading("C c git-dir work-tree namespace").Operands
	if slices.Equal(words, []string{"rev-parse", "--show-toplevel"}) {
		return c.sh.start.Dir // or a folder above it
	}
	if len(words) > 0 {
		c.gitCommand(words)
	}
	return unknown
}

func (c call) gitCommand(words []string) {
	// A commit's message and the like are values, and never read as flags.
	a := shellargs.Parse(words[1:], "m message o push-option e exclude")
	if words[0] == "push" {
		c.gitPush(a)
		return
	}
	verb := ""
	if len(a.Operands) > 0 {
		verb = a.Operands[0]
	}
	const (
		stash   = "Run git stash first"
		discard = "discards uncommitted changes"
	)
	forced := a.Has("f force")
	forcedDelete := a.Has("D") || a.Has("d delete") && forced
	everything := slices.ContainsFunc(a.Operands, func(p string) bool { return listed(". ./ * :/", p) })
	for _, row := range []struct {
		commands     string
		holds        bool
		risk         Risk
		what, advice string
	}{
		{"reset", a.Abbreviates("hard"), High, discard, stash},
		{"checkout switch", forced || everything || a.Has("discard-changes"), High, discard, stash},
		{"checkout", slices.Contains(words, "--"), Medium, discard, stash},
		{"restore", a.Has("S staged") && !a.Has("W worktree"), Low, "", ""},
		{"restore", everything, High, discard, stash},
		{"restore", true, Medium, discard, stash},
		{"clean", !a.Has("n dry-run"), High, "deletes untracked files", "See what would go with git clean -n"},
		{"stash", verb == "clear", High, "deletes every stash", ""},
		{"stash", verb == "drop", Medium, "deletes a stash", ""},
		{"branch", forcedDelete, High, "deletes a branch even if it is not merged", "Use git branch -d"},
		{"filter-branch filter-repo", true, High, "rewrites all history", "Work on a fresh clone"},
		{"reflog", verb == "expire" || verb == "delete", High, "removes the way back to lost commits", ""},
		{"gc", slices.Contains(a.Values("prune"), "now"), High, "removes the way back to lost commits", ""},
		{"update-ref", a.Has("d"), High, "deletes a ref", ""},
		{"worktree", verb == "remove" && forced, High, discard, stash},
		{"rm", !a.Has("cached n dry-run"), Medium, "deletes files", ""},
		{"rebase", !a.Has("abort continue"), Medium, "rewrites history", ""},
		{"commit", a.Has("amend"), Medium, "rewrites the last commit", ""},
	} {
		if row.holds && listed(row.commands, words[0]) {
			c.sh.flag(row.risk, row.advice, "git %s %s", words[0], row.what)
			return
		}
	}
}

func (c call) gitPush(a shellargs.Arguments) {
	const lease = "Push to a new branch, or use --force-with-lease"
	if a.Has("n dry-run") {
		return
	}
	forced := a.Has("f force")
	leased := a.Has("force-with-lease")
	switch {
	case a.Has("mirror") || forced && a.Has("all"):
		c.sh.flag(Critical, lease, "git push overwrites every branch of the remote")
	case forced:
		c.sh.flag(High, lease, "git push --force overwrites the remote's history")
	case leased:
		c.sh.flag(Medium, "", "git push rewrites the remote branch")
	}
	for _, refspec := range a.Operands[min(1, len(a.Operands)):] {
		branch := refspec[strings.LastIndexAny(refspec, ":+")+1:]
		shared := listed(sharedBranches, strings.TrimPrefix(branch, "refs/heads/"))
		deleted := a.Has("d delete") || strings.HasPrefix(refspec, ":")
		plus := strings.HasPrefix(refspec, "+")
		switch {
		case shared && deleted:
			c.sh.flag(Critical, "", "git push deletes the shared branch %s", branch)
		case shared && (forced || plus):
			c.sh.flag(Critical, lease, "git push overwrites the history of the shared branch %s", branch)
		case deleted, plus, shared && leased:
			c.sh.flag(High, "", "git push deletes or overwrites the remote branch %s", brief(branch))
		}
	}
}
