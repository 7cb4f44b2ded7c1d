package reasoningbank

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// How much of a trajectory is kept.
const (
	maxTask     = 4 << 10 // bytes
	maxDetail   = 1 << 10 // bytes of a command, an error or a reason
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
func (b *Bank) Record(ctx context.Context, ts ...trajectories.Trajectory) (tally Tally, err error) {
	err = b.Update(ctx, func(tx *Tx) error {
		tally, err = tx.Record(ts...)
		return err
	})
	return tally, err
}

// Record stores trajectories without their secrets, and learns from them. One
// with no ID or time gets its own. One whose ID is already stored replaces that
// one and takes back what was learned from it, except that a user's verdict and
// the router's decision are kept if the new one lacks them.
func (tx *Tx) Record(ts ...trajectories.Trajectory) (Tally, error) { return each(ts, tx.record) }

func (tx *Tx) record(t trajectories.Trajectory) (Tally, error) {
	if err := check(t); err != nil {
		return Tally{}, err
	}
	var old row[trajectories.Trajectory]
	var stored bool
	if t.ID == "" {
		t.ID = NewID()
	} else {
		var err error
		if old, stored, err = trajectoryRow(tx.ctx, tx, t.ID); err != nil {
			return Tally{}, err
		}
		if stored {
			t = revise(old.value, t)
		} else if _, gone, err := tx.tombstone(t.ID); err != nil || gone {
			return Tally{Forgotten: 1}, err
		}
	}
	if t.Time.IsZero() {
		t.Time = tx.bank.opts.Now()
	}
	t = sanitize(t)
	body, err := json.Marshal(t)
	switch {
	case err != nil:
		return Tally{}, fmt.Errorf("trajectory %s: %w", t.ID, err)
	case !stored:
		return Tally{Added: 1}, tx.replace(nil, &t, body)
	case string(body) == old.body:
		return Tally{Unchanged: 1}, nil
	}
	return Tally{Updated: 1}, tx.replace(&old, &t, body)
}

func check(t trajectories.Trajectory) error {
	switch outcome := t.Verdict.Outcome; {
	case !t.Kind.IsAttempt() && t.Kind != trajectories.KindCommit && t.Kind != trajectories.KindEdit && t.Kind != trajectories.KindCommand:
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

// revise returns now with what must outlast a second reading of was.
func revise(was, now trajectories.Trajectory) trajectories.Trajectory {
	if now.Time.IsZero() {
		now.Time = was.Time
	}
	if was.Verdict.By == trajectories.ByUser && now.Verdict.By != trajectories.ByUser ||
		was.Verdict.By == trajectories.ByModel && now.Verdict.Outcome == trajectories.Unknown {
		now.Verdict = was.Verdict
	}
	// A session's own file expires long before its transcript does.
	if now.Mode == "" && was.Mode != "" {
		now.Mode, now.Source, now.Chance = was.Mode, was.Source, was.Chance
		now.Unrouted, now.Proposed = was.Unrouted, was.Proposed
		if was.PhaseSource == trajectories.PhaseDeclared || now.Phase == "" {
			now.Phase, now.PhaseSource = was.Phase, was.PhaseSource
		}
	}
	return now
}

// sanitize returns t without its secrets and within the limits.
func sanitize(t trajectories.Trajectory) trajectories.Trajectory {
	t.Time = t.Time.UTC()
	t.Task = clean(t.Task, maxTask)
	t.Agent = clean(t.Agent, maxDetail)
	t.Verdict.Reason = clean(t.Verdict.Reason, maxDetail)
	t.Steps.Files = t.Steps.Files[:min(len(t.Steps.Files), maxFiles)]
	t.Steps.Commands = slices.Clone(t.Steps.Commands[max(0, len(t.Steps.Commands)-maxCommands):])
	for i := range t.Steps.Commands {
		c := &t.Steps.Commands[i]
		c.Line, c.Error = clean(c.Line, maxDetail), clean(c.Error, maxDetail)
	}
	return t
}

// shelved returns where a trajectory's text stands, and that text. A commit is
// found by its paths as well as by its message.
func shelved(t *trajectories.Trajectory) (shelfID, string) {
	const commitPaths = 3
	content := []string{t.Task}
	if t.Kind == trajectories.KindCommit {
		content = append(content, paths(t)[:min(len(t.Steps.Files), commitPaths)]...)
	}
	return shelfID{t.Project, classOf(t.Kind)}, strings.Join(content, "\n")
}

// replace puts now in the place of old, either of which may be nil, and moves
// everything that is derived from a trajectory from the one to the other.
func (tx *Tx) replace(old *row[trajectories.Trajectory], now *trajectories.Trajectory, body []byte) (err error) {
	var was *trajectories.Trajectory
	var from, to *text
	if old != nil {
		was = &old.value
		if from, err = tx.removeTrajectory(old); err != nil {
			return err
		}
	}
	if now != nil {
		if to, err = tx.insertTrajectory(now, body); err != nil {
			return err
		}
	}
	if from != nil && to != nil && from.id == to.id {
		return errors.Join(tx.learn(to, was, now), tx.distill(was, now))
	}
	if from != nil {
		id, _ := shelved(was)
		err = errors.Join(tx.learn(from, was, nil), tx.release(id, from))
	}
	if to != nil {
		err = errors.Join(err, tx.learn(to, nil, now))
	}
	return errors.Join(err, tx.distill(was, now))
}

func (tx *Tx) insertTrajectory(t *trajectories.Trajectory, body []byte) (*text, error) {
	shelvedText, err := tx.shelve(shelved(t))
	if err != nil {
		return nil, err
	}
	revision, err := tx.nextRevision()
	if err != nil {
		return nil, err
	}
	tx.count(t, +1)
	session := sql.NullString{String: t.Session, Valid: t.Session != ""}
	return shelvedText, errors.Join(
		tx.exec(`INSERT INTO trajectories VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			revision, t.ID, t.Project, t.Kind, t.Time.UnixMilli(), session, shelvedText.id, string(body)),
		tx.touch(addTouch, touchedByTrajectory, t.Project, paths(t), t.Time, revision))
}

func (tx *Tx) removeTrajectory(old *row[trajectories.Trajectory]) (*text, error) {
	t := &old.value
	tx.count(t, -1)
	if err := errors.Join(
		tx.exec(`DELETE FROM trajectories WHERE revision = ?`, old.revision),
		tx.touch(removeTouch, touchedByTrajectory, t.Project, paths(t), t.Time, old.revision)); err != nil {
		return nil, err
	}
	return tx.text(old.text)
}

// learn moves the evidence on a text from was to now.
func (tx *Tx) learn(t *text, was, now *trajectories.Trajectory) error {
	votes, tally := bytes.Clone(t.votes), bytes.Clone(t.tally)
	if err := errors.Join(tx.learnPhase(t, was, now), tx.learnRoute(t, was, now)); err != nil {
		return err
	}
	if bytes.Equal(votes, t.votes) && bytes.Equal(tally, t.tally) {
		return nil
	}
	return tx.exec(`UPDATE texts SET votes = ?, tally = ? WHERE id = ?`, t.votes, t.tally, t.id)
}

func trajectoryRow(ctx context.Context, q store.Querier, id string) (row[trajectories.Trajectory], bool, error) {
	return store.First(ctx, q, scanTrajectory, selectTrajectories+`WHERE id = ?`, id)
}
