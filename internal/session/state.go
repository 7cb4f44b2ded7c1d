// Package session holds what the router knows of one session.
//
// The [State] is a value. [Step] takes it and an [Event], and gives the next
// state and a [Reply]; it reads no clock and touches no file. A [Store] keeps
// each state in a small file, outside the bank, so that pins and escalation work
// while the bank is busy or broken.
package session

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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
	Process  Process          `json:"host,omitzero"`

	Main      Loop       `json:"main,omitzero"`
	Agents    []Loop     `json:"agents,omitempty"`
	Cooldowns []Cooldown `json:"resting,omitempty"`
	Limits    []Limit    `json:"limits,omitempty"` // as the host last reported them
	Cache

	Mode          trajectories.Mode `json:"mode,omitempty"` // of the latest decision
	TurnDecision  *routing.Decision `json:"turnDecision,omitempty"`
	AgentDecision *routing.Decision `json:"agentDecision,omitempty"` // if one came after TurnDecision
	Decided       time.Time         `json:"decided,omitzero"`        // when the latest turn or sub-agent began
	DecidedIn     []string          `json:"decidedIn,omitempty"`     // the projects that decisions were made in

	Offered []string `json:"offered,omitempty"` // the IDs of the lessons that the main loop has seen
	Pending []string `json:"pending,omitempty"` // those of them that go with the next turn
	Told    []string `json:"told,omitempty"`    // digests of the lines that the user has heard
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
		Enabled:     cmp.Or(s.Enabled, under.Enabled),
		ModelSwitch: cmp.Or(s.ModelSwitch, under.ModelSwitch),
		Verbose:     cmp.Or(s.Verbose, under.Verbose),
		Spinner:     cmp.Or(s.Spinner, under.Spinner),
	}
}

// A Loop is the main loop's current turn, or the run of one sub-agent.
type Loop struct {
	ID      string   `json:"id,omitempty"`      // of the turn's prompt, or of the sub-agent
	Lessons []string `json:"lessons,omitempty"` // the IDs of those that came with its task

	// Of a sub-agent.
	Call     string            `json:"call,omitempty"` // the tool call that started it
	Agent    routing.Agent     `json:"agent,omitzero"`
	Explicit routing.Route     `json:"explicit,omitzero"`
	Task     judge.Fingerprint `json:"task,omitempty"` // of its task, while that can be retried

	Slot         routing.Override `json:"slot,omitzero"`      // what was declared for it
	SlotFromRule bool             `json:"ruled,omitempty"`    // a prompt rule filled the slot
	NewSkill     string           `json:"newSkill,omitempty"` // loaded since the latest request

	// HostMoved is set once a skill or a word of the prompt may have moved what the
	// host sends. For the rest of the turn that says nothing of the user's setting.
	HostMoved bool `json:"skewed,omitempty"`

	Opening       routing.Held `json:"opening,omitzero"` // the decision with which the loop began
	Current       routing.Held `json:"current,omitzero"`
	Reason        string       `json:"reason,omitempty"`        // for Current
	SecondOpinion bool         `json:"secondOpinion,omitempty"` // a model gave its phase
	Unrecorded    bool         `json:"unrecorded,omitempty"`    // Current is not yet in the journal

	Rewrite  routing.Route `json:"rewrite,omitzero"`  // the parts that the host is asked to change
	Sent     routing.Route `json:"sent,omitzero"`     // what the latest request went on
	NewInput bool          `json:"input,omitempty"`   // the next request carries more than tool results
	Refused  bool          `json:"refused,omitempty"` // the API refused the router's model

	Failed []routing.Route `json:"failed,omitempty"` // earlier attempts at this task
	Ending judge.Ending    `json:"ending,omitempty"` // empty while it runs
	Ended  time.Time       `json:"ended,omitzero"`
	Recap  judge.Recap     `json:"recap,omitzero"` // of a turn, to tell whether the next one retries it
}

func (l Loop) running() bool { return l.Sent.Model != "" && l.Ending == "" }

// A Cooldown keeps the router from picking a model that the API has refused.
type Cooldown struct {
	Model routing.Model `json:"model"`
	Until time.Time     `json:"until"`
}

// Last returns the latest decision, for a turn or a sub-agent, or nil.
func (s State) Last() *routing.Decision { return cmp.Or(s.AgentDecision, s.TurnDecision) }

// Status describes the route that the main loop's latest request went on, in a
// few words. It is empty if the router had no part in that.
func (s State) Status() string {
	turn := s.Main
	if turn.Sent.Model == "" || turn.Current.Source.Model == routing.SourceOff || onlyWatches(s.Mode) {
		return ""
	}
	if phase := s.SentAs().Phase; phase != "" {
		return brief(turn.Sent) + " · " + string(phase)
	}
	return brief(turn.Sent)
}

// SentAs returns the decision on which the main loop's latest request went. A
// later one may still be waiting for the model to take a new effort.
func (s State) SentAs() routing.Held {
	if turn := s.Main; turn.Sent != turn.Current.Route && turn.Sent == turn.Opening.Route {
		return turn.Opening
	}
	return s.Main.Current
}

// Off reports whether the user has turned routing off with /route.
func (s State) Off() bool { return s.Switches.Enabled != nil && !*s.Switches.Enabled }

// AgentType returns the type of the sub-agent with an ID, if the router saw it start.
func (s State) AgentType(id string) string {
	for _, agent := range s.Agents {
		if id != "" && agent.ID == id {
			return agent.Agent.Type
		}
	}
	return ""
}

// Tell returns the lines that the user has not yet heard, and a state in which
// they have.
func (s State) Tell(lines []string) (State, []string) {
	const remembered = 50
	var fresh []string
	told := slices.Clone(s.Told)
	for _, line := range lines {
		// A line may quote what a hook printed, so only its digest is kept.
		sum := sha256.Sum256([]byte(line))
		if digest := hex.EncodeToString(sum[:8]); !slices.Contains(told, digest) {
			told = append(told, digest)
			fresh = append(fresh, line)
		}
	}
	s.Told = latest(told, remembered)
	return s, fresh
}

func latest[E any](all []E, n int) []E { return all[max(0, len(all)-n):] }

func brief(r routing.Route) string {
	return strings.TrimSpace(routing.Route{Model: r.Model}.Short() + " " + string(r.Effort))
}
