package routing

import "time"

// A Scope says where a task will run.
type Scope int

// The scopes.
const (
	Fresh    Scope = iota // a task of its own, whose model is free to change
	MainLoop              // a prompt in a session's main loop
	SubAgent              // the task of a sub-agent
)

// An Agent describes the sub-agent that a task is for.
type Agent struct {
	Type        string
	Builtin     bool // provided by the host's engine, not by the user or a plugin
	NeverRouted bool // a fork or a workflow agent, whose route is never touched
}

// A Override is a route that someone asked for: outright, by naming a phase, or
// both, in which case what is said outright wins.
type Override struct {
	Phase Phase  `json:"phase,omitempty"`
	Route Route  `json:"route,omitzero"`
	By    string `json:"by,omitempty"` // who asked, as a noun phrase: "/route", "the route tool"
}

func (w Override) empty() bool { return w.Phase == "" && w.Route == Route{} }

// A Request is a task and all that bears on its route. Only Task is needed.
type Request struct {
	Task    string
	Project string // passed on to the Suggester
	Scope   Scope
	Agent   Agent
	Brief   bool // leave out the similar tasks, which take time to look up

	Off      bool     // routing is switched off for this session
	Explicit Route    // flags, Agent parameters, frontmatter
	Pin      Override // holds the main loop; a sub-agent does not inherit it
	Declared Override // the turn's slot; if it is empty the prompt rules are read
	Unrouted Route    // what the host would send by itself; by default [Defaults.Unrouted]

	EffortCap Effort // the host sends no more than this; empty for no limit
	Mode      Phase  // the phase that the host's own mode stands for, such as plan mode
	Held      *Held  // set within a task that is under way

	Previous Phase   // the phase of the turn before
	Failed   []Route // attempts at this task that have failed, oldest first

	Cache       Cache
	Allowed     []Model // if not nil, the only models besides the session's that can be sent
	CoolingDown []Model // models that the API has lately refused
	RateLimit   float64 // the share used of the fullest rate limit, from 0 to 1
}

// Held is the decision with which a task began. What the router chose by itself
// then stays until the task ends, while what people ask for takes effect.
type Held struct {
	Route
	Unrouted Route   `json:"unrouted"`
	Source   Sources `json:"source"`
	Phase    Phase   `json:"phase,omitempty"`
	Guessed  bool    `json:"guessed,omitempty"`
	Chance   float64 `json:"chance"`
}

// A Cache is the conversation that a change of route would have to carry along.
// The zero value has nothing to lose.
type Cache struct {
	Tokens int64         // the size of the context
	Route  Route         // on which the last request went
	Age    time.Duration // since that request
	TTL    time.Duration // how long the provider keeps a cache

	// EffortBreaksCache is set for providers that lose the cache on any change of effort,
	// even with a model that could keep it.
	EffortBreaksCache bool
}
