package routing

// A Phase is a kind of work. The zero value means that the kind is unsure.
type Phase string

// The built-in phases. A [Policy] may add others.
const (
	Plan        Phase = "plan"        // design or weigh options before any code
	Reflect     Phase = "reflect"     // debug, find a cause, explain why
	Orchestrate Phase = "orchestrate" // hand out work to agents
	Escalate    Phase = "escalate"    // think as hard as possible
	Judge       Phase = "judge"       // review, audit or assess
	Implement   Phase = "implement"   // write or change code or tests
	Write       Phase = "write"       // write or change prose
	Explore     Phase = "explore"     // find, read or list
	Verify      Phase = "verify"      // run tests, lint or a build
	Mechanical  Phase = "mechanical"  // a rote step such as commit or rename
)

// Continue is what a [Suggester] guesses for a prompt with nothing of its own,
// such as "yes". It has no route, and a [Decision] never carries it.
const Continue Phase = "continue"

// Next returns the phase of a prompt that only assents to work in phase p.
// Assent to a plan starts its implementation, and assent after a rote step is to
// something else that was offered. Other work goes on as it was.
func (p Phase) Next() Phase {
	switch p {
	case Plan:
		return Implement
	case Mechanical:
		return ""
	}
	return p
}
