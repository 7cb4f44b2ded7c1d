package swarm_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"example.com/router/store"
	"example.com/router/swarm"
)

// The two agents could as well be in two processes.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	db := must(store.Open(ctx, dir))
	defer db.Close()

	s := swarm.New(db, "/src/api", time.Now)
	coder, tester := must(s.As("coder", "")), must(s.As("tester", ""))
	must(coder.Hand(ctx, swarm.Handoff{
		To:          "tester",
		Description: "Test the new login flow.",
		Context:     swarm.Context{FilesModified: []string{"auth/login.go"}},
	}))

	notice := must(tester.Receive(ctx, swarm.Filter{Limit: 1}))[0]
	fmt.Println(must(tester.Accept(ctx, notice.Subject)).Markdown())
	fmt.Println(must(tester.Complete(ctx, notice.Subject, swarm.Result{"success": true})).Status)
	// Output:
	// ## Handoff from coder
	//
	// Test the new login flow.
	//
	// ### Files modified
	//
	// - auth/login.go
	//
	// completed
}
