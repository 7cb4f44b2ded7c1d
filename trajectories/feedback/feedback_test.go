package feedback_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/router/trajectories/feedback"
)

func ExampleRead() {
	for _, prompt := range []string{"that didn't work, the test still fails", "perfect, thanks", "yes, go on"} {
		fmt.Println(feedback.Read(prompt))
	}
	// Output:
	// correction
	// approval
	// none
}

// The prompts are model-written and model-labelled.
func TestRead(t *testing.T) {
	for want, prompts := range map[feedback.Kind][]string{
		feedback.Correction: {
			"That DIDN’T work",
			"still failing",
			"still failing?",
			"it's not working",
			"same error",
			"nope, the list is still empty",
			"no, I meant the mobile layout",
			"that's not what I asked for",
			"this is wrong, the total should be 30",
			"you forgot to update the mock",
			"you broke the build",
			"you removed my comments, put them back",
			"why did you delete the fixture?",
			"now the tests fail",
			"the tests are failing",
			"CI is red again",
			"the linter is complaining about your change",
			"I don't see the new column",
			"I ran it and got an error",
			"I tried it and the page is blank",
			"the button doesn't do anything",
			"hmm, the banner isn't showing",
			"the dates are still in UTC",
			"it still prints the banner twice",
			"wait, that's the production config",
			"I said only the header",
			"revert that, it's slower than before",
			"looks good but the second test still fails",
			"thanks, but that didn't fix it",
			"I think you misread the ticket",
			"that file doesn't exist",
			"you're looking at the wrong branch",
			"you committed the env file!",
			"it didn't pick up the new setting",
			"it was working before your change",
			"I don't think that's right",
			"did you forget the tests?",
			"TypeError: rows.map is not a function",
			"--- FAIL: TestTotals (0.00s)\n    totals_test.go:12: got 2, want 3",
			"error: cannot find module './cart'",
			"./main.go:14:2: undefined: loadConfig",
			"ça ne marche pas",
			"ca marche toujours pas",
			"non, je voulais dire l'autre page",
			"tu as oublié les tests",
			"toujours la même erreur",
			"ce n'est pas ce que j'ai demandé",
			"le test échoue encore",
			"sigue fallando",
			"还是报错",
		},
		feedback.Approval: {
			"perfect, thanks",
			"works now",
			"that worked! now add the delete route",
			"great, that fixed it",
			"looks good, commit it",
			"LGTM",
			"nice, thank you",
			"it's working",
			"parfait, merci",
			"ça marche maintenant",
		},
		feedback.None: {
			"",
			"yes",
			"ok, go on",
			"sounds good",
			"works for me",
			"thanks",
			"no",
			"no thanks",
			"no, that's fine as it is",
			"no need to add tests",
			"don't forget the changelog",
			"fix the failing tests",
			"fix the flaky completion test",
			"why does the login test flake?",
			"why does the login test fail?",
			"retry if the upload fails",
			"show a message when the server is not working",
			"make sure it works now",
			"check that the old links still work",
			"explain how it works",
			"do we still need the fallback?",
			"is it still failing on main?",
			"add an error message for invalid dates",
			"actually, make it optional",
			"my bad, I ran it in the wrong folder",
			"it works, but make the title bigger",
			"no, call it Bank",
			"no, let's use a slice",
			"put it in types.go",
			"oh and also keep the old flag working",
			"wait, also update the changelog",
			"the avatar upload crashes on large files",
			"another bug: the footer overlaps the form on mobile",
			"search doesn't find archived notes, fix it",
			"there's a bug in the date parser, it returns the wrong month",
			"now implement it",
			"run the tests and tell me which fail",
			"oui, vas-y",
			"non merci",
			"corrige le test qui échoue",
			"affiche une erreur si ça ne marche pas",
		},
	} {
		for _, prompt := range prompts {
			if got := feedback.Read(prompt); got != want {
				t.Errorf("Read(%q) = %v, want %v", prompt, got, want)
			}
		}
	}
}

func TestChanceRisesWithPlainerWords(t *testing.T) {
	last := 0.0
	for _, prompt := range []string{"add a search box", "the search box is empty", "the search box is still empty"} {
		chance := feedback.Chance(prompt)
		if chance <= last || chance > 1 {
			t.Errorf("Chance(%q) = %.3f, want over %.3f", prompt, chance, last)
		}
		last = chance
	}
}

func TestReadSkipsTheEndOfALongPaste(t *testing.T) {
	thread := strings.Repeat("we met and talked about the launch. ", 20)
	prompt := "summarise this thread:\n" + thread + "That didn't work."
	if got := feedback.Read(prompt); got != feedback.None {
		t.Errorf("Read = %v, want none", got)
	}
}

func TestAPlainCorrectionOutweighsALongPaste(t *testing.T) {
	log := strings.Repeat("worker 3 picked up a job from the mail queue\n", 40)
	for _, opening := range []string{"that didn't work", "still failing", "no, you broke the worker"} {
		if got := feedback.Read(opening + ":\n" + log); got != feedback.Correction {
			t.Errorf("Read(%q and a log) = %v, want correction", opening, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("hmm, that didn't work? no: still\nfailing")
	f.Fuzz(func(t *testing.T, prompt string) {
		got := feedback.Read(prompt)
		padded := feedback.Read("\ufeff" + prompt)
		if len(prompt) < 1000 && got != padded {
			t.Errorf("Read(%q) = %v, but %v after a byte order mark", prompt, got, padded)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		feedback.Read("can you add a flag to the export command so that it skips the archived boards?")
	}
}
