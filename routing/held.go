package routing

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

// Hold returns what later requests of the same task must be told of d, which was
// made for a request with the given [Request.Unrouted].
func (d Decision) Hold(unrouted Route) Held {
	return Held{
		Route:    d.Route,
		Unrouted: unrouted,
		Source:   d.Source,
		Phase:    d.Phase,
		Guessed:  d.Guessed,
		Chance:   d.Chance,
	}
}

// held offers the parts of the task's first route that nobody asked for. They
// lapse if the user changes the session's own setting.
func (r *resolver) held() (Route, string) {
	held := r.req.Held
	unchanged := r.resolve(r.withDefaults(held.Unrouted)) == r.req.Unrouted
	var offer Route
	if r.modelFixed() || unchanged && !held.Source.Model.Asked() {
		offer.Model = held.Model
	}
	if unchanged && !held.Source.Effort.Asked() {
		offer.Effort = held.Effort
	}
	switch {
	case offer != Route{}:
		return offer, "holds until the task ends"
	case unchanged:
		return offer, "the task began on a route that was asked for"
	}
	return offer, "the session's own setting has changed since the task began"
}

// modelFixed reports whether the task is that of a sub-agent which has started.
func (r *resolver) modelFixed() bool { return r.req.Held != nil && r.req.Scope == SubAgent }
