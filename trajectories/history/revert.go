package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/git"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const revertPhrase = "This reverts commit "

// undone returns the commits that a message says it reverts.
func undone(message string) []trajectories.Commit {
	const shortestHash, most = 7, 20
	var commits []trajectories.Commit
	for _, rest := range strings.Split(message, revertPhrase)[1:] {
		hash := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789abcdef"))
		if len(hash) >= shortestHash && len(commits) < most {
			commits = append(commits, trajectories.Commit{Hash: strings.Clone(hash)})
		}
	}
	subject, _, _ := strings.Cut(message, "\n")
	quoted, isRevert := strings.CutPrefix(subject, `Revert "`)
	end := strings.LastIndexByte(quoted, '"')
	if !isRevert || end <= 0 || len(commits) > 1 {
		return commits
	}
	if len(commits) == 0 {
		commits = make([]trajectories.Commit, 1)
	}
	commits[0].Subject = strings.Clone(quoted[:end])
	return commits
}

// resolveReverts fills in the Reverts of commits.
func (r *Repo) resolveReverts(ctx context.Context, commits []Commit) error {
	for i, c := range commits {
		for _, name := range c.undoes {
			id, err := r.find(ctx, name, c.Name().Hash)
			if err != nil {
				return err
			}
			if id != "" {
				commits[i].Reverts = append(commits[i].Reverts, id)
			}
		}
	}
	return nil
}

// find returns the ID of a commit, or "". If a rebase has lost the hash, it
// takes the latest with that subject among the ancestors of another.
func (r *Repo) find(ctx context.Context, name trajectories.Commit, descendant string) (string, error) {
	if name.Hash != "" {
		found, err := r.search(ctx, "--no-walk", "--ignore-missing", name.Hash)
		if err != nil || len(found) > 0 {
			return firstID(found), err
		}
	}
	if name.Subject == "" {
		return "", nil
	}
	const reach = "5000" // ancestors, so that each search takes bounded time
	beyond, err := git.Run(ctx, r.checkout, "", "rev-list", "--skip="+reach, "--max-count=1", descendant, "--")
	if err != nil {
		return "", err
	}
	args := []string{"--max-count=10", "--fixed-strings", "--grep=" + name.Subject, descendant, "--not"}
	found, err := r.search(ctx, append(args, strings.Fields(beyond)...)...)
	return firstID(slices.DeleteFunc(found, func(c Commit) bool { return c.Name().Subject != name.Subject })), err
}

func (r *Repo) search(ctx context.Context, args ...string) ([]Commit, error) {
	args = slices.Concat([]string{"rev-list", "--no-merges"}, args, []string{"--"})
	hashes, err := git.Run(ctx, r.checkout, "", args...)
	if err != nil {
		return nil, err
	}
	return r.describe(ctx, strings.Fields(hashes))
}

func firstID(commits []Commit) string {
	if len(commits) == 0 {
		return ""
	}
	return commits[0].ID
}

// Lead is how long before a commit the work in it is looked for.
const Lead = 24 * time.Hour

// Authors returns the attempts that made a commit, out of its project's
// trajectories, newest first.
//
// That is the attempt which changed files and ran the commit. If the user or a
// later "commit this" ran it, it is the last attempt to change each of its
// files since the commit before.
func Authors(commit trajectories.Trajectory, others []trajectories.Trajectory) []trajectories.Trajectory {
	var committers, editors []trajectories.Trajectory
	unexplained := slices.Clone(commit.Steps.Files)
	for _, t := range others {
		// A commit's time is in whole seconds.
		age := commit.Time.Add(time.Second).Sub(t.Time)
		recent := age > 0 && age <= Lead
		if t.Kind.IsAttempt() && ran(t, commit, recent) {
			if len(t.Steps.Files) > 0 {
				return []trajectories.Trajectory{t}
			}
			if t.Phase != routing.Mechanical {
				committers = append(committers, t)
			}
		}
		earlierCommit := t.Kind == trajectories.KindCommit && t.Time.Before(commit.Time)
		if t.ID == commit.ID || !recent || !t.Kind.IsAttempt() && !earlierCommit {
			continue
		}
		before := len(unexplained)
		unexplained = slices.DeleteFunc(unexplained, func(f trajectories.File) bool {
			return slices.ContainsFunc(t.Steps.Files, func(g trajectories.File) bool { return g.Path == f.Path })
		})
		if len(unexplained) < before && t.Kind.IsAttempt() {
			editors = append(editors, t)
		}
	}
	if len(editors) == 0 {
		return committers // it changed the files through the shell
	}
	return editors
}

// ran reports whether an attempt ran a commit, which a rebase may have renamed.
func ran(attempt, commit trajectories.Trajectory, recent bool) bool {
	for _, name := range commit.Steps.Commits {
		for _, made := range attempt.Steps.Commits {
			if strings.HasPrefix(name.Hash, made.Hash) || recent && made.Subject == name.Subject {
				return true
			}
		}
	}
	return false
}
