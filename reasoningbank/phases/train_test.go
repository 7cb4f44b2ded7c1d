package phases

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/router/routing"
)

// The trainer lives among the tests so that it stays out of the binary.

var update = flag.Bool("update", false, "write weights.bin")

func TestWeightsAreCurrent(t *testing.T) {
	want := train(readExamples(t), readLines(t, "context"))
	if *update {
		if err := os.WriteFile("weights.bin", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if len(shipped) != len(want) {
		t.Fatal("weights.bin has other features than the examples give: run go generate")
	}
	for i := range len(want) {
		// Processors round differently, which may move a weight by one unit.
		if d := int8(shipped[i] - want[i]); d < -1 || d > 1 {
			t.Fatal("weights.bin has other weights than the examples give: run go generate")
		}
	}
}

// An example is a prompt and the index of its phase in builtin.
type example struct {
	text  string
	phase int
}

// readExamples reads the file of each phase.
func readExamples(t testing.TB) []example {
	t.Helper()
	var all []example
	for i, phase := range builtin {
		for _, text := range readLines(t, string(phase)) {
			all = append(all, example{text, i})
		}
	}
	return all
}

// readLines reads a file of one prompt a line, in which \n stands for a line break.
func readLines(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("examples", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"))
	}
	return lines
}

// vary returns the examples said in other ways, which leave the phase as it is:
// with a remark before or after, and with an order put politely.
func vary(examples []example, remarks []string, random *rand.Rand) []example {
	polite := []string{"can you %s?", "can we %s?", "let's %s", "could you %s please", "ok, now %s", "yes, %s", "I'd like to %s", "we should %s", "yeah let's %s"}
	var varied []example
	for _, e := range examples {
		if builtin[e.phase] == routing.Continue {
			continue
		}
		if first := clauses(e.text)[0]; first.form == request && strings.HasPrefix(e.text, first.body[0]) {
			e.text = fmt.Sprintf(polite[random.IntN(len(polite))], e.text)
			varied = append(varied, e)
		}
		for range 1 + random.IntN(2) {
			if remark := remarks[random.IntN(len(remarks))]; random.IntN(3) == 0 {
				e.text += ". " + remark
			} else {
				e.text = remark + ". " + e.text
			}
		}
		varied = append(varied, e)
	}
	return varied
}

// compose returns prompts that join two examples. One that asks for two things
// takes the more demanding phase, and assent adds nothing.
func compose(examples []example, random *rand.Rand) []example {
	demand := map[routing.Phase]int{
		routing.Mechanical: 1, routing.Explore: 2, routing.Verify: 2, routing.Write: 3,
		routing.Implement: 4, routing.Judge: 5, routing.Reflect: 5, routing.Plan: 6,
	}
	var joined []example
	for _, a := range examples {
		b := examples[random.IntN(len(examples))]
		pa, pb := builtin[a.phase], builtin[b.phase]
		// A symptom followed by its remedy asks only for the remedy.
		if pa != pb && demand[pa] <= demand[pb] || pa == routing.Reflect && pb == routing.Implement {
			continue
		}
		first, second := a.text, b.text
		if pb == routing.Continue || random.IntN(2) == 0 {
			first, second = second, first
		}
		joined = append(joined, example{first + ". " + second, a.phase})
	}
	return joined
}

// A row holds one feature's weight for each phase.
type row = [len(builtin)]float64

// A term is a feature of a prompt.
type term struct {
	row    *row
	weight float64
}

// train fits a table to the examples and to prompts made from them.
func train(examples []example, remarks []string) table {
	random := rand.New(rand.NewPCG(1, 2))
	examples = slices.Concat(examples, compose(examples, random), vary(examples, remarks, random))
	rows := map[uint32]*row{}
	prompts := make([][]term, len(examples))
	for i, e := range examples {
		for _, f := range features(clauses(e.text)) {
			if rows[f.key] == nil {
				rows[f.key] = new(row)
			}
			prompts[i] = append(prompts[i], term{rows[f.key], float64(f.weight)})
		}
	}
	descend(examples, prompts, random)

	var out []byte
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		out = binary.BigEndian.AppendUint32(out, key)
		for _, w := range rows[key] {
			out = append(out, byte(int8(max(-127, min(127, math.Round(w/weightUnit))))))
		}
	}
	return table(out)
}

// descend fits a logistic regression by stochastic gradient descent. Each step
// hides some features, so that no phase comes to rest on one word.
func descend(examples []example, prompts [][]term, random *rand.Rand) {
	const epochs, rate, dropout, decay = 30, 0.35, 0.35, 0.0008
	var shown []term
	for epoch := range epochs {
		step := rate * (1 - float64(epoch)/epochs)
		for _, i := range random.Perm(len(examples)) {
			var scores row
			shown = shown[:0]
			for _, t := range prompts[i] {
				if random.Float64() < dropout {
					continue
				}
				t.weight /= 1 - dropout
				shown = append(shown, t)
				for p, w := range t.row {
					scores[p] += w * t.weight
				}
			}
			miss := softmax(scores[:])
			miss[examples[i].phase]--
			for _, t := range shown {
				for p := range t.row {
					t.row[p] -= step * (miss[p]*t.weight + decay*t.row[p])
				}
			}
		}
	}
}
