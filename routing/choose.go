package routing

import (
	"fmt"
	"slices"
)

// How much evidence it takes to leave the built-in table.
const (
	enoughToTry   = 2    // verdicts on a route, for it to count as tried
	enoughToSave  = 4    // verdicts on a cheaper route, to move a whole phase down to it
	enoughToSpend = 8    // verdicts on a costlier route, to prefer it to a default that has not failed
	clearLead     = 0.5  // standard errors by which an untried route must lead
	reliable      = 0.75 // the chance of success below which a route counts as failing
)

// A choice is the pick among estimates.
type choice struct {
	route  Route // zero to abstain
	reason string
	trial  bool
	chance float64
}

func abstain(reason string) choice { return choice{reason: reason, chance: 1} }

// choose picks the option of the best expected value. It abstains unless there
// is evidence, or a failure to answer.
func choose(options []option, s situation) choice {
	if len(s.failed) == 0 && !s.support.informed() {
		return abstain(s.support.whyUninformed())
	}
	options = keep(options, func(o option) bool { return s.isBaseline(o) || s.mayPick(o.Route) })
	switch {
	case len(options) == 0:
		return abstain("no candidate is within the limits")
	case len(s.failed) > 0:
		return escalate(options, s)
	}
	return firstAttempt(options, s)
}

// firstAttempt picks the best route that evidence supports, or now and then one
// that may be better still.
func firstAttempt(options []option, s situation) choice {
	best, found := bestSupported(options, s)
	if !found {
		return abstain("no route has been tried enough")
	}
	reason := "the best expected value"
	if best.Route != options[0].Route {
		reason += " that outcomes support"
	}
	reason += fmt.Sprintf(": %.0f%% success for about %s", 100*best.Success, dollars(best.Cost))
	c := choice{route: best.Route, reason: reason, chance: 1}
	if baseline, ok := first(options, s.isBaseline); ok && baseline.seenToFail() && best.Route != s.baseline {
		c.reason = fmt.Sprintf("%s is seen to fail at such work; %s", s.baseline.Short(), reason)
	}
	if best.Route == s.baseline && (!best.tried() || best.Route != options[0].Route) {
		c = abstain("outcomes show no clearly better route than the default")
	}
	rivals := keep(options, func(o option) bool { return s.mayMove(best, o) })
	return orTrial(c, best, rivals, s)
}

// bestSupported returns the option of the highest value among those that may
// replace the baseline, or else the baseline.
func bestSupported(options []option, s situation) (best option, found bool) {
	at := slices.IndexFunc(options, s.isBaseline)
	if at < 0 {
		return first(options, option.tried)
	}
	baseline := options[at]
	if !s.support.broad() {
		// All that is known is about this very task: keep to what has worked on it.
		works := func(o option) bool {
			surer := baseline.tried() && o.Success > baseline.Success+tolerated
			proven := o.Success >= reliable && (o.Cost <= baseline.Cost || o.Evidence >= enoughToSpend)
			return o.tried() && (proven || surer)
		}
		if proven, ok := first(options, works); ok {
			return proven, true
		}
	}
	if better, ok := first(options[:at], func(o option) bool { return o.mayReplace(baseline, s) }); ok {
		return better, true
	}
	hopeless := baseline.Success < 1-reliable && baseline.Close.seenToFail()
	if hopeless || s.mainLoop && baseline.seenToFail() {
		// Where every route is expected to fail the cheapest wins on value, but the one
		// thing known is that the baseline does not do this work.
		stronger := func(o option) bool {
			return o.Cost > baseline.Cost && o.Success > baseline.Success && !o.seenToFail() && s.mayMove(baseline, o)
		}
		if other, ok := first(options, stronger); ok {
			return other, true
		}
	}
	return baseline, true
}

// mayReplace reports whether there is evidence enough to trust o's lead over the
// baseline. A step down takes verdicts on that very route, and a step up to an
// untried one takes a baseline that is seen to fail.
func (o option) mayReplace(baseline option, s situation) bool {
	down := o.Cost < baseline.Cost && o.Success < baseline.Success
	switch {
	case !s.mayMove(baseline, o):
		return false
	case down && s.support.broad() && o.Evidence < enoughToSave:
		return false
	case o.tried():
		return true
	}
	return baseline.seenToFail() && o.Success > baseline.Success && o.clearlyBeats(baseline)
}

// mayMove reports whether a first attempt may go from one route to another. A main
// loop never goes down to a route that is seen to fail. It goes up only from one,
// and by one level of effort unless the higher route has been tried.
func (s situation) mayMove(from, to option) bool {
	switch {
	case !s.mainLoop:
		return true
	case s.catalog.TypicalCost(to.Route, 0) <= s.catalog.TypicalCost(from.Route, 0):
		return !to.seenToFail()
	}
	return from.seenToFail() && (to.tried() || to.Effort.Rank() <= from.Effort.Rank()+1)
}

func (s situation) isBaseline(o option) bool { return o.Route == s.baseline }

func (e Estimate) tried() bool { return e.Evidence >= enoughToTry }

func (e Estimate) seenToFail() bool {
	return e.Success < reliable && (e.Phase.seenToFail() || e.Close.seenToFail())
}

func first(options []option, ok func(option) bool) (option, bool) {
	if i := slices.IndexFunc(options, ok); i >= 0 {
		return options[i], true
	}
	return option{}, false
}

func keep(options []option, ok func(option) bool) []option {
	return slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !ok(o) })
}

// dollars shows cents, or two digits of an amount that is less than ten of them.
func dollars(usd float64) string {
	if usd < 0.1 {
		return fmt.Sprintf("$%.2g", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
