package phases_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/router/reasoningbank/phases"
	"example.com/router/routing"
)

func Example() {
	var learned phases.Learned
	guess := learned.Guess("why does the login test flake?", "", nil)
	fmt.Printf("%s: %s\n", guess.Phase, guess.Reason)
	// Output: reflect: it asks for a cause or for reasoning ("why")
}

func guess(prompt string) routing.Guess { return new(phases.Learned).Guess(prompt, "", nil) }

func TestObviousPromptsAreConfident(t *testing.T) {
	for want, prompts := range map[routing.Phase][]string{
		routing.Continue:   {"yes", "go on", "thanks", "OK, do it!", "oui, vas-y", "2"},
		routing.Mechanical: {"commit this and push", "rename cart.go to basket.go", "commite et pousse tout ça"},
		routing.Implement:  {"fix the flaky completion test", "Add a CSV export", "ajoute un filtre par date"},
		routing.Reflect: {
			"why does the login test flake?", "pourquoi le déploiement échoue ?", "为什么构建失败了？",
		},
		routing.Plan:    {"design a sharding scheme for the events table", "propose un plan pour la refonte"},
		routing.Judge:   {"review the changes on this branch", "relis ma pull request"},
		routing.Write:   {"document the retry options in the README", "rédige la documentation de l'API"},
		routing.Explore: {"where is the rate limiter configured?", "où est définie la classe Panier ?"},
		routing.Verify:  {"run the tests and the linter", "lance les tests d'intégration"},
	} {
		for _, prompt := range prompts {
			if got := guess(prompt); got.Phase != want || got.Confidence < 0.7 {
				t.Errorf("%q: got %+v, want %s at 0.7 or more", prompt, got, want)
			}
		}
	}
}

func TestTheMostDemandingRequestDecides(t *testing.T) {
	for prompt, want := range map[string]routing.Phase{
		"yes, and add a test for the empty case":           routing.Implement,
		"handle the missing header, then commit and push":  routing.Implement,
		"commit this, then review the whole branch":        routing.Judge,
		"rebase on main and work out why the build hangs":  routing.Reflect,
		"don't commit, design the rollout for the new API": routing.Plan,
		"why did the push fail?":                           routing.Reflect,
	} {
		if got := guess(prompt); got.Phase != want {
			t.Errorf("%q: got %+v, want %s", prompt, got, want)
		}
	}
}

func TestThePreviousPhaseOnlyTipsTheScale(t *testing.T) {
	after := func(previous routing.Phase, prompt string) routing.Guess {
		return new(phases.Learned).Guess(prompt, previous, nil)
	}
	const vague = "the header on the second page"
	for _, previous := range []routing.Phase{routing.Reflect, routing.Implement} {
		if got := after(previous, vague); got.Phase != previous {
			t.Errorf("%q after %s: got %+v, want the same phase", vague, previous, got)
		}
	}
	if got := after(routing.Plan, "commit this and push"); got.Phase != routing.Mechanical {
		t.Errorf("got %+v, want mechanical", got)
	}
}

func TestTyposAndOtherLanguages(t *testing.T) {
	for prompt, want := range map[string]routing.Phase{
		"reviw my chnages": routing.Judge,
		"fxi teh importer": routing.Implement,
		"Est-ce que tu peux faire un commit et pousser ?":   routing.Mechanical,
		"peux-tu m'expliquer pourquoi ce job échoue ?":      routing.Reflect,
		"On pourrait ajouter un test pour le panier vide ?": routing.Implement,
		"Warum schlägt der Test fehl?":                      routing.Reflect,
		"为这个模块写文档":                                          routing.Write,
	} {
		if got := guess(prompt); got.Phase != want {
			t.Errorf("%q: got %+v, want %s", prompt, got, want)
		}
	}
}

func TestGibberishAbstains(t *testing.T) {
	for _, prompt := range []string{
		"", "???", "asdkjh qweoiu zxcmnb", "xq7 vlorp", "zzz 123 qqq", "a8f3 kkjh 77 wuzzle",
		"lorem ipsum dolor sit amet", "\x00\xff",
	} {
		if got := guess(prompt); got.Phase != "" || got.Confidence > 0.3 || got.Reason == "" {
			t.Errorf("%q: got %+v, want no phase and a reason", prompt, got)
		}
	}
}

func TestOnlyAnUnsureGuessHasRivals(t *testing.T) {
	if got := guess("commit this and push"); len(got.Rivals) > 0 {
		t.Errorf("got %+v, want no rivals", got)
	}
	got := guess("the other table, maybe")
	if len(got.Rivals) == 0 || slices.Contains(got.Rivals, got.Phase) {
		t.Errorf("got %+v, want other phases as rivals", got)
	}
}

func TestAGuessCarriesTheStakes(t *testing.T) {
	if got := guess("prod is down, find the root cause"); got.Phase != routing.Reflect || got.Stakes != "an outage" {
		t.Errorf("got %+v, want reflect and an outage", got)
	}
}

func FuzzGuess(f *testing.F) {
	f.Add("ok, can you `fix` \"it\" - and don't push?\ndo not")
	f.Fuzz(func(t *testing.T, prompt string) {
		if got := guess(prompt); !(got.Confidence > 0 && got.Confidence <= 1) || got.Reason == "" {
			t.Errorf("%q: got %+v", prompt, got)
		}
	})
}

func BenchmarkGuess(b *testing.B) {
	for b.Loop() {
		guess("the export skips archived boards, can you add a flag to include them?")
	}
}

func BenchmarkGuessLong(b *testing.B) {
	const sentences = "The export skips archived boards, so totals differ from the dashboard. Can you include them? "
	prompt := strings.Repeat(sentences, 20)
	for b.Loop() {
		guess(prompt)
	}
}
