package phases

import (
	"encoding/binary"
	"maps"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A source is a way to know a task's phase.
type source struct {
	name  trajectories.PhaseSource
	trust float64 // how much a vote weighs
	// doubt is how likely the vote is if the phase is another, against 1 if it is
	// right. A doubtful vote cannot teach what the words plainly deny.
	doubt float64
	// blind lists the phases that it never votes for.
	blind []routing.Phase
}

// sources is ordered by trust. A pin declares its phase for whatever is typed
// under it, and hindsight sees only what a turn did: all reading looks alike.
var sources = [...]source{
	{trajectories.PhaseRecorded, 1, 0, nil},
	{trajectories.PhaseDeclared, 0.8, 0.01, nil},
	{trajectories.PhaseHindsight, 0.25, 0.1, []routing.Phase{routing.Reflect, routing.Judge, routing.Explore}},
}

// Votes is what the trajectories of one text say of its phase, and what
// [Learned] took from that. The zero value has none.
type Votes struct {
	edition byte // of the features that the steps were taken on
	reading reading
	ballots []ballot
}

// A ballot holds the numbers of one phase.
type ballot struct {
	phase  routing.Phase
	counts [len(sources)]int64
	step   int64 // how far the text moved the phase's weights, in learnedUnit
}

// ballot returns the ballot of a phase, which it adds if need be.
func (v *Votes) ballot(phase routing.Phase) *ballot {
	i := slices.IndexFunc(v.ballots, func(b ballot) bool { return b.phase == phase })
	if i < 0 {
		i, v.ballots = len(v.ballots), append(v.ballots, ballot{phase: phase})
	}
	return &v.ballots[i]
}

// Revise moves a vote from was to now, either of which may be nil, and reports
// whether the votes now say something else. One more of the same does not.
func (v *Votes) Revise(was, now *trajectories.Trajectory) bool {
	best, before := v.shares()
	v.count(was, -1)
	v.count(now, +1)
	newBest, after := v.shares()
	return best.name != newBest.name || !maps.Equal(before, after)
}

func (v *Votes) count(t *trajectories.Trajectory, n int64) {
	if t == nil || t.Phase == "" {
		return
	}
	// Escalation answers a failure or a keyword, and is no kind of task.
	if t.Phase == routing.Escalate && t.PhaseSource != trajectories.PhaseRecorded {
		return
	}
	if i := slices.IndexFunc(sources[:], func(s source) bool { return s.name == t.PhaseSource }); i >= 0 {
		count := &v.ballot(t.Phase).counts[i]
		*count = max(*count+n, 0)
	}
}

// shares returns the best source that has votes, and each phase's share of them.
// Only these count: no amount of hindsight outvotes the user.
func (v Votes) shares() (source, map[routing.Phase]float64) {
	for i, s := range sources {
		var total int64
		for _, b := range v.ballots {
			total += b.counts[i]
		}
		if total == 0 {
			continue
		}
		shares := map[routing.Phase]float64{}
		for _, b := range v.ballots {
			if b.counts[i] > 0 {
				shares[b.phase] = float64(b.counts[i]) / float64(total)
			}
		}
		return s, shares
	}
	return source{}, nil
}

// belief returns the chance of each of the phases once the votes are known,
// given the chances before, and how much that weighs: one vote, however
// often the text was repeated.
func (v Votes) belief(phases []routing.Phase, before []float64) (after []float64, weight float64) {
	s, shares := v.shares()
	after = make([]float64, len(phases))
	for voted, phase := range phases {
		share := shares[phase]
		if share == 0 {
			continue
		}
		right := 1.0
		// The words cannot deny a phase that they know nothing of.
		if s.doubt > 0 && voted < len(builtin) {
			right = before[voted] * (1 - s.doubt) / (before[voted]*(1-s.doubt) + s.doubt)
		}
		for i, p := range before {
			after[i] += share * (1 - right) * p
		}
		after[voted] += share * right
		weight += share * s.trust
	}
	return after, weight
}

// appendVoted appends the phases with votes that are not yet in the list.
func (v Votes) appendVoted(phases []routing.Phase) []routing.Phase {
	for _, b := range v.ballots {
		if b.counts != (ballot{}).counts && !slices.Contains(phases, b.phase) {
			phases = append(phases, b.phase)
		}
	}
	return phases
}

// MarshalBinary encodes v. Votes that hold nothing take no bytes.
func (v Votes) MarshalBinary() ([]byte, error) {
	data := append([]byte{v.edition}, v.reading[:]...)
	empty := len(data)
	for _, b := range v.ballots {
		if b == (ballot{phase: b.phase}) {
			continue
		}
		data = appendPhase(data, b.phase)
		for _, n := range b.counts {
			data = binary.AppendVarint(data, n)
		}
		data = binary.AppendVarint(data, b.step)
	}
	if len(data) == empty {
		return nil, nil
	}
	return data, nil
}

// UnmarshalBinary decodes what [Votes.MarshalBinary] made.
func (v *Votes) UnmarshalBinary(data []byte) error {
	*v = Votes{}
	if len(data) == 0 {
		return nil
	}
	v.edition = data[0]
	d := decoder{rest: data[1:]}
	copy(v.reading[:], d.bytes(int64(len(v.reading))))
	for len(d.rest) > 0 {
		b := ballot{phase: d.phase()}
		for i := range b.counts {
			b.counts[i] = d.count()
		}
		b.step = d.number()
		v.ballots = append(v.ballots, b)
	}
	return d.err
}
