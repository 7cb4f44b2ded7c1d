package intent

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/router/routing"
	"example.com/router/trajectories/intent/linear"
)

// The making of the shipped weights lives among the tests so that it stays out of the binary.

var update = flag.Bool("update", false, "write the weights")

func TestWeightsAreCurrent(t *testing.T) {
	examples, err := Examples()
	if err != nil {
		t.Fatal(err)
	}
	withReactions := slices.Concat(examples, reactionExamples(t))
	for _, model := range []struct {
		file        string
		shipped     linear.Table
		samples     []linear.Sample
		schedule    linear.Schedule
		maxFeatures int
	}{
		{
			file:        "phases.bin",
			shipped:     phaseWeights(),
			samples:     phaseSamples(augment(t, examples, 4)),
			schedule:    linear.Schedule{Passes: 5, Rate: 0.2, Dropout: 0.35, Decay: 0.0008},
			maxFeatures: 32_000,
		},
		{
			file:        "reactions.bin",
			shipped:     reactionWeights(),
			samples:     reactionSamples(slices.Concat(augment(t, withReactions, 2), ramble(withReactions))),
			schedule:    linear.Schedule{Passes: 5, Rate: 0.12, Dropout: 0.35, Decay: 0.0015},
			maxFeatures: 12_000,
		},
	} {
		trainer := linear.NewTrainer(model.shipped.Classes, linear.Table{})
		trainer.Fit(model.samples, model.schedule)
		fitted := trainer.Table(model.maxFeatures)
		if *update {
			if err := os.WriteFile(model.file, []byte(fitted.Rows), 0o644); err != nil {
				t.Fatal(err)
			}
			continue
		}
		// Processors round differently, so the scores are compared and not the bytes.
		const tolerance = 0.25
		near := func(a, b float64) bool { return max(a-b, b-a) < tolerance }
		for _, s := range model.samples[:min(len(model.samples), len(examples))] {
			got := model.shipped.Scores(s.Features...)
			want := fitted.Scores(s.Features...)
			if !slices.EqualFunc(got, want, near) {
				t.Fatalf("%s gives the scores %.2f, want %.2f: run go generate", model.file, got, want)
			}
		}
	}
}

// reactionExamples returns the examples that have no phase.
func reactionExamples(t testing.TB) []Example {
	t.Helper()
	lines, err := readLines("reactions")
	if err != nil {
		t.Fatal(err)
	}
	var examples []Example
	for _, line := range lines {
		text, reaction := cutMark(line)
		examples = append(examples, Example{Text: text, reaction: reaction})
	}
	return examples
}

func phaseSamples(examples []Example) []linear.Sample {
	var samples []linear.Sample
	for _, e := range examples {
		samples = append(samples, sample(Read(e.Text).features, slices.Index(Phases(), e.Phase), PhaseCount))
	}
	return samples
}

func reactionSamples(examples []Example) []linear.Sample {
	var samples []linear.Sample
	for _, e := range examples {
		if e.reaction != unclear {
			samples = append(samples, sample(Read(e.Text).reactionFeatures(), int(e.reaction), int(unclear)))
		}
	}
	return samples
}

func sample(features []linear.Feature, class, classes int) linear.Sample {
	return linear.Sample{Features: features, Likelihood: linear.Label(class, classes, 0), Weight: 1}
}

// augment returns the examples and further prompts that are made from them. Several
// draws, each seen a few times, leave less to chance than one seen often.
func augment(t testing.TB, examples []Example, draws int) []Example {
	t.Helper()
	remarks, err := readLines("remarks")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var all []Example
	for range draws {
		all = slices.Concat(
			all,
			examples,
			compose(examples, random),
			vary(examples, remarks, random),
			follow(examples, random),
			explain(examples, random),
			mistype(examples, random),
		)
	}
	return all
}

func draw[T any](from []T, random *rand.Rand) T { return from[random.IntN(len(from))] }

// vary returns the examples said in other ways, which leave their labels as they are:
// with a remark before or after, and with an order put politely.
func vary(examples []Example, remarks []string, random *rand.Rand) []Example {
	polite := []string{
		"can you %s?", "can we %s?", "let's %s", "could you %s please", "ok, now %s", "yes, %s", "I'd like to %s",
		"we should %s", "yeah let's %s", "please %s", "also %s", "oh and %s", "actually %s", "no, %s", "ok %s",
	}
	var varied []Example
	for _, e := range examples {
		if e.Phase == routing.Continue {
			continue
		}
		first := clauses(e.Text)[0]
		if e.reaction == neutral && first.form == request && strings.HasPrefix(strings.ToLower(e.Text), first.body[0]) {
			e.Text = fmt.Sprintf(draw(polite, random), e.Text)
			varied = append(varied, e)
		}
		for range 1 + random.IntN(2) {
			if remark := draw(remarks, random); random.IntN(3) == 0 {
				e.Text += ". " + remark
			} else {
				e.Text = remark + ". " + e.Text
			}
		}
		varied = append(varied, e)
	}
	return varied
}

// compose returns prompts that join two examples. One that asks for two things
// takes the more demanding phase, and assent adds nothing.
func compose(examples []Example, random *rand.Rand) []Example {
	demand := map[routing.Phase]int{
		routing.Mechanical: 1, routing.Explore: 2, routing.Verify: 2, routing.Write: 3,
		routing.Implement: 4, routing.Judge: 5, routing.Reflect: 5, routing.Plan: 6,
	}
	var joined []Example
	for _, main := range examples {
		other := draw(examples, random)
		if main.Phase != other.Phase && demand[main.Phase] <= demand[other.Phase] {
			continue
		}
		// A symptom followed by its remedy asks only for the remedy.
		if main.Phase == routing.Reflect && other.Phase == routing.Implement {
			continue
		}
		if other.Phase == routing.Continue || random.IntN(2) == 0 {
			joined = append(joined, join(other, main, main.Phase))
		} else {
			joined = append(joined, join(main, other, main.Phase))
		}
	}
	return joined
}

// follow returns each correction and bare approval with a neutral prompt after it,
// since people seldom stop at a reaction.
func follow(examples []Example, random *rand.Rand) []Example {
	byPhase := map[routing.Phase][]Example{}
	for _, e := range examples {
		if e.reaction == neutral {
			byPhase[e.Phase] = append(byPhase[e.Phase], e)
		}
	}
	var joined []Example
	for _, e := range examples {
		var next Example
		switch {
		case e.reaction == correction && e.Phase != "":
			next = draw(byPhase[e.Phase], random)
		case e.reaction != neutral && e.Phase == "", e.reaction == approval && e.Phase == routing.Continue:
			next = draw(byPhase[draw(Phases()[1:], random)], random)
		default:
			continue
		}
		joined = append(joined, join(e, next, next.Phase))
	}
	return joined
}

// ramble returns examples with several neutral prompts after them. Real prompts are longer
// than the examples, and would otherwise gather enough stray cues to pass for corrections.
func ramble(examples []Example) []Example {
	const shortest = 35 // bytes
	tails := slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return e.reaction != neutral || len(e.Text) < shortest
	})
	random := rand.New(rand.NewPCG(3, 4))
	var long []Example
	for _, e := range examples {
		for range 2 + random.IntN(3) {
			e.Text += draw([]string{". ", ". ", ", "}, random) + draw(tails, random).Text
		}
		long = append(long, e)
	}
	return long
}

// join returns two examples as one prompt. Its reaction is the first's, and is unclear
// if the second has one of its own.
func join(first, second Example, phase routing.Phase) Example {
	joined := Example{Text: first.Text + ". " + second.Text, Phase: phase, reaction: first.reaction}
	if second.reaction != neutral && second.reaction != first.reaction {
		joined.reaction = unclear
	}
	return joined
}

// explain returns requests with a symptom before them. A symptom alone asks for its
// cause, but here it only gives the reason for the request.
func explain(examples []Example, random *rand.Rand) []Example {
	var symptoms []Example
	for _, e := range examples {
		if e.Phase == routing.Reflect && !slices.ContainsFunc(clauses(e.Text), clause.asks) {
			symptoms = append(symptoms, e)
		}
	}
	var joined []Example
	for _, e := range examples {
		remedies := e.Phase == routing.Implement || e.Phase == routing.Plan || e.Phase == routing.Write
		if remedies && clauses(e.Text)[0].asks() && random.IntN(3) == 0 {
			joined = append(joined, join(draw(symptoms, random), e, e.Phase))
		}
	}
	return joined
}

// mistype returns the examples as if typed in haste: with no punctuation, and with two
// characters swapped.
func mistype(examples []Example, random *rand.Rand) []Example {
	const shortest = 9
	unpunctuate := strings.NewReplacer("?", "", ",", "", ". ", " ")
	var hasty []Example
	for _, e := range examples {
		text := []rune(unpunctuate.Replace(e.Text))
		if len(text) < shortest {
			continue
		}
		i := 1 + random.IntN(len(text)-2)
		text[i], text[i+1] = text[i+1], text[i]
		e.Text = string(text)
		hasty = append(hasty, e)
	}
	return hasty
}
