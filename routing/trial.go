package routing

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
)

const (
	// mostTrials is the largest share of tasks that go to a trial. It has halved
	// once trialsHalveAt tasks of the phase have had a verdict.
	mostTrials    = 0.5
	trialsHalveAt = 40
	// plausible is the least chance of being the better route that earns a trial.
	plausible = 0.1
	// A new model may break the pattern of the old ones. So the doubt about it is
	// taken newModelDoubt times, and however much else is known, trials may again
	// take newModelTrials of the tasks.
	newModelDoubt  = 2
	newModelTrials = 0.2
)

// prospect returns the chance that o is better than best, and the improvement to
// be expected from finding out. Both are zero if o is not to be tried.
func (o option) prospect(best option, s situation) (better, improvement float64) {
	by, doubt := o.lead(best)
	if o.New {
		doubt *= newModelDoubt
	}
	if o.shortfall > 0 {
		// The charge rests on the same doubtful estimate. Were it taken as certain, one
		// unlucky start would rule a route out for good.
		doubt *= 1 + shortfallCharge*s.worth/o.slope
	}
	failsUnseen := o.Cost < best.Cost && !s.support.mostlyJudged()
	if doubt == 0 || failsUnseen || !s.mayTry(o.Route) {
		return 0, 0
	}
	z := by / doubt
	better = (1 + math.Erf(z/math.Sqrt2)) / 2
	if better < plausible {
		return 0, 0
	}
	return better, by*better + doubt*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi)
}

// orTrial returns c, or now and then a trial of a rival that may be better than
// best. Each is drawn in proportion to the square of its expected improvement, so
// that many long shots do not crowd out one good prospect.
func orTrial(c choice, best option, rivals []option, s situation) choice {
	if !s.support.broad() {
		return c
	}
	usual := mostTrials * trialsHalveAt / (trialsHalveAt + float64(s.support.Tasks))
	weights := make([]float64, len(rivals))
	var share float64 // of tasks that go to any trial
	for i, o := range rivals {
		better, improvement := o.prospect(best, s)
		most := usual
		if o.New {
			most = max(usual, newModelTrials)
		}
		weights[i] = improvement * improvement
		share = max(share, min(2*better, 1)*most)
	}

	draw, total := s.draw(), sum(weights)
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		chance := share * weight / total
		if draw < chance {
			reason := fmt.Sprintf("a trial: this may beat %s, and gets %.1f%% of such tasks", best.Short(), 100*chance)
			return choice{route: rivals[i].Route, reason: reason, trial: true, chance: chance}
		}
		draw -= chance
	}
	c.chance = 1 - share
	return c
}

// draw returns a number from 0 up to 1 that depends only on the task and on how
// many verdicts there are on close tasks, so that a task that comes back is not
// the subject of a trial for ever.
func (s situation) draw() float64 {
	hash := sha256.Sum256(binary.AppendUvarint([]byte(s.task), uint64(s.support.Close.Verdicts())))
	return float64(binary.BigEndian.Uint32(hash[:])) / (1 << 32)
}
