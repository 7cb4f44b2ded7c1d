package transcript

import (
	"time"

	"example.com/router/routing"
)

// A Turn is the replies of one turn.
//
// Deprecated: use package turns.
type Turn struct {
	Time    time.Time
	Replies []struct {
		ID     uint64
		Tokens routing.Tokens
		Cost   float64
	}
}
