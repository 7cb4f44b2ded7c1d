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
	ID    uint64
	Time  time.Time
	Route routing.Route // under the catalogue's id for the model; an unknown effort is empty
	Usage routing.Usage

	Context int64 // tokens that the model was given

	SubAgent        bool // it was not the main loop's
	Advisor         bool // another model was consulted within a request
	AfterCompaction bool // it is the first since the context was summarised
}
