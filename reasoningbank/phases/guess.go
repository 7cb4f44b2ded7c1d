// Package phases guesses which kind of work a prompt asks for, for one user.
//
// It starts from the shipped model of package intent. The user's own tasks then count
// in two ways: a [Refit] adjusts the weights, which carries over to prompts that are
// merely of the same sort, and the [Votes] on a close [Neighbour] overrule them, which
// takes only one task.
package phases

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories/intent"
	"example.com/router/trajectories/intent/linear"
)

const (
	// momentum is the lead, in log-odds, of the phase of the turn before.
	momentum = 0.5

	// minMechanical is the chance that a guess of mechanical needs, and maxDemanding the
	// most that plan, reflect and judge may have beside it. Hard work on the cheapest
	// route is the costliest mistake.
	minMechanical = 0.45
	maxDemanding  = 0.2

	// sureFrom is the confidence from which a second opinion is not worth asking for.
	sureFrom = 0.6

	minRival      = 0.1  // the chance from which a phase is a rival
	maxConfidence = 0.99 // a guess is never certain
)

// Guess returns the phase of a task, given the phase of the turn before it, if any, and
// its neighbours, nearest first. The phase is empty only if neither the words nor the
// neighbours mean anything.
func (l *Learned) Guess(task string, previous routing.Phase, near []Neighbour) routing.Guess {
	prompt := intent.Read(task)
	shipped := prompt.Scores()
	phases := l.phases()
	for _, n := range near {
		phases = n.Votes.appendVoted(phases)
	}

	chances := l.chances(prompt, shipped, previous, phases)
	if !assents(prompt, shipped) {
		chances = poll(profileOf(prompt, shipped), phases, chances, near)
	}
	ranked := rank(phases, chances, previous)
	best := ranked[0]
	guess := routing.Guess{
		Phase:      best.phase,
		Confidence: min(math.Round(best.chance*1000)/1000, maxConfidence),
		Stakes:     prompt.Stakes(),
	}
	for i, rival := range ranked[1:] {
		if best.chance < sureFrom && (i == 0 || rival.chance >= minRival) {
			guess.Rivals = append(guess.Rivals, rival.phase)
		}
	}

	const minTaught = 0.3 // the chance that neighbours must give a text of unknown words
	untaughtChances := new(Learned).chances(prompt, shipped, previous, intent.Phases())
	untaught := rank(intent.Phases(), untaughtChances, previous)[0]
	switch {
	case !prompt.Familiar() && best.chance < minTaught:
		guess.Phase = ""
		guess.Reason = "none of its words suggests a phase"
	case !prompt.Familiar(), best.phase != untaught.phase:
		guess.Reason = "similar tasks of yours were " + string(best.phase)
	default:
		guess.Reason = reason(prompt, best.phase)
	}
	return guess
}

// chances returns the chance that the words give each of the phases, which start with
// l's own. They are all the same if the words are unknown.
func (l *Learned) chances(
	p intent.Prompt, shipped []float64, previous routing.Phase, phases []routing.Phase,
) []float64 {
	if !p.Familiar() {
		return linear.Softmax(make([]float64, len(phases)))
	}
	scores := extend(shipped, len(phases))
	for i, score := range l.table().Scores(p.Features()...) {
		scores[i] += score
	}
	// Work tends to go on for several turns. A rote step or a check does not.
	if i := slices.Index(phases, previous); i >= 0 && previous != routing.Mechanical && previous != routing.Verify {
		scores[i] += momentum
	}
	return linear.Softmax(scores)
}

// assents reports whether the shipped weights take a prompt to have nothing of its own.
func assents(prompt intent.Prompt, shipped []float64) bool {
	chances := linear.Softmax(slices.Clone(shipped))
	return chances[slices.Index(intent.Phases(), routing.Continue)] > 0.5 && prompt.Familiar()
}

// A candidate is a phase and the chance that it is right.
type candidate struct {
	phase  routing.Phase
	chance float64
}

// rank returns the phases that may be acted on, likeliest first.
func rank(phases []routing.Phase, chances []float64, previous routing.Phase) []candidate {
	chanceOf := map[routing.Phase]float64{}
	for i, phase := range phases {
		chanceOf[phase] += chances[i]
	}
	demanding := chanceOf[routing.Plan] + chanceOf[routing.Reflect] + chanceOf[routing.Judge]
	if chanceOf[routing.Mechanical] < minMechanical || demanding > maxDemanding {
		delete(chanceOf, routing.Mechanical)
	}

	// Carrying on and naming the phase that is carried on come to the same.
	if next := previous.Next(); next != "" {
		likelier := next
		if chanceOf[routing.Continue] > chanceOf[next] {
			likelier = routing.Continue
		}
		both := chanceOf[routing.Continue] + chanceOf[next]
		delete(chanceOf, routing.Continue)
		delete(chanceOf, next)
		chanceOf[likelier] = both
	}

	var ranked []candidate
	for phase, chance := range chanceOf {
		ranked = append(ranked, candidate{phase: phase, chance: chance})
	}
	slices.SortFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(a.phase, b.phase))
	})
	return ranked
}

// reason says why a prompt is of a built-in phase, quoting the word that speaks most
// for it, if one stands out.
func reason(prompt intent.Prompt, phase routing.Phase) string {
	gist := map[routing.Phase]string{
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
	if word := prompt.Keyword(phase); word != "" {
		return fmt.Sprintf("%s (%q)", gist, word)
	}
	return gist
}
