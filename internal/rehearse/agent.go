package rehearse

import (
	"context"
	"errors"
	"os/exec"

	"example.com/router/routing"
)

// An Agent is a host's headless run.
type Agent interface {
	// Command returns the process for one attempt, with its arguments, input and
	// environment. It may keep files in the job's Scratch folder.
	Command(ctx context.Context, job Job) (*exec.Cmd, error)

	// Read takes in one line of what that process prints.
	Read(line []byte, work *Work)
}

// A Job is what an agent is to do, and all that it may do: read and edit the copy,
// and run the check. No permission is bypassed, and nothing that the copy configures
// may load.
type Job struct {
	Dir       string // the copy
	Scratch   string
	Cache     string   // a folder that builds may write to
	Forbidden []string // folders that hold the answer
	Env       []string

	Prompt    string
	Check     string
	Route     routing.Route // its model may be an alias, for the host to resolve
	Budget    float64       // in USD, after which no further request may be made
	MaxOutput int           // tokens in one reply
}

// Work is what an agent has done so far.
type Work struct {
	Meant    routing.Model            // the id that the host took the route to name
	Model    routing.Model            // that has answered last
	Requests map[string]routing.Usage // by the ID of each reply
	Retrying bool                     // it is waiting to repeat a request that failed

	Ended  bool           // it has said that it is done; the rest is set only then
	Tokens routing.Tokens // of all requests
	Cost   float64        // at list price, by its own count
	Err    error          // why it stopped short, if it did
}

// Errors of [Work] after which no other attempt is worth starting.
var (
	ErrNoLogin   = errors.New("you are not logged in")
	ErrRateLimit = errors.New("a rate limit was reached")
)

// ErrBudget is the error of [Work] that has spent what its job allowed.
var ErrBudget = errors.New("its share of the budget was spent")
