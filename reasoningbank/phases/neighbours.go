package phases

import (
	"math"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories/intent/linear"
)

// A Neighbour is a past task that is like the prompt.
type Neighbour struct {
	Similarity float64
	Votes      Votes
	Commit     bool // it is a commit's message, not a prompt
}

// MinSimilarity is the likeness up to which a [Neighbour] has no say.
const MinSimilarity = 0.4

const (
	// At evenSimilarity a neighbour weighs as much as the prompt's own words. Its
	// weight grows with the cube of its lead over MinSimilarity, to 12 for the
	// very same text.
	evenSimilarity = 0.66

	// overlapPower discounts a neighbour that shares the prompt's subject and asks
	// for something else, as "fix the login test" does for "why does it flake?".
	overlapPower = 4

	// commitsWeight is the most that all commits weigh together.
	commitsWeight = 0.1
)

// poll returns the mean of the chances that the words give, which weigh 1, and
// those that the neighbours give. The nth voter weighs 1/n of what it would
// alone, so that a crowd of loose matches does not outvote a close one.
func poll(own profile, phases []routing.Phase, byWords []float64, near []Neighbour) []float64 {
	chances := slices.Clone(byWords)
	voters := 0.0
	commitsLeft := commitsWeight
	for _, n := range near {
		after, weight := n.Votes.belief(phases, byWords)
		if weight == 0 || n.Similarity <= MinSimilarity {
			continue
		}
		lead := (n.Similarity - MinSimilarity) / (evenSimilarity - MinSimilarity)
		weight *= lead * lead * lead * math.Pow(own.overlap(n.Votes.profile), overlapPower)
		if n.Commit {
			weight = min(weight, commitsLeft)
			commitsLeft -= weight
		} else {
			voters++
			weight /= voters
		}
		for i, chance := range after {
			chances[i] += weight * chance
		}
	}
	return linear.Normalize(chances)
}
