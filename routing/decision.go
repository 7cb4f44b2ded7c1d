package routing

// A Source is a level of precedence.
type Source string

// The sources, strongest first.
const (
	SourceOff      Source = "off"
	SourceExplicit Source = "explicit"
	SourcePin      Source = "pin"
	SourceDeclared Source = "declared"
	SourceHeld     Source = "held" // names a [Rung] only: what it wins keeps its first source
	SourceTable    Source = "table"
	SourceLearned  Source = "learned"
	SourceDefault  Source = "default"
	SourceSession  Source = "session"
)

// Asked reports whether someone asked for what a source sets, for this very
// session or task.
func (s Source) Asked() bool {
	return s == SourceOff || s == SourceExplicit || s == SourcePin || s == SourceDeclared
}

// Own reports whether what a source sets is the router's own choice.
func (s Source) Own() bool { return s == SourceLearned || s == SourceDefault }

// Sources names the level that set each part of a route.
type Sources struct {
	Model  Source `json:"model"`
	Effort Source `json:"effort"`
	Trial  bool   `json:"trial,omitempty"` // what the learned level set is a trial
}

// String names the source of the model and, if it is another, that of the
// effort. A trial is called a trial, since nothing has been learned from it yet.
func (s Sources) String() string {
	name := func(source Source) string {
		if s.Trial && source == SourceLearned {
			return "trial"
		}
		return string(source)
	}
	if s.Effort == "" || s.Effort == s.Model {
		return name(s.Model)
	}
	return name(s.Model) + ", " + name(s.Effort)
}

// A Guesser is who named a phase that nobody declared.
type Guesser string

// The guessers.
const (
	ByLocalModel    Guesser = "local model"
	BySecondOpinion Guesser = "second opinion"
	ByHostMode      Guesser = "host's mode"
)

// An Answer is a decision without its reasons.
type Answer struct {
	Task  string `json:"task"`
	Phase Phase  `json:"phase"` // empty if unsure
	Route
	Confidence float64 `json:"confidence"` // in the phase
	Source     Sources `json:"source"`
}

// A Decision is a route and everything that led to it.
type Decision struct {
	Answer

	PhaseReason string  `json:"phaseReason"`
	Guessed     bool    `json:"guessed"` // nobody declared the phase
	GuessedBy   Guesser `json:"guessedBy,omitempty"`
	Rivals      []Phase `json:"rivals,omitempty"` // as in [Guess]
	Stakes      string  `json:"stakes,omitempty"` // as in [Guess]

	Escalated bool    `json:"escalated"`         // the route answers a failed attempt
	Explored  bool    `json:"explored"`          // the route is a trial of an alternative
	Chance    float64 `json:"chance"`            // with which this route was to be picked
	Waiting   Model   `json:"waiting,omitempty"` // pinned, but held back by MainModelSwitch
	Brake     Brake   `json:"brake,omitempty"`

	Ladder     []Rung      `json:"ladder"`
	Neighbours []Neighbour `json:"neighbours"`
	Candidates []Candidate `json:"candidates"` // best first
	Support    Support     `json:"support,omitzero"`
	Switches   []Switch    `json:"switches,omitempty"` // each change that was priced
}

// A Rung is what one level of precedence offered, and how it fared.
type Rung struct {
	Source Source `json:"source"`
	Route
	WonModel  bool   `json:"wonModel"`
	WonEffort bool   `json:"wonEffort"`
	Reason    string `json:"reason"`
}

// Won reports whether the level set a part of the route.
func (r Rung) Won() bool { return r.WonModel || r.WonEffort }

// A Candidate is a route that the router could have picked by itself.
type Candidate struct {
	Estimate
	Value float64 `json:"value"` // expected worth less cost, in USD, retries included
}

// Reason returns the words of the strongest level that set a part of the route.
func (d Decision) Reason() string {
	for _, rung := range d.Ladder {
		if rung.Won() {
			return rung.Reason
		}
	}
	return ""
}
