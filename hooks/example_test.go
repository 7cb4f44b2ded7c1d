package hooks_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"sync/atomic"

	"example.com/router/hooks"
)

// A security hook runs first and stops edits to a file of secrets.
func Example_security() {
	registry := hooks.New(hooks.Options{})
	_, err := registry.Register(hooks.Hook{
		Name: "protect-env", Event: hooks.PreEdit, Priority: hooks.Critical,
		Handler: func(_ context.Context, in hooks.Input) (hooks.Output, error) {
			if filepath.Base(in.File) == ".env" {
				return hooks.Output{}, hooks.Abort(in.File + " holds secrets")
			}
			return hooks.Output{}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	for _, file := range []string{"main.go", "deploy/.env"} {
		report := registry.Execute(context.Background(), hooks.Input{Event: hooks.PreEdit, File: file})
		fmt.Printf("%s: aborted=%t %q\n", file, report.Aborted, report.Message)
	}
	// Output:
	// main.go: aborted=false ""
	// deploy/.env: aborted=true "deploy/.env holds secrets"
}

// A metrics hook runs in the background, where it delays nothing.
func Example_metrics() {
	var failures atomic.Int64
	registry := hooks.New(hooks.Options{})
	_, err := registry.Register(hooks.Hook{
		Name: "count-failures", Event: hooks.PostCommand, Priority: hooks.Background,
		Handler: func(_ context.Context, in hooks.Input) (hooks.Output, error) {
			if in.Failed {
				failures.Add(1)
			}
			return hooks.Output{}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	registry.Execute(ctx, hooks.Input{Event: hooks.PostCommand, Command: "go vet"})
	registry.Execute(ctx, hooks.Input{Event: hooks.PostCommand, Command: "go test", Failed: true})
	registry.Wait()
	fmt.Println(failures.Load(), "of", registry.Stats().Runs, "commands failed")
	// Output: 1 of 2 commands failed
}

// One hook routes a task, and a later one builds on the data that it added.
func Example_taskRouting() {
	pick := func(_ context.Context, in hooks.Input) (hooks.Output, error) {
		agent := "coder"
		if strings.Contains(in.Task, "test") {
			agent = "tester"
		}
		return hooks.Output{Data: map[string]any{"agent": agent}}, nil
	}
	announce := func(_ context.Context, in hooks.Input) (hooks.Output, error) {
		return hooks.Output{Context: fmt.Sprint("Give this to the ", in.Data["agent"], ".")}, nil
	}

	registry := hooks.New(hooks.Options{})
	for _, h := range []hooks.Hook{
		{Name: "announce", Event: hooks.PreTask, Priority: hooks.Low, Handler: announce},
		{Name: "pick", Event: hooks.PreTask, Priority: hooks.High, Handler: pick},
	} {
		if _, err := registry.Register(h); err != nil {
			log.Fatal(err)
		}
	}

	report := registry.Execute(context.Background(), hooks.Input{Event: hooks.PreTask, Task: "add tests for the parser"})
	fmt.Println(report.Context[0])
	// Output: Give this to the tester.
}
