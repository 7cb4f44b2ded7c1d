package trajectories_test

import (
	"fmt"

	"example.com/router/trajectories"
)

func ExampleVerdict_Weight() {
	for _, sign := range []trajectories.Sign{trajectories.SignChecks, trajectories.SignCommitted} {
		v := trajectories.Verdict{Outcome: trajectories.Success, By: trajectories.ByEvidence, Sign: sign}
		fmt.Println(sign, v.Weight(), v.Verified())
	}
	// Output:
	// checks 1 true
	// committed 0.6 false
}
