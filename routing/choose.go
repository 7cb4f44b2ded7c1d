package routing

import (
	"fmt"
	"slices"
)

// How much evidence it takes to leave the built-in table.
const (
	enoughToTry   = 2    // verdicts on a route, for it to count as tried
	enoughToSave  = 4    // verdicts on a cheaper route, to move a whole phase down to it
	enoughToSpend = 8    // verdicts on a dearer route, to prefer it to a default that has not failed
	clearLead     = 0.5  // standard errors by which a route must lead where it or its rival is untried
	reliable      = 0.75 // the chance of success below which a route counts as failing
)

// stakes is all that bears on a choice besides the estimates.
type stakes struct {
	worth    float64 // of solving the task, in USD
	explore  bool
	mainLoop bool
	baseline Route   // what is sent if the choice abstains
	table    Effort  // the phase's own, before any limit on guesses
	failed   []Route // attempts at this task that have failed
	support  Support
	catalog  Catalog
	task     string
	carried  func(Route) float64 // how many times dearer the context makes a route
	toll     func(Route) float64 // USD of prompt cache lost by going to a route
}

// A choice is the pick among estimates.
type choice struct {
	route    Route // zero to abstain
	reason   string
	explored bool
	chance   float64
	ranking  []Candidate // best first
}

// choose picks the estimate of the best expected value. It abstains unless
// there is evidence, or a failure to answer.
func choose(estimates []Estimate, s stakes) choice {
	options := appraise(estimates, s)
	var c choice
	switch {
	case len(s.failed) > 0:
		c = escalate(options, s)
	case s.support.informed():
		c = firstAttempt(options, s)
	case s.support == Support{}:
		c = choice{reason: "no outcomes bear on this task", chance: 1}
	case s.support.Phase.oneSided():
		c = choice{reason: "only failures get noticed in such work, and they are rare", chance: 1}
	default:
		c = choice{reason: "too few outcomes bear on this task", chance: 1}
	}
	for _, o := range options {
		c.ranking = append(c.ranking, o.Candidate)
	}
	return c
}

// firstAttempt picks the best route that evidence supports, or now and then one
// that may be better still.
func firstAttempt(options []option, s stakes) choice {
	best, found := bestSupported(options, s)
	if !found {
		return choice{reason: "no route has been tried enough", chance: 1}
	}
	c := choice{route: best.Route, reason: "the best expected value", chance: 1}
	if best.Route != options[0].Route {
		c.reason += " that outcomes support"
	}
	c.reason += fmt.Sprintf(": %.0f%% success for about %s", 100*best.Success, dollars(best.Cost))
	if best.Route == s.baseline && (!best.tried() || best.Route != options[0].Route) {
		c.route, c.reason = Route{}, "outcomes show no clearly better route than the default"
	}
	return explore(c, best, options, s)
}

// bestSupported returns the option of the highest value among those that may
// replace the baseline, or else the baseline.
func bestSupported(options []option, s stakes) (best option, found bool) {
	at := slices.IndexFunc(options, func(o option) bool { return o.Route == s.baseline })
	if at < 0 {
		return first(options, option.tried)
	}
	baseline := options[at]
	if !s.support.broad() {
		// All that is known is about this very task: keep to what has worked on it.
		works := func(o option) bool {
			surer := baseline.tried() && o.Success > baseline.Success+tolerated
			proven := o.Success >= reliable && (o.Cost <= baseline.Cost || o.Evidence >= enoughToSpend)
			return o.tried() && (proven || surer) && (o.toll <= baseline.toll || o.Value > baseline.Value)
		}
		if proven, ok := first(options, works); ok {
			return proven, true
		}
	}
	if better, ok := first(options[:at], func(o option) bool { return o.mayReplace(baseline, s) }); ok {
		return better, true
	}
	if baseline.tried() && baseline.Success < 1-reliable && s.support.Close.oftenFail() {
		// Where every route looks hopeless the cheapest wins on value, but the one
		// thing known is that the baseline does not do this task.
		if other, ok := first(options, func(o option) bool { return o.Cost > baseline.Cost && o.Success > baseline.Success }); ok {
			return other, true
		}
	}
	return baseline, true
}

// mayReplace reports whether there is evidence enough to trust o's lead over the
// baseline. A step down takes verdicts on that very route, and a step up to an
// untried one takes a baseline that is seen to fail.
func (o option) mayReplace(baseline option, s stakes) bool {
	switch down := o.Cost < baseline.Cost && o.Success < baseline.Success; {
	case down && s.support.broad() && o.Evidence < enoughToSave:
		return false
	case o.tried():
		return baseline.tried() || o.clearlyBeats(baseline)
	}
	failing := baseline.tried() && baseline.Success < reliable && (s.support.Phase.oftenFail() || s.support.Close.oftenFail())
	return failing && o.Success > baseline.Success && o.clearlyBeats(baseline)
}

func (e Estimate) tried() bool { return e.Evidence >= enoughToTry }

func first(options []option, ok func(option) bool) (option, bool) {
	if i := slices.IndexFunc(options, ok); i >= 0 {
		return options[i], true
	}
	return option{}, false
}

// dollars shows cents, or two digits of an amount that is less than ten of them.
func dollars(usd float64) string {
	if usd < 0.1 {
		return fmt.Sprintf("$%.2g", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
