package phases

import (
	"maps"
	"math"
	"slices"

	"example.com/router/internal/varint"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/intent"
	"example.com/router/trajectories/intent/linear"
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
	{name: trajectories.PhaseRecorded, trust: 1},
	{name: trajectories.PhaseDeclared, trust: 0.8, doubt: 0.01},
	{name: trajectories.PhaseJudged, trust: 0.8, doubt: 0.01},
	{
		name: trajectories.PhaseHindsight, trust: 0.25, doubt: 0.1,
		blind: []routing.Phase{routing.Continue, routing.Reflect, routing.Judge, routing.Explore},
	},
}

// doubtOf returns the doubt of a vote for the ith phase. The words cannot deny a phase
// of the user's own, which they know nothing of.
func (s source) doubtOf(i int) float64 {
	if i >= intent.PhaseCount {
		return 0
	}
	return s.doubt
}

// Votes is what the trajectories of one text say of its phase. The zero value has none.
type Votes struct {
	profile profile
	ballots []ballot
}

// A ballot holds the votes for one phase, by source.
type ballot struct {
	phase  routing.Phase
	counts [len(sources)]int64
}

// Revise moves a vote on a text from was to now, either of which may be nil, and
// reports whether the votes now say something else. One more of the same does not.
func (v *Votes) Revise(text string, was, now *trajectories.Trajectory) bool {
	oldSource, oldShares := v.shares()
	v.count(was, -1)
	v.count(now, +1)
	newSource, newShares := v.shares()
	if oldShares == nil && newShares != nil {
		prompt := intent.Read(text)
		v.profile = profileOf(prompt, prompt.Scores())
	}
	return oldSource.name != newSource.name || !maps.Equal(oldShares, newShares)
}

func (v *Votes) count(t *trajectories.Trajectory, n int64) {
	if t == nil || t.Phase == "" {
		return
	}
	// Escalation answers a failure or a keyword, and is no kind of task.
	if t.Phase == routing.Escalate && t.PhaseSource != trajectories.PhaseRecorded {
		return
	}
	from := slices.IndexFunc(sources[:], func(s source) bool { return s.name == t.PhaseSource })
	if from < 0 {
		return
	}
	i := slices.IndexFunc(v.ballots, func(b ballot) bool { return b.phase == t.Phase })
	if i < 0 {
		i = len(v.ballots)
		v.ballots = append(v.ballots, ballot{phase: t.Phase})
	}
	v.ballots[i].counts[from] = max(v.ballots[i].counts[from]+n, 0)
	v.ballots = slices.DeleteFunc(v.ballots, func(b ballot) bool { return b == ballot{phase: b.phase} })
}

// shares returns the best source that has votes, and each phase's share of them.
// Only these count: no amount of hindsight outvotes the user.
func (v Votes) shares() (source, map[routing.Phase]float64) {
	for i, s := range sources {
		var total float64
		for _, b := range v.ballots {
			total += float64(b.counts[i])
		}
		if total == 0 {
			continue
		}
		shares := map[routing.Phase]float64{}
		for _, b := range v.ballots {
			if b.counts[i] > 0 {
				shares[b.phase] = float64(b.counts[i]) / total
			}
		}
		return s, shares
	}
	return source{}, nil
}

// belief returns the chance of each of the phases once the votes are known, given the
// chances before, and how much that weighs: one vote, however often the text was repeated.
func (v Votes) belief(phases []routing.Phase, before []float64) (after []float64, weight float64) {
	s, shares := v.shares()
	after = make([]float64, len(phases))
	for voted, phase := range phases {
		share := shares[phase]
		if share == 0 {
			continue
		}
		right := 1.0
		if doubt := s.doubtOf(voted); doubt > 0 {
			right = before[voted] * (1 - doubt) / (before[voted]*(1-doubt) + doubt)
		}
		for i, chance := range before {
			after[i] += share * (1 - right) * chance
		}
		after[voted] += share * right
		weight += share * s.trust
	}
	return after, weight
}

// appendVoted appends the phases with votes that are not yet in the list.
func (v Votes) appendVoted(phases []routing.Phase) []routing.Phase {
	for _, b := range v.ballots {
		if !slices.Contains(phases, b.phase) {
			phases = append(phases, b.phase)
		}
	}
	return phases
}

// MarshalBinary encodes v. No votes take no bytes.
func (v Votes) MarshalBinary() ([]byte, error) {
	if len(v.ballots) == 0 {
		return nil, nil
	}
	w := varint.Writer{format}
	w.Raw(v.profile[:])
	for _, b := range v.ballots {
		w.Text(string(b.phase))
		for _, count := range b.counts {
			w.Int(count)
		}
	}
	return w, nil
}

// UnmarshalBinary decodes what [Votes.MarshalBinary] made.
func (v *Votes) UnmarshalBinary(data []byte) error {
	*v = Votes{}
	if len(data) == 0 || data[0] != format {
		return nil
	}
	r := varint.NewReader(data[1:])
	copy(v.profile[:], r.Raw(len(v.profile)))
	for r.Len() > 0 {
		b := ballot{phase: routing.Phase(r.Text())}
		for i := range b.counts {
			b.counts[i] = r.Int()
			r.Require(b.counts[i] >= 0)
		}
		v.ballots = append(v.ballots, b)
	}
	return r.End()
}

// A profile is how the shipped weights take a text: the square root of each phase's
// chance, in 255ths. It is all zeros if they make nothing of the text. It is stored
// with the votes so that a guess need not read its neighbours' texts.
type profile [intent.PhaseCount]byte

func profileOf(prompt intent.Prompt, scores []float64) profile {
	var p profile
	if prompt.Familiar() {
		for i, chance := range linear.Softmax(slices.Clone(scores)) {
			p[i] = byte(math.MaxUint8 * math.Sqrt(chance))
		}
	}
	return p
}

// overlap returns how far two texts seem to ask for the same thing, from 0 to 1:
// the Bhattacharyya coefficient of their profiles.
func (p profile) overlap(other profile) float64 {
	if p == (profile{}) || other == (profile{}) {
		return 1
	}
	var sum float64
	for i := range p {
		sum += float64(p[i]) * float64(other[i])
	}
	return sum / (math.MaxUint8 * math.MaxUint8)
}
