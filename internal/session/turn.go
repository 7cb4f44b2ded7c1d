package session

import (
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

// maxTask is how much of a prompt is routed, in bytes. The rest of a long paste
// says no more of the kind of work. Only prompt rules are given all of it.
const maxTask = 32 << 10

// Task returns the part of a prompt that is routed.
func Task(prompt string) string { return textio.Clip(prompt, maxTask) }

// A Request is a request to the API that the main loop is about to send.
type Request struct {
	PromptID string
	First    bool          // of its turn
	Text     string        // that the user typed to begin the turn; empty if the host goes on by itself
	Skill    *Skill        // that the user typed as the prompt
	Mode     routing.Phase // as in [routing.Request]
	Opinion  Opinion
	Recap    *judge.Recap // if a replay has already read Text, for another run of this turn

	Unrouted  routing.Route // what the host would send
	HostMoved bool          // a word in the prompt has moved Unrouted for this turn
	Launch    Launch

	Tokens int64        // in the context
	Cache  *CacheReport // if the host gives one
}

// An Opinion is what a model made of a prompt whose meaning was unsure.
type Opinion struct {
	Phase       routing.Phase
	NoComplaint bool // it says nothing against the turn before
}

func (e Request) apply(m *machine) {
	turn := &m.Main
	m.noticeResume(e)
	m.measure(e.Tokens, e.Cache)
	if e.First && e.Text != "" || turn.Opening == (routing.Held{}) {
		m.beginTurn(e)
	} else {
		m.observe(e)
		m.revise(turn, m.unrouted(e.Unrouted))
	}
	turn.NewInput = turn.NewInput || e.First
	turn.Ending = ""
	m.Unread = true

	before := turn.Sent
	m.send(turn)
	m.useCache(before, turn.Sent)
}

func (m *machine) beginTurn(e Request) {
	before, task := m.Main, Task(e.Text)
	m.Main = Loop{ID: e.PromptID, Slot: m.Next, Lessons: m.Pending, Sent: before.Sent, HostMoved: e.HostMoved}
	m.Next = routing.Override{}
	m.Pending = nil

	turn := &m.Main
	m.matchRules(turn, e.Text)
	if e.Skill != nil {
		m.load(turn, *e.Skill)
	}
	m.observe(e)

	turn.Recap = e.recap(task, before)
	if turn.Recap.Retry {
		turn.Failed = judge.AddFailed(before.Failed, before.Sent)
	} else {
		// In new work, the same task for a sub-agent is no sign that it failed.
		for i := range m.Agents {
			m.Agents[i].Task = ""
		}
	}

	req := m.request(turn, m.unrouted(e.Unrouted))
	req.Task = task
	req.Mode = e.Mode
	req.Opinion = e.Opinion.Phase
	req.Previous = before.Current.Phase
	req.Cache = m.cacheAt(before.Sent, e.Cache)
	m.open(turn, req)
}

// recap reads what a turn's task is about, and whether it retries the turn before.
func (e Request) recap(task string, before Loop) judge.Recap {
	if e.Recap != nil {
		return *e.Recap
	}
	retry := before.Sent.Model != "" && before.Recap.RetriedBy(task) && !e.Opinion.NoComplaint
	return judge.NewRecap(task, retry)
}

// An Interjection is a prompt that the user typed while a turn was running.
type Interjection struct {
	Text      string
	HostMoved bool // as in [Request]
}

func (e Interjection) apply(m *machine) {
	m.Main.NewInput = true
	m.Main.HostMoved = m.Main.HostMoved || e.HostMoved
	m.matchRules(&m.Main, e.Text)
}

// An Offer says that lessons go to the model along with the user's prompt.
type Offer struct{ IDs []string }

func (e Offer) apply(m *machine) {
	const remembered = 500
	m.Offered = latest(slices.Concat(m.Offered, e.IDs), remembered)
	m.Pending = e.IDs
}

// An End is the end of a turn, or of a sub-agent's run.
type End struct {
	Agent  string
	Ending judge.Ending

	// Of the main loop.
	Tokens int64         // in the context, if known
	TTL    time.Duration // of the cache that the turn wrote, if known
	Cache  *CacheReport  // if the host gives one
}

func (e End) apply(m *machine) {
	m.Unread = true
	l := m.loop(e.Agent)
	if l == nil {
		return
	}
	l.Ending = e.Ending
	l.Ended = m.env.Now
	if l == &m.Main {
		l.Recap.Ending = e.Ending
		m.endCacheUse(e)
	}
}

// A Reading says that the transcript has been read to its end.
type Reading struct {
	Began time.Time   // the reading
	Key   string      // the ID of the prompt of the latest turn in it
	Recap judge.Recap // of that turn

	// Private says that the turn reached into an excluded folder after its prompt, so
	// that none of its text may stay.
	Private bool
}

func (e Reading) apply(m *machine) {
	if m.Used.After(e.Began) {
		return // meanwhile the user has begun another turn
	}
	m.Unread = false
	if e.Private {
		m.TurnDecision = withoutTask(m.TurnDecision)
		m.AgentDecision = withoutTask(m.AgentDecision)
	}
	if e.Key == m.Main.ID || e.Key == "" || m.Main.ID == "" {
		m.Main.Recap = m.Main.Recap.With(e.Recap)
	}
}
