package tune

import (
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// A step is a recorded request, with what the record says of its context whichever
// model serves it. Its numbers are tokens.
type step struct {
	*trajectories.Request
	recordedTTL time.Duration

	cacheable int64 // the part of the context that goes through the cache
	unchanged int64 // the start of that, which the request before had sent too
	unseen    int64 // what requests that left no record have added to the cache
	shared    int64 // what other sessions had left in the cache, such as the system prompt
}

// A conversation turns the requests of one main loop or sub-agent into steps.
type conversation struct {
	last step // its Request is nil before the first
}

func (c *conversation) next(r *trajectories.Request) step {
	last, usage := c.last, r.Usage
	s := step{Request: r, cacheable: usage.CacheRead + usage.CacheWrite, recordedTTL: last.recordedTTL}
	if usage.CacheWrite > 0 || last.Request == nil {
		s.recordedTTL = ledger.ShortCache
	}
	if usage.HourWrites > 0 {
		s.recordedTTL = ledger.LongCache
	}
	switch {
	case last.Request == nil:
		s.shared = usage.CacheRead
	case r.Route == last.Route && r.Time.Sub(last.Time) < last.recordedTTL:
		// The cache was there to be read, so whatever it missed had changed.
		s.unchanged = min(usage.CacheRead, last.cacheable)
		s.unseen = usage.CacheRead - s.unchanged
	default:
		s.unchanged = min(s.cacheable, last.cacheable)
		if r.AfterCompaction || s.cacheable < last.cacheable/2 {
			s.unchanged = min(usage.CacheRead, s.unchanged)
		}
		if usage.CacheRead < last.cacheable/2 {
			s.shared = usage.CacheRead
		}
	}
	c.last = s
	return s
}

// A task is a turn or a sub-agent, ready to be replayed.
type task struct {
	reasoningbank.Billed
	steps  []step                  // of its own conversation; at least one
	asides []*trajectories.Request // see [ledger.Bill.IsAside]

	recap *judge.Recap // what the first setting's engine made of the prompt, as any other would
}

func newTask(billed reasoningbank.Billed, c *conversation) *task {
	t := &task{Billed: billed, steps: make([]step, 0, len(billed.Requests))}
	for i := range billed.Requests {
		if r := &billed.Requests[i]; billed.IsAside(r) {
			t.asides = append(t.asides, r)
		} else {
			t.steps = append(t.steps, c.next(r))
		}
	}
	return t
}

// ended returns the time of the task's last request.
func (t *task) ended() time.Time { return t.steps[len(t.steps)-1].Time }

// unroutedModel returns the model that the host would have sent the task to then.
func (t *task) unroutedModel() routing.Model { return t.Task.Unrouted.Or(t.Route).Model }
