package estimate

import (
	"math"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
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
	// elsewhere is how much a task in any other cell counts towards that, so that
	// a route which has fallen out of use is in time doubted and tried again.
	elsewhere = 0.05
)

// An Attempt is what the learner needs to know of one attempt at a task.
type Attempt struct {
	Task    string
	Phase   routing.Phase
	Route   routing.Route
	Failed  []routing.Route // the attempts before it
	Outcome trajectories.Outcome
	Cost    float64 // in USD; 0 if unknown
	Context int64   // tokens that it started with
}

// A stage says what went before an attempt. Strong routes are mostly seen after
// failures, on the hardest tasks, so stages are counted apart.
type stage uint8

const (
	retry  stage = 1 << iota // an attempt has failed
	late                     // more than one has
	repeat                   // one of them was on this same route

	stageTraits = iota
)

func stageOf(route routing.Route, failed []routing.Route) (s stage) {
	if len(failed) > 0 {
		s |= retry
	}
	if len(failed) > 1 {
		s |= late
	}
	if slices.Contains(failed, route) {
		s |= repeat
	}
	return s
}

// A key names the attempts that are counted together.
type key struct {
	phase routing.Phase
	route routing.Route
	stage stage
}

// counts sums up attempts, by weight.
type counts struct {
	wins, losses, silent float64
	priced               float64 // attempts whose cost is known
	logCost, context     float64 // sums over those
}

func countsOf(a Attempt) (c counts) {
	switch a.Outcome {
	case trajectories.Success:
		c.wins = 1
	case trajectories.Failure:
		c.losses = 1
	default:
		c.silent = 1
	}
	if a.Cost > 0 && !math.IsInf(a.Cost, 1) {
		c.priced, c.logCost, c.context = 1, math.Log(a.Cost), float64(a.Context)
	}
	return c
}

func (c counts) judged() float64 { return c.wins + c.losses }

// plus returns c and weight times d. No count goes below zero.
func (c counts) plus(weight float64, d counts) counts {
	return counts{
		max(c.wins+weight*d.wins, 0), max(c.losses+weight*d.losses, 0), max(c.silent+weight*d.silent, 0),
		max(c.priced+weight*d.priced, 0), c.logCost + weight*d.logCost, max(c.context+weight*d.context, 0),
	}
}

func (c counts) times(weight float64) counts { return counts{}.plus(weight, c) }

// once returns what the attempts at one task count for among other tasks.
func (c counts) once() counts {
	shrink := func(n float64) float64 { return 1 / (1 + likeness*max(n-1, 0)) }
	judged, priced := shrink(c.judged()), shrink(c.priced)
	return counts{
		c.wins * judged, c.losses * judged, c.silent * shrink(c.silent),
		c.priced * priced, c.logCost * priced, c.context * priced,
	}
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

// A Tally sums up the attempts at one task. The zero value holds none.
type Tally struct{ cells []cell }

// judgedIn reports whether the task got a verdict in a phase.
func (t *Tally) judgedIn(phase routing.Phase) bool {
	return slices.ContainsFunc(t.cells, func(c cell) bool { return c.phase == phase && c.judged() > 0 })
}

// A Pool sums up the tallies of all tasks. The zero value holds none.
type Pool struct {
	cells   []pooled
	wording wording
	ticks   float64               // the sum of the cells' ticks
	tasks   map[routing.Phase]int // distinct tasks with a verdict
}

// A pooled cell has a clock, which runs on outcomes and not on time: a model that
// gets worse is found out as fast as it is used, and a holiday erases nothing.
type pooled struct {
	cell
	ticks float64
}

func (p *Pool) now(c *pooled) float64 { return c.ticks + elsewhere*p.ticks }

func (p *Pool) find(k key) int {
	return slices.IndexFunc(p.cells, func(c pooled) bool { return c.key == k })
}

// Add counts an attempt in the pool and in the tally of its task.
func (p *Pool) Add(t *Tally, a Attempt) { p.count(t, a, 1) }

// Remove takes back an attempt that was added with the same tally.
func (p *Pool) Remove(t *Tally, a Attempt) { p.count(t, a, -1) }

// count changes a task's cell, and replaces that cell's share of the pool's.
func (p *Pool) count(t *Tally, a Attempt, sign int) {
	k := key{a.Phase, a.Route, stageOf(a.Route, a.Failed)}
	i, j := slices.IndexFunc(t.cells, func(c cell) bool { return c.key == k }), p.find(k)
	if sign < 0 && (i < 0 || j < 0) {
		return
	}
	if i < 0 {
		i, t.cells = len(t.cells), append(t.cells, cell{key: k})
	}
	if j < 0 {
		j, p.cells = len(p.cells), append(p.cells, pooled{cell: cell{key: k}})
	}
	own, all := &t.cells[i], &p.cells[j]
	wasJudged, now, change := t.judgedIn(a.Phase), p.now(all), countsOf(a)

	before := own.once().times(own.fade(now))
	if sign > 0 {
		if change.judged() > 0 && own.judged() >= recall {
			own.wins, own.losses = own.wins*(1-1.0/recall), own.losses*(1-1.0/recall)
		}
		own.time = now
	}
	own.counts = own.plus(float64(sign), change)
	if own.attempts += sign; own.attempts == 0 {
		own.counts = counts{}
	}
	after := own.once().times(own.fade(now))

	others := all.times(all.fade(now)).plus(-1, before)
	p.wording.learn(a.Task, own, others)
	all.counts, all.time = others.plus(1, after), now
	all.attempts += sign
	if sign > 0 {
		tick := max(after.judged()-before.judged(), 0)
		all.ticks += tick
		p.ticks += tick
	}

	if own.attempts <= 0 {
		t.cells = slices.Delete(t.cells, i, i+1)
	}
	if all.attempts <= 0 {
		p.cells = slices.Delete(p.cells, j, j+1)
	}
	if isJudged := t.judgedIn(a.Phase); isJudged != wasJudged {
		if p.tasks == nil {
			p.tasks = map[routing.Phase]int{}
		}
		if p.tasks[a.Phase] += sign; p.tasks[a.Phase] <= 0 {
			delete(p.tasks, a.Phase)
		}
	}
}
