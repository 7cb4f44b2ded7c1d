package report

import (
	"context"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Task is one turn or sub-agent.
type Task struct {
	Text string `json:"text"`
	routing.Route
	Cost float64 `json:"cost"`
}

// A Session sums up the turns and sub-agents of one session.
type Session struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Began   time.Time `json:"began"`
	Text    string    `json:"text,omitempty"` // its first prompt, if it is in Options.Here
	Slice

	mode trajectories.Mode // its side, if it was in a trial
}

// maxText is how much of a prompt is shown, in bytes.
const maxText = 200

// addSessions counts the sessions, names the costliest and measures the trial.
func (b *builder) addSessions(ctx context.Context) error {
	var sessions []*Session
	byID := map[string]*Session{}
	err := b.bank.Sums(ctx, ledger.BySession, b.Filter, func(s *ledger.Sum) {
		session := byID[s.Session]
		if session == nil {
			session = &Session{ID: s.Session, Project: s.Project}
			byID[s.Session] = session
			sessions = append(sessions, session)
		}
		session.add(sliceOf(b.prices, s))
		if s.Mode == trajectories.ModeTrial || s.Mode == trajectories.ModeControl {
			session.mode = s.Mode
		}
	})
	if err != nil {
		return err
	}

	var costliest []*Session
	sides := map[trajectories.Mode][]Slice{}
	for _, session := range sessions {
		if session.Cost > 0 {
			costliest = keepBest(costliest, session, func(s *Session) float64 { return s.Cost })
		}
		if session.mode != "" && !session.Unpriced {
			sides[session.mode] = append(sides[session.mode], session.Slice)
		}
	}
	r := &b.report
	r.Sessions = len(byID)
	r.Trial = measureTrial(sides[trajectories.ModeTrial], sides[trajectories.ModeControl])
	r.CostliestSessions = []Session{}
	for _, session := range costliest {
		if err := b.describe(ctx, session); err != nil {
			return err
		}
		r.CostliestSessions = append(r.CostliestSessions, *session)
	}
	return nil
}

// describe adds what tells a session from others.
func (b *builder) describe(ctx context.Context, s *Session) error {
	first, found, err := b.bank.FirstOfSession(ctx, s.ID)
	if err != nil {
		return err
	}
	s.Project = b.projectName(s.Project)
	if found {
		s.Began = first.Time.In(b.Zone)
		s.Text = b.textOf(&first)
	}
	return nil
}

// textOf returns the start of a task, or "" if that may not be shown.
func (b *builder) textOf(t *trajectories.Trajectory) string {
	if t.Project != b.Here || b.Gate.ExcludesTrajectory(*t) {
		return ""
	}
	return textio.Clip(t.Task, maxText)
}

func (b *builder) addCostliestTasks(ctx context.Context) error {
	const candidates = 4 * shown // prices may have changed since they were ranked
	bills, err := b.bank.Costliest(ctx, ledger.Filter{Project: b.Here, Since: b.Since}, candidates)
	b.report.Costliest = []Task{}
	for _, billed := range bills {
		task := Task{Text: b.textOf(billed.Task), Route: billed.Route, Cost: b.prices.Charge(billed.Bill).Cost}
		if task.Cost > 0 && task.Text != "" {
			b.report.Costliest = keepBest(b.report.Costliest, task, func(t Task) float64 { return t.Cost })
		}
	}
	return err
}
