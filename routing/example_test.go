package routing_test

import (
	"context"
	"fmt"
	"log"

	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/routing"
)

func ExampleDecide() {
	d, err := routing.Decide(context.Background(), testpolicy.New(), nil, routing.Request{
		Task:     "find where sessions expire",
		Scope:    routing.SubAgent,
		Agent:    routing.Agent{Type: "Explore", Builtin: true},
		Explicit: routing.Route{Effort: routing.High},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Phase, d.Route)
	for _, rung := range d.Ladder {
		if rung.Won() {
			fmt.Printf("%s: %s\n", rung.Source, rung.Reason)
		}
	}
	// Output:
	// explore claude-sonnet-5-5@high
	// explicit: named by the caller
	// default: the built-in table for explore; effort lost to explicit
}
