package learn

import (
	"context"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// linkResends marks the sub-agents among some turns that retry, or are retried by,
// another of their session. It returns the stored ones that are concerned.
func (r *run) linkResends(ctx context.Context, turns []candidate) ([]trajectories.Trajectory, error) {
	fresh := map[string][]*trajectories.Trajectory{}
	var sessions []string // that have a sub-agent
	for i := range turns {
		t := &turns[i].Trajectory
		if !turns[i].admitted || t.Session == "" {
			continue
		}
		fresh[t.Session] = append(fresh[t.Session], t)
		if t.Kind == trajectories.KindAgent && !slices.Contains(sessions, t.Session) {
			sessions = append(sessions, t.Session)
		}
	}
	var linked []trajectories.Trajectory
	for _, id := range sessions {
		const latest = 400
		stored, err := r.bank.Trajectories(ctx, reasoningbank.Filter{Session: id, Limit: latest})
		if err != nil {
			return nil, err
		}
		linked = append(linked, linkSession(fresh[id], stored)...)
	}
	return linked, nil
}

func linkSession(fresh []*trajectories.Trajectory, stored []trajectories.Trajectory) []trajectories.Trajectory {
	stored = slices.DeleteFunc(stored, func(t trajectories.Trajectory) bool {
		return slices.ContainsFunc(fresh, func(f *trajectories.Trajectory) bool { return f.ID == t.ID })
	})
	all := fresh
	for i := range stored {
		all = append(all, &stored[i])
	}
	var agents []*trajectories.Trajectory
	var newWork []time.Time
	for _, t := range all {
		switch {
		case t.Kind == trajectories.KindAgent:
			agents = append(agents, t)
		case t.Kind == trajectories.KindTurn && t.Retries == "":
			newWork = append(newWork, t.Time)
		}
	}
	judge.LinkResends(agents, newWork)
	return slices.DeleteFunc(stored, func(t trajectories.Trajectory) bool {
		return t.Kind != trajectories.KindAgent || t.Retries == "" && t.Verdict.Sign != trajectories.SignResent
	})
}

func storeLink(tx *reasoningbank.Tx, t trajectories.Trajectory) error {
	_, err := amend(tx, t.ID, func(stored *trajectories.Trajectory) {
		stored.Verdict = t.Verdict
		stored.Retries = t.Retries
		stored.Failed = t.Failed
	})
	return err
}
