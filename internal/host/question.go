package host

import (
	"time"

	"example.com/router/routing"
)

// A Question is one small request to the host's cheapest model, on the user's
// own login. The engine writes it, and the host's side only carries it.
type Question struct {
	ID        string // comes back with the completion; it holds no text of the user's
	System    string
	Prompt    string
	Schema    map[string]any // of the answer; a host may ignore it
	MaxTokens int
	Timeout   time.Duration
}

// A Completion is what came of a [Question].
type Completion struct {
	ID      string
	Text    string
	Failure string        // why there is no answer, in the host's words; empty if there is one
	Model   routing.Model // the full id; a host that names none is taken to have used its cheapest
	Usage   routing.Usage
}
