// Package agents recommends an agent for a task: one of the user's own, or a
// general role.
package agents

import "example.com/router/routing"

// An Agent is what an agent's file says of it.
type Agent struct {
	Name        string
	Description string
	Route       routing.Route // as written, if the file sets one
	Path        string
}
