package reasoningbank

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"example.com/router/store"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// A migration changes the schema at once, since every process needs that. Bringing
// the records under new rules takes as long as the bank is large, so a migration
// only asks for it, by storing an upgrade. Each step then commits a batch along
// with how far it has come: it may be killed or raced at any point, and the bank
// can be used meanwhile.

const upgradeState = "upgrade"

type upgradeStage string

// The stages, in order.
const (
	stageBegin        upgradeStage = "begin"        // the old evidence is still to be dropped
	stageTrajectories upgradeStage = "trajectories" // each is rewritten if need be, and learned again
	stageLessons      upgradeStage = "lessons"
	stageFinish       upgradeStage = "finish" // projects are claimed, and old text outside the records is wiped
	stageDone         upgradeStage = ""
)

// An upgrade says how far the records have been brought under today's rules.
type upgrade struct {
	Stage upgradeStage `json:"stage"`
	After int64        `json:"after"` // the stage has dealt with the revisions up to this
	Last  int64        `json:"last"`  // later revisions were written under today's rules
}

func (u *upgrade) MarshalBinary() ([]byte, error) {
	if u.Stage == stageDone {
		return nil, nil
	}
	return json.Marshal(u)
}

func (u *upgrade) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, u) }

// Upgrading reports whether [Bank.Upgrade] has work to do, and if so on how many records.
func (b *Bank) Upgrading(ctx context.Context) (pending bool, records int, err error) {
	u, err := loadState[upgrade](ctx, b.db, upgradeState)
	if err != nil || u.Stage == stageDone {
		return false, 0, err
	}
	records, _, err = store.First(ctx, b.db, store.Column[int], countRecords)
	return true, records, err
}

// Upgrade applies today's rules to what an earlier release stored: it takes out
// secrets and commands that are no longer kept, withdraws verdicts that no longer
// count, and learns routes and phases again. Every trajectory keeps its ID. Near
// the end it calls others, which should do the same for text outside the records,
// and wipes the old bytes.
//
// It works until it is done or ctx ends. The next call, by any process, goes on from there.
func (b *Bank) Upgrade(ctx context.Context, others func(context.Context) error) error {
	for {
		u, err := loadState[upgrade](ctx, b.db, upgradeState)
		if err != nil {
			return err
		}
		switch u.Stage {
		case stageDone:
			return nil
		case stageBegin:
			err = b.Update(ctx, func(*Tx) error { return nil }) // see [Tx.beginUpgrade]
		case stageTrajectories:
			err = b.upgradeTrajectories(ctx, *u)
		case stageLessons:
			err = b.advanceUpgrade(ctx, *u, (*Tx).upgradeLessons)
		case stageFinish:
			err = b.finishUpgrade(ctx, *u, others)
		default:
			err = fmt.Errorf("%w: unknown stage %q", store.ErrDamaged, u.Stage)
		}
		if err != nil {
			return fmt.Errorf("upgrade the bank: %w", err)
		}
	}
}

// beginUpgrade drops the evidence of the old rules, if that is due. Every
// transaction starts with it, so that old and new evidence are never mixed.
func (tx *Tx) beginUpgrade() error {
	u, err := viewState[upgrade](tx, upgradeState)
	if err != nil || u.Stage != stageBegin {
		return err
	}
	return tx.restartUpgrade()
}

// restartUpgrade drops all evidence on routes and phases, to be learned again.
func (tx *Tx) restartUpgrade() error {
	// Format 4 kept the outcomes of a text in its tally, which is no longer used.
	err := tx.exec(`UPDATE texts SET votes = NULL, tally = NULL WHERE coalesce(votes, tally) IS NOT NULL`)
	if err != nil {
		return err
	}
	if err := tx.unlearnPhases(); err != nil {
		return err
	}
	if err := tx.dropRouteEvidence(); err != nil {
		return err
	}
	last, _, err := store.First(tx.ctx, tx, store.Column[int64], `SELECT `+lastRevision)
	if err != nil {
		return err
	}
	u, err := editState[upgrade](tx, upgradeState)
	if err != nil {
		return err
	}
	*u = upgrade{Stage: stageTrajectories, Last: last}
	return nil
}

// isLearned reports whether the evidence of a stored trajectory is in the bank. It
// is not while the trajectory waits for an upgrade, and then must not be taken back.
func (tx *Tx) isLearned(r *trajectoryRecord) (bool, error) {
	u, err := viewState[upgrade](tx, upgradeState)
	if err != nil {
		return false, err
	}
	waiting := u.Stage == stageTrajectories && u.After < r.revision && r.revision <= u.Last
	return !waiting, nil
}

// advanceUpgrade runs a step in a transaction, unless another process has taken it
// since the upgrade was seen. The step moves the upgrade on.
func (b *Bank) advanceUpgrade(ctx context.Context, seen upgrade, step func(*Tx, *upgrade) error) error {
	return b.Update(ctx, func(tx *Tx) error {
		u, err := editState[upgrade](tx, upgradeState)
		if err != nil || *u != seen {
			return err
		}
		return step(tx, u)
	})
}

const whereNextBatch = `WHERE revision > ? AND revision <= ? ORDER BY revision LIMIT ?`

// renew returns a trajectory of any release as today's would store it.
func renew(t trajectories.Trajectory) trajectories.Trajectory {
	t = sanitize(judge.Upgrade(t))
	t.Steps.Files = slices.Clone(t.Steps.Files)
	for i, file := range t.Steps.Files {
		t.Steps.Files[i].Path = redact.String(file.Path)
	}
	return t
}

// upgradeTrajectories does a batch. It applies the rules before it takes the write
// lock, which leaves gaps for other writers.
func (b *Bank) upgradeTrajectories(ctx context.Context, seen upgrade) error {
	batch, err := store.All(ctx, b.db, scanTrajectory, selectTrajectories+whereNextBatch, seen.After, seen.Last, batchSize)
	if err != nil {
		return err
	}
	renewed := make([]trajectoryRecord, len(batch))
	for i, old := range batch {
		t := renew(old.value)
		body, err := json.Marshal(t)
		if err != nil {
			return fmt.Errorf("trajectory %s: %w", t.ID, err)
		}
		renewed[i] = trajectoryRecord{revision: old.revision, body: string(body), value: t}
	}
	return b.advanceUpgrade(ctx, seen, func(tx *Tx, u *upgrade) error {
		for i, old := range batch {
			body, _, err := store.First(tx.ctx, tx, store.Column[string],
				`SELECT body FROM trajectories WHERE revision = ?`, old.revision)
			if err != nil || body != old.body {
				return err // if it has changed since it was read, the next batch starts here
			}
			if err := tx.upgradeTrajectory(&old, &renewed[i]); err != nil {
				return err
			}
			u.After = old.revision
		}
		if len(batch) < batchSize {
			*u = upgrade{Stage: stageLessons, Last: u.Last}
		}
		return nil
	})
}

func (tx *Tx) upgradeTrajectory(old, now *trajectoryRecord) error {
	if now.body != old.body {
		return tx.replace(old, now)
	}
	stored, err := tx.text(old.text)
	if err != nil {
		return err
	}
	return tx.moveEvidence(nil, stored, nil, &now.value)
}

// upgradeLessons does a batch.
func (tx *Tx) upgradeLessons(u *upgrade) error {
	batch, err := store.All(tx.ctx, tx, scanLesson, selectLessons+whereNextBatch, u.After, u.Last, batchSize)
	if err != nil {
		return err
	}
	for _, old := range batch {
		switch l := sanitizeLesson(old.value); {
		case reflect.DeepEqual(l, old.value):
		case isDistilled(l.Kind) && l.Key != old.value.Key:
			// It is about a command with a secret, from which no lesson is drawn.
			err = tx.replaceLesson(&old, nil)
		default:
			err = tx.replaceLesson(&old, &l)
		}
		if err != nil {
			return err
		}
		u.After = old.revision
	}
	if len(batch) < batchSize {
		*u = upgrade{Stage: stageFinish}
	}
	return nil
}

func (b *Bank) finishUpgrade(ctx context.Context, seen upgrade, others func(context.Context) error) error {
	if err := b.billOldTrajectories(ctx); err != nil {
		return err
	}
	if err := b.claimAll(ctx, nil); err != nil {
		return err
	}
	if err := others(ctx); err != nil {
		return err
	}
	if err := b.Scrub(ctx); err != nil {
		return err
	}
	return b.advanceUpgrade(ctx, seen, func(_ *Tx, u *upgrade) error {
		u.Stage = stageDone
		return nil
	})
}
