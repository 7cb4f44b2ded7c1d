package reasoningbank

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// How much of a trajectory is kept.
const (
	maxTask     = 4 << 10 // bytes
	maxDetail   = 1 << 10 // bytes of a command, a path, an error or a reason
	maxFiles    = 100
	maxCommands = 50 // the last ones
)

// MaxCost is the most that one trajectory may cost, in USD. It keeps the running
// sums from overflowing.
const MaxCost = 1e6

// NewID returns an ID for a trajectory that has none of its own.
func NewID() string {
	var id [8]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// Record stores trajectories, all or none. See [Tx.Record].
func (b *Bank) Record(ctx context.Context, ts ...trajectories.Trajectory) (counts WriteCounts, err error) {
	err = b.Update(ctx, func(tx *Tx) error {
		counts, err = tx.Record(ts...)
		return err
	})
	return counts, err
}

// Record stores trajectories without their secrets, and learns from them. One with
// no ID or time gets its own. One whose ID is already stored replaces that one, as
// [judge.Reread] merges the two, and takes back what was learned from it. One that
// the user has had forgotten is left out. A turn from before its repository moved
// goes to that repository's project.
func (tx *Tx) Record(ts ...trajectories.Trajectory) (WriteCounts, error) { return each(ts, tx.record) }

func (tx *Tx) record(t trajectories.Trajectory) (WriteCounts, error) {
	t, old, err := tx.mergeWithStored(t)
	if err != nil {
		return WriteCounts{}, err
	}
	root := t.Project
	if isOwnWork(t) && (old == nil || old.value.Project != root) {
		t.Project = tx.bank.ProjectAt(root, t.Time)
	}
	if erased, err := tx.isErased(t, root, old); err != nil || erased {
		return WriteCounts{Forgotten: 1}, err
	}
	return tx.put(old, t)
}

// isOwnWork reports whether a trajectory is a turn of the user's, or of their sub-agent.
func isOwnWork(t trajectories.Trajectory) bool {
	return t.Origin == "" && (t.Kind == trajectories.KindTurn || t.Kind == trajectories.KindAgent)
}

// mergeWithStored checks t and returns it as it is to be stored, along with the row
// that it replaces, if any.
func (tx *Tx) mergeWithStored(t trajectories.Trajectory) (trajectories.Trajectory, *trajectoryRecord, error) {
	if err := check(t); err != nil {
		return t, nil, err
	}
	if t.ID == "" {
		t.ID = NewID()
	}
	old, stored, err := trajectoryRow(tx.ctx, tx, t.ID)
	if err != nil {
		return t, nil, err
	}
	if stored {
		return sanitize(judge.Reread(old.value, t)), &old, nil
	}
	if t.Time.IsZero() {
		t.Time = tx.bank.opts.Now()
	}
	return sanitize(t), nil, nil
}

// put stores t in the place of old, which may be nil, unless its ID was forgotten.
func (tx *Tx) put(old *trajectoryRecord, t trajectories.Trajectory) (WriteCounts, error) {
	body, err := json.Marshal(t)
	if err != nil {
		return WriteCounts{}, fmt.Errorf("trajectory %s: %w", t.ID, err)
	}
	counts := WriteCounts{Updated: 1}
	if old == nil {
		if forgotten, err := tx.Forgotten(t.ID); err != nil || forgotten {
			return WriteCounts{Forgotten: 1}, err
		}
		counts = WriteCounts{Added: 1}
	} else if string(body) == old.body {
		return WriteCounts{Unchanged: 1}, nil
	}
	revision, err := tx.nextRevision()
	if err != nil {
		return WriteCounts{}, err
	}
	return counts, tx.replace(old, &trajectoryRecord{revision: revision, body: string(body), value: t})
}

func isKind(kind trajectories.Kind) bool {
	others := []trajectories.Kind{trajectories.KindCommit, trajectories.KindEdit, trajectories.KindCommand}
	return kind.IsAttempt() || slices.Contains(others, kind)
}

func check(t trajectories.Trajectory) error {
	switch outcome := t.Verdict.Outcome; {
	case !isKind(t.Kind):
		return fmt.Errorf("unknown kind of trajectory %q", t.Kind)
	case outcome != trajectories.Unknown && outcome != trajectories.Success && outcome != trajectories.Failure:
		return fmt.Errorf("unknown outcome %q", outcome)
	case t.Route.Effort != "" && t.Route.Effort.Rank() < 0:
		return fmt.Errorf("unknown effort %q", t.Route.Effort)
	case !(t.Cost >= 0 && t.Cost <= MaxCost):
		return fmt.Errorf("a cost of %v USD is out of range", t.Cost)
	case min(t.Tokens.Input, t.Tokens.Output, t.Tokens.CacheRead, t.Tokens.CacheWrite) < 0:
		return errors.New("a count of tokens is negative")
	}
	return nil
}

// sanitize returns t without its secrets and within the limits.
func sanitize(t trajectories.Trajectory) trajectories.Trajectory {
	t.Time = t.Time.UTC()
	t.Task = clean(t.Task, maxTask)
	t.Agent = clean(t.Agent, maxDetail)
	t.Verdict.Reason = clean(t.Verdict.Reason, maxDetail)
	t.Steps.Files = t.Steps.Files[:min(len(t.Steps.Files), maxFiles)]
	t.Steps.Commands = slices.Clone(t.Steps.Commands[max(0, len(t.Steps.Commands)-maxCommands):])
	for i, c := range t.Steps.Commands {
		t.Steps.Commands[i].Line = clean(c.Line, maxDetail)
		t.Steps.Commands[i].Error = clean(c.Error, maxDetail)
	}
	t.Steps.Commits = slices.Clone(t.Steps.Commits)
	for i, c := range t.Steps.Commits {
		t.Steps.Commits[i].Subject = clean(c.Subject, maxDetail)
	}
	return t
}

// clean returns s without its secrets and colours, in at most limit bytes. Secrets
// go first, since half of one is no longer recognised; those far beyond the limit
// need not be looked for.
func clean(s string, limit int) string {
	const slack = 16 << 10 // more than the longest secret
	return textio.Clip(redact.String(textio.Uncoloured(textio.Clip(s, limit+slack))), limit)
}
