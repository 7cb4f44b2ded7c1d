package reasoningbank

import (
	"context"
	"database/sql"
	"time"

	"example.com/router/reasoningbank/phases"
	"example.com/router/store"
)

const (
	// labelsState names a counter that rises whenever a text's votes say something new.
	labelsState = "phases.labels"

	// refitState names the state that holds a [phases.Refit].
	refitState = "phases.refit"

	// roundTime is how much time must be left for a round of a refit to start.
	roundTime = 70 * time.Millisecond
)

// noteNewLabels makes the next consolidation refit the phases.
func (tx *Tx) noteNewLabels() error {
	version, err := editState[counter](tx, labelsState)
	if err != nil {
		return err
	}
	*version++
	return nil
}

// unlearnPhases drops all weights that were fitted to the user's labels, until the next
// refit. Forgetting needs it: the weights cannot tell which label they came from.
func (tx *Tx) unlearnPhases() error {
	if err := tx.SetState(phasesState, nil); err != nil {
		return err
	}
	if err := tx.SetState(refitState, nil); err != nil {
		return err
	}
	return tx.noteNewLabels()
}

// refitPhases refits the phases if labels have changed, round by round while there is
// time. Guesses use the old weights until the last round, and the next call goes on
// where this one stopped.
func (b *Bank) refitPhases(ctx context.Context, c *Consolidation) error {
	for {
		version, err := loadState[counter](ctx, b.db, labelsState)
		if err != nil {
			return err
		}
		refit, err := loadState[phases.Refit](ctx, b.db, refitState)
		if err != nil {
			return err
		}
		if *version == 0 || refit.Done() && refit.Version == int64(*version) {
			return nil
		}
		if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) < roundTime {
			c.Finished = false
			return nil
		}
		if refit.Done() || refit.Version == 0 {
			refit = &phases.Refit{Version: int64(*version)}
		}
		// A round that has begun is kept, or a slow machine would never get further.
		stored, err := b.refitRound(context.WithoutCancel(ctx), refit, *version)
		if err != nil {
			return err
		}
		if !stored {
			c.Finished = false
			return nil
		}
	}
}

// refitRound runs one round without the write lock. It stores the outcome only if the
// labels are still of the given version, since one of them may have been forgotten.
func (b *Bank) refitRound(ctx context.Context, refit *phases.Refit, version counter) (stored bool, err error) {
	// The plus keeps SQLite from an index by which it would read and sort every text.
	labels, err := store.All(ctx, b.db, scanLabel, `
		SELECT id, text, votes FROM texts
		WHERE id < ? AND length(votes) > 0 AND +shelf IN (SELECT stamp FROM shelves WHERE class = ?)
		ORDER BY id DESC LIMIT ?`,
		refit.Before(), classAttempt, phases.LabelsPerRound)
	if err != nil {
		return false, err
	}
	learned, err := refit.Round(labels)
	if err != nil {
		return false, err
	}
	err = b.Update(ctx, func(tx *Tx) error {
		current, err := loadState[counter](ctx, tx, labelsState)
		if err != nil || *current != version {
			return err
		}
		stored = true
		tx.states[refitState] = refit
		if learned != nil {
			tx.states[phasesState] = learned
		}
		return nil
	})
	return stored, err
}

func scanLabel(rows *sql.Rows) (phases.Label, error) {
	var t text
	if err := rows.Scan(&t.id, &t.text, &t.votes); err != nil {
		return phases.Label{}, err
	}
	votes, err := t.phaseVotes()
	return phases.Label{ID: t.id, Text: t.text, Votes: votes}, err
}
