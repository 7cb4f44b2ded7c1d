package embedtest

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/router/embed"
)

// paraphrases has a line for each pair: its group, a task and a paraphrase. The
// pairs are model-written and model-labelled. Close ones keep the task's key words
// and loose ones avoid them.
//
//go:embed paraphrases.tsv
var paraphrases string

// Paraphrases logs, for each group, how often a paraphrase is nearer to its own
// task than to any other. It fails the test if under 90% of the close ones are.
func Paraphrases(t *testing.T, e embed.Embedder) {
	var groups, tasks, queries []string
	for line := range strings.Lines(paraphrases) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		groups = append(groups, fields[0])
		tasks = append(tasks, fields[1])
		queries = append(queries, fields[2])
	}
	taskVectors := mustEmbed(t, e, tasks...)
	found := map[string]int{}
	total := map[string]int{}
	for i, query := range mustEmbed(t, e, queries...) {
		own := Cosine(query, taskVectors[i])
		asNear := 0
		for _, task := range taskVectors {
			if Cosine(query, task) >= own {
				asNear++
			}
		}
		total[groups[i]]++
		if asNear == 1 {
			found[groups[i]]++
		}
	}
	for _, group := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%s: %d of %d", group, found[group], total[group])
	}
	if found["close"]*10 < total["close"]*9 {
		t.Error("too few close paraphrases found their task")
	}
}
