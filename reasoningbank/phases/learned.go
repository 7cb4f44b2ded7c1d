package phases

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"example.com/router/routing"
)

// edition numbers the features and their layout. Raise it when they change: what was learned on
// the old ones is then dropped, while the votes are kept.
const edition = 3

const (
	buckets    = 2048
	columnSize = 4 * buckets // bytes

	// A bucket's weight is the sum of its steps times 1/√(1 + use/patience), where
	// use is the sum of the squares of the features that fell in it. So a rare word
	// is learned fast, while the noise in a common one dies down.
	learningRate = 1.4
	patience     = 0.15

	// ownPhaseScore is where a phase of the user's own starts, in log-odds. The
	// built-in phases average 0.
	ownPhaseScore = -2

	// momentum is the lead, in log-odds, of the phase of the turn before.
	momentum = 0.6

	// learnedUnit is the value of 1 in a column. Whole numbers make it exact to
	// take a step back, and 32 bits of them reach two million.
	learnedUnit = 1.0 / 1024

	// maxColumns bounds the size. Further phases are learned from neighbours alone.
	maxColumns = 32
)

// Learned holds what one user's tasks add to the shipped weights. Each distinct
// text takes one step of gradient descent, which its [Votes] remember, so that
// it can be taken back exactly. Features are folded into a few thousand buckets:
// the size is fixed, and no word can be read back. The zero value knows nothing.
type Learned struct {
	use     column // it has no phase
	columns []column
}

// A column holds a number for each bucket, as little-endian int32s that are read
// in place.
type column struct {
	phase routing.Phase
	data  []byte
}

func (c column) at(f feature) float64 {
	return float64(int32(binary.LittleEndian.Uint32(c.data[f.key%buckets*4:]))) * learnedUnit
}

// add adds a number of learnedUnits to a feature's bucket.
func (c *column) add(f feature, units float64) {
	if c.data == nil {
		c.data = make([]byte, columnSize)
	}
	bucket := c.data[f.key%buckets*4:]
	binary.LittleEndian.PutUint32(bucket, binary.LittleEndian.Uint32(bucket)+uint32(int32(math.Round(units))))
}

func (c column) empty() bool { return len(bytes.TrimLeft(c.data, "\x00")) == 0 }

// signed returns a feature's weight with a random sign, so that the features
// that share a bucket tend to cancel.
func (f feature) signed() float64 { return float64(f.weight) * (1 - 2*float64(f.key>>31)) }

// score returns what a column adds to the log-odds of its phase.
func (l *Learned) score(c column, p Prompt) (sum float64) {
	for _, f := range p.features {
		sum += f.signed() * c.at(f) / math.Sqrt(1+max(l.use.at(f), 0)/patience)
	}
	return sum
}

// walk takes the steps that v holds for a prompt: forwards if direction is 1, and
// back if it is -1.
func (l *Learned) walk(p Prompt, v *Votes, direction float64) {
	moved := false
	for _, b := range v.ballots {
		if b.step == 0 {
			continue
		}
		i := slices.IndexFunc(l.columns, func(c column) bool { return c.phase == b.phase })
		if i < 0 {
			i, l.columns = len(l.columns), append(l.columns, column{phase: b.phase})
		}
		for _, f := range p.features {
			l.columns[i].add(f, direction*f.signed()*float64(b.step))
		}
		moved = true
	}
	if !moved {
		return
	}
	for _, f := range p.features {
		l.use.add(f, direction*f.signed()*f.signed()/learnedUnit)
	}
	l.columns = slices.DeleteFunc(l.columns, column.empty)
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
		scores[slices.Index(phases, c.phase)] += l.score(c, p)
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
	if v.edition == edition {
		l.walk(p, v, -1)
	}
	v.edition, v.reading = edition, p.reading()
	for i := range v.ballots {
		v.ballots[i].step = 0
	}

	phases := v.appendVoted(l.phases())
	phases = phases[:min(len(phases), max(maxColumns, len(l.phases())))]
	before := l.chances(p, phases)
	after, weight := v.belief(phases, before)
	if weight == 0 || p.assents() || after[0] >= 0.5 {
		return
	}
	// The step is among the phases that the source can vote for. Were the others
	// to lose each time, they would fade away however often they occur.
	source, _ := v.shares()
	var sumBefore, sumAfter float64
	var open []int
	for i, phase := range phases {
		if phase != routing.Continue && !slices.Contains(source.blind, phase) {
			open, sumBefore, sumAfter = append(open, i), sumBefore+before[i], sumAfter+after[i]
		}
	}
	for _, i := range open {
		miss := after[i] - before[i]*sumAfter/sumBefore
		v.ballot(phases[i]).step = int64(weight * learningRate * miss / learnedUnit)
	}
	l.walk(p, v, +1)
}

// MarshalBinary encodes l. If it knows nothing, that takes no bytes.
func (l *Learned) MarshalBinary() ([]byte, error) {
	if l.use.empty() {
		return nil, nil
	}
	data := append([]byte{edition}, l.use.data...)
	for _, c := range l.columns {
		data = append(appendPhase(data, c.phase), c.data...)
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
	l.use.data = d.bytes(columnSize)
	for len(d.rest) > 0 {
		l.columns = append(l.columns, column{d.phase(), d.bytes(columnSize)})
	}
	return d.err
}
