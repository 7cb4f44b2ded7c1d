package routing

const (
	enoughTasks = 8 // distinct tasks with a verdict, to speak for their phase
	enoughClose = 3 // verdicts on close tasks, to speak for this one
)

// broad reports whether the task's whole phase has been seen enough to judge.
func (s Support) broad() bool { return s.Tasks >= enoughTasks && !s.Phase.oneSided() }

// informed reports whether outcomes bear on the task at all.
func (s Support) informed() bool {
	return s.broad() || s.Close.verdicts() >= enoughClose && !s.Close.oneSided()
}

// mostlyJudged reports whether such tasks usually get a verdict. Elsewhere the
// failures of a cheaper route would pass in silence.
func (s Support) mostlyJudged() bool {
	return s.Phase.verdicts()+s.Close.verdicts() >= s.Phase.Silent+s.Close.Silent
}

func (o Outcomes) verdicts() float64 { return o.Successes + o.Failures }

// oftenFail weighs the failures against all attempts, the silent ones included.
func (o Outcomes) oftenFail() bool { return o.Failures > (1-reliable)*(o.verdicts()+o.Silent) }

// oneSided reports whether the verdicts are a few complaints amid silence. Nobody
// praises a commit, so such verdicts say nothing of how often a route succeeds.
func (o Outcomes) oneSided() bool { return o.Failures > 2*o.Successes && !o.oftenFail() }
