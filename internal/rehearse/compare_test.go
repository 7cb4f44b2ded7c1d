package rehearse

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/router/routing"
)

// scoresOf reads, for each route, a 1 or a 0 for each task. A later route costs more.
func scoresOf(solved ...string) scores {
	s := newScores(len(solved))
	for route, tasks := range solved {
		for task, mark := range tasks {
			s[route][fmt.Sprint(task)] = outcome{solved: mark == '1', cost: float64(route+1) * (1 + float64(task%3)/100)}
		}
	}
	return s
}

func TestConclusions(t *testing.T) {
	routes := []routing.Route{{Model: "cheap"}, {Model: "strong"}}
	for want, s := range map[string]scores{
		"too few tasks":                    scoresOf("111", "111"),
		"There are too few":                scoresOf("11011011", "11111011"),
		"No route solved":                  scoresOf("000000", "000000"),
		"strong solves clearly more":       scoresOf("000100", "111111"),
		"cheap solves these tasks about a": scoresOf(strings.Repeat("1", 12), strings.Repeat("1", 12)),
	} {
		if got := s.conclude(routes); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	const runs, tasks, truth = 1000, 15, 0.2
	random := rand.New(rand.NewPCG(1, 2))
	held := 0
	for range runs {
		s := newScores(2)
		for task := range tasks {
			s[0][fmt.Sprint(task)] = outcome{solved: random.Float64() < 0.6+truth}
			s[1][fmt.Sprint(task)] = outcome{solved: random.Float64() < 0.6}
		}
		if lead, _ := s.lead(0, 1); lead.Low <= truth && truth <= lead.High {
			held++
		}
	}
	if held < 0.93*runs {
		t.Errorf("%d of %d intervals hold the truth, want about 95%%", held, runs)
	}
}

// A ladder holds, for each task, the chance of success and the cost of each route.
type ladder []map[string]struct{ Score, Cost float64 }

// BenchmarkLadders simulates rehearsals on each table of outcomes that the pattern in
// LADDERS names, with three of its routes drawn for each run. It reports how often the
// route picked is within 5 points of the best of those.
func BenchmarkLadders(b *testing.B) {
	paths, err := filepath.Glob(os.Getenv("LADDERS"))
	if err != nil || len(paths) == 0 {
		b.Skip("set LADDERS to files of outcomes, in the format of router eval")
	}
	for _, path := range paths {
		tasks := readLadder(b, path)
		for _, attempts := range []int{20, 40, 80} {
			b.Run(fmt.Sprintf("%s/%d", filepath.Base(path), attempts), func(b *testing.B) {
				const runs = 2000
				for name, evenly := range map[string]bool{"dropping": false, "evenly": true} {
					var good, used float64
					for seed := range uint64(runs) {
						ok, n := tasks.simulate(rand.New(rand.NewPCG(seed, 0)), attempts, evenly)
						used += float64(n) / runs
						if ok {
							good += 100.0 / runs
						}
					}
					b.ReportMetric(good, "%good-"+name)
					b.ReportMetric(used, "attempts-"+name)
				}
			})
		}
	}
}

func readLadder(b *testing.B, path string) (tasks ladder) {
	f, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		var row struct {
			Outcomes map[string]struct{ Score, Cost float64 }
		}
		if err := json.Unmarshal(lines.Bytes(), &row); err != nil {
			b.Fatal(err)
		}
		tasks = append(tasks, row.Outcomes)
	}
	return tasks
}

func (l ladder) simulate(random *rand.Rand, attempts int, evenly bool) (good bool, used int) {
	names := slices.Sorted(maps.Keys(l[0]))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:min(len(names), 3)]

	s := newScores(len(names))
	for _, task := range random.Perm(len(l)) {
		open := s.open()
		if evenly {
			open = []int{0, 1, 2}[:len(names)]
		}
		if len(open) < 2 || used+len(open) > attempts {
			break
		}
		for _, route := range open {
			known := l[task][names[route]]
			s[route][fmt.Sprint(task)] = outcome{solved: random.Float64() < known.Score, cost: known.Cost}
			used++
		}
	}

	truth := make([]float64, len(names))
	for _, task := range l {
		for route, name := range names {
			truth[route] += task[name].Score / float64(len(l))
		}
	}
	return truth[s.best()] >= slices.Max(truth)-0.05, used
}
