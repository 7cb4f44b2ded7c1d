// Package learn carries what transcripts and repositories show into the bank.
//
// [Learner.Pretrain] and [Learner.Session] share one path. Files are read outside
// the write lock, and each short transaction stores some rows along with the
// cursors that cover them. So a run may be killed at any point, repeated, or raced
// by another, and the bank ends up the same.
package learn

import (
	"fmt"

	"example.com/router/internal/privacy"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// A Journal is what the router noted of a session while it ran. A key is the
// host's id for a prompt or a sub-agent.
type Journal interface {
	// Off reports whether routing was off at the time.
	Off(key string) bool
	// Annotate adds the router's decision to a trajectory.
	Annotate(t *trajectories.Trajectory, key string)
}

// Journals returns the journal of a session. An unknown session has an empty one.
type Journals func(session string) (Journal, error)

// A Learner fills one bank.
type Learner struct {
	bank     *reasoningbank.Bank
	source   turns.Source
	journals Journals
	gate     *privacy.Gate
	policy   routing.Policy
}

// New returns a learner. Only what passes the gate is stored. The policy names the
// models, and the phases of sub-agents.
func New(
	bank *reasoningbank.Bank, source turns.Source, journals Journals, gate *privacy.Gate, policy routing.Policy,
) *Learner {
	return &Learner{bank: bank, source: source, journals: journals, gate: gate, policy: policy}
}

// A Summary says what one run changed in the bank.
type Summary struct {
	Project string `json:"project"`

	Commits reasoningbank.WriteCounts `json:"commits"`
	Turns   reasoningbank.WriteCounts `json:"turns"`
	Agents  reasoningbank.WriteCounts `json:"agents"`
	Facts   reasoningbank.WriteCounts `json:"facts"` // lessons from the project's files

	Transcripts int      `json:"transcripts"` // files with something new
	Reverted    int      `json:"reverted"`    // commits newly known to be so
	Checks      []string `json:"checks"`      // the commands that the project declares

	// These count the turns and agents that were added. Phases leaves out guesses.
	trajectories.Counts
	Phases map[routing.Phase]int `json:"phases"`

	Tokens routing.Tokens `json:"tokens"` // newly counted
	Cost   float64        `json:"cost"`   // their list price in USD

	Models []routing.Model `json:"-"` // that answered

	Notes []string `json:"notes"` // what could not be read, and why
}

// A run is one job of a learner.
type run struct {
	*Learner
	opts Options
	Summary

	spent   reasoningbank.Spend
	claimed map[string]bool // projects
	gaps    []gap           // in the bookmarks that it has seen

	// In a live session, the path of its transcript and what was read of that.
	live    string
	reading Reading
}

func (l *Learner) start(opts Options) *run {
	summary := Summary{
		Project: turns.Project(opts.Path),
		Checks:  []string{},
		Phases:  map[routing.Phase]int{},
		Notes:   []string{},
	}
	return &run{Learner: l, opts: opts, Summary: summary, claimed: map[string]bool{}}
}

func (r *run) note(format string, args ...any) {
	const most = 20
	if len(r.Notes) < most {
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	}
}

func (r *run) progress(stage string, done, total int64) {
	if r.opts.Progress != nil {
		r.opts.Progress(Progress{Stage: stage, Done: done, Total: total})
	}
}

// amend changes a stored trajectory, if it is there, and reports whether that
// made a difference.
func amend(tx *reasoningbank.Tx, id string, change func(*trajectories.Trajectory)) (bool, error) {
	t, stored, err := tx.Trajectory(id)
	if err != nil || !stored {
		return false, err
	}
	change(&t)
	counts, err := tx.Record(t)
	return counts.Updated > 0, err
}

// rule offers a verdict to a stored trajectory, which keeps one that outranks it.
func rule(tx *reasoningbank.Tx, id string, v trajectories.Verdict) (bool, error) {
	return amend(tx, id, func(t *trajectories.Trajectory) { t.Verdict = v })
}
