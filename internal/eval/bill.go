package eval

import (
	"context"

	"example.com/router/routing"
)

// A Bill estimates what prompts cost in a routed session with an empty bank,
// as a share of the same session unrouted. Every turn is taken to be of one size,
// and is priced by the catalogue's index for its effort.
type Bill struct {
	Session routing.Effort `json:"session"`
	// ByPhase routes each prompt by its phase alone, and Escalating also escalates
	// after each prompt that reads as a correction, as a session does.
	ByPhase    Figure `json:"byPhase"`
	Escalating Figure `json:"escalating"`
}

func (l lab) bills(ctx context.Context, o Options, talks [][]Prompt) (bills []Bill, err error) {
	for _, effort := range []routing.Effort{routing.Medium, routing.High, routing.XHigh} {
		b := Bill{Session: effort}
		if b.ByPhase, err = l.bill(ctx, o, talks, effort, false); err != nil {
			return nil, err
		}
		if b.Escalating, err = l.bill(ctx, o, talks, effort, true); err != nil {
			return nil, err
		}
		bills = append(bills, b)
	}
	return bills, nil
}

func (l lab) bill(
	ctx context.Context, o Options, talks [][]Prompt, effort routing.Effort, escalating bool,
) (Figure, error) {
	session := routing.Route{Model: l.policy.Resolve(l.policy.Defaults.Unrouted.Model), Effort: effort}
	costs := make([][]float64, len(talks))
	for i, talk := range talks {
		req := routing.Request{Scope: routing.MainLoop, Unrouted: session}
		for turn, p := range talk {
			if !escalating || !corrects(talk, turn) {
				req.Failed = nil
			}
			req.Task = p.Text
			d, err := l.decide(ctx, req)
			if err != nil {
				return Figure{}, err
			}
			costs[i] = append(costs[i], l.policy.Catalog.TypicalCost(d.Route, 0))
			req.Previous = d.Phase
			req.Failed = append(req.Failed, d.Route) // should the next prompt correct it
		}
	}
	unrouted := l.policy.Catalog.TypicalCost(session, 0)
	return ratio(o.random(0), costs, func(cost float64) (float64, float64) { return cost, unrouted }), nil
}
