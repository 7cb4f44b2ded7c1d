package session

import (
	"hash/fnv"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// An Env is all that a step needs besides the state and the event.
type Env struct {
	Setup
	Suggester routing.Suggester // may be nil
	Now       time.Time

	Project       string
	ProjectInBank string // if the bank still knows the project by another name, after a move

	Mode     trajectories.Mode
	Verbose  bool
	Spinner  bool
	KeepWarm bool
	Standing Command // ROUTER_PIN, which /route overrides

	Habits         routing.Habits // as in [routing.Request]
	AllowanceSpent bool           // as in [routing.Request]

	// Keep returns a task's text as it may be stored, or false if none of it may.
	// If it is nil, none is.
	Keep func(task string) (string, bool)

	Premise Premise
}

// A Setup is what the user's settings in the host, and the provider behind it, allow.
type Setup struct {
	Policy   routing.Policy // with each alias as the host means it
	Unrouted routing.Route  // what a new session would send

	// SavedEfforts returns the efforts at which the host may start a model if the
	// user has chosen none for this session, the likeliest first. It returns none if
	// that cannot be known, and may itself be nil.
	SavedEfforts func(routing.Model) []routing.Effort

	Level     routing.Effort  // that the environment sets for every session
	Allowed   []routing.Model // as in [routing.Request]
	EffortCap routing.Effort  // as in [routing.Request]
	CacheTTL  time.Duration   // if the user has set it
	Limits    []Limit         // as the host reports them now

	// EffortBreaksCache reports whether a model loses its cache on a change of effort
	// here, even if it keeps it elsewhere. It may be nil.
	EffortBreaksCache func(routing.Model) bool
}

func (s Setup) savedEfforts(m routing.Model) []routing.Effort {
	if s.SavedEfforts == nil {
		return nil
	}
	return s.SavedEfforts(m)
}

// A Premise is what a question from outside a session assumes, in place of a
// history. A real session has none.
type Premise struct {
	Fresh    bool // the task starts a conversation of its own, whose model is free to change
	Similar  bool // the similar tasks are wanted too
	Explicit routing.Route
	Previous routing.Phase
	Failed   []routing.Route
}

// DrawMode returns the part that the router has in a session. A trial leaves
// its share of sessions unrouted, drawn by their IDs, which are random.
func DrawMode(id string, shadow bool, trial float64) trajectories.Mode {
	const lots = 10_000
	h := fnv.New64a()
	h.Write([]byte(id))
	switch {
	case shadow:
		return trajectories.ModeShadow
	case trial <= 0:
		return trajectories.ModeRouted
	case float64(h.Sum64()%lots) < trial*lots:
		return trajectories.ModeControl
	}
	return trajectories.ModeTrial
}

// onlyWatches reports whether a mode keeps the router's choices from being sent.
func onlyWatches(mode trajectories.Mode) bool {
	return mode == trajectories.ModeShadow || mode == trajectories.ModeControl
}
