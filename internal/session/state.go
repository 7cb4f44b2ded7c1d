// Package session holds what the router knows of one Claude Code session.
//
// The [State] is a value. [Step] takes it and an [Event], and gives the next
// state and a [Reply]; it reads no clock and touches no file. A [Store] keeps
// each state in a small locked file, outside the bank, so that pins and
// escalation work while the bank is busy or broken.
package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// State is one session. The only text of a task in it is the redacted start of
// those in its decisions.
type State struct {
	Project    string `json:"project,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Unread     bool   `json:"unread,omitempty"` // the transcript has turns that are not yet learned from

	Switches Switches         `json:"switches,omitzero"`
	Pin      routing.Override `json:"pin,omitzero"`  // by /route
	Next     routing.Override `json:"next,omitzero"` // the slot of the next turn, by a typed /effort-low
	Host     Host             `json:"host,omitzero"`

	Main    Loop   `json:"main,omitzero"`
	Agents  []Loop `json:"agents,omitempty"`
	Resting []Rest `json:"resting,omitempty"`

	Tokens int64         `json:"tokens,omitempty"` // in the main loop's context
	Used   time.Time     `json:"used,omitzero"`    // when the main loop last used its prompt cache
	TTL    time.Duration `json:"ttl,omitempty"`    // of that cache, if a response has shown it

	Mode          trajectories.Mode `json:"mode,omitempty"` // of the latest decision
	TurnDecision  *routing.Decision `json:"turnDecision,omitempty"`
	AgentDecision *routing.Decision `json:"agentDecision,omitempty"` // if one came after TurnDecision

	Offered []string `json:"offered,omitempty"` // the IDs of the lessons that the model has seen
	Told    []string `json:"told,omitempty"`    // the faults that the user has heard of
}

// Switches override the user's config for one session. Nil leaves it as it is.
type Switches struct {
	Enabled     *bool `json:"enabled,omitempty"`
	ModelSwitch *bool `json:"modelSwitch,omitempty"`
	Verbose     *bool `json:"verbose,omitempty"`
	Spinner     *bool `json:"spinner,omitempty"`
}

func (s Switches) or(under Switches) Switches {
	return Switches{
		cmp.Or(s.Enabled, under.Enabled), cmp.Or(s.ModelSwitch, under.ModelSwitch),
		cmp.Or(s.Verbose, under.Verbose), cmp.Or(s.Spinner, under.Spinner),
	}
}

// Host is what the user has told Claude Code itself, in the present process.
type Host struct {
	Route    routing.Route  `json:"route,omitzero"`     // what it would last have sent
	Launched routing.Effort `json:"launched,omitempty"` // by --effort or the environment
	Chosen   routing.Effort `json:"chosen,omitempty"`   // by /effort
}

// A Loop is the main loop's current turn, or the run of one sub-agent.
type Loop struct {
	ID string `json:"id,omitempty"` // of the turn's prompt, or of the sub-agent

	Call     string            `json:"call,omitempty"` // the tool call that started the sub-agent
	Agent    routing.Agent     `json:"agent,omitzero"`
	Explicit routing.Route     `json:"explicit,omitzero"`
	Task     judge.Fingerprint `json:"task,omitempty"` // of the sub-agent's, while it can be retried

	Slot   routing.Override `json:"slot,omitzero"`
	Ruled  bool             `json:"ruled,omitempty"`  // a prompt rule filled the slot
	Skewed bool             `json:"skewed,omitempty"` // frontmatter or a keyword has moved the host's route

	Opening Choice `json:"opening,omitzero"` // made when the loop began
	Current Choice `json:"current,omitzero"`

	Rewrite routing.Route `json:"rewrite,omitzero"` // the parts that the host is asked to change
	Sent    routing.Route `json:"sent,omitzero"`    // what the latest request went on
	Input   bool          `json:"input,omitempty"`  // the next request carries new input
	Refused bool          `json:"refused,omitempty"`

	Failed  []routing.Route      `json:"failed,omitempty"` // earlier attempts at this task
	Ending  Ending               `json:"ending,omitempty"`
	Ended   time.Time            `json:"ended,omitzero"`
	Failing bool                 `json:"failing,omitempty"` // it left its checks failing
	Verdict trajectories.Outcome `json:"verdict,omitempty"` // by /route good or bad
}

// A Choice is a decision in brief.
type Choice struct {
	routing.Route
	Unrouted routing.Route   `json:"unrouted"`
	Source   routing.Sources `json:"source"`
	Phase    routing.Phase   `json:"phase,omitempty"`
	Guessed  bool            `json:"guessed,omitempty"`
	Chance   float64         `json:"chance"`
}

// An Ending says how a loop ended. It is empty while the loop runs.
type Ending string

// The endings, in the host's words.
const (
	Answered Ending = "answer"
	Aborted  Ending = "aborted"
	Errored  Ending = "error"
)

// A Rest keeps the router from picking a model that the API has refused.
type Rest struct {
	Model routing.Model `json:"model"`
	Until time.Time     `json:"until"`
}

// Last returns the latest decision, for a turn or a sub-agent, or nil.
func (s State) Last() *routing.Decision { return cmp.Or(s.AgentDecision, s.TurnDecision) }

// Status describes the route that the main loop's latest request went on, in a
// few words. It is empty if the router had no part in that.
func (s State) Status() string {
	turn := s.Main
	if turn.Sent.Model == "" || turn.Current.Source.Model == routing.SourceOff || unrouted(s.Mode) {
		return ""
	}
	if turn.Current.Phase == "" {
		return brief(turn.Sent)
	}
	return brief(turn.Sent) + " · " + string(turn.Current.Phase)
}

// Off reports whether the user has turned routing off with /route.
func (s State) Off() bool { return s.Switches.Enabled != nil && !*s.Switches.Enabled }

// Tell returns the faults that the user has not yet heard of, and a state in
// which they have.
func (s State) Tell(faults []string) (State, []string) {
	const remembered = 50
	fresh := slices.DeleteFunc(slices.Clone(faults), func(fault string) bool { return slices.Contains(s.Told, fault) })
	s.Told = latest(slices.Concat(s.Told, fresh), remembered)
	return s, fresh
}

func latest[E any](all []E, n int) []E { return all[max(0, len(all)-n):] }

func brief(r routing.Route) string {
	return strings.TrimSpace(routing.Route{Model: r.Model}.Short() + " " + string(r.Effort))
}
