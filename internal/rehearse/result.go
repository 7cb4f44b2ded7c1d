package rehearse

import (
	"fmt"
	"time"

	"example.com/router/routing"
)

// Caveat goes with every result.
const Caveat = "These tasks come with their tests, which makes them easier than real ones."

const (
	// fewestPairs is how many tasks two routes must share for anything to be said.
	fewestPairs = 5
	// asGood is the largest shortfall, as a share of tasks, that passes for as good.
	asGood = 0.15
)

// A Result is what a run has found, along with all that earlier runs found of the
// same tasks and routes. Money is list price in USD.
type Result struct {
	Project string   `json:"project"`
	Notes   []string `json:"notes"`

	Commits    int            `json:"commits"`    // that were looked at
	Candidates int            `json:"candidates"` // of those, that change source and tests
	Checked    int            `json:"checked"`    // of those, on which the check was run
	Dropped    map[string]int `json:"dropped"`    // of those, by the reason
	Tasks      []Task         `json:"tasks"`

	Routes   []RouteResult `json:"routes"`   // the others are compared with the first
	Estimate float64       `json:"estimate"` // of what the attempts that are still to make would cost

	Attempts   int     `json:"attempts"`  // that this run made
	NoVerdict  int     `json:"noVerdict"` // of those
	Spent      float64 `json:"spent"`     // by this run
	Stopped    string  `json:"stopped,omitempty"`
	Conclusion string  `json:"conclusion,omitempty"`
}

// A RouteResult is how one route has done.
type RouteResult struct {
	routing.Route
	Tried         int     `json:"tried"` // tasks with a verdict
	Solved        int     `json:"solved"`
	Cost          float64 `json:"cost"`
	CostPerSolved float64 `json:"costPerSolved"` // 0 if it solved none
	Seconds       float64 `json:"seconds"`       // for a task, on average

	// Against the first route, on the tasks that both have tried.
	Pairs     int       `json:"pairs"`
	Lead      *Interval `json:"lead,omitempty"` // in the share of tasks solved
	CostRatio *Interval `json:"costRatio,omitempty"`
	TimeRatio *Interval `json:"timeRatio,omitempty"`
}

func (s scores) results(routes []routing.Route) []RouteResult {
	results := make([]RouteResult, len(routes))
	for i, route := range routes {
		r := RouteResult{Route: route, Tried: len(s[i])}
		var took time.Duration
		for _, o := range s[i] {
			r.Cost += o.cost
			took += o.took
			if o.solved {
				r.Solved++
			}
		}
		r.Seconds = took.Seconds() / float64(max(r.Tried, 1))
		if r.Solved > 0 {
			r.CostPerSolved = r.Cost / float64(r.Solved)
		}
		if lead, pairs := s.lead(i, 0); i > 0 && pairs > 0 {
			r.Pairs = pairs
			r.Lead = &lead
			r.CostRatio = s.ratio(i, 0, func(o outcome) float64 { return o.cost })
			r.TimeRatio = s.ratio(i, 0, func(o outcome) float64 { return o.took.Seconds() })
		}
		results[i] = r
	}
	return results
}

// conclude says in one sentence what the scores show.
func (s scores) conclude(routes []routing.Route) string {
	const tooFew = "There are too few tasks to tell."
	best, open := s.best(), s.unbeaten(fewestPairs)
	solved := s.results(routes)[best].Solved
	switch {
	case len(s[best]) < fewestPairs:
		return tooFew
	case solved == 0:
		return "No route solved any task."
	case len(routes) == 1:
		return fmt.Sprintf("%s solved %d of %d tasks.", routes[best].Short(), solved, len(s[best]))
	case len(open) == 1:
		return fmt.Sprintf("%s solves clearly more of these tasks than any other route.", routes[best].Short())
	}
	for _, route := range open {
		if saving, clearly := s.savesOverAll(route, open); clearly {
			return fmt.Sprintf("%s solves these tasks about as well as any other route, for at least %.0f%% less.",
				routes[route].Short(), 100*saving)
		}
	}
	return tooFew
}

// savesOverAll reports whether a route is clearly cheaper than each of some others, and
// clearly about as good. It returns the least share that it saves.
func (s scores) savesOverAll(route int, others []int) (saving float64, clearly bool) {
	saving = 1
	for _, other := range others {
		if other == route {
			continue
		}
		lead, pairs := s.lead(route, other)
		costs := s.ratio(route, other, func(o outcome) float64 { return o.cost })
		if pairs < fewestPairs || lead.Low < -asGood || costs == nil || costs.High >= 1 {
			return 0, false
		}
		saving = min(saving, 1-costs.High)
	}
	return saving, true
}
