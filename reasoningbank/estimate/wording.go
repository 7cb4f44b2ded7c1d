package estimate

import (
	"encoding/binary"
	"hash/fnv"
	"math"

	"example.com/router/embed"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

const (
	// slots is the number of weights, of two bytes each.
	slots        = 1 << 13
	wordingBytes = 2 * slots
	// unit is a weight of 1. With whole numbers a step can be taken back exactly.
	unit = 1 << 13
	// learningRate is the step for a verdict that was a complete surprise.
	learningRate = 0.15
	// settled is how many verdicts a route needs in a phase before words are
	// credited: until its rate of success is known, nothing is a surprise.
	settled = 25
	// readBytes is how much of a task is read.
	readBytes = 1024
)

// features returns the signed features of the start of a task, at unit length.
func features(task string) []embed.Feature {
	task = textio.Clip(Pattern(task), readBytes)
	all := make([]embed.Feature, 0, len(task))
	var sums [1024]float32 // repeats of a feature add up before they are squared
	for f := range embed.Features(task) {
		if f.Hash>>63 == 1 {
			f.Weight = -f.Weight
		}
		all = append(all, f)
		sums[f.Hash%uint64(len(sums))] += f.Weight
	}
	var squares float64
	for _, s := range sums {
		squares += float64(s * s)
	}
	if squares == 0 {
		return nil
	}
	for i := range all {
		all[i].Weight /= float32(math.Sqrt(squares))
	}
	return all
}

// wording is a logistic regression for each route, from the words of a task to
// how much better than usual that route does. It finds what tasks share when none
// is a paraphrase of another. All routes hash into one table, which is used as it
// is stored, and is empty until something is learned.
type wording []byte

func slotOf(route routing.Route) uint64 {
	h := fnv.New64a()
	h.Write([]byte(route.String()))
	return h.Sum64()
}

func (w wording) weight(f embed.Feature, route uint64) []byte {
	return w[2*((f.Hash>>16+route)%slots):]
}

// lean returns the log odds that a text adds to a route.
func (w wording) lean(text []embed.Feature, route routing.Route) float64 {
	if len(w) == 0 {
		return 0
	}
	slot := slotOf(route)
	var sum float32
	for _, f := range text {
		sum += f.Weight * float32(int16(binary.LittleEndian.Uint16(w.weight(f, slot))))
	}
	return float64(sum) / unit
}

// move adds step to a text's lean.
func (w *wording) move(text []embed.Feature, route routing.Route, step float64) {
	if step == 0 {
		return
	}
	if len(*w) == 0 {
		*w = make(wording, wordingBytes)
	}
	slot := slotOf(route)
	for _, f := range text {
		weight, by := w.weight(f, slot), int16(math.Round(step*float64(f.Weight)*unit))
		binary.LittleEndian.PutUint16(weight, binary.LittleEndian.Uint16(weight)+uint16(by))
	}
}

// learn replaces the one step that a task's cell has made, given the counts of
// all other tasks in that cell. So repeats count once, and a task that is
// forgotten leaves no trace.
func (w *wording) learn(task string, own *cell, others counts) {
	teaches := task != "" && own.stage == 0 && own.Verdicts() > 0 && others.Verdicts() >= settled
	if !teaches && own.step == 0 {
		return
	}
	text := features(task)
	w.move(text, own.route, -own.step)
	own.step = 0
	if teaches {
		usual := math.Log((others.Successes + 1) / (others.Failures + 1))
		seen := own.once()
		own.step = learningRate * (seen.Successes - seen.Verdicts()*routing.Chance(usual+w.lean(text, own.route)))
		w.move(text, own.route, own.step)
	}
}
