package reasoningbank

import (
	"bytes"
	"database/sql"
	"strings"

	"example.com/router/trajectories"
)

// replace puts now in the place of old, either of which may be nil, and moves
// everything that is derived from a trajectory from the one to the other.
func (tx *Tx) replace(old, now *trajectoryRecord) error {
	var was, learned, is *trajectories.Trajectory
	var from, to *text
	var err error
	if old != nil {
		was = &old.value
		if isLearned, err := tx.isLearned(old); err != nil {
			return err
		} else if isLearned {
			learned = was
		}
		if from, err = tx.deleteTrajectory(old); err != nil {
			return err
		}
	}
	if now != nil {
		is = &now.value
		if to, err = tx.insertTrajectory(now); err != nil {
			return err
		}
	}
	if err := tx.moveEvidence(from, to, learned, is); err != nil {
		return err
	}
	if from != nil && (to == nil || to.id != from.id) {
		if err := tx.releaseText(partitionOf(was), from); err != nil {
			return err
		}
	}
	return tx.distill(was, is)
}

func partitionOf(t *trajectories.Trajectory) partitionID {
	return partitionID{t.Project, classOf(t.Kind)}
}

// textOf returns the text by which a trajectory is found. A commit is found by its
// paths as well as by its message.
func textOf(t *trajectories.Trajectory) string {
	const commitPaths = 3
	lines := []string{t.Task}
	if t.Kind == trajectories.KindCommit {
		lines = append(lines, paths(t)[:min(len(t.Steps.Files), commitPaths)]...)
	}
	return strings.Join(lines, "\n")
}

// insertTrajectory adds a row, and returns its text.
func (tx *Tx) insertTrajectory(r *trajectoryRecord) (*text, error) {
	t := &r.value
	stored, err := tx.addText(partitionOf(t), textOf(t))
	if err != nil {
		return nil, err
	}
	tx.count(t, +1)
	session := sql.NullString{String: t.Session, Valid: t.Session != ""}
	err = tx.exec(`INSERT INTO trajectories VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.revision, t.ID, t.Project, t.Kind, t.Time.UnixMilli(), session, stored.id, r.body)
	if err != nil {
		return nil, err
	}
	return stored, tx.touch(addTouch, touchedByTrajectory, t.Project, paths(t), t.Time, r.revision)
}

// deleteTrajectory removes a row, and returns its text.
func (tx *Tx) deleteTrajectory(r *trajectoryRecord) (*text, error) {
	t := &r.value
	tx.count(t, -1)
	if err := tx.exec(`DELETE FROM trajectories WHERE revision = ?`, r.revision); err != nil {
		return nil, err
	}
	if err := tx.touch(removeTouch, touchedByTrajectory, t.Project, paths(t), t.Time, r.revision); err != nil {
		return nil, err
	}
	return tx.text(r.text)
}

// moveEvidence takes back what one trajectory, was, says of its route and of its text,
// from, and adds what another, now, says of its own. Either trajectory may be nil.
func (tx *Tx) moveEvidence(from, to *text, was, now *trajectories.Trajectory) error {
	if err := tx.learnRoutes(was, now); err != nil {
		return err
	}
	if was != nil && now != nil && from.id == to.id {
		return tx.moveVotes(to, was, now)
	}
	if was != nil {
		if err := tx.moveVotes(from, was, nil); err != nil {
			return err
		}
	}
	if now != nil {
		return tx.moveVotes(to, nil, now)
	}
	return nil
}

// moveVotes moves the votes on the phase of one text from was to now, either of which may be nil.
func (tx *Tx) moveVotes(t *text, was, now *trajectories.Trajectory) error {
	before := bytes.Clone(t.votes)
	if err := tx.learnPhase(t, was, now); err != nil || bytes.Equal(before, t.votes) {
		return err
	}
	return tx.exec(`UPDATE texts SET votes = ? WHERE id = ?`, t.votes, t.id)
}
