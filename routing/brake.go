package routing

import "time"

const (
	// nearlyUsed is the share of a limit above which nothing is lifted at any pace.
	nearlyUsed = 0.8
	// paceKnown is the share of a limit that must be used before its pace is
	// trusted. The first busy minutes of a window say little of the rest.
	paceKnown = 0.25
)

// A UsageLimit is one of a subscription's limits, such as that for five hours.
type UsageLimit struct {
	Used     float64       // the share, from 0 to 1
	Window   time.Duration // over which use is counted; 0 if unknown
	ResetsIn time.Duration // 0 if unknown
}

// RunsOutIn returns how long the limit will last at the pace so far. It reports
// false if the limit will be reset before then, or if the pace is unknown.
func (l UsageLimit) RunsOutIn() (time.Duration, bool) {
	elapsed := l.Window - l.ResetsIn
	if l.ResetsIn <= 0 || elapsed <= 0 || l.Used <= 0 {
		return 0, false
	}
	lasts := float64(elapsed) * max(1-l.Used, 0) / l.Used
	if lasts >= float64(l.ResetsIn) {
		return 0, false
	}
	return time.Duration(lasts), true
}

// A Brake holds back what the router spends by itself. It never touches a pin, a
// declaration or the user's own tables. The zero value is none.
type Brake string

// The brakes, lightest first. Each stops lifts above the session's own route, and trials.
const (
	BrakeAllowance Brake = "allowance" // lifts and trials have cost all that they may
	BrakeLifts     Brake = "lifts"     // a limit is nearly used up, or on course to run out
	BrakeRoutine   Brake = "routine"   // it is both, so routine work also goes a level down
)

// String says in one sentence what the brake does, and why.
func (b Brake) String() string {
	switch b {
	case "":
		return ""
	case BrakeRoutine:
		return b.cause() + ", so routine work goes one level of effort down; pins still hold"
	}
	return b.cause() + ", so the router lifts nothing by itself; pins still hold"
}

func (b Brake) cause() string {
	switch b {
	case BrakeAllowance:
		return "this week's allowance for lifts and trials is spent"
	case BrakeRoutine:
		return "a rate limit is about to run out"
	}
	return "a rate limit is running low"
}

// brake returns the heaviest brake that a request calls for.
func (req Request) brake() Brake {
	var brake Brake
	if req.AllowanceSpent {
		brake = BrakeAllowance
	}
	for _, limit := range req.Limits {
		_, runsOut := limit.RunsOutIn()
		switch {
		case runsOut && limit.Used > nearlyUsed:
			return BrakeRoutine
		case runsOut && limit.Used >= paceKnown, limit.Used > nearlyUsed:
			brake = BrakeLifts
		}
	}
	return brake
}
