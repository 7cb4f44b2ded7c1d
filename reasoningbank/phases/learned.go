package phases

import (
	"slices"

	"example.com/router/internal/varint"
	"example.com/router/routing"
	"example.com/router/trajectories/intent"
	"example.com/router/trajectories/intent/linear"
)

// format is the first byte of all that this package encodes. What starts with another
// is read as empty, and the bank derives it again from the trajectories.
const format = 4

const (
	// ownPhaseScore is where a phase of the user's own starts, in log-odds. The
	// built-in phases average 0.
	ownPhaseScore = -2

	// maxOwnPhases bounds the size. Further phases are learned from neighbours alone.
	maxOwnPhases = 16
)

// Learned holds what a [Refit] adds to the shipped weights. Its features are hashes,
// and it holds no text. The zero value knows nothing.
type Learned struct {
	own  []routing.Phase // the phases that have weights and no shipped examples
	rows string          // of a table with a class for each of phases()
}

// phases returns the built-in phases, and then the user's own.
func (l *Learned) phases() []routing.Phase { return append(intent.Phases(), l.own...) }

func (l *Learned) table() linear.Table {
	return linear.Table{Classes: intent.PhaseCount + len(l.own), Rows: l.rows}
}

// extend returns the shipped scores of a prompt, with further ones up to n.
func extend(shipped []float64, n int) []float64 {
	return slices.Concat(shipped, slices.Repeat([]float64{ownPhaseScore}, n-len(shipped)))
}

// MarshalBinary encodes l. If it knows nothing, that takes no bytes.
func (l *Learned) MarshalBinary() ([]byte, error) {
	if l.rows == "" {
		return nil, nil
	}
	w := varint.Writer{format}
	l.write(&w)
	return w, nil
}

// UnmarshalBinary decodes what [Learned.MarshalBinary] made.
func (l *Learned) UnmarshalBinary(data []byte) error {
	*l = Learned{}
	if len(data) == 0 || data[0] != format {
		return nil
	}
	r := varint.NewReader(data[1:])
	l.read(r)
	return r.End()
}

func (l *Learned) write(w *varint.Writer) {
	w.Uint(uint64(len(l.own)))
	for _, phase := range l.own {
		w.Text(string(phase))
	}
	w.Text(l.rows)
}

func (l *Learned) read(r *varint.Reader) {
	own := r.Length()
	if !r.Require(own <= maxOwnPhases) {
		return
	}
	for range own {
		l.own = append(l.own, routing.Phase(r.Text()))
	}
	l.rows = r.Text()
}
