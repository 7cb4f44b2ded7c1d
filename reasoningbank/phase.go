package reasoningbank

import (
	"cmp"
	"context"
	"fmt"

	"example.com/router/reasoningbank/phases"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// phasesState names the state that holds a [phases.Learned].
const phasesState = "phases"

// learnPhase moves the evidence on phases from was to now, either of which may
// be nil. Both are trajectories of t, whose votes it may replace.
func (tx *Tx) learnPhase(t *text, was, now *trajectories.Trajectory) error {
	votes, err := t.phaseVotes()
	if err != nil {
		return err
	}
	// A commit's message is not worded like a prompt, so it only votes as a neighbour.
	if votes.Revise(t.text, was, now) && cmp.Or(now, was).Kind.IsAttempt() {
		if err := tx.noteNewLabels(); err != nil {
			return err
		}
	}
	t.votes, err = votes.MarshalBinary()
	return err
}

// guessPhase reads the phase of a task from its text and its neighbours.
func (b *Bank) guessPhase(
	ctx context.Context, p *probe, previous routing.Phase, near []neighbour,
) (routing.Guess, error) {
	learned, err := loadState[phases.Learned](ctx, b.db, phasesState)
	if err != nil {
		return routing.Guess{}, err
	}
	var voters []phases.Neighbour
	for _, n := range near {
		if n.similarity <= phases.MinSimilarity {
			break
		}
		votes, err := n.phaseVotes()
		if err != nil {
			return routing.Guess{}, err
		}
		voters = append(voters, phases.Neighbour{Similarity: n.similarity, Votes: votes, Commit: n.class == classCommit})
	}
	return learned.Guess(p.text, previous, voters), nil
}

func (t text) phaseVotes() (votes phases.Votes, err error) {
	if err := votes.UnmarshalBinary(t.votes); err != nil {
		return votes, fmt.Errorf("%w: text %d: %w", store.ErrDamaged, t.id, err)
	}
	return votes, nil
}
