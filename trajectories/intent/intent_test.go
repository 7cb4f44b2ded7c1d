package intent_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/router/trajectories/intent"
)

func Example() {
	const text = "that didn't work and prod is down. why does it time out?"
	prompt := intent.Read(text)
	corrects, _ := prompt.Reaction()
	fmt.Println(prompt.Phase(), corrects > 0.5, prompt.Stakes())
	// Output: reflect true an outage
}

func TestNoExampleIsRepeated(t *testing.T) {
	examples, err := intent.Examples()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, e := range examples {
		if seen[e.Text] || e.Text == "" {
			t.Errorf("%q is empty or repeated", e.Text)
		}
		seen[e.Text] = true
	}
}

func FuzzRead(f *testing.F) {
	f.Add("ok, can you `fix` “it” - and don't push?\nwe're down, if, prod is down")
	f.Fuzz(func(t *testing.T, text string) {
		prompt := intent.Read(text)
		if slices.ContainsFunc(prompt.Scores(), math.IsNaN) {
			t.Errorf("%q has the scores %v", text, prompt.Scores())
		}
		if corrects, approves := prompt.Reaction(); !(corrects >= 0 && corrects+approves <= 1.001) {
			t.Errorf("%q has the chances %v and %v", text, corrects, approves)
		}
		if got, want := prompt.Stakes(), intent.Stakes(text); got != want {
			t.Errorf("%q has the stakes %q, want %q", text, got, want)
		}
	})
}
