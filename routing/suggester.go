package routing

import (
	"cmp"
	"context"
	"time"
)

// A Suggester knows past work. It estimates; this package chooses.
type Suggester interface {
	// Suggest guesses the phase of q's task and estimates each of q.Routes for
	// the phase q.Settle(guess). It abstains by leaving parts empty. It changes
	// nothing that it has learned, and the same query and evidence give the
	// same suggestion.
	Suggest(ctx context.Context, q Query) (Suggestion, error)
}

// A Query asks a [Suggester] about one task.
type Query struct {
	Task     string
	Project  string
	Phase    Phase // if someone has declared it
	Presumed Phase // takes the place of whatever phase is guessed
	Previous Phase
	Brief    bool // no neighbours are wanted; the rest is the same

	// Routes and Failed use the catalogue's ids, whatever the provider.
	Routes  []Route
	Failed  []Route
	Catalog Catalog
}

// Settle returns the phase that the task is routed as, given a guess.
func (q Query) Settle(guess Phase) Phase {
	guess = cmp.Or(q.Presumed, guess)
	switch {
	case q.Phase != "":
		return q.Phase
	case len(q.Failed) > 0 && (guess == Continue || guess == ""):
		return q.Previous // a retry is the same work again
	case guess == Continue:
		return q.Previous.Next()
	}
	return guess
}

// A Suggestion is what past work says of a task.
type Suggestion struct {
	Guess      Guess
	Estimates  []Estimate // one for each route asked about, in order, or none
	Support    Support
	Neighbours []Neighbour // from the query's project only
}

// A Guess is a phase read from a task's text.
type Guess struct {
	Phase      Phase   // empty if unsure
	Confidence float64 // the chance that the likeliest phase is right
	Reason     string

	// Rivals are the other phases that the task may well be, likeliest first. The
	// guess is sure if there are none.
	Rivals []Phase

	// Stakes says why the task itself states that much is at stake, or is empty.
	Stakes string
}

// An Estimate predicts one attempt at a task on one route.
type Estimate struct {
	Route
	Success float64 `json:"success"` // the chance that the attempt is seen to succeed
	Cost    float64 `json:"cost"`    // its expected list price in USD, with no context carried over

	// Evidence is how many verdicts on this very route stand behind the estimate,
	// by weight. Only those on close tasks and on tasks of the same phase count.
	Evidence float64 `json:"evidence"`

	// Phase and Close split that evidence by where it comes from, and add the
	// attempts that have no verdict.
	Phase Outcomes `json:"-"`
	Close Outcomes `json:"-"`

	// New is set while the route's model has had hardly a verdict in any phase.
	New bool `json:"-"`

	// Retry and Repeat are the chances of success should this attempt fail and the
	// next one be made on this route: for the first time, and once more.
	Retry  float64 `json:"-"`
	Repeat float64 `json:"-"`

	// Doubt is the error of Success, split into independent parts that all the
	// estimates of one suggestion share. The distance between two such vectors is
	// the standard error of the difference between two routes.
	Doubt []float64 `json:"-"`
}

// A Neighbour is a similar past task.
type Neighbour struct {
	Text       string    `json:"text"`
	Similarity float64   `json:"similarity"`
	Origin     string    `json:"origin"`         // the kind of trajectory: turn, agent or commit
	From       string    `json:"from,omitempty"` // whose it is, as team:NAME; empty for the user's own
	Outcome    string    `json:"outcome"`
	Phase      Phase     `json:"phase,omitempty"`
	Model      Model     `json:"model,omitempty"`
	Effort     Effort    `json:"effort,omitempty"`
	ID         string    `json:"id"`
	Time       time.Time `json:"time,omitzero"`
}
