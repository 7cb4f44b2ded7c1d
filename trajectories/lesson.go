package trajectories

import "time"

// A Lesson is something worth knowing in a project: distilled from its
// trajectories, read from its files, or stored by hand.
type Lesson struct {
	ID      string     `json:"id"` // derived from Project, Namespace, Kind and Key
	Project string     `json:"project"`
	Kind    LessonKind `json:"kind"`

	// Key says what the lesson is about, such as a command or a pair of paths.
	// Storing another lesson with the same key revises this one.
	Key       string `json:"key"`
	Namespace string `json:"namespace"`

	Text  string   `json:"text"`
	Cue   string   `json:"cue,omitempty"` // the task that it came from; searched along with Text
	Files []string `json:"files,omitempty"`

	Confidence float64 `json:"confidence"` // from 0 to 1
	// Support and Against are the IDs of the latest trajectories that bore it out
	// and that contradicted it.
	Support []string `json:"support,omitempty"`
	Against []string `json:"against,omitempty"`

	Origin string    `json:"origin,omitempty"` // who or where it came from; empty for the project's own
	Time   time.Time `json:"time"`             // when it was last borne out

	// Accepted is when the user read it and agreed that models may be offered it.
	Accepted time.Time `json:"accepted,omitzero"`
	// Retired is set once it has kept coming before failures.
	Retired bool `json:"retired,omitempty"`
}

// A LessonKind says what a lesson teaches.
type LessonKind string

// The kinds of lesson. The first five are templates over paths and commands;
// the others hold free text.
const (
	LessonCheck    LessonKind = "check"    // a check command that works here
	LessonTogether LessonKind = "together" // files that change together
	LessonFix      LessonKind = "fix"      // a failure and what fixed it
	LessonPitfall  LessonKind = "pitfall"  // a change that was reverted, or left a check failing
	LessonFact     LessonKind = "fact"     // layout and dependencies
	LessonNote     LessonKind = "note"     // stored by a person or an agent
	LessonInsight  LessonKind = "insight"  // drafted by the judge
	LessonPattern  LessonKind = "pattern"  // imported from a swarm broadcast
)
