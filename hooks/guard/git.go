package guard

import (
	"slices"
	"strings"
)

const sharedBranches = "main master trunk develop production release"

func (c call) git() string {
	words := c.parseLeading("C c git-dir work-tree namespace").operands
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
	a := parseArgs(words[1:], "m message o push-option e exclude", false)
	if words[0] == "push" {
		c.gitPush(a)
		return
	}
	verb := ""
	if len(a.operands) > 0 {
		verb = a.operands[0]
	}
	const (
		stash   = "Run git stash first"
		discard = "discards uncommitted changes"
	)
	forced, everything := a.has("f force"), slices.ContainsFunc(a.operands, func(p string) bool { return listed(". ./ * :/", p) })
	for _, row := range []struct {
		commands     string
		holds        bool
		risk         Risk
		what, advice string
	}{
		{"reset", a.abbreviates("hard"), High, discard, stash},
		{"checkout switch", forced || everything || a.has("discard-changes"), High, discard, stash},
		{"checkout", slices.Contains(words, "--"), Medium, discard, stash},
		{"restore", a.has("S staged") && !a.has("W worktree"), Low, "", ""},
		{"restore", everything, High, discard, stash},
		{"restore", true, Medium, discard, stash},
		{"clean", !a.has("n dry-run"), High, "deletes untracked files", "See what would go with git clean -n"},
		{"stash", verb == "clear", High, "deletes every stash", ""},
		{"stash", verb == "drop", Medium, "deletes a stash", ""},
		{"branch", a.has("D") || a.has("d delete") && forced, High, "deletes a branch even if it is not merged", "Use git branch -d"},
		{"filter-branch filter-repo", true, High, "rewrites all history", "Work on a fresh clone"},
		{"reflog", verb == "expire" || verb == "delete", High, "removes the way back to lost commits", ""},
		{"gc", slices.Contains(a.values("prune"), "now"), High, "removes the way back to lost commits", ""},
		{"update-ref", a.has("d"), High, "deletes a ref", ""},
		{"worktree", verb == "remove" && forced, High, discard, stash},
		{"rm", !a.has("cached n dry-run"), Medium, "deletes files", ""},
		{"rebase", !a.has("abort continue"), Medium, "rewrites history", ""},
		{"commit", a.has("amend"), Medium, "rewrites the last commit", ""},
	} {
		if row.holds && listed(row.commands, words[0]) {
			c.sh.flag(row.risk, row.advice, "git %s %s", words[0], row.what)
			return
		}
	}
}

func (c call) gitPush(a arguments) {
	const lease = "Push to a new branch, or use --force-with-lease"
	if a.has("n dry-run") {
		return
	}
	forced, leased := a.has("f force"), a.has("force-with-lease")
	switch {
	case a.has("mirror") || forced && a.has("all"):
		c.sh.flag(Critical, lease, "git push overwrites every branch of the remote")
	case forced:
		c.sh.flag(High, lease, "git push --force overwrites the remote's history")
	case leased:
		c.sh.flag(Medium, "", "git push rewrites the remote branch")
	}
	for _, refspec := range a.operands[min(1, len(a.operands)):] {
		branch := refspec[strings.LastIndexAny(refspec, ":+")+1:]
		shared := listed(sharedBranches, strings.TrimPrefix(branch, "refs/heads/"))
		deleted, plus := a.has("d delete") || strings.HasPrefix(refspec, ":"), strings.HasPrefix(refspec, "+")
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
