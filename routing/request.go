package routing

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

// An Override is a route that someone asked for: outright, by naming a phase, or
// both, in which case what is said outright wins.
type Override struct {
	Phase Phase  `json:"phase,omitempty"`
	Route Route  `json:"route,omitzero"`
	By    string `json:"by,omitempty"` // who asked, as a noun phrase: "/route", "the route tool"
}

func (o Override) empty() bool { return o.Phase == "" && o.Route == Route{} }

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
	Declared Override // for this task alone; if it is empty the prompt rules are read
	Held     *Held    // set within a task that is under way

	// Unrouted is what the host would send by itself. With no model it is filled
	// from [Defaults.Unrouted]. With a model and no effort, the host sends none.
	Unrouted Route

	Mode     Phase   // the phase that the host's own mode stands for, such as plan mode
	Opinion  Phase   // a second opinion, which takes the place of the Suggester's guess
	Previous Phase   // the phase of the turn before
	Failed   []Route // attempts at this task that have failed, from the one that began it

	EffortCap   Effort  // the host sends no more than this; empty for no limit
	Allowed     []Model // if not nil, the only models besides the session's that can be sent
	CoolingDown []Model // models that the API has lately refused
	Refused     bool    // the API refused this very task's model, so the session's serves it

	Cache  Cache
	Habits Habits

	Limits         []UsageLimit // of the user's subscription
	AllowanceSpent bool         // the router's own lifts and trials have cost all that they may
}
