package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
)

const (
	// defaultTTL is how long a prompt cache lives unless something says otherwise.
	defaultTTL = 5 * time.Minute
	// restTime is how long a refused model is left out.
	restTime = 30 * time.Minute
	// maxFailed is how many failed attempts at one task are remembered.
	maxFailed = 8
)

// A Request is a request to the API that the main loop is about to send.
type Request struct {
	PromptID string
	First    bool   // of its turn
	Text     string // with which the turn began
	Skill    *Skill // that the user typed as the prompt

	Host   routing.Route    // what the host would send
	Saved  []routing.Effort // what it may send if the user has chosen no level; none if unknown
	Level  routing.Effort   // set in the environment
	Skewed bool             // a word in the prompt has moved Host for this turn

	Tokens    int64         // in the context
	TTL       time.Duration // of the prompt cache, if the user has set it
	RateLimit float64       // as in [routing.Request]
}

// IsPrompt reports whether text is a prompt, and not the host's own means of
// carrying on with the work in hand.
func IsPrompt(text string) bool { return text != "" && !strings.HasPrefix(text, "<task-notification>") }

func (e Request) apply(m *machine) {
	turn := &m.Main
	m.Tokens = e.Tokens
	if e.First && IsPrompt(e.Text) || turn.Opening == (Choice{}) {
		m.beginTurn(e)
	} else {
		m.observe(e)
		m.revise(turn, e.Host)
	}
	turn.Input, turn.Ending = turn.Input || e.First, ""
	m.Used, m.Unread = m.world.Now, true
	m.send(turn)
}

// send notes that a loop's next request goes out, and says how to change it.
func (m *machine) send(l *Loop) {
	l.Sent, l.Input = m.next(l), false
	m.reply.Rewrite = l.Rewrite
	if own := l.Current.Unrouted.Model; l.Rewrite.Model != "" && l.Rewrite.Model != own {
		m.reply.Fallback = own
	}
}

func (m *machine) beginTurn(e Request) {
	before, turn := m.Main, &m.Main
	*turn = Loop{ID: e.PromptID, Slot: m.Next, Sent: before.Sent, Skewed: e.Skewed}
	m.Next = routing.Override{}
	m.matchRules(turn, e.Text)
	if e.Skill != nil {
		m.load(turn, *e.Skill)
	}
	m.observe(e)

	req := m.request(turn, e.Host)
	req.Task, req.Previous, req.RateLimit = e.Text, before.Current.Phase, e.RateLimit
	req.Cache = routing.Cache{
		Tokens: e.Tokens, Route: before.Sent, EffortBreaksCache: m.world.EffortBreaksCache,
		Age: m.world.Now.Sub(m.Used), TTL: cmp.Or(e.TTL, m.TTL, defaultTTL),
	}
	if !IsPrompt(e.Text) {
		req.Task = ""
	}

	d := m.decideTurn(req, before)
	if len(turn.Failed) == 0 {
		// In new work, the same task for a sub-agent is no sign that it failed.
		for i := range m.Agents {
			m.Agents[i].Task = ""
		}
	}
	m.open(turn, d, e.Host)
}

// decideTurn escalates if the turn before failed and this one tries again.
func (m *machine) decideTurn(req routing.Request, before Loop) routing.Decision {
	said := feedback.Read(req.Task)
	// An API error says nothing of the route.
	judged := before.Sent.Model != "" && before.Ending != Errored && before.Verdict != trajectories.Success
	switch {
	case !judged || said == feedback.Approval:
		return m.decide(req)
	case said != feedback.Correction:
		d := m.decide(req)
		failed := before.Failing || before.Verdict == trajectories.Failure
		if !failed || !sameWork(before.Current.Phase, d.Phase) {
			return d
		}
	}
	m.Main.Failed = before.attempts()
	req.Failed = m.Main.Failed
	return m.decide(req)
}

// sameWork reports whether a prompt in one phase can be another go at work that
// failed in the phase before. "Commit it anyway" is not.
func sameWork(before, now routing.Phase) bool {
	return now == "" || now == before || now == routing.Implement || now == routing.Reflect
}

// attempts returns the routes of a failed loop and of the attempts before it.
func (l Loop) attempts() []routing.Route {
	return latest(append(slices.Clone(l.Failed), l.Sent), maxFailed)
}

// An Interjection is a prompt that the user typed while a turn was running.
type Interjection struct {
	Text   string
	Skewed bool // as in [Request]
}

func (e Interjection) apply(m *machine) {
	m.Main.Input, m.Main.Skewed = true, m.Main.Skewed || e.Skewed
	m.matchRules(&m.Main, e.Text)
}

func (m *machine) matchRules(l *Loop, prompt string) {
	if wish, ok := m.world.Policy.MatchPrompt(prompt); ok && IsPrompt(prompt) {
		l.Slot, l.Ruled = wish, true
	}
}

// An End is the end of a turn, or of a sub-agent's run.
type End struct {
	Agent  string
	Ending Ending
	TTL    time.Duration // of the cache that it wrote, if known
}

func (e End) apply(m *machine) {
	m.Unread = true
	if l := m.loop(e.Agent); l != nil {
		l.Ending, l.Ended = e.Ending, m.world.Now
	}
	if e.Agent == "" {
		m.Used, m.TTL = m.world.Now, cmp.Or(e.TTL, m.TTL)
	}
}

// A Refusal says that a request failed on the router's model, and then went
// through on the fallback.
type Refusal struct{ Agent string }

func (e Refusal) apply(m *machine) {
	l := m.loop(e.Agent)
	if l == nil || l.Refused || l.Rewrite.Model == "" {
		return
	}
	refused, host := l.Rewrite.Model, l.Current.Unrouted
	m.Resting = append(m.Resting, Rest{refused, m.world.Now.Add(restTime)})
	m.reply.Log = append(m.reply.Log, "the API refused "+string(refused)+", so "+string(host.Model)+" took over")
	l.Refused = true
	m.revise(l, host)
	m.send(l)
}

// A Reading says that the transcript has been read to its end.
type Reading struct {
	Began   time.Time // the reading
	Failing bool      // the latest turn left its checks failing
}

func (e Reading) apply(m *machine) {
	// Meanwhile the user may have begun another turn.
	if !m.Used.After(e.Began) {
		m.Main.Failing, m.Unread = e.Failing, false
	}
}

// A Boundary is the start or the end of the host's process. What the user told
// that process does not outlive it.
type Boundary struct{}

func (Boundary) apply(m *machine) { m.Host, m.Told = Host{}, nil }
