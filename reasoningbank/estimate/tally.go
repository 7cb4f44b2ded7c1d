package estimate

import (
	"math"
	"slices"

	"example.com/router/routing"
)

const (
	// likeness is how far two attempts at one task on one route tell the same
	// story. Any number of them weigh as much as 1/likeness attempts at different tasks.
	likeness = 0.6
	// recall is how many verdicts on one task and route are held. Past that, each
	// new one crowds out a share of the old.
	recall = 20
	// halfLife is how many more tasks in a cell halve the weight of an outcome.
	halfLife = 200
)

// A key names the attempts that are counted together.
type key struct {
	phase routing.Phase
	route routing.Route
	stage stage
}

// counts sums up attempts, by weight.
type counts struct {
	routing.Outcomes
	priced  float64 // attempts whose cost is known
	logCost float64 // the sum over those
	context float64 // the sum over those
}

// plus returns c and weight times d. No count goes below zero.
func (c counts) plus(weight float64, d counts) counts {
	return counts{
		Outcomes: c.Plus(weight, d.Outcomes),
		priced:   max(c.priced+weight*d.priced, 0),
		logCost:  c.logCost + weight*d.logCost,
		context:  max(c.context+weight*d.context, 0),
	}
}

func (c counts) times(weight float64) counts { return counts{}.plus(weight, c) }

// once returns what the attempts at one task count for among other tasks.
func (c counts) once() counts {
	shrink := func(n float64) float64 { return 1 / (1 + likeness*max(n-1, 0)) }
	once := c.times(shrink(c.priced))
	once.Successes = c.Successes * shrink(c.Verdicts())
	once.Failures = c.Failures * shrink(c.Verdicts())
	once.Silent = c.Silent * shrink(c.Silent)
	return once
}

// A cell is the counts for one key, as they stood at some time.
type cell struct {
	key
	counts
	step     float64 // that a tally's cell has moved the wording by
	attempts int     // exactly how many are counted, so that an empty cell can go
	time     float64 // on the clock of the pool's cell for this key
}

// fade is the share of the cell's weight that is left at a later time.
func (c *cell) fade(now float64) float64 { return math.Exp2(-max(now-c.time, 0) / halfLife) }

// inPool returns what a task's cell counts for in the pool at some time.
func (c *cell) inPool(now float64) counts { return c.once().times(c.fade(now)) }

func (c *cell) add(change counts, now float64) {
	if change.Verdicts() > 0 && c.Verdicts() >= recall {
		kept := 1 - change.Verdicts()/recall
		c.Successes *= kept
		c.Failures *= kept
	}
	c.counts = c.plus(1, change)
	c.attempts++
	c.time = now
}

func (c *cell) remove(change counts) {
	c.counts = c.plus(-1, change)
	c.attempts--
	if c.attempts <= 0 {
		c.counts = counts{}
	}
}

// cells is one task's part in one pool.
type cells []cell

func (cs cells) find(k key) int {
	return slices.IndexFunc(cs, func(c cell) bool { return c.key == k })
}

// judgedIn reports whether the task got a verdict in a phase.
func (cs cells) judgedIn(phase routing.Phase) bool {
	return slices.ContainsFunc(cs, func(c cell) bool { return c.phase == phase && c.Verdicts() > faint })
}

// A Tally sums up the attempts at one task. The zero value holds none.
type Tally struct {
	shared cells // its part in [Pools.Shared]
	local  cells // its part in [Pools.Local]
}
