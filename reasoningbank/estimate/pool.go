package estimate

import (
	"slices"

	"example.com/router/routing"
)

// elsewhere is how much a task in any other cell counts towards a cell's
// half-life, so that a route which has fallen out of use is in time doubted and
// tried again.
const elsewhere = 0.05

// Pools is all the evidence that bears on one project.
type Pools struct {
	Shared *Pool // the verified outcomes of every project
	Local  *Pool // this project's other outcomes
}

// Add counts an attempt in the pools and in the tally of its task.
func (p Pools) Add(t *Tally, a Attempt) { p.count(t, a, (*Pool).add) }

// Remove takes back an attempt that was added with the same tally.
func (p Pools) Remove(t *Tally, a Attempt) { p.count(t, a, (*Pool).remove) }

func (p Pools) count(t *Tally, a Attempt, change func(*Pool, *cells, key, counts, string)) {
	shared, local := a.split()
	if shared != (counts{}) {
		change(p.Shared, &t.shared, a.key(), shared, a.Task)
	}
	if local != (counts{}) {
		change(p.Local, &t.local, a.key(), local, "") // wording is learned from verified outcomes alone
	}
}

// A Pool sums up the tallies of many tasks. The zero value holds none.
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

// weight returns the share of a cell's counts that has not faded.
func (p *Pool) weight(c *pooled) float64 { return c.fade(p.now(c)) }

func (p *Pool) find(k key) int {
	return slices.IndexFunc(p.cells, func(c pooled) bool { return c.key == k })
}

func (p *Pool) add(task *cells, k key, change counts, text string) {
	if task.find(k) < 0 {
		*task = append(*task, cell{key: k})
	}
	if p.find(k) < 0 {
		p.cells = append(p.cells, pooled{cell: cell{key: k}})
	}
	p.revise(task, k, text, func(own *cell, now float64) { own.add(change, now) })
}

func (p *Pool) remove(task *cells, k key, change counts, text string) {
	if task.find(k) >= 0 && p.find(k) >= 0 {
		p.revise(task, k, text, func(own *cell, _ float64) { own.remove(change) })
	}
}

// revise edits a task's cell, and replaces that cell's share of the pool's.
func (p *Pool) revise(task *cells, k key, text string, edit func(own *cell, now float64)) {
	i, j := task.find(k), p.find(k)
	own, all := &(*task)[i], &p.cells[j]
	now := p.now(all)
	wasJudged := task.judgedIn(k.phase)
	before := *own
	edit(own, now)

	others := all.times(all.fade(now)).plus(-1, before.inPool(now))
	p.wording.learn(text, own, others)
	all.counts = others.plus(1, own.inPool(now))
	all.time = now
	all.attempts += own.attempts - before.attempts
	if own.attempts > before.attempts {
		tick := max(own.inPool(now).Verdicts()-before.inPool(now).Verdicts(), 0)
		all.ticks += tick
		p.ticks += tick
	}

	if own.attempts <= 0 {
		*task = slices.Delete(*task, i, i+1)
	}
	if all.attempts <= 0 {
		p.cells = slices.Delete(p.cells, j, j+1)
	}
	p.countTask(k.phase, wasJudged, task.judgedIn(k.phase))
}

// countTask notes that a task has gained its first verdict in a phase, or lost its last.
func (p *Pool) countTask(phase routing.Phase, wasJudged, isJudged bool) {
	switch {
	case wasJudged == isJudged:
	case isJudged && p.tasks == nil:
		p.tasks = map[routing.Phase]int{phase: 1}
	case isJudged:
		p.tasks[phase]++
	case p.tasks[phase] > 1:
		p.tasks[phase]--
	default:
		delete(p.tasks, phase)
	}
}
