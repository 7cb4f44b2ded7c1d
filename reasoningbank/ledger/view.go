package ledger

import "time"

// A View is one way to add the bills up. Each keeps only what its readers need, so
// that it stays small.
type View int

// The views. Their numbers are stored.
const (
	// Ever has each project's kinds of bill and their tariffs, over all time.
	Ever View = iota
	// ByTime has whole labels by the quarter of an hour, which is what a day is
	// made of in any time zone.
	ByTime
	// BySession has the kinds, modes and tariffs of each session's work.
	BySession
	// byCause has what the allowance needs of each day's work, over all projects.
	byCause
	viewCount
)

const day = 24 * time.Hour

// period is how much time one sum of the view covers.
func (v View) period() time.Duration {
	if v == ByTime {
		return 15 * time.Minute
	}
	return day
}

// reduce leaves out of a sum what the view does not keep. It reports false if the
// view keeps nothing of it.
func (v View) reduce(s Sum) (Sum, bool) {
	reduced := Sum{Time: s.Time.Truncate(v.period()), Project: s.Project, Label: s.Label, Amounts: s.Amounts}
	switch v {
	case Ever:
		reduced.Time = time.UnixMilli(0)
		reduced.Label = &Label{Class: Class{Kind: s.Kind}, Tariff: s.Tariff, Basis: s.Basis}
	case BySession:
		reduced.Session = s.Session
		reduced.Label = &Label{Class: Class{Kind: s.Kind, Mode: s.Mode}, Tariff: s.Tariff, Basis: s.Basis}
		return reduced, s.Session != "" && s.Kind.IsWork()
	case byCause:
		label := *s.Label
		label.Class = Class{Cause: s.Cause, Other: s.Other}
		reduced.Project = ""
		reduced.Label = &label
		return reduced, s.Kind.IsWork()
	}
	return reduced, true
}
