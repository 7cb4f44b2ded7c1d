package swarm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// How long a vote stays open: by default, and at most.
const (
	DefaultTimeout = 30 * time.Second
	MaxTimeout     = 24 * time.Hour
)

// A Consensus is a question put to a vote. It ends at its deadline, or as soon as
// every live agent has voted.
type Consensus struct {
	ID        string    `json:"consensusId"`
	Initiator string    `json:"initiator"`
	Question  string    `json:"question"`
	Options   []string  `json:"options"`
	Deadline  time.Time `json:"deadline"`
	Status    Status    `json:"status"` // Expired if it ended without a vote

	Result string   `json:"result"` // the winner; empty unless it is resolved without a tie
	Tie    bool     `json:"tie"`
	Tied   []string `json:"tied,omitempty"` // the options that share the most votes

	// Confidence is the leading option's share of the votes. Participation is the
	// votes over the agents that were live, which anyone who voted counts as.
	Confidence    float64 `json:"confidence"`
	Participation float64 `json:"participation"`

	Votes   map[string]int    `json:"votes"`   // for each option
	Ballots map[string]string `json:"ballots"` // what each agent chose
}

// count works out the figures, and returns the options with the most votes and
// whether all of live have voted.
func (c *Consensus) count(live []string) (leaders []string, complete bool) {
	c.Votes = make(map[string]int, len(c.Options))
	for _, option := range c.Options {
		c.Votes[option] = 0
	}
	if len(c.Ballots) == 0 {
		return nil, false
	}
	most, silent := 0, 0
	for _, option := range c.Ballots {
		c.Votes[option]++
		most = max(most, c.Votes[option])
	}
	for _, name := range live {
		if _, voted := c.Ballots[name]; !voted {
			silent++
		}
	}
	c.Confidence = float64(most) / float64(len(c.Ballots))
	c.Participation = float64(len(c.Ballots)) / float64(len(c.Ballots)+silent)
	return slices.DeleteFunc(slices.Clone(c.Options), func(o string) bool { return c.Votes[o] < most }), silent == 0
}

// Outcome says in a few words how the vote stands.
func (c Consensus) Outcome() string {
	switch {
	case c.Tie:
		return "a tie between " + strings.Join(c.Tied, " and ")
	case c.Status == Resolved:
		return c.Result
	}
	return string(c.Status)
}

// Propose puts a question to every agent.
func (m *Member) Propose(
	ctx context.Context, question string, options []string, timeout time.Duration,
) (Consensus, error) {
	c := Consensus{ID: newID(kindConsensus), Initiator: m.name, Status: Pending, Ballots: map[string]string{}}
	var err error
	if c.Question, err = cleanText("question", question, MaxText); err != nil {
		return Consensus{}, err
	}
	if c.Options, err = cleanOptions(options); err != nil {
		return Consensus{}, err
	}
	if timeout < time.Millisecond || timeout > MaxTimeout {
		return Consensus{}, refuse(ErrInvalid, "the timeout must be from 1 to %d ms", MaxTimeout.Milliseconds())
	}
	c.count(nil)
	return act(ctx, m, func(t *tx) (Consensus, error) {
		c.Deadline = t.now.Add(timeout)
		if err := t.log(ConsensusInitiated, c.ID, ""); err != nil {
			return c, err
		}
		call := fmt.Sprintf("%s (options: %s)", c.Question, strings.Join(c.Options, ", "))
		notice := Message{To: Everyone, Type: TypeConsensus, Priority: High, Content: call, Subject: c.ID}
		if _, err := t.send(notice, timeout); err != nil {
			return c, err
		}
		return c, t.save(kindConsensus, c.ID, c.Status, c)
	})
}

func cleanOptions(options []string) ([]string, error) {
	options, err := cleanLabels("option", options)
	if err != nil {
		return nil, err
	}
	if len(options) < 2 {
		return nil, refuse(ErrInvalid, "a vote needs at least two options")
	}
	for i, option := range options {
		if slices.ContainsFunc(options[:i], func(o string) bool { return strings.EqualFold(o, option) }) {
			return nil, refuse(ErrInvalid, "the option %q is given twice", option)
		}
	}
	return options, nil
}

// Vote casts the member's one vote, for an option in any letter case.
func (m *Member) Vote(ctx context.Context, id, option string) (Consensus, error) {
	return act(ctx, m, func(t *tx) (Consensus, error) {
		c, err := load[Consensus](t.view, kindConsensus, id)
		if err != nil {
			return c, err
		}
		if earlier, voted := c.Ballots[m.name]; voted {
			return c, refuse(ErrRefused, "%s has already voted, for %q", m.name, earlier)
		}
		if c.Status != Pending {
			return c, refuse(ErrRefused, "the vote has ended: %s", c.Outcome())
		}
		if c.Ballots[m.name], err = choose("option", option, "", c.Options); err != nil {
			return c, err
		}
		if err := t.log(ConsensusVoted, c.ID, c.Ballots[m.name]); err != nil {
			return c, err
		}
		live, err := t.liveAt(t.now)
		if err != nil {
			return c, err
		}
		err = t.tally(&c, live)
		return c, err
	})
}

// tally counts and saves a pending vote, and ends it if its time has come.
func (t *tx) tally(c *Consensus, live []string) error {
	leaders, complete := c.count(live)
	if complete || c.overdue(t.now) {
		end := Event{Type: ConsensusResolved, Subject: c.ID, Timestamp: t.now}
		if c.overdue(t.now) {
			end.Timestamp = c.Deadline
		}
		switch len(leaders) {
		case 0:
			c.Status = Expired
			end.Type = ConsensusExpired
		case 1:
			c.Status = Resolved
			c.Result = leaders[0]
		default:
			c.Status = Resolved
			c.Tie = true
			c.Tied = leaders
		}
		end.Detail = c.Outcome()
		if err := t.logEvent(end); err != nil {
			return err
		}
	}
	return t.save(kindConsensus, c.ID, c.Status, c)
}

func (c Consensus) overdue(now time.Time) bool { return !now.Before(c.Deadline) }

// overdue returns the votes that are past their deadline but not yet closed.
func (v view) overdue() ([]Consensus, error) {
	pending, err := list[Consensus](v, kindConsensus, Pending)
	return slices.DeleteFunc(pending, func(c Consensus) bool { return !c.overdue(v.now) }), err
}

// closeOverdue ends those votes as they stood at their deadlines.
func (t *tx) closeOverdue() error {
	overdue, err := t.overdue()
	if err != nil {
		return err
	}
	for _, c := range overdue {
		live, err := t.liveAt(c.Deadline)
		if err != nil {
			return err
		}
		if err := t.tally(&c, live); err != nil {
			return err
		}
	}
	return nil
}

// closeComplete ends the votes that waited only for the agent who is leaving.
func (t *tx) closeComplete() error {
	pending, err := list[Consensus](t.view, kindConsensus, Pending)
	if err != nil {
		return err
	}
	live, err := t.liveAt(t.now)
	if err != nil {
		return err
	}
	live = slices.DeleteFunc(live, func(name string) bool { return name == t.me.Name })
	for _, c := range pending {
		if err := t.tally(&c, live); err != nil {
			return err
		}
	}
	return nil
}

// settled returns a view in which no vote is overdue. It writes only if one was.
func (s *Swarm) settled(ctx context.Context) (view, error) {
	v := s.view(ctx)
	overdue, err := v.overdue()
	if err != nil || len(overdue) == 0 {
		return v, err
	}
	return v, s.write(ctx, func(*tx) error { return nil })
}

// Consensus returns the vote with an id, as it stands now.
func (s *Swarm) Consensus(ctx context.Context, id string) (Consensus, error) {
	votes, err := s.votes(ctx, func(v view) ([]Consensus, error) {
		c, err := load[Consensus](v, kindConsensus, id)
		return []Consensus{c}, err
	})
	if err != nil {
		return Consensus{}, err
	}
	return votes[0], nil
}

// Consensuses returns every vote as it stands now, oldest first.
func (s *Swarm) Consensuses(ctx context.Context) ([]Consensus, error) {
	return s.votes(ctx, func(v view) ([]Consensus, error) { return list[Consensus](v, kindConsensus, "") })
}

// votes reads votes and counts the pending ones against who is live now.
func (s *Swarm) votes(ctx context.Context, read func(view) ([]Consensus, error)) ([]Consensus, error) {
	v, err := s.settled(ctx)
	if err != nil {
		return nil, err
	}
	votes, err := read(v)
	if err != nil {
		return nil, err
	}
	live, err := v.liveAt(v.now)
	for i := range votes {
		if votes[i].Status == Pending {
			votes[i].count(live)
		}
	}
	return votes, err
}
