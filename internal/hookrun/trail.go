package hookrun

import (
	"slices"

	"example.com/router/internal/audit"
	"example.com/router/internal/privacy"
)

// A Trail stores the runs of hooks. [audit.Trail] is one.
type Trail interface {
	// Append stores the entries, in order.
	Append(entries ...audit.Entry) error
}

// NoTrail is the trail for a folder in which nothing may be recorded.
type NoTrail struct{}

// Append drops the entries.
func (NoTrail) Append(...audit.Entry) error { return nil }

// Gated returns a trail for work in the folder dir that keeps only what the gate
// lets through: nothing where recording is off, and no message that names an
// excluded folder.
func Gated(trail Trail, gate *privacy.Gate, dir string) Trail {
	if gate.Check(dir) != nil {
		return NoTrail{}
	}
	return gatedTrail{trail: trail, gate: gate, dir: dir}
}

type gatedTrail struct {
	trail Trail
	gate  *privacy.Gate
	dir   string
}

func (g gatedTrail) Append(entries ...audit.Entry) error {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if g.gate.ExcludesText(g.dir, entry.Message) {
			entries[i].Message = ""
		}
	}
	return g.trail.Append(entries...)
}
