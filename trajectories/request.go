package trajectories

import (
	"time"

	"example.com/router/routing"
)

// A Request is one billed call of a model.
//
// It comes again when its turn is read again, perhaps with more output, and in
// each copy of its session. Whoever adds requests up counts each ID once.
type Request struct {
	ID    uint64        `json:"id,string,omitempty"`
	Time  time.Time     `json:"time"`
	Route routing.Route `json:"route"` // under the catalogue's id for the model; an unknown effort is empty
	Usage routing.Usage `json:"usage"`

	Context int64 `json:"context,omitempty"` // tokens that the model was given

	SubAgent        bool `json:"subAgent,omitempty"`        // it was not the main loop's
	Advisor         bool `json:"advisor,omitempty"`         // another model was consulted within a request
	AfterCompaction bool `json:"afterCompaction,omitempty"` // it is the first since the context was summarised
}
