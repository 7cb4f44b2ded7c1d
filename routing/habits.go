package routing

import (
	"cmp"
	"time"
)

// A Turn is one finished turn of a main loop, as far as it shows the user's habits.
type Turn struct {
	First    bool // of its session
	Previous Phase
	Phase    Phase
	Pause    time.Duration // for which the session was idle before it
	Duration time.Duration
	Requests int
	Output   int64 // tokens
	Growth   int64 // tokens that it added to the context
}

// Habits sums up how a user works: how large their turns are, which phase follows
// which, and how long they pause. It holds only sums, and can be stored as JSON.
//
// Everything that is read from it starts at a round default and moves to the
// user's own figure as turns are observed. The zero value gives the defaults.
type Habits struct {
	Sessions int                   `json:"sessions,omitempty"`
	Phases   map[Phase]PhaseHabits `json:"phases,omitempty"`
	Pauses   [len(pauseBands)]int  `json:"pauses,omitzero"` // how many fell in each band
}

// PhaseHabits sums up the turns of one phase.
type PhaseHabits struct {
	Turns    int           `json:"turns"`
	Requests int           `json:"requests"`
	Output   int64         `json:"output"`
	Growth   int64         `json:"growth"`
	Duration time.Duration `json:"duration"`
	Next     map[Phase]int `json:"next,omitempty"` // how often each phase came next
}

// pauseBands gives the upper end of each band of pauses, and the share that is
// assumed to fall in it. The last band takes all longer pauses too.
var pauseBands = [...]struct {
	upTo    time.Duration
	assumed float64
}{
	{time.Minute, 0.35},
	{2 * time.Minute, 0.17},
	{5 * time.Minute, 0.20},
	{10 * time.Minute, 0.11},
	{15 * time.Minute, 0.05},
	{20 * time.Minute, 0.03},
	{30 * time.Minute, 0.03},
	{45 * time.Minute, 0.02},
	{time.Hour, 0.01},
	{2 * time.Hour, 0.01},
	{3 * time.Hour, 0.005},
	{24 * time.Hour, 0.015},
}

// assumedPhases gives the share of turns that each phase is assumed to have, and
// the requests of one such turn. Any other phase has typicalSteps.
var assumedPhases = []struct {
	phase    Phase
	share    float64
	requests float64
}{
	{Implement, 0.35, 2 * typicalSteps},
	{Reflect, 0.2, typicalSteps},
	{Mechanical, 0.1, typicalSteps / 2},
	{Plan, 0.1, typicalSteps},
	{Explore, 0.1, typicalSteps},
	{Judge, 0.05, typicalSteps},
	{Write, 0.05, typicalSteps},
	{Verify, 0.05, typicalSteps},
}

const (
	assumedSessionTurns = 8                // in a session
	assumedRepeat       = 0.25             // the share of turns that just keep the phase before
	assumedRequestTime  = 10 * time.Second // from one request to the next

	// defaultWeight is how many observations a default is worth.
	defaultWeight = 8
)

// Observe takes in one turn. The order of turns does not matter.
func (h *Habits) Observe(t Turn) {
	if h.Phases == nil {
		h.Phases = map[Phase]PhaseHabits{}
	}
	own := h.Phases[t.Phase]
	own.Turns++
	own.Requests += max(t.Requests, 0)
	own.Output += max(t.Output, 0)
	own.Growth += max(t.Growth, 0)
	own.Duration += max(t.Duration, 0)
	h.Phases[t.Phase] = own
	if t.First {
		h.Sessions++
		return
	}

	before := h.Phases[t.Previous]
	if before.Next == nil {
		before.Next = map[Phase]int{}
	}
	before.Next[t.Phase]++
	h.Phases[t.Previous] = before

	band := 0
	for band < len(pauseBands)-1 && t.Pause > pauseBands[band].upTo {
		band++
	}
	h.Pauses[band]++
}

// blend returns the mean of n observations that add up to total, and of a default.
func blend[N int | int64 | time.Duration](total N, n int, assumed float64) float64 {
	return (float64(total) + defaultWeight*assumed) / (float64(n) + defaultWeight)
}

func assumed(phase Phase) (share, requests float64) {
	for _, a := range assumedPhases {
		if a.phase == phase {
			return a.share, a.requests
		}
	}
	return 0, typicalSteps
}

func (h Habits) turns() int {
	var turns int
	for _, own := range h.Phases {
		turns += own.Turns
	}
	return turns
}

// size returns the mean size of a turn in a phase.
func (h Habits) size(phase Phase) turnSize {
	own := h.Phases[phase]
	_, requests := assumed(phase)
	duration := blend(own.Duration, own.Turns, requests*float64(assumedRequestTime))
	return turnSize{
		requests: blend(own.Requests, own.Turns, requests),
		output:   blend(own.Output, own.Turns, requests*typicalOutput),
		growth:   blend(own.Growth, own.Turns, requests*typicalWrite),
		duration: time.Duration(duration),
	}
}

// followed returns how many of the turns had another after them.
func (p PhaseHabits) followed() int {
	var followed int
	for _, n := range p.Next {
		followed += n
	}
	return followed
}

// goesOn returns the chance that a session has another turn after one of a phase.
func (h Habits) goesOn(phase Phase) float64 {
	usual := 1 - blend(h.Sessions, h.turns(), 1.0/assumedSessionTurns)
	own := h.Phases[phase]
	return blend(min(own.followed(), own.Turns), own.Turns, usual)
}

// sequence returns, for each of some phases, the chance that each of them comes next.
func (h Habits) sequence(phases []Phase) [][]float64 {
	turns := h.turns()
	next := make([][]float64, len(phases))
	for i, from := range phases {
		seen := h.Phases[from].Next
		followed := h.Phases[from].followed()
		next[i] = make([]float64, len(phases))
		for j, to := range phases {
			share, _ := assumed(to)
			expected := (1 - assumedRepeat) * blend(h.Phases[to].Turns, turns, share)
			if to == from {
				expected += assumedRepeat
			}
			next[i][j] = blend(seen[to], followed, expected)
		}
	}
	return next
}

// pausesWithin returns the share of pauses that end within a limit, and their
// mean length. Pauses are taken to be spread evenly over their band.
func (h Habits) pausesWithin(limit time.Duration) (share float64, mean time.Duration) {
	var pauses int
	for _, n := range h.Pauses {
		pauses += n
	}
	var from time.Duration
	var total float64
	for i, band := range pauseBands {
		to := min(band.upTo, limit)
		if to <= from {
			break
		}
		inBand := blend(h.Pauses[i], pauses, band.assumed)
		within := inBand * float64(to-from) / float64(band.upTo-from)
		share += within
		total += within * float64(from+to) / 2
		from = band.upTo
	}
	return share, time.Duration(total / cmp.Or(share, 1))
}
