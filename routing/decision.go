package routing

// A Source is a level of precedence.
type Source string

// The sources, strongest first.
const (
	SourceOff      Source = "off"
	SourceExplicit Source = "explicit"
	SourcePin      Source = "pin"
	SourceDeclared Source = "declared"
	SourceTable    Source = "table"
	SourceLearned  Source = "learned"
	SourceDefault  Source = "default"
	SourceSession  Source = "session"
)

// Sources names the level that set each part of a route.
type Sources struct {
	Model  Source `json:"model"`
	Effort Source `json:"effort"`
}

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

	PhaseReason string `json:"phaseReason"`
	Guessed     bool   `json:"guessed"` // the phase was read from the text or inherited

	Escalated bool    `json:"escalated"`         // the route answers a failed attempt
	Explored  bool    `json:"explored"`          // the route is a trial of an alternative
	Chance    float64 `json:"chance"`            // with which this route was to be picked
	Waiting   Model   `json:"waiting,omitempty"` // pinned, but held back by MainModelSwitch

	Ladder     []Rung      `json:"ladder"`
	Neighbours []Neighbour `json:"neighbours"`
	Candidates []Candidate `json:"candidates"`         // best first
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

// A Candidate is a route that the router could have picked by itself.
type Candidate struct {
	Estimate
	Value float64 `json:"value"` // expected worth less cost, in USD, retries included
}

// Reason returns the words of the strongest level that set a part of the route.
func (d Decision) Reason() string {
	for _, rung := range d.Ladder {
		if rung.WonModel || rung.WonEffort {
			return rung.Reason
		}
	}
	return ""
}
