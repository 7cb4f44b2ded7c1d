package eval

import (
	"context"
	"math"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
	cues "example.com/router/trajectories/feedback"
)

// Phases is the report on labelled prompts.
type Phases struct {
	Prompts       int         `json:"prompts"`
	Conversations int         `json:"conversations"`
	Cold          Reading     `json:"cold"`    // with an empty bank
	Learned       Reading     `json:"learned"` // after learning the labels of other conversations
	Corrections   Corrections `json:"corrections"`
	Bills         []Bill      `json:"bills"`
}

// A Reading says how well phases were read from prompts.
type Reading struct {
	Right     Figure `json:"right"` // abstaining is wrong
	Abstained Figure `json:"abstained"`
	// Slighted is the share of plan, reflect and judge prompts routed as mechanical.
	Slighted Figure `json:"slighted"`
	// Miscalibration is the mean distance between confidence and the share that is
	// right, over the answers, in bands of confidence a tenth wide.
	Miscalibration Figure `json:"miscalibration"`
}

// Corrections says how well prompts that correct the turn before are recognised.
type Corrections struct {
	Precision Figure `json:"precision"`
	Recall    Figure `json:"recall"`
}

// A guess is the router's answer for a prompt, beside the label.
type guess struct {
	routing.Answer
	label    routing.Phase
	want     routing.Phase // the true phase; it differs from the label for a prompt that carries on
	previous routing.Phase // the true phase of the turn before
}

// right reports whether the answer is the true phase. No phase is right only for a prompt
// that carries on from a rote step, whose phase is never inherited.
func (g guess) right() bool {
	return g.Phase == g.want && (g.Phase != "" || g.previous == routing.Mechanical)
}

// Prompts measures phases, corrections and cost on labelled prompts.
func Prompts(ctx context.Context, prompts []Prompt, o Options) (*Phases, error) {
	talks := conversations(prompts)
	p := &Phases{Prompts: len(prompts), Conversations: len(talks), Corrections: corrections(o, talks)}
	cold, err := inLabs(ctx, o, o.Policy, 1, func(ctx context.Context, l lab, _ int) ([][]guess, error) {
		bills, err := l.bills(ctx, o, talks)
		if err != nil {
			return nil, err
		}
		p.Bills = bills
		return l.guess(ctx, talks)
	})
	if err != nil {
		return nil, err
	}
	learned, err := inLabs(ctx, o, o.Policy, folds, func(ctx context.Context, l lab, run int) ([][]guess, error) {
		train, test := o.split(len(talks), run)
		if err := l.teach(ctx, slices.Concat(pick(talks, train)...)); err != nil {
			return nil, err
		}
		return l.guess(ctx, pick(talks, test))
	})
	if err != nil {
		return nil, err
	}
	p.Cold = reading(o, cold[0])
	p.Learned = reading(o, slices.Concat(learned...))
	return p, nil
}

// teach records the phases of prompts, and consolidates, which refits the model.
func (l lab) teach(ctx context.Context, prompts []Prompt) error {
	var records []trajectories.Trajectory
	for _, prompt := range prompts {
		records = append(records, trajectories.Trajectory{
			Kind: trajectories.KindTurn, Task: prompt.Text, Project: project,
			Phase: prompt.Phase, PhaseSource: trajectories.PhaseRecorded,
		})
	}
	if _, err := l.bank.Record(ctx, records...); err != nil {
		return err
	}
	_, err := l.bank.Consolidate(ctx)
	return err
}

// conversations groups prompts. One that names no conversation is its own.
func conversations(prompts []Prompt) (talks [][]Prompt) {
	places := map[string]int{}
	for _, p := range prompts {
		if _, seen := places[p.Conversation]; !seen || p.Conversation == "" {
			places[p.Conversation] = len(talks)
			talks = append(talks, nil)
		}
		place := places[p.Conversation]
		talks[place] = append(talks[place], p)
	}
	return talks
}

func pick[T any](all []T, places []int) (picked []T) {
	for _, i := range places {
		picked = append(picked, all[i])
	}
	return picked
}

// guess routes each prompt, told the true phase of the turn before.
func (l lab) guess(ctx context.Context, talks [][]Prompt) ([][]guess, error) {
	guesses := make([][]guess, len(talks))
	for i, talk := range talks {
		var previous routing.Phase
		for _, p := range talk {
			d, err := l.decide(ctx, routing.Request{Task: p.Text, Scope: routing.MainLoop, Previous: previous})
			if err != nil {
				return nil, err
			}
			want := routing.Query{Previous: previous}.Settle(p.Phase)
			guesses[i] = append(guesses[i], guess{Answer: d.Answer, label: p.Phase, want: want, previous: previous})
			previous = want
		}
	}
	return guesses, nil
}

func reading(o Options, guesses [][]guess) Reading {
	demanding := []routing.Phase{routing.Plan, routing.Reflect, routing.Judge}
	return Reading{
		Right:     share(o.random(0), guesses, func(g guess) (bool, bool) { return g.right(), true }),
		Abstained: share(o.random(0), guesses, func(g guess) (bool, bool) { return g.Phase == "", true }),
		Slighted: share(o.random(0), guesses, func(g guess) (bool, bool) {
			return g.Phase == routing.Mechanical, slices.Contains(demanding, g.label)
		}),
		Miscalibration: bootstrap(o.random(0), guesses, miscalibration),
	}
}

func miscalibration(talks [][]guess) float64 {
	const bands = 10
	var excess [bands]float64
	var answers, distance float64
	for _, g := range slices.Concat(talks...) {
		if g.Phase != "" {
			excess[min(int(g.Confidence*bands), bands-1)] += g.Confidence - one(g.right())
			answers++
		}
	}
	for _, e := range excess {
		distance += math.Abs(e)
	}
	return distance / max(answers, 1)
}

// corrects reports whether the router takes a turn for a correction.
func corrects(talk []Prompt, turn int) bool {
	return turn > 0 && cues.Read(talk[turn].Text) == cues.Correction
}

func corrections(o Options, talks [][]Prompt) Corrections {
	type flag struct{ raised, due bool }
	flags := make([][]flag, len(talks))
	for i, talk := range talks {
		for turn, p := range talk {
			flags[i] = append(flags[i], flag{raised: corrects(talk, turn), due: p.Correction})
		}
	}
	return Corrections{
		Precision: share(o.random(0), flags, func(f flag) (bool, bool) { return f.due, f.raised }),
		Recall:    share(o.random(0), flags, func(f flag) (bool, bool) { return f.raised, f.due }),
	}
}
