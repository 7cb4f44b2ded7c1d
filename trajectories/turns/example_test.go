package turns_test

import (
	"context"
	"fmt"
	"iter"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// A recording is a host whose one session lives in memory.
type recording struct {
	turns.Source
	happenings []turns.Happening
}

func (r recording) Events(context.Context, string, turns.Place) iter.Seq2[turns.Event, error] {
	return func(yield func(turns.Event, error) bool) {
		for _, what := range r.happenings {
			if !yield(turns.Event{What: what, Dir: "/work/shop"}, nil) {
				return
			}
		}
	}
}

func ExampleReader_Turns() {
	reply := func(id uint64) turns.Reply {
		request := trajectories.Request{ID: id, Route: routing.Route{Model: "large", Effort: routing.Medium}}
		return turns.Reply{Name: id, Requests: []trajectories.Request{request}, Concludes: true}
	}
	r := turns.Reader{Source: recording{happenings: []turns.Happening{
		turns.Prompt{Text: "add retries to the upload client"},
		reply(1),
		turns.Call{Kind: turns.CallEdit, Path: "/work/shop/upload.go", Edits: []turns.Edit{{After: "retry()"}}},
		reply(2),
		turns.Prompt{Text: "commit this"},
		reply(3),
	}}}
	for turn, err := range r.Turns(context.Background(), "session", turns.Position{}) {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%s: %s, %s\n", turn.Task, turn.Guess, turn.Verdict.Outcome)
	}
	// Output:
	// add retries to the upload client: implement, success
	// commit this: mechanical, unknown
}
