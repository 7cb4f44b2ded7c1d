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
	Kind        trajectories.Kind        `json:"kind"`
	Task        string                   `json:"task"`
	Time        time.Time                `json:"time"`
	Agent       string                   `json:"agent,omitempty"`
	Phase       routing.Phase            `json:"phase,omitempty"`
	PhaseSource trajectories.PhaseSource `json:"phaseSource,omitempty"`
	Route       routing.Route            `json:"route,omitzero"`
	Source      routing.Sources          `json:"source,omitzero"`
	Chance      float64                  `json:"chance,omitempty"`
	Retries     string                   `json:"retries,omitempty"`
	Failed      []routing.Route          `json:"failed,omitempty"`
	Context     int64                    `json:"context,omitempty"`
	Requests    int                      `json:"requests,omitempty"`
	Files       []trajectories.File      `json:"files,omitempty"`
	Tokens      routing.Tokens           `json:"tokens,omitzero"`
	Cost        float64                  `json:"cost,omitempty"`
	Duration    int64                    `json:"durationMs,omitempty"`
	Outcome     trajectories.Outcome     `json:"outcome,omitempty"`
	Quality     float64                  `json:"quality,omitempty"`
	Judge       trajectories.Judge       `json:"judge,omitempty"`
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
	Against    []string                `json:"against,omitempty"` // what contradicted it, which keeps it from being offered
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
	return idPrefix + digest(p.Root, source, id)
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
