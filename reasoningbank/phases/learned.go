package phases

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"example.com/router/routing"
)

// edition numbers the features. Raise it when they change: what was learned on
// the old ones is then dropped, while the votes are kept.
const edition = 2

const (
	buckets = 4096

	// The nth text takes a step of learningRate / √(1 + n/patience).
	learningRate = 0.5
	patience     = 500

	// ownPhaseScore is where a phase of the user's own starts, in log-odds. The
	// built-in phases average 0.
	ownPhaseScore = -2

	// momentum is the lead, in log-odds, of the phase of the turn before.
	momentum = 0.6

	// learnedUnit is the value of 1 in a learned weight. Whole numbers make it
	// exact to take a step back, and 16 bits of them reach ±32.
	learnedUnit = 1.0 / 1024

	// maxColumns bounds the size. Further phases are learned from neighbours alone.
	maxColumns = 32
)

// Learned holds what one user's tasks add to the shipped weights. Each distinct
// text takes one step of gradient descent, which its [Votes] remember, so that
// it can be taken back exactly. Features are folded into a few thousand buckets:
// the size is fixed, and no word can be read back. The zero value knows nothing.
type Learned struct {
	texts   int64 // how many have taken a step
	columns []column
}

// A column holds a phase's weights, as little-endian int16s that are read in place.
type column struct {
	phase   routing.Phase
	weights []byte
}

// bucket returns the bytes of a feature's weight, and the feature's value. Its
// sign is random, so that the features that share a bucket tend to cancel.
func (c column) bucket(f feature) (weight []byte, value float64) {
	value = float64(f.weight)
	if f.key>>31 == 1 {
		value = -value
	}
	return c.weights[f.key%buckets*2:], value
}

func (c column) score(p Prompt) (sum float64) {
	for _, f := range p.features {
		weight, value := c.bucket(f)
		sum += value * float64(int16(binary.LittleEndian.Uint16(weight)))
	}
	return sum * learnedUnit
}

// move adds step times the prompt's features to the weights of a phase.
func (l *Learned) move(phase routing.Phase, p Prompt, step int64) {
	if step == 0 {
		return
	}
	i := slices.IndexFunc(l.columns, func(c column) bool { return c.phase == phase })
	if i < 0 {
		i, l.columns = len(l.columns), append(l.columns, column{phase, make([]byte, 2*buckets)})
	}
	for _, f := range p.features {
		weight, value := l.columns[i].bucket(f)
		binary.LittleEndian.PutUint16(weight, binary.LittleEndian.Uint16(weight)+uint16(int16(math.Round(value*float64(step)))))
	}
}

// phases returns the built-in phases, then the others that have weights.
func (l *Learned) phases() []routing.Phase {
	phases := slices.Clone(builtin[:])
	for _, c := range l.columns {
		if !slices.Contains(phases, c.phase) {
			phases = append(phases, c.phase)
		}
	}
	return phases
}

// chances returns the chance of each of the phases, which start with the
// built-in ones.
//
// The chance of Continue is the shipped one. A turn that says "yes" is stored
// under the phase that it carried on, so a user's tasks could only unlearn it.
func (l *Learned) chances(p Prompt, phases []routing.Phase) []float64 {
	scores := slices.Clone(p.scores)
	for range phases[len(builtin):] {
		scores = append(scores, ownPhaseScore)
	}
	for _, c := range l.columns {
		scores[slices.Index(phases, c.phase)] += c.score(p)
	}
	if i := slices.Index(phases, p.previous); i >= 0 {
		scores[i] += momentum
	}
	scores[0] = p.assent()
	for i, chance := range softmax(scores[1:]) {
		scores[1+i] = chance * (1 - scores[0])
	}
	return scores
}

// Learn brings l up to date with the votes on a text, and notes in them what it did.
func (l *Learned) Learn(p Prompt, v *Votes) {
	l.unlearn(p, v)
	v.reading = p.reading()
	if p.assents() {
		return
	}
	phases := v.appendVoted(l.phases())
	phases = phases[:min(len(phases), max(maxColumns, len(l.phases())))]
	before := l.chances(p, phases)
	after, weight := v.belief(phases, before)
	if after[0] >= 0.5 {
		return
	}
	// Steps shrink as texts add up, so that their noise does not.
	rate := weight * learningRate / math.Sqrt(1+float64(l.texts)/patience)
	for i := 1; i < len(phases) && weight > 0; i++ {
		miss := after[i]/(1-after[0]) - before[i]/(1-before[0])
		if step := int64(rate * miss / learnedUnit); step != 0 {
			v.ballot(phases[i]).step = step
			l.move(phases[i], p, step)
		}
	}
	if v.stepped() {
		l.texts++
	}
}

// unlearn takes back the step that a text took.
func (l *Learned) unlearn(p Prompt, v *Votes) {
	if v.edition == edition && v.stepped() {
		l.texts = max(l.texts-1, 0)
		for _, b := range v.ballots {
			l.move(b.phase, p, -b.step)
		}
		l.columns = slices.DeleteFunc(l.columns, func(c column) bool { return len(bytes.TrimLeft(c.weights, "\x00")) == 0 })
	}
	v.edition = edition
	for i := range v.ballots {
		v.ballots[i].step = 0
	}
}

func (v Votes) stepped() bool {
	return slices.ContainsFunc(v.ballots, func(b ballot) bool { return b.step != 0 })
}

// MarshalBinary encodes l. If it knows nothing, that takes no bytes.
func (l *Learned) MarshalBinary() ([]byte, error) {
	if l.texts == 0 {
		return nil, nil
	}
	data := binary.AppendVarint([]byte{edition}, l.texts)
	for _, c := range l.columns {
		data = append(appendPhase(data, c.phase), c.weights...)
	}
	return data, nil
}

// UnmarshalBinary decodes what [Learned.MarshalBinary] made.
func (l *Learned) UnmarshalBinary(data []byte) error {
	*l = Learned{}
	if len(data) == 0 || data[0] != edition {
		return nil
	}
	d := decoder{rest: bytes.Clone(data[1:])}
	l.texts = d.count()
	for len(d.rest) > 0 {
		l.columns = append(l.columns, column{d.phase(), d.bytes(2 * buckets)})
	}
	return d.err
}
