package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/router/internal/git"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// How much of a commit is kept.
const (
	maxTask  = 400 // bytes
	maxFiles = 100
)

// A Commit is a trajectory whose Steps.Commits holds its own name. It has no
// verdict: that a change was committed does not show that it was right.
//
// Its ID derives from what a rebase keeps: the author, date and message.
type Commit struct {
	trajectories.Trajectory
	Reverts []string // the IDs of the commits that it reverts

	undoes []trajectories.Commit // as its message names them
}

// Name returns the commit's hash and subject.
func (c Commit) Name() trajectories.Commit { return c.Steps.Commits[0] }

// headerFormat asks git for a commit's hash, date, author and message, after a NUL.
const headerFormat = "--format=%x00%H %at %ae%n%B"

// describe reads commits by their full hashes.
func (r *Repo) describe(ctx context.Context, hashes []string) ([]Commit, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	input := strings.Join(hashes, "\n") + "\n"
	if r.treeless {
		return r.describeWithoutFiles(ctx, input)
	}
	args := []string{
		"diff-tree", "--stdin", "-r", "-z", "--root", "--always", "--no-ext-diff", "--no-textconv",
		"--encoding=UTF-8", headerFormat,
	}
	if r.partial {
		args = append(args, "--name-only", "--no-renames")
	} else {
		args = append(args, "--numstat", "-M", "-l50")
	}
	out, err := git.Run(ctx, r.checkout, input, args...)
	if err != nil {
		return nil, err
	}
	// Fields end in NUL, which no message or path holds. An empty one comes
	// before each commit.
	var commits []Commit
	for record := range strings.SplitSeq(strings.Trim(out, "\x00"), "\x00\x00") {
		if fields := strings.Split(record, "\x00"); record != "" {
			commits = append(commits, r.commit(fields[0], fields[1:]))
		}
	}
	return commits, nil
}

func (r *Repo) describeWithoutFiles(ctx context.Context, hashes string) ([]Commit, error) {
	out, err := git.Run(ctx, r.checkout, hashes,
		"rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8", headerFormat+"%x00")
	if err != nil {
		return nil, err
	}
	// Every other field is a line that git puts between the commits.
	var commits []Commit
	fields := strings.Split(out, "\x00")
	for i := 1; i < len(fields); i += 2 {
		commits = append(commits, r.commit(fields[i], nil))
	}
	return commits, nil
}

func (r *Repo) commit(header string, changes []string) Commit {
	hash, signed, _ := strings.Cut(header, " ")
	seconds, _, _ := strings.Cut(signed, " ")
	_, message, _ := strings.Cut(signed, "\n")
	message = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(redact.String(message), ""), "\r\n", "\n"))
	id := sha256.Sum256([]byte(r.key + "\x00" + signed))
	c := Commit{
		Trajectory: trajectories.Trajectory{
			ID:      fmt.Sprintf("%x", id[:8]),
			Kind:    trajectories.KindCommit,
			Task:    task(message),
			Project: r.project,
			Time:    date(seconds),
			Steps:   trajectories.Steps{Commits: []trajectories.Commit{judge.Commit(hash, message)}},
		},
		undoes: undone(message),
	}
	if slices.Contains(r.edge, hash) {
		return c // with no parent to compare it with, it seems to add every file
	}
	files, onlyMoves := r.files(changes)
	c.Steps.Files = files[:min(len(files), maxFiles)]
	switch {
	case len(c.undoes) > 0 || onlyMoves:
		c.Phase = routing.Mechanical
	case len(files) <= maxFiles:
		c.Phase = judge.PhaseOfChange(files)
	}
	if c.Phase != "" {
		c.PhaseSource = trajectories.PhaseHindsight
	}
	return c
}

// date reads a Unix time. One past what JSON can hold is taken for the epoch.
func date(seconds string) time.Time {
	const year10000 = 253402300800
	n, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil || n < 0 || n >= year10000 {
		n = 0
	}
	return time.Unix(n, 0).UTC()
}

// task returns a message's subject and first paragraph, without trailers. The
// rest would only blur what the commit is about.
func task(message string) string {
	subject, body, _ := strings.Cut(message, "\n\n")
	body, _, _ = strings.Cut(strings.TrimSpace(body), "\n\n")
	key, _, _ := strings.Cut(body, ": ")
	isTrailer := strings.Contains(key, "-") && !strings.Contains(key, " ")
	if isTrailer || strings.HasPrefix(body, revertPhrase) {
		body = ""
	}
	return cmp.Or(strings.Clone(strings.TrimSpace(textio.Clip(subject+"\n\n"+body, maxTask))), "(no message)")
}

// files reads "ADDED\tDELETED\tPATH" fields. A move has no path, and is followed
// by the old and the new one.
func (r *Repo) files(fields []string) (files []trajectories.File, onlyMoves bool) {
	onlyMoves = len(fields) > 0
	for i := 0; i < len(fields); i++ {
		f := trajectories.File{Path: strings.TrimPrefix(fields[i], "\n")}
		moved := false
		if parts := strings.SplitN(f.Path, "\t", 3); len(parts) == 3 && !r.partial {
			f = trajectories.File{Path: parts[2], Added: lineCount(parts[0]), Deleted: lineCount(parts[1])}
			moved = f.Path == "" && i+2 < len(fields)
			if moved {
				i += 2
				f.Path = fields[i]
			}
		}
		onlyMoves = onlyMoves && moved && f.Added+f.Deleted == 0
		f.Path = strings.Clone(strings.ToValidUTF8(redact.String(f.Path), ""))
		files = append(files, f)
	}
	return files, onlyMoves
}

// lineCount reads a number of lines, which for a binary file is "-".
func lineCount(field string) int {
	n, err := strconv.Atoi(field)
	if err != nil {
		return 0
	}
	return n
}
