package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// seed fixes rapid's seed, unless -rapid.seed or RAPID_SEED has. With this one, the
// index once lost a node behind a deleted entry point.
var seed = sync.OnceValue(func() error {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		return seed.Set("5915147593832667878")
	}
	return nil
})

// Property is [rapid.Check] on the same cases in every run.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
