package teamsync

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Record is one thing as it goes to the server.
type Record struct {
	ID   string          `json:"id"`
	Kind Kind            `json:"kind"`
	Body json.RawMessage `json:"body,omitempty"`

	forGood bool // nothing may take its place
}

// A Kind says what a record holds.
type Kind string

// The kinds. A forgotten record has no body, and erases the one with its ID.
const (
	KindTrajectory Kind = "trajectory"
	KindLesson     Kind = "lesson"
	KindForgotten  Kind = "forgotten"
)

// Limits on a record, both ways, in bytes and items.
const (
	maxBody  = 128 << 10
	maxPath  = 512
	maxItems = 100
)

// An attempt is the body of a trajectory. Its fields are listed apart from the
// bank's, so that a new field there leaves no machine until it is added here.
// Sessions, commands and what they printed stay at home.
type attempt struct {
	numbers
	words
}

// numbers are what every member sends. No field holds anything that a user wrote.
type numbers struct {
	Kind        trajectories.Kind        `json:"kind"`
	Time        time.Time                `json:"time"`
	Phase       routing.Phase            `json:"phase,omitempty"`
	PhaseSource trajectories.PhaseSource `json:"phaseSource,omitempty"`

	Route   routing.Route   `json:"route,omitzero"`
	Source  routing.Sources `json:"source,omitzero"`
	Chance  float64         `json:"chance,omitempty"`
	Retries string          `json:"retries,omitempty"`
	Failed  []routing.Route `json:"failed,omitempty"`

	Outcome trajectories.Outcome `json:"outcome,omitempty"`
	Quality float64              `json:"quality,omitempty"`
	Judge   trajectories.Judge   `json:"judge,omitempty"`
	Sign    trajectories.Sign    `json:"sign,omitempty"`
	Trust   float64              `json:"trust,omitempty"`
	Rules   int                  `json:"rules,omitempty"`

	Context  int64          `json:"context,omitempty"`
	Requests int            `json:"requests,omitempty"`
	Tokens   routing.Tokens `json:"tokens,omitzero"`
	Duration int64          `json:"durationMs,omitempty"`
	Cost     float64        `json:"cost,omitempty"`     // in USD, at the sender's prices
	Saving   float64        `json:"saving,omitempty"`   // the sender's estimate of what routing saved
	Unpriced bool           `json:"unpriced,omitempty"` // Cost leaves something out

	Named bool `json:"named,omitempty"` // the team's report may show its source by name
}

// words are sent only by a member who has chosen to share text.
type words struct {
	Task  string              `json:"task,omitempty"`
	Agent string              `json:"agent,omitempty"`
	Files []trajectories.File `json:"files,omitempty"`
}

// numbersOf returns the numbers of an attempt.
func numbersOf(t trajectories.Trajectory, policy routing.Policy) numbers {
	n := numbers{
		Kind:        t.Kind,
		Time:        t.Time,
		Phase:       t.Phase,
		PhaseSource: t.PhaseSource,
		Route:       t.Route,
		Source:      t.Source,
		Chance:      t.Chance,
		Retries:     wireID(t.Retries),
		Failed:      t.Failed,
		Outcome:     t.Verdict.Outcome,
		Quality:     t.Verdict.Quality,
		Judge:       t.Verdict.By,
		Sign:        t.Verdict.Sign,
		Trust:       t.Verdict.Trust,
		Rules:       t.Verdict.Rules,
		Context:     t.Context,
		Requests:    t.Steps.Requests,
		Tokens:      t.Tokens,
		Duration:    t.Duration,
		Cost:        t.Cost,
	}
	return n.withoutOwnNames(policy)
}

// withoutOwnNames leaves out a phase that the user named, and a model that the
// catalogue does not know, whose id may name a deployment or an account.
func (n numbers) withoutOwnNames(policy routing.Policy) numbers {
	if _, builtin := policy.Defaults.Phases[n.Phase]; !builtin && n.Phase != routing.Continue {
		n.Phase = ""
		n.PhaseSource = ""
	}
	known := func(r routing.Route) routing.Route {
		r.Model = policy.Catalog.Canonical(policy.Resolve(r.Model))
		if _, ok := policy.Catalog.Lookup(r.Model); !ok {
			r.Model = ""
		}
		return r
	}
	n.Route = known(n.Route)
	n.Failed = slices.Clone(n.Failed[:min(len(n.Failed), maxItems)])
	for i := range n.Failed {
		n.Failed[i] = known(n.Failed[i])
	}
	return n
}

// A lesson is the body of one.
type lesson struct {
	Kind       trajectories.LessonKind `json:"kind"`
	Namespace  string                  `json:"namespace"`
	Key        string                  `json:"key,omitempty"`
	Text       string                  `json:"text"`
	Cue        string                  `json:"cue,omitempty"`
	Files      []string                `json:"files,omitempty"`
	Confidence float64                 `json:"confidence"`
	Against    []string                `json:"against,omitempty"` // what contradicted it
	Time       time.Time               `json:"time"`
}

// idPrefix begins the local ID of all that came from a team bank.
const idPrefix = "team-"

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// wireID hides a local ID, which may name a session or a path.
func wireID(id string) string {
	if id == "" {
		return ""
	}
	return digest(id)
}

// localID is the ID here of a source's record. No source can choose one that
// belongs to the user, to another source or to another project.
func (p Project) localID(source, id string) string {
	if id == "" {
		return ""
	}
	return idPrefix + digest(p.Bank.ProjectKey(p.Root), source, id)
}

// mapIDs translates the first IDs of a list.
func mapIDs(ids []string, translate func(string) string) (mapped []string) {
	for _, id := range ids[:min(len(ids), maxItems)] {
		mapped = append(mapped, translate(id))
	}
	return mapped
}

// inProject returns the first items whose paths lie within a project.
func inProject[T any](items []T, path func(T) string) []T {
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !withinProject(path(item)) })
	return items[:min(len(items), maxItems)]
}

func filePath(f trajectories.File) string { return f.Path }
func itself(path string) string           { return path }
