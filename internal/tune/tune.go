// Package tune says what a user's own sessions would have cost under each setting.
//
// It replays the ledger in the order of time. Each setting has sessions of its own,
// which the real engine routes, and each model's prompt cache is simulated request by
// request. A decision sees only what had happened by its time. Every figure is an
// estimate at list price, in USD.
package tune

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// A Tuner replays the sessions in a bank.
type Tuner struct {
	Bank   *reasoningbank.Bank
	Config config.Config
	Saved  routing.Route // what a new session of the user's starts on

	// Agent describes a type of sub-agent, and returns the route that is fixed for it.
	Agent func(agentType string) (routing.Agent, routing.Route)
}

// For returns the tuner of an engine's user.
func For(ctx context.Context, e *engine.Engine) (Tuner, error) {
	c, err := e.Config()
	if err != nil {
		return Tuner{}, err
	}
	bank, err := e.Bank(ctx)
	agent := func(agentType string) (routing.Agent, routing.Route) { return e.Host.Agent(agentType, e.Place()) }
	return Tuner{Bank: bank, Config: c, Saved: e.SavedRoute(), Agent: agent}, err
}

// A Request says what to replay. Its zero value replays all, on the user's own baseline.
type Request struct {
	ledger.Filter
	Route routing.Route // of the baseline; an empty part is the user's own
	Cache time.Duration // the lifetime of the baseline's prompt cache; 0 for the user's own
	Turns bool          // list each turn of each option

	latest int // if above zero, replay only so many bills, and only as far as a recommendation needs
}

// A Result compares the options with the baseline.
type Result struct {
	Turns    int       `json:"turns"` // of main loops
	Sessions int       `json:"sessions"`
	From     time.Time `json:"from,omitzero"`
	To       time.Time `json:"to,omitzero"`

	Baseline    Baseline `json:"baseline"`
	Options     []Option `json:"options"`
	Recommended string   `json:"recommended"` // the name of an option; empty if there are no turns

	Hindsight []Bound         `json:"hindsight"`
	AsRun     AsRun           `json:"asRun"`
	Measured  []Ratio         `json:"measured"`  // the ratios that the costs rest on
	Estimated bool            `json:"estimated"` // the baseline is priced like another model of its family
	Unpriced  []routing.Model `json:"unpriced"`  // models of sub-agents and advisors that every figure leaves out
}

// A Baseline is the same work with no router.
type Baseline struct {
	routing.Route
	Cache    string  `json:"cache"` // 5m or 1h
	Cost     float64 `json:"cost"`
	MainCost float64 `json:"mainCost"` // without sub-agents
}

// An Option is the same work under one setting. Each change is a signed share of the
// baseline's cost.
type Option struct {
	Setting
	Cost       float64 `json:"cost"`
	Change     float64 `json:"change"`
	MainCost   float64 `json:"mainCost"`
	MainChange float64 `json:"mainChange"`

	// MoreSteps is the change if a cheaper model needs 30% more steps, and EffortSteps
	// the change if effort alters the number of steps as well as what is written.
	MoreSteps   float64 `json:"changeWithMoreSteps"`
	EffortSteps float64 `json:"changeWithEffortSteps"`

	Moved     int `json:"moved"`   // turns on another model
	Lifted    int `json:"lifted"`  // turns on the baseline's model at a higher effort
	Lowered   int `json:"lowered"` // and at a lower one
	Agents    int `json:"agents"`  // sub-agents on another route
	Refreshes int `json:"refreshes"`

	InForce bool   `json:"inForce"` // it is what the config says now
	Turns   []Turn `json:"turns,omitzero"`
}

// A Turn is how one turn of a main loop was routed.
type Turn struct {
	Session string        `json:"session"`
	Time    time.Time     `json:"time"`
	Phase   routing.Phase `json:"phase"`
	routing.Route
}

// A Bound is the least that an option's main loop could have cost, had every later
// turn and pause been known.
type Bound struct {
	Name       string  `json:"name"`
	MainCost   float64 `json:"mainCost"`
	MainChange float64 `json:"mainChange"`
}

// AsRun checks the simulated cache, on the routes that the sessions really took.
type AsRun struct {
	Recorded float64 `json:"recorded"`
	Replayed float64 `json:"replayed"`
}

// ErrUnpriced is why there is no replay on a model whose price is unknown.
var ErrUnpriced = errors.New("has no known price, so no saving can be estimated: give one under catalog in the config")

// Run replays the sessions that a request selects.
func (t Tuner) Run(ctx context.Context, req Request) (Result, error) {
	route, cache, err := t.baseline(ctx, req)
	if err != nil {
		return Result{}, err
	}
	if _, priced := t.Config.Catalog.Lookup(route.Model); !priced {
		return Result{}, fmt.Errorf("%s %w", route.Model, ErrUnpriced)
	}
	ratios, err := t.measuredRatios(ctx, req.Project)
	if err != nil {
		return Result{}, err
	}
	r := newReplay(t, req, route, cache, ratios)
	for billed, err := range t.Bank.Itemised(ctx, req.Filter, req.latest) {
		if err != nil {
			return Result{}, err
		}
		if err := r.play(ctx, billed); err != nil {
			return Result{}, err
		}
	}
	return r.result(), nil
}

// Option returns the option with a name, and whether there is one.
func (r Result) Option(name string) (Option, bool) {
	for _, o := range r.Options {
		if o.Name == name {
			return o, true
		}
	}
	return Option{}, false
}
