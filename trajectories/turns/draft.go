package turns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// A draft is a turn that is being read.
type draft struct {
	*judge.Attempt
	turn     Turn
	start    Position
	checkout checkout

	parent uint64   // of its prompt
	nodes  []uint64 // of its replies

	index       map[uint64]int // of each request in turn.Requests
	lastRequest uint64
	lastName    uint64

	answer   string
	cutIn    bool
	declined bool // the user declined a plan or a question, which is a way to answer it

	clock   time.Time // of its latest event
	elapsed time.Duration
}

func idOf(digest uint64) string { return fmt.Sprintf("%016x", digest) }

// describe notes what is known of a turn at its first reply.
func (d *draft) describe(o *opening, first Reply, in checkout) {
	d.checkout = in
	d.cutIn = o.CutIn
	d.clock = o.Time
	d.index = map[uint64]int{}
	d.turn = Turn{
		Trajectory: trajectories.Trajectory{
			ID:          idOf(first.Name),
			Kind:        trajectories.KindTurn,
			Task:        cmp.Or(o.task, Unprompted),
			Project:     in.root,
			Time:        o.Time,
			Session:     o.Session,
			Key:         o.Key,
			Retries:     d.start.Retries,
			Failed:      d.start.Failed,
			Fingerprint: string(o.fingerprint),
		},
		Private:   o.private,
		PromptKey: o.Key,
		Guess:     d.Guess(),
		OtherID:   idOf(first.Requests[0].ID),
	}
	t := &d.turn
	if first.Name == d.start.LastName {
		t.ID = t.OtherID
	}
	if o.CutIn {
		// It goes on with the work of the turn that it joins.
		t.PromptKey = cmp.Or(o.Key, d.start.Key)
		t.Private = t.Private || d.start.Private
	}
	if o.Agent.IsSubAgent {
		t.Kind = trajectories.KindAgent
		t.Agent = o.Agent.Type
		t.Key = o.Agent.ID
	}
	if t.Guess == routing.Continue || t.Task == Unprompted {
		t.Guess = d.start.Phase.Next()
	}
}

// absorb notes that a reply to a notification is part of this turn.
func (d *draft) absorb(r Reply) {
	if id := idOf(r.Name); id != d.turn.ID && r.Name != d.lastName {
		d.turn.Absorbed = append(d.turn.Absorbed, id)
	}
}

// bill notes the usage of a reply. Its last part has the final count.
func (d *draft) bill(r Reply, compacted bool, catalog routing.Catalog) {
	for n, request := range r.Requests {
		i, seen := d.index[request.ID]
		if !seen {
			request.Route.Model = catalog.Canonical(request.Route.Model)
			request.AfterCompaction = compacted && n == 0 && !r.Foreign
			d.index[request.ID] = len(d.turn.Requests)
			d.turn.Requests = append(d.turn.Requests, request)
			continue
		}
		known := &d.turn.Requests[i]
		known.Route.Effort = cmp.Or(request.Route.Effort, known.Route.Effort)
		if request.Usage.Prompt()+request.Usage.Output >= known.Usage.Prompt()+known.Usage.Output {
			known.Usage = request.Usage
			known.Context = request.Context
		}
	}
}

// say notes a part of the turn's own replies.
func (d *draft) say(e Event, r Reply, screen Screen) {
	const weighed = 1500 // bytes at the end of an answer
	d.tick(e.Time)
	d.lastRequest = r.Requests[0].ID
	d.lastName = r.Name
	d.nodes = append(d.nodes, r.Node)
	d.declined = false
	d.Ending = judge.Unfinished
	if r.Concludes {
		d.Ending = judge.Answered
	}
	if r.Text != "" {
		d.answer = r.Text
		d.Answer = ending(r.Text, weighed)
	}
	d.turn.Private = d.turn.Private || excludes(screen, e.Dir, r.Text)
}

func (d *draft) call(e Event, c Call, screen Screen) {
	d.tick(e.Time)
	if screen != nil && !d.turn.Private {
		d.turn.Private = c.Path != "" && screen.ExcludesPath(e.Dir, c.Path) ||
			c.Command != "" && screen.ExcludesCommand(e.Dir, c.Command) ||
			excludes(screen, e.Dir, c.Input()) || screen.ExcludesText(e.Dir, c.Output())
	}
	d.Planned = d.Planned || c.Kind == CallPlan
	switch {
	case c.Rejected && (c.Kind == CallPlan || c.Kind == CallAsk):
		d.declined = true
	case c.Rejected:
		d.Ending = judge.Rejected
	case c.Kind == CallRead:
		d.Reads++
	case c.Kind == CallDelegate:
		d.Delegated = true
	case c.Kind == CallShell:
		d.Run(c.Command, c.Exit, c.Output)
	case c.Kind == CallEdit && !c.Failed:
		d.edit(c)
	}
}

func (d *draft) edit(c Call) {
	file, inside := d.checkout.relative(c.Path, c.Counterpart)
	if !inside && strings.Contains(file, "/tmp/") {
		return // a scratch file
	}
	for _, edit := range c.Edits {
		d.Edit(file, inside, edit.Before, edit.After)
	}
}

// stop notes that the turn was cut short. An interrupt follows each rejection.
func (d *draft) stop(how judge.Ending) {
	if d.Ending != judge.Rejected && !d.declined {
		d.Ending = how
	}
}

func (d *draft) tick(now time.Time) {
	if !now.After(d.clock) {
		return
	}
	if !d.clock.IsZero() {
		d.elapsed += now.Sub(d.clock)
	}
	d.clock = now
}

// own returns the requests of the turn's own loop.
func (d *draft) own() []trajectories.Request {
	inSubAgent := d.turn.Kind == trajectories.KindAgent
	own := slices.DeleteFunc(slices.Clone(d.turn.Requests), func(r trajectories.Request) bool {
		return r.Advisor || r.SubAgent != inSubAgent
	})
	if len(own) == 0 {
		return d.turn.Requests
	}
	return own
}

// route returns the route that answered most of the turn's requests, which gets
// the credit if it changed on the way.
func (d *draft) route() (most routing.Route) {
	share := map[routing.Route]int{}
	for _, r := range d.own() {
		share[r.Route]++
		if share[r.Route] >= share[most] {
			most = r.Route
		}
	}
	return most
}

// hindsight returns the kind of work that the turn's steps show, or "".
func (d *draft) hindsight() routing.Phase {
	// After a prompt that cut in, the steps belong to two tasks.
	if d.cutIn || d.turn.Task == Unprompted {
		return ""
	}
	return d.Phase()
}

// phase returns the likeliest kind of work.
func (d *draft) phase() routing.Phase { return cmp.Or(d.hindsight(), d.turn.Guess, routing.Implement) }

// sumUp returns the turn as it stands, judged along with those that came later.
func (d *draft) sumUp(later []*judge.Attempt) Turn {
	t := d.turn
	own := d.own()
	t.Steps = d.Steps()
	t.Steps.Requests = len(own)
	t.Duration = d.elapsed.Milliseconds()
	t.Context = own[0].Context
	t.Route = d.route()
	for _, r := range t.Requests {
		t.Tokens = t.Tokens.Add(r.Usage.Tokens)
	}
	t.Guess = d.phase()
	t.Reverts = d.Reverts()
	if t.Task != Unprompted {
		t.Verdict = d.Verdict(later)
	}
	if phase := d.hindsight(); phase != "" {
		t.Phase = phase
		t.PhaseSource = trajectories.PhaseHindsight
	}
	return t
}
