package rehearse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/privacy"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories/project"
)

// The defaults of [Options].
const (
	DefaultCommits = 200
	DefaultTasks   = 20
	DefaultTimeout = 15 * time.Minute
)

// Options say what to rehearse. Only Budget is needed, and only to make attempts.
type Options struct {
	Routes  []string      // as MODEL[@EFFORT]
	Check   string        // by default the project's own
	Setup   string        // prepares a copy
	Commits int           // how many of the latest are looked at
	Tasks   int           // how many are enough
	Budget  float64       // a hard cap, in USD at list price
	Jobs    int           // attempts at once
	Timeout time.Duration // for an attempt, a check or the setup

	Progress func(stage string, done, total int)
}

// A Rehearsal is one run in one repository.
type Rehearsal struct {
	options    Options
	agent      Agent
	bank       *reasoningbank.Bank
	gate       *privacy.Gate
	policy     routing.Policy
	now        func() time.Time
	project    string
	repository repository

	routes      []routing.Route // as they were asked for
	candidates  []Task
	lastFailure string // of a check that should have passed
	budget      budget

	mu        sync.Mutex
	scores    scores
	result    Result
	unjudged  int     // attempts in a row with no verdict
	costliest float64 // of any request so far, in USD
}

// New prepares a rehearsal of the engine's project. It reads git, and runs nothing of
// the project's.
func New(ctx context.Context, e *engine.Engine, agent Agent, options Options) (*Rehearsal, error) {
	if err := e.MayRecord(); err != nil {
		return nil, err
	}
	c, err := e.Config()
	if err != nil {
		return nil, err
	}
	options.Commits = cmp.Or(options.Commits, DefaultCommits)
	options.Tasks = cmp.Or(options.Tasks, DefaultTasks)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.Jobs = max(options.Jobs, 1)
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	setup := e.Host.Setup(c, e.Place())
	top, _ := project.Checkout(e.Dir)
	r := &Rehearsal{
		options:    options,
		agent:      agent,
		gate:       e.Gate(),
		policy:     setup.Policy,
		now:        e.Now,
		project:    e.Project(),
		repository: repository{top},
		budget:     budget{limit: options.Budget},
		result:     Result{Project: e.Project(), Dropped: map[string]int{}},
	}
	if r.routes, err = parseRoutes(r.policy, setup.Unrouted, options.Routes); err != nil {
		return nil, err
	}
	for i, route := range r.routes {
		if _, own := c.OwnAliases[route.Model]; own {
			r.routes[i].Model = r.policy.Resolve(route.Model) // the host knows only its own aliases
		}
	}
	if err := r.readHistory(ctx); err != nil {
		return nil, err
	}
	r.bank, err = e.ClaimedBank(ctx, r.project)
	return r, err
}

func (r *Rehearsal) readHistory(ctx context.Context) error {
	check, noCheck := r.options.Check, error(nil)
	if check == "" {
		check, noCheck = usualCheck(ctx, r.repository.dir)
	}
	tasks, commits, err := r.repository.candidates(ctx, r.options.Commits, check)
	if err != nil {
		return err
	}
	if noCheck != nil {
		return noCheck
	}
	if r.result.Notes, err = r.repository.notes(ctx); err != nil {
		return err
	}
	if r.gate.Excluding() {
		if err := r.refuseExcludedFiles(ctx); err != nil {
			return err
		}
	}
	for _, task := range tasks {
		if r.options.Check == "" {
			task = task.narrow()
		}
		if _, ok := r.gate.Text(r.repository.dir, task.message); ok {
			r.candidates = append(r.candidates, task)
		}
	}
	r.result.Commits = commits
	r.result.Candidates = len(r.candidates)
	if len(r.candidates) == 0 {
		return r.withNotes(fmt.Sprintf("there is nothing to rehearse: of the last %s, "+
			"none is of a sensible size and changes both source and tests.", textio.Plural(commits, "commit")))
	}
	return nil
}

// refuseExcludedFiles keeps an agent from being given a copy of an excluded subfolder.
func (r *Rehearsal) refuseExcludedFiles(ctx context.Context) error {
	files, err := r.repository.tree(ctx, "HEAD")
	if err != nil {
		return err
	}
	for name := range files {
		if r.gate.ExcludesPath(r.repository.dir, name) {
			return errors.New("a part of this repository is listed under exclude, and every copy would hold it")
		}
	}
	return nil
}

func (r *Rehearsal) withNotes(message string) error {
	for _, note := range r.result.Notes {
		message += " " + note
	}
	return errors.New(message)
}

// Routes returns the routes that are compared, as they are recorded.
func (r *Rehearsal) Routes() []routing.Route {
	routes := make([]routing.Route, len(r.routes))
	for i, route := range r.routes {
		routes[i] = r.policy.Canonical(route)
	}
	return routes
}

// Run finds the tasks, which runs the project's tests. With a budget, it then makes
// the attempts that no earlier run has made. Each is stored as it ends, so the result
// holds those even with an error.
func (r *Rehearsal) Run(ctx context.Context) (result Result, err error) {
	w, err := newWorkspace(r.options.Setup, r.options.Timeout)
	if err != nil {
		return r.result, err
	}
	defer func() { err = errors.Join(err, w.close()) }()

	if r.result.Tasks, err = r.find(ctx, w); err != nil {
		return r.result, err
	}
	if len(r.result.Tasks) == 0 {
		return r.result, r.noTasks()
	}
	if err := r.loadScores(ctx); err != nil {
		return r.result, err
	}
	if r.options.Budget > 0 {
		err = r.attemptAll(ctx, w)
	}
	r.result.Routes = r.scores.results(r.Routes())
	r.result.Estimate = r.estimate()
	r.result.Spent = r.budget.used()
	tried := func(route RouteResult) bool { return route.Tried > 0 }
	if r.options.Budget > 0 || slices.ContainsFunc(r.result.Routes, tried) {
		r.result.Conclusion = r.scores.conclude(r.Routes())
	}
	return r.result, err
}

func (r *Rehearsal) noTasks() error {
	message := fmt.Sprintf("there is nothing to rehearse: of %s, "+
		"none has tests that always fail before it and pass on it.", textio.Plural(r.result.Checked, "commit"))
	if r.lastFailure != "" {
		message += fmt.Sprintf(" In a fresh copy, %s. Use --setup to prepare a copy, or --check for another command.",
			r.lastFailure)
	}
	return r.withNotes(message)
}

// estimate returns the likely cost of the attempts that are still to make: by what
// each route has cost so far, or else by the catalogue.
func (r *Rehearsal) estimate() (usd float64) {
	// A task with tests to run takes more steps than a typical one. This is a round guess.
	const timesTypical = 3
	for _, i := range r.stillOpen() {
		route := r.result.Routes[i]
		each := timesTypical * r.policy.Catalog.TypicalCost(route.Route, 0)
		if route.Tried > 0 {
			each = route.Cost / float64(route.Tried)
		}
		usd += each * float64(len(r.result.Tasks)-route.Tried)
	}
	return usd
}
