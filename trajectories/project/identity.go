package project

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/git"
)

// Created returns when git made the repository at root, or the zero time if there
// is none. The time stays the same when the folder is moved and differs for the
// next repository at that path, so it tells the two apart without running git.
func Created(root string) time.Time {
	gitDir := cmp.Or(follow(root, ".git", "gitdir:"), filepath.Join(root, ".git"))
	// Git writes the description once, from its templates, and never touches it again.
	// Without templates, the next best changes only when the repository is repacked.
	witnesses := []string{
		filepath.Join(gitDir, "description"),
		filepath.Join(gitDir, "objects", "info"),
		filepath.Join(root, "objects", "info"), // a bare repository
	}
	for _, witness := range witnesses {
		if info, err := os.Stat(witness); err == nil {
			return info.ModTime().UTC()
		}
	}
	return time.Time{}
}

// A Lineage is what a repository has in common with its copies and clones.
type Lineage struct {
	commits []string // HEAD and its first parents, newest first
	remote  string   // a digest of the address of origin, which may hold a password
}

// ReadLineage asks git about the repository at root. It leaves out whatever git
// cannot say before ctx ends: a repository need have neither commits nor a remote.
func ReadLineage(ctx context.Context, root string) Lineage {
	var l Lineage
	if address, err := git.Run(ctx, root, "", "config", "--local", "--get", "remote.origin.url"); err == nil {
		l.remote = fmt.Sprintf("origin-%.8x", sha256.Sum256([]byte(address)))
	}
	if commits, err := git.Run(ctx, root, "", "rev-list", "--first-parent", "HEAD", "--"); err == nil {
		l.commits = strings.Fields(commits)
	}
	return l
}

// Marks returns the little by which [Lineage.HasAny] recognises the repository: its
// root commit, and its remote for the sake of shallow clones, which lack that commit.
func (l Lineage) Marks() []string {
	var marks []string
	if len(l.commits) > 0 {
		marks = append(marks, l.commits[len(l.commits)-1])
	}
	if l.remote != "" {
		marks = append(marks, l.remote)
	}
	return marks
}

// HasAny reports whether the repository has one of these marks. The full hash of
// any commit on its main line will do for a mark.
func (l Lineage) HasAny(marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool {
		return mark != "" && (mark == l.remote || slices.Contains(l.commits, mark))
	})
}
