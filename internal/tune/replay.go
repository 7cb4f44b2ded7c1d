package tune

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/session"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// A replay takes each task in turn through the baseline and every setting.
type replay struct {
	tuner   Tuner
	request Request
	pricer  *pricer
	past    *past
	ttl     time.Duration // of the baseline's cache

	arms     []*arm
	sessions map[string]*replayedSession // those that have more to come
	agents   map[string]session.Spawn    // by type, what the host says of a sub-agent
	sums     Result
}

// A replayedSession is one session, under the baseline and every setting.
type replayedSession struct {
	conversation conversation
	unrouted     promptCache
	asRun        promptCache
	routed       []*routedSession // one for each arm
	hindsights   []*hindsight     // one for each of Result.Hindsight

	lastTurn  *task
	unlearned []*task // whose verdicts may still depend on the next prompt
}

func newReplay(t Tuner, req Request, baseline routing.Route, ttl time.Duration, ratios []Ratio) *replay {
	r := &replay{
		tuner:   t,
		request: req,
		pricer: &pricer{
			catalog:  t.Config.Catalog,
			prices:   ledger.NewPrices(t.Config.Catalog),
			ratios:   ratios,
			baseline: baseline,
			unpriced: map[routing.Model]bool{},
		},
		past:     &past{},
		ttl:      ttl,
		sessions: map[string]*replayedSession{},
		agents:   map[string]session.Spawn{},
		sums: Result{
			Baseline:  Baseline{Route: baseline, Cache: cacheName(ttl)},
			Hindsight: []Bound{},
			Measured:  ratios,
			Unpriced:  []routing.Model{},
		},
	}
	if req.latest == 0 {
		r.sums.Hindsight = []Bound{{Name: switchSetting}, {Name: switchAndWarmth}}
	}
	for _, setting := range Settings() {
		if r.wants(setting) {
			r.arms = append(r.arms, r.newArm(setting))
		}
	}
	return r
}

// wants reports whether a setting is worth replaying. A brief answer has time only
// for those that are likely to be recommended.
func (r *replay) wants(s Setting) bool {
	hasHour := r.ttl == ledger.LongCache
	if r.request.latest == 0 {
		return !s.HourCache || !hasHour
	}
	keepsWarm := s.Config[keyKeepWarm] == true
	return !s.HourCache && !s.risksSuccess() && (!keepsWarm || !hasHour)
}

func (r *replay) newArm(setting Setting) *arm {
	a := &arm{
		Option:     Option{Setting: setting, InForce: setting.inForce(r.tuner.Config)},
		config:     setting.over(r.tuner.Config),
		ttl:        r.ttl,
		allowances: map[time.Time]ledger.Allowance{},
	}
	a.config.Enabled = true
	a.config.Verbose = false
	a.config.Spinner = false
	if setting.HourCache {
		a.ttl = ledger.LongCache
	}
	if r.request.Turns {
		a.Turns = []Turn{}
	}
	return a
}

func (r *replay) newSession(project string) *replayedSession {
	fresh := promptCache{ttl: r.ttl, sharedOn: r.pricer.baseline.Model}
	s := &replayedSession{unrouted: fresh}
	for _, a := range r.arms {
		s.routed = append(s.routed, a.newSession(r.past, r.pricer, project))
	}
	for _, bound := range r.sums.Hindsight {
		h := &hindsight{pricer: r.pricer, keepWarm: bound.Name == switchAndWarmth, paths: []path{{cache: fresh}}}
		s.hindsights = append(s.hindsights, h)
	}
	r.sums.Sessions++
	return s
}

// play replays the next bill.
func (r *replay) play(ctx context.Context, billed reasoningbank.Billed) (err error) {
	r.past.reach(billed.Time)
	s := r.sessions[billed.Session]
	if s == nil && billed.Kind.IsWork() {
		s = r.newSession(billed.Project)
		r.sessions[billed.Session] = s
	}
	switch billed.Kind {
	case ledger.Turn:
		err = r.playTurn(ctx, s, newTask(billed, &s.conversation))
	case ledger.Agent:
		err = r.playAgent(ctx, s, newTask(billed, &conversation{}))
	case ledger.Rehearsal:
		_, ended := billed.Span()
		r.past.later(ended, func() { r.past.learn(*billed.Task) })
	}
	if s != nil && billed.Last {
		r.endSession(ctx, s)
		delete(r.sessions, billed.Session)
	}
	return err
}

func (r *replay) playTurn(ctx context.Context, s *replayedSession, t *task) error {
	r.chargeAsides(t)
	if len(t.steps) == 0 {
		return nil
	}
	baseline := r.pricer.baseline
	r.sums.Baseline.MainCost += r.pricer.likely(t, baseline, baseline, &s.unrouted)
	r.replayAsRun(t, &s.asRun)
	for _, routed := range s.routed {
		turn, err := routed.turn(ctx, t)
		if err != nil {
			return err
		}
		if r.request.Turns {
			routed.arm.Turns = append(routed.arm.Turns, turn)
		}
		for i, bound := range r.sums.Hindsight {
			if bound.Name == routed.arm.Name {
				s.hindsights[i].turn(t, allowedRoutes(routed.arm.config.Policy, baseline, turn))
			}
		}
	}
	r.remember(s, t)

	r.sums.Turns++
	r.sums.To = t.Time
	if r.sums.From.IsZero() {
		r.sums.From = t.Time
	}
	return nil
}

// remember lets later decisions know of a turn's size once it has ended, and of the
// outcomes that its prompt has settled.
func (r *replay) remember(s *replayedSession, t *task) {
	for _, earlier := range s.unlearned {
		if earlier.ended().Before(t.Time) {
			r.past.learn(*earlier.Task)
		}
	}
	var previous routing.Phase
	if s.lastTurn != nil {
		previous = s.lastTurn.Phase
	}
	if habit, ok := t.Habit(previous); ok {
		r.past.later(t.ended(), func() { r.past.habits.Observe(habit) })
	}
	s.lastTurn = t
	s.unlearned = []*task{t}
}

func (r *replay) playAgent(ctx context.Context, s *replayedSession, t *task) error {
	r.chargeAsides(t)
	if len(t.steps) == 0 {
		return nil
	}
	spawn := r.spawnOf(s, t)
	unrouted := r.tuner.Config.Canonical(spawn.Explicit.Or(spawn.Unrouted))
	r.sums.Baseline.Cost += r.pricer.likely(t, unrouted, unrouted, agentCache(unrouted))
	r.replayAsRun(t, &promptCache{})
	for _, routed := range s.routed {
		if err := routed.agent(ctx, t, spawn, unrouted); err != nil {
			return err
		}
	}
	s.unlearned = append(s.unlearned, t)
	return nil
}

// spawnOf returns the event that starts a sub-agent. If it did not take its session's
// model then, someone had named one, and it keeps that.
func (r *replay) spawnOf(s *replayedSession, t *task) session.Spawn {
	spawn, known := r.agents[t.Task.Agent]
	if !known {
		spawn.Agent, spawn.Explicit = r.tuner.Agent(t.Task.Agent)
		r.agents[t.Task.Agent] = spawn
	}
	spawn.Call = t.ID
	spawn.Task = t.Task.Task
	spawn.Unrouted = r.pricer.baseline
	if s.lastTurn != nil && t.unroutedModel() != s.lastTurn.unroutedModel() {
		spawn.Explicit.Model = t.unroutedModel()
	}
	return spawn
}

// chargeAsides adds the requests that no setting changes to every total.
func (r *replay) chargeAsides(t *task) {
	for _, request := range t.asides {
		usd := r.pricer.aside(t, request)
		r.sums.Baseline.Cost += usd
		for _, a := range r.arms {
			a.agents.add(certain(usd))
		}
		recorded := r.pricer.request(request.Route.Model, request.Usage)
		r.sums.AsRun.Recorded += recorded
		r.sums.AsRun.Replayed += recorded
	}
}

// replayAsRun sends a task through the simulated cache on its recorded routes.
func (r *replay) replayAsRun(t *task, cache *promptCache) {
	for i := range t.steps {
		s := &t.steps[i]
		cache.ttl = s.recordedTTL
		cache.sharedOn = s.Route.Model
		usage, _ := cache.send(s, r.pricer.cachedAs(s.Route))
		rates := r.pricer.prices.Rates(ledger.TariffOf(s.Route.Model, usage))
		r.sums.AsRun.Recorded += rates.Cost(new(ledger.AmountsOf(s.Usage)))
		r.sums.AsRun.Replayed += rates.Cost(new(ledger.AmountsOf(usage)))
	}
}

// endSession takes the session to have been left open, so that keepWarm pays for every
// refresh that it would have made in vain.
func (r *replay) endSession(ctx context.Context, s *replayedSession) {
	for _, routed := range s.routed {
		routed.idleUntil(ctx, routed.refreshAt.Add(day))
	}
	for i, h := range s.hindsights {
		r.sums.Hindsight[i].MainCost += h.paths[0].cost
	}
}

func (r *replay) result() Result {
	result := r.sums
	baseline := &result.Baseline
	baseline.Cost += baseline.MainCost
	for _, a := range r.arms {
		total := a.main
		total.add(a.agents)
		a.Cost = total.likely
		a.Change = change(total.likely, baseline.Cost)
		a.MainCost = a.main.likely
		a.MainChange = change(a.main.likely, baseline.MainCost)
		a.MoreSteps = change(total.moreSteps, baseline.Cost)
		a.EffortSteps = change(total.effortSteps, baseline.Cost)
		result.Options = append(result.Options, a.Option)
	}
	for i, bound := range result.Hindsight {
		result.Hindsight[i].MainChange = change(bound.MainCost, baseline.MainCost)
	}
	if result.Turns > 0 {
		result.Recommended = recommend(result.Options)
	}
	result.Estimated = r.pricer.prices.Rates(ledger.Tariff{Model: baseline.Model}).Estimated
	result.Unpriced = append(result.Unpriced, slices.Sorted(maps.Keys(r.pricer.unpriced))...)
	return result
}

func change(cost, baseline float64) float64 {
	if baseline == 0 {
		return 0
	}
	return cost/baseline - 1
}
