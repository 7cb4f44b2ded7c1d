package trajectories_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/router/trajectories"
)

func TestNotesIn(t *testing.T) {
	const note = "never use go-git for checkout"
	pasted := strings.Repeat("A line of a log.\n", 40)
	for prompt, want := range map[string][]string{
		note + ", remember that":                             {note},
		note + " - please remember this for next time!":      {note},
		note + ". Remember that.":                            {note + "."},
		"Remember that " + note:                              {note},
		"REMEMBER: " + note:                                  {note},
		"Remember this:\r\n" + note:                          {note},
		"fix the build and remember that " + note:            {note},
		"Fix it. Also, remember that " + note + ". Then go.": {note + "."},
		"remember that we run go vet ./... e.g. in CI":       {"we run go vet ./... e.g. in CI"},
		pasted + pasted + "remember that " + note:            {note},

		"do you remember that bug in checkout":        nil,
		"I remember that it used to work":             nil,
		"I also remember that it used to work":        nil,
		"remember that bug we fixed? it is back":      nil,
		"remember to run the tests":                   nil,
		"add a remember me box, so we remember users": nil,
		"remember that":                               nil,
		"explain:\n```\nremember that x is y\n```":    nil,
		"> remember that x is y\nis this right":       nil,
		pasted + "Remember that x is y.\n" + pasted:   nil,
	} {
		if got := trajectories.NotesIn(prompt); !slices.Equal(got, want) {
			t.Errorf("NotesIn(%.80q) = %q, want %q", prompt, got, want)
		}
	}
}

func FuzzNotesIn(f *testing.F) {
	f.Add("x y, and remember that. Remember: z w")
	f.Fuzz(func(t *testing.T, prompt string) {
		spaced := strings.Join(strings.Fields(prompt), " ")
		for _, note := range trajectories.NotesIn(prompt) {
			if !strings.Contains(spaced, note) {
				t.Errorf("the note %q is not in %q", note, prompt)
			}
		}
	})
}
