package ledger_test

import (
	"fmt"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A bill holds quantities, so it follows a change of price.
func Example() {
	bill := ledger.Bill{Requests: []trajectories.Request{{
		Route: routing.Route{Model: "small"},
		Usage: routing.Usage{Tokens: routing.Tokens{Input: 50_000, Output: 10_000}},
	}}}
	for _, spec := range []routing.Spec{{Input: 2, Output: 10}, {Input: 1, Output: 5}} {
		prices := ledger.NewPrices(routing.Catalog{Specs: map[routing.Model]routing.Spec{"small": spec}})
		fmt.Printf("$%.2f\n", prices.Charge(&bill).Cost)
	}
	// Output:
	// $0.20
	// $0.10
}
