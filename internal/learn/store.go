package learn

import (
	"cmp"
	"context"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// store commits the turns of a batch along with its bookmarks.
func (r *run) store(ctx context.Context, b batch) error {
	for _, c := range b.turns {
		if !c.admitted {
			continue
		}
		if err := r.claim(ctx, c.Project); err != nil {
			return err
		}
	}
	linked, err := r.linkResends(ctx, b.turns)
	if err != nil {
		return err
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, c := range b.turns {
			if err := r.storeCandidate(tx, c); err != nil {
				return err
			}
		}
		for _, t := range linked {
			if err := storeLink(tx, t); err != nil {
				return err
			}
		}
		for path, mark := range b.bookmarks {
			if err := tx.SaveCursor(transcriptCursor+path, mark); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *run) storeCandidate(tx *reasoningbank.Tx, c candidate) error {
	was, stored, err := tx.Trajectory(c.ID)
	if err == nil && stored && isAnother(was, c.Trajectory) {
		c.ID = c.OtherID
		was, stored, err = tx.Trajectory(c.ID)
	}
	switch {
	case err != nil:
		return err
	case c.admitted:
		if stored {
			c.Trajectory = merge(was, c.Trajectory)
		}
		err = r.storeTurn(tx, c.Turn)
	case c.Private && stored:
		// It was stored before it reached into an excluded folder.
		err = removeWithAgents(tx, c.Turn)
	}
	if err != nil || !c.live {
		return err
	}
	return r.reading.add(tx, c)
}

func removeWithAgents(tx *reasoningbank.Tx, t turns.Turn) error {
	if _, err := tx.Remove(t.ID); err != nil || t.Kind != trajectories.KindTurn || t.Session == "" {
		return err
	}
	agents, err := tx.Trajectories(reasoningbank.Filter{Session: t.Session, Kind: string(trajectories.KindAgent)})
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if !gapOf(t).started(turns.Turn{Trajectory: agent}) {
			continue
		}
		if _, err := tx.Remove(agent.ID); err != nil {
			return err
		}
	}
	return nil
}

// isAnother reports whether two trajectories with one ID are different turns, as
// they are where a gateway gives all its replies one id.
func isAnother(a, b trajectories.Trajectory) bool {
	return a.Session != b.Session && a.Task != turns.Unprompted && b.Task != turns.Unprompted && !a.Time.Equal(b.Time)
}

// storeTurn stores a turn with the usage that no other reading has counted.
func (r *run) storeTurn(tx *reasoningbank.Tx, t turns.Turn) error {
	counts, fresh, err := tx.RecordBilled(t.Trajectory, t.Requests)
	if err != nil {
		return err
	}
	r.count(t.Trajectory, counts, fresh)
	if counts.Updated == 0 {
		return nil
	}
	// What earlier rules took for turns of their own stay, and no longer count.
	for _, id := range t.Absorbed {
		part, stored, err := tx.Trajectory(id)
		if err != nil {
			return err
		}
		if !stored || part.Task == turns.Unprompted {
			continue
		}
		part.Tokens = routing.Tokens{}
		part.Cost = 0
		part.Verdict = trajectories.Verdict{Reason: "it is part of the turn before"}
		if _, _, err := tx.RecordBilled(part, nil); err != nil {
			return err
		}
	}
	return nil
}

// merge returns what stands of a stored turn and another reading of it, which
// may be of a copy that breaks off early or has lost the prompt. The bank keeps
// the verdict that outranks the other.
func merge(was, now trajectories.Trajectory) trajectories.Trajectory {
	isPart := now.Steps.Requests < was.Steps.Requests && (now.Session != was.Session || !now.Time.Equal(was.Time) ||
		now.Verdict.CutShort())
	if isPart || now.Task == turns.Unprompted && was.Task != now.Task {
		return was
	}
	if was.Task != turns.Unprompted {
		now.Kind = was.Kind
		now.Project = was.Project
		now.Session = was.Session
		now.Agent = cmp.Or(was.Agent, now.Agent)
	}
	return now
}

func (r *run) count(t trajectories.Trajectory, counts reasoningbank.WriteCounts, fresh reasoningbank.Spend) {
	if t.Kind == trajectories.KindAgent {
		r.Agents = r.Agents.Add(counts)
	} else {
		r.Turns = r.Turns.Add(counts)
	}
	if !slices.Contains(r.Models, t.Route.Model) {
		r.Models = append(r.Models, t.Route.Model)
	}
	r.spent = r.spent.Add(fresh)
	r.Tokens = r.spent.Tokens
	r.Cost = r.spent.Cost.USD()
	if counts.Added == 0 {
		return
	}
	r.Count(t.Verdict.Outcome)
	if t.PhaseSource.Votes() {
		r.Phases[t.Phase]++
	}
}
