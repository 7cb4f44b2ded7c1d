// Package phases guesses which kind of work a prompt asks for.
//
// A logistic regression reads the prompt's grammar and words. Its weights ship
// with the package, fitted to the model-written prompts in examples. A user's
// own tasks then count in two ways: [Learned] adjusts the weights, which carries
// over to prompts that are merely of the same sort, and the [Votes] on a close
// [Neighbour] overrule them, which takes only one task.
package phases

import (
	"fmt"
	"math"
	"slices"

	"example.com/router/embed/words"
	"example.com/router/routing"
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
	// weight grows with the cube of its lead over MinSimilarity, to 27 for the
	// very same text.
	evenSimilarity = 0.6

	// overlapPower discounts a neighbour that shares the prompt's subject and asks
	// for something else, as "fix the login test" does for "why does it flake?".
	overlapPower = 4

	// commitsWeight is the most that all commits weigh together.
	commitsWeight = 0.1

	// minConfidence is the chance below which a guess abstains.
	minConfidence = 0.25
	maxConfidence = 0.99 // a guess is never certain
)

// Guess returns the phase of a prompt, given its neighbours, nearest first. The
// phase is empty if no guess is good enough.
func (l *Learned) Guess(p Prompt, near []Neighbour) routing.Guess {
	phases := l.phases()
	for _, n := range near {
		phases = n.Votes.appendVoted(phases)
	}
	read := l.chances(p, phases)
	if !p.familiar {
		for i := range read {
			read[i] = 1 / float64(len(read))
		}
	}
	chances := slices.Clone(read)
	if !p.assents() {
		chances = poll(p.reading(), phases, read, near)
	}

	ruleOut(phases, chances)
	best := likeliest(chances)
	g := routing.Guess{Phase: phases[best], Confidence: min(math.Round(chances[best]*1000)/1000, maxConfidence)}
	switch {
	case g.Confidence < minConfidence && !p.familiar:
		g.Phase, g.Reason = "", "none of its words suggests a phase"
	case g.Confidence < minConfidence:
		g.Phase, g.Reason = "", "its words suggest no one phase"
	case !p.familiar, best != p.untaught():
		g.Reason = "similar tasks of yours were " + string(g.Phase)
	default:
		g.Reason = p.reason(best)
	}
	return g
}

// poll returns the mean of the chances that the words give, which weigh 1, and
// those that the neighbours give. The nth voter weighs 1/n of what it would
// alone, so that a crowd of loose matches does not outvote a close one.
func poll(own reading, phases []routing.Phase, read []float64, near []Neighbour) []float64 {
	chances, total := slices.Clone(read), 1.0
	voters, commitsLeft := 0.0, commitsWeight
	for _, n := range near {
		after, weight := n.Votes.belief(phases, read)
		if weight == 0 || n.Similarity <= MinSimilarity {
			continue
		}
		lead := (n.Similarity - MinSimilarity) / (evenSimilarity - MinSimilarity)
		weight *= lead * lead * lead * math.Pow(own.overlap(n.Votes.reading), overlapPower)
		if n.Commit {
			weight = min(weight, commitsLeft)
			commitsLeft -= weight
		} else {
			voters++
			weight /= voters
		}
		total += weight
		for i, chance := range after {
			chances[i] += weight * chance
		}
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

// ruleOut zeroes the chances of phases that are not sure enough to act on. Hard
// work on the cheapest route is the costliest mistake, and Continue may inherit
// that route.
func ruleOut(phases []routing.Phase, chances []float64) {
	const minMechanical, minContinue, maxDemanding = 0.55, 0.45, 0.2
	of := func(phase routing.Phase) *float64 { return &chances[slices.Index(phases, phase)] }
	demanding := *of(routing.Plan) + *of(routing.Reflect) + *of(routing.Judge)
	if chance := of(routing.Mechanical); *chance < minMechanical || demanding > maxDemanding {
		*chance = 0
	}
	if chance := of(routing.Continue); *chance < minContinue {
		*chance = 0
	}
}

func likeliest(chances []float64) int { return slices.Index(chances, slices.Max(chances)) }

// untaught returns the phase that the prompt would get from an empty bank.
func (p Prompt) untaught() int {
	chances := new(Learned).chances(p, builtin[:])
	ruleOut(builtin[:], chances)
	return likeliest(chances)
}

// reason says why the prompt is of a built-in phase, quoting the word that
// speaks most for it, if one stands out.
func (p Prompt) reason(phase int) string {
	const minPull = 0.4 // in log-odds
	word, most := "", minPull
	pulls := map[string]float64{}
	for _, f := range p.features {
		if classOf(f.word) == "" || words.IsStop(f.word) {
			continue
		}
		if row := shipped.row(f.key); row != "" {
			if pulls[f.word] += float64(f.weight) * float64(int8(row[phase])) * weightUnit; pulls[f.word] > most {
				word, most = f.word, pulls[f.word]
			}
		}
	}
	if word == "" {
		return gist(builtin[phase])
	}
	return fmt.Sprintf("%s (%q)", gist(builtin[phase]), word)
}

func gist(phase routing.Phase) string {
	return map[routing.Phase]string{
		routing.Continue:   "it only agrees or picks",
		routing.Plan:       "it asks for a design or for options",
		routing.Reflect:    "it asks for a cause or for reasoning",
		routing.Judge:      "it asks for an assessment",
		routing.Implement:  "it asks for a change to code",
		routing.Write:      "it asks for prose",
		routing.Explore:    "it asks to look something up",
		routing.Verify:     "it asks for a check",
		routing.Mechanical: "it asks for a rote step",
	}[phase]
}
