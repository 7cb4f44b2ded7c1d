package trajectories

// Counts says how many attempts succeeded and how many failed. Those with an
// unknown outcome are in neither number.
type Counts struct {
	Successes int `json:"successes"`
	Failures  int `json:"failures"`
}

// CountOutcomes counts the verdicts of some trajectories.
func CountOutcomes(ts []Trajectory) Counts {
	var c Counts
	for i := range ts {
		c.Count(ts[i].Verdict.Outcome)
	}
	return c
}

// Count adds one outcome.
func (c *Counts) Count(o Outcome) {
	switch o {
	case Success:
		c.Successes++
	case Failure:
		c.Failures++
	}
}

// Plus returns the sum of c and d.
func (c Counts) Plus(d Counts) Counts {
	return Counts{Successes: c.Successes + d.Successes, Failures: c.Failures + d.Failures}
}

// Minus returns c without d.
func (c Counts) Minus(d Counts) Counts {
	return Counts{Successes: c.Successes - d.Successes, Failures: c.Failures - d.Failures}
}

// Judged returns how many attempts have a verdict.
func (c Counts) Judged() int { return c.Successes + c.Failures }

// SuccessRate returns the share of verdicts that are successes, or 0 if there is none.
func (c Counts) SuccessRate() float64 { return float64(c.Successes) / float64(max(c.Judged(), 1)) }
