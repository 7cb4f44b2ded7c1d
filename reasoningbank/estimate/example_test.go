package estimate_test

import (
	"fmt"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/reasoningbank/estimate"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Failures on one task say much of a task like it, and little of any other.
func Example() {
	route := routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium}
	var pool estimate.Pool
	var tally estimate.Tally
	for range 20 {
		pool.Add(&tally, estimate.Attempt{Phase: routing.Implement, Route: route, Outcome: trajectories.Failure})
	}

	q := routing.Query{Routes: []routing.Route{route}, Catalog: models.Catalog()}
	for _, similarity := range []float64{0.8, 0.1} {
		near := []estimate.Neighbour{{Similarity: similarity, SameProject: true, Tally: tally}}
		estimates, _ := pool.Estimate(q, routing.Implement, near)
		fmt.Printf("similarity %.1f: success %.1f on %.0f verdicts\n", similarity, estimates[0].Success, estimates[0].Evidence)
	}
	// Output:
	// similarity 0.8: success 0.1 on 22 verdicts
	// similarity 0.1: success 0.5 on 2 verdicts
}
