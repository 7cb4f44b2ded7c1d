// Package llm asks a language model for what the evidence leaves open: how a turn
// went, what kind of work it was, and what a correction teaches.
//
// There is one question and one way to read its answer, and two ways to ask. A
// [Judge] writes questions for someone else to carry to a host's own model, and
// keeps them within a share of the recorded bill. A [Reviewer] sends them to an
// endpoint with OpenAI's chat API, within a daily number of tokens.
//
// Either way a request is paid for before it is sent, so neither a crash nor a
// second process can pass the cap. A model's verdict yields to evidence, and weighs
// as much as the model has been seen to agree with it: see [Agreement].
package llm

import "example.com/router/trajectories"

// The files that this package keeps beside the bank.
const (
	// LockName is held by a [Reviewer] at work.
	LockName = "judge.lock"

	accountName     = "judge-account.json"
	accountLockName = "judge-account.lock"
)

// Files returns the names of the files that this package keeps beside the bank.
func Files() []string { return []string{LockName, accountName, accountLockName} }

// A Gate returns text from a project as it may be sent or stored, without its
// secrets. It returns false if none of it may be.
type Gate func(project, text string) (string, bool)

// A Turn is an attempt, with what is known of it only while its session is read.
type Turn struct {
	trajectories.Trajectory
	Answer     string // the end of the model's last words
	NextPrompt string // empty if there is none yet
}
