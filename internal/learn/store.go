package learn

import (
	"cmp"
	"context"
	"slices"

	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// store commits the turns of a batch along with its bookmarks.
func (r *run) store(ctx context.Context, b batch) error {
	linked, err := r.linkResends(ctx, b.turns)
	if err != nil {
		return err
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		book, err := openLedger(context.WithoutCancel(ctx), tx)
		if err != nil {
			return err
		}
		for _, t := range b.turns {
			if err := r.storeTurn(tx, book, t); err != nil {
				return err
			}
		}
		for _, t := range linked {
			_, err := amend(tx, t.ID, func(stored *trajectories.Trajectory) {
				stored.Verdict, stored.Retries, stored.Failed = judge.Revise(stored.Verdict, t.Verdict), t.Retries, t.Failed
			})
			if err != nil {
				return err
			}
		}
		for path, mark := range b.bookmarks {
			if err := saveCursor(tx, transcriptCursor+path, mark); err != nil {
				return err
			}
		}
		return nil
	})
}

// storeTurn stores a turn with the usage that no other reading has counted.
func (r *run) storeTurn(tx *reasoningbank.Tx, book ledger, turn transcript.Turn) error {
	was, stored, err := tx.Trajectory(turn.ID)
	if err != nil {
		return err
	}
	fresh, known, err := book.count(turn)
	if err != nil {
		return err
	}
	if known && !stored && fresh == (usage{}) {
		return nil // a copy of part of another turn, or one that has been removed
	}
	t, total := turn.Trajectory, fresh
	if stored {
		t = merge(was, t)
	}
	// A stored turn that the ledger does not know was imported, and starts afresh.
	if stored && known {
		total = total.plus(usageOf(was.Tokens, was.Cost))
	}
	t.Tokens, t.Cost = total.Tokens, total.price.USD()
	tally, err := tx.Record(t)
	if err == nil {
		r.count(t, tally, fresh)
	}
	return err
}

// merge returns what stands of a stored turn and another reading of it, which
// may be of a copy that breaks off early or has lost the prompt.
func merge(was, now trajectories.Trajectory) trajectories.Trajectory {
	if now.Steps.Requests < was.Steps.Requests || now.Task == transcript.Unprompted && was.Task != now.Task {
		return was
	}
	if was.Task != transcript.Unprompted {
		now.Kind, now.Project, now.Session = was.Kind, was.Project, was.Session
		now.Agent = cmp.Or(was.Agent, now.Agent)
	}
	if len(now.Failed) == 0 {
		now.Failed = was.Failed
	}
	now.Retries, now.Verdict = cmp.Or(now.Retries, was.Retries), judge.Revise(was.Verdict, now.Verdict)
	return now
}

func (s *Summary) count(t trajectories.Trajectory, tally reasoningbank.Tally, fresh usage) {
	if t.Kind == trajectories.KindAgent {
		s.Agents = s.Agents.Add(tally)
	} else {
		s.Turns = s.Turns.Add(tally)
	}
	if tally.Forgotten == 0 {
		s.Tokens, s.Cost = s.Tokens.Add(fresh.Tokens), usageOf(s.Tokens, s.Cost).plus(fresh).price.USD()
	}
	if tally.Added == 0 {
		return
	}
	switch t.Verdict.Outcome {
	case trajectories.Success:
		s.Successes++
	case trajectories.Failure:
		s.Failures++
	}
	if t.PhaseSource.Votes() {
		s.Phases[t.Phase]++
	}
}

// linkResends marks the sub-agents among turns that retry, or are retried by,
// another of their session. It returns the stored ones that are concerned.
func (r *run) linkResends(ctx context.Context, turns []transcript.Turn) (linked []trajectories.Trajectory, err error) {
	sessions := map[string][]*trajectories.Trajectory{}
	var order []string
	for i := range turns {
		if t := &turns[i].Trajectory; t.Kind == trajectories.KindAgent && t.Session != "" {
			if sessions[t.Session] == nil {
				order = append(order, t.Session)
			}
			sessions[t.Session] = append(sessions[t.Session], t)
		}
	}
	for _, id := range order {
		const latest = 200
		stored, err := r.bank.Trajectories(ctx, reasoningbank.Filter{Session: id, Kind: string(trajectories.KindAgent), Limit: latest})
		if err != nil {
			return nil, err
		}
		agents := sessions[id]
		stored = slices.DeleteFunc(stored, func(t trajectories.Trajectory) bool {
			return slices.ContainsFunc(agents, func(fresh *trajectories.Trajectory) bool { return fresh.ID == t.ID })
		})
		for i := range stored {
			agents = append(agents, &stored[i])
		}
		judge.LinkResends(agents)
		linked = append(linked, slices.DeleteFunc(stored, func(t trajectories.Trajectory) bool {
			return t.Retries == "" && t.Verdict.Sign != trajectories.SignResent
		})...)
	}
	return linked, nil
}
