package reasoningbank

import "example.com/router/trajectories"

// distill revises the lessons that a trajectory bears on. It is given the
// trajectory before and after a change, either of which may be nil.
func (tx *Tx) distill(was, now *trajectories.Trajectory) error {
	return nil
}
