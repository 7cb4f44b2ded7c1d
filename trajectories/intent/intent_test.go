package intent_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/routing"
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

// checkReading fails unless all that is read from a text is well formed.
func checkReading(t rapid.TB, text string) {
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
	if keyword := prompt.Keyword(routing.Implement); strings.Contains(keyword, "zorblax") {
		t.Errorf("%q has the keyword %q, which is not in the lexicon", text, keyword)
	}
}

func TestAnyRunOfWordsIsRead(t *testing.T) {
	pieces := strings.Fields(`, . ? " “ ” - ok and if can you do not don't fix the prod is down we're
		think hard consider est ce que ne n l 修 复 7 a.go zorblax`)
	testenv.Property(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "words")
		checkReading(t, strings.Join(words, " "))
	})
}

func FuzzRead(f *testing.F) {
	f.Add("ok, can you `fix` “it” - and don't push?\nwe're down, if, prod is down")
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, text) })
}
