package routing

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
)

const (
	// mostExploring is the largest share of tasks that go to a trial. It has
	// halved once halfExploring tasks of the phase have had a verdict.
	mostExploring = 0.5
	halfExploring = 40
	// plausible is the least chance of being the better route that earns a trial.
	plausible = 0.1
	// A new model may break the pattern of the old ones. So the doubt about it is
	// taken newDoubt times, and however much else is known, trials may again take
	// newExploring of the tasks.
	newDoubt     = 2
	newExploring = 0.2
)

// prospect returns the chance that o is better than best, and the improvement to
// be expected from finding out. Both are zero if o is not to be tried.
func (o option) prospect(best option, s stakes) (better, improvement float64) {
	by, doubt := o.lead(best)
	if o.New {
		doubt *= newDoubt
	}
	if o.charge > 0 {
		// The charge rests on the same doubtful estimate. Were it taken as certain, one
		// unlucky start would rule a route out for good.
		doubt *= 1 + shortfallCharge*s.worth/o.gain
	}
	if doubt == 0 || o.toll > best.toll || o.Cost < best.Cost && !s.support.mostlyJudged() {
		return 0, 0
	}
	z := by / doubt
	if better = (1 + math.Erf(z/math.Sqrt2)) / 2; better < plausible {
		return 0, 0
	}
	return better, by*better + doubt*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi)
}

// explore returns c, or now and then a trial of a route that may be better than
// best. Each rival is drawn in proportion to the square of its expected
// improvement, so that many long shots do not crowd out one good prospect.
func explore(c choice, best option, options []option, s stakes) choice {
	if !s.explore || !s.support.broad() {
		return c
	}
	usual := mostExploring * halfExploring / (halfExploring + float64(s.support.Tasks))
	gains := make([]float64, len(options))
	var total, share float64
	for i, o := range options {
		better, improvement := o.prospect(best, s)
		most := usual
		if o.New {
			most = max(usual, newExploring)
		}
		gains[i] = improvement * improvement
		total, share = total+gains[i], max(share, min(2*better, 1)*most)
	}
	draw := s.draw()
	for i, gain := range gains {
		if gain == 0 {
			continue
		}
		chance := share * gain / total
		if draw -= chance; draw < 0 {
			reason := fmt.Sprintf("exploring: this may beat %s, and gets %.1f%% of such tasks", best.Route, 100*chance)
			return choice{route: options[i].Route, reason: reason, explored: true, chance: chance}
		}
	}
	c.chance = 1 - share
	return c
}

// draw returns a number from 0 up to 1 that depends only on the task and on how
// many verdicts there are on close tasks, so that a task that comes back is not
// the subject of a trial for ever.
func (s stakes) draw() float64 {
	sum := sha256.Sum256(binary.AppendUvarint([]byte(s.task), uint64(s.support.Close.verdicts())))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}
