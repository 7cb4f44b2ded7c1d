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
	// mostlyJudged is the share of attempts that must get a verdict before a
	// cheaper route is tried: elsewhere its failures would pass in silence.
	mostlyJudged = 0.5
)

// explore returns c, or now and then a trial of a route that may be better than
// best. Each rival is drawn in proportion to the square of its expected
// improvement, so that many long shots do not crowd out one good prospect.
func explore(c choice, best option, options []option, s stakes) choice {
	if !s.explore || !s.broad() {
		return c
	}
	gains := make([]float64, len(options))
	var total, likeliest float64
	for i, o := range options {
		by, doubt := o.lead(best)
		if doubt == 0 || o.toll > best.toll || o.Cost < best.Cost && s.support.Judged < mostlyJudged {
			continue
		}
		z := by / doubt
		if better := (1 + math.Erf(z/math.Sqrt2)) / 2; better >= plausible {
			improvement := by*better + doubt*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi)
			gains[i] = improvement * improvement
			total, likeliest = total+gains[i], max(likeliest, better)
		}
	}
	share := min(2*likeliest, 1) * mostExploring * halfExploring / (halfExploring + float64(s.support.Tasks))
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
	sum := sha256.Sum256(binary.AppendUvarint([]byte(s.task), uint64(s.support.Close)))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}
