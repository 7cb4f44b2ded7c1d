package phases

import (
	"example.com/router/embed"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"fmt"
	"math"
	"math/rand/v2"
	"sort"
	"testing"
)

type item struct {
	r    rec
	p    Prompt
	v    []float32
	conv int
}

func items(n string) (out []item) {
	ids := map[any]int{}
	for _, r := range load(n) {
		if _, ok := ids[r.Conversation]; !ok {
			ids[r.Conversation] = len(ids)
		}
		out = append(out, item{r, Read(r.Text), embed.Builtin{}.Vector(r.Text), ids[r.Conversation]})
	}
	return
}
func run(test []item, extra []item, share float64, nb bool) string {
	ok, n, mech, hard, ab := 0., 0., 0., 0., 0.
	var bc, bo, bn [10]float64
	cf := 0.
	for seed := range 3 {
		rd := rand.New(rand.NewPCG(uint64(seed), 1))
		for k := range 10 {
			var l Learned
			var tr []item
			var vs []*Votes
			all := append(append([]item{}, extra...), test...)
			for _, i := range rd.Perm(len(all)) {
				it := all[i]
				if i >= len(extra) && it.conv%10 == k || it.r.Phase == "continue" || rd.Float64() >= share {
					continue
				}
				v := &Votes{}
				v.Revise(nil, &trajectories.Trajectory{Phase: routing.Phase(it.r.Phase), PhaseSource: "recorded"})
				l.Learn(it.p, v)
				tr = append(tr, it)
				vs = append(vs, v)
			}
			for _, it := range test {
				if it.conv%10 != k {
					continue
				}
				var near []Neighbour
				if nb {
					for j, o := range tr {
						var s float32
						for d := range o.v {
							s += o.v[d] * it.v[d]
						}
						if s > .3 {
							near = append(near, Neighbour{Similarity: float64(s), Votes: *vs[j]})
						}
					}
				}
				sort.Slice(near, func(a, b int) bool { return near[a].Similarity > near[b].Similarity })
				g := l.Guess(it.p, near)
				n++
				b := min(int(g.Confidence*10), 9)
				bn[b]++
				bc[b] += g.Confidence
				cf += g.Confidence
				if g.Phase == "" {
					ab++
				}
				if string(g.Phase) == it.r.Phase {
					ok++
					bo[b]++
				}
				if p := it.r.Phase; p == "plan" || p == "reflect" || p == "judge" {
					hard++
					if g.Phase == "mechanical" {
						mech++
					}
				}
			}
		}
	}
	e := 0.
	for b := range bn {
		e += math.Abs(bc[b] - bo[b])
	}
	return fmt.Sprintf("acc %.3f conf %.3f ece %.3f abst %.3f mech %.4f", ok/n, cf/n, e/n, ab/n, mech/hard)
}
func TestL(t *testing.T) {
	its := items("dev")
	for _, s := range []float64{0, .05, .3, 1} {
		fmt.Println(s, run(its, nil, s, true))
	}
	fmt.Println("no nb", run(its, nil, 1, false))
}
