package phases

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"example.com/router/embed/words"
)

// A feature is one trait of a prompt.
type feature struct {
	key    uint32
	weight float32
	word   string // the word that it stands for, if it is just one
}

// features returns those of a prompt. They come in two groups, each scaled to
// a fixed length so that a long paste cannot drown the sentence that asks for
// something: how the clauses are built, and which words they use.
func features(all []clause) []feature {
	var grammar, vocabulary group
	for i, c := range all {
		weight := prominence(c, i, len(all))
		grammar.addClause(c, weight)
		vocabulary.addWords(c, weight)
	}
	grammar.addOutline(all)
	return append(grammar.scaled(grammarLength), vocabulary.scaled(vocabularyLength)...)
}

// The lengths of the two groups of features.
const (
	grammarLength    = 1.0
	vocabularyLength = 1.3
)

// prominence says how much the ith of n clauses counts. People put what they
// want in a request or a question, at the start or the end.
func prominence(c clause, i, n int) float32 {
	weight := float32(1)
	if c.form != request && c.form != question {
		weight = 0.75
	}
	if i > 1 && i < n-2 {
		weight *= 0.6
	}
	return weight
}

// A group gathers features.
type group []feature

// key returns the key of the feature that is named by its parts.
func key(parts ...string) uint32 {
	var hash uint64
	for _, part := range parts {
		hash = words.Join(hash, words.Hash(0, part))
	}
	return uint32(hash)
}

func wordKey(word string) uint32 { return key("word", words.Stem(word)) }

func (g *group) add(weight float32, parts ...string) {
	*g = append(*g, feature{key: key(parts...), weight: weight})
}

// addClause adds how a clause starts, and what it speaks of given that start.
func (g *group) addClause(c clause, weight float32) {
	if c.form == aside {
		return
	}
	f, head := string(c.form), c.body[0]
	kind := string(classOf(head))
	if c.form == request {
		kind = string(verbClass(head))
	} else if kind == string(questioning) {
		kind = head
	}
	g.add(weight/2, "form", f, c.frame)
	g.add(weight, "kind", f, kind)
	*g = append(*g, feature{key("head", f, head), weight, head})

	exact, loose := head, kind
	for _, word := range c.body[1:min(len(c.body), 3)] {
		exact, loose = exact+" "+word, loose+" "+cmp.Or(string(classOf(word)), "_")
		g.add(weight*0.7, "opening", exact)
		g.add(weight*0.5, "shape", f, loose)
	}
	for i, word := range c.body[1:] {
		const objectWords = 5 // how far from its verb an object is looked for
		near := weight * 0.8
		if i >= objectWords {
			near /= 2
		} else if !words.IsStop(word) {
			g.add(near/2, "object", f, kind, words.Stem(word))
		}
		about := cmp.Or(topic(word), verbClass(word))
		if role := functionClass(word); role == modal || role == negated || role == questioning || role == choice {
			about = role
		}
		if about != "" {
			g.add(near, "about", f, kind, string(about))
			g.add(near*0.7, "about", f, string(about))
		}
	}
}

// addOutline adds what holds of the prompt as a whole: its length, how it ends
// and the most demanding thing that it asks for.
func (g *group) addOutline(all []clause) {
	demands := [...]class{proceeds, does, runs, rote, shifts, explores, inspects, verifies, documents, alters, implements, judges, reflects, plans}
	length, most, asks, last := 0, -1, "tells", aside
	for _, c := range all {
		if c.form == aside {
			continue
		}
		length, last = length+len(c.body), c.form
		switch c.form {
		case request:
			most = max(most, slices.Index(demands[:], verbClass(c.body[0])))
		case question:
			asks = "asks"
		}
	}
	demand := ""
	if most >= 0 {
		demand = string(demands[most])
	}
	size := strconv.Itoa(min(bits.Len(uint(1+length)), 6))
	g.add(1, "demand", demand)
	g.add(0.7, "demand", demand, asks)
	g.add(0.7, "size", size)
	g.add(0.5, "size", size, demand, asks)
	g.add(0.5, "last", string(last))
	g.add(1, "substance", strconv.Itoa(min(substance(all), 3)))
}

// substance counts the words that bring something of their own to a prompt.
func substance(all []clause) (n int) {
	for _, c := range all {
		for _, word := range c.body {
			verb := verbClass(word)
			if functionClass(word) == "" && verb != proceeds && verb != does && !words.IsStop(word) && word != "," && word != numberWord {
				n++
			}
		}
	}
	return n
}

// addWords adds a clause's words, their classes and their pairs.
func (g *group) addWords(c clause, weight float32) {
	last, lastClass := "", ""
	for _, word := range c.body {
		stem, kind := words.Stem(word), string(cmp.Or(classOf(word), ending(word)))
		if words.IsStop(word) || word == "," {
			*g = append(*g, feature{wordKey(word), weight / 2, ""})
		} else {
			*g = append(*g, feature{wordKey(word), weight, word})
		}
		g.add(weight/2, "in", string(c.form), stem)
		if kind != "" {
			g.add(weight*0.7, "class", kind)
		}
		if last != "" {
			g.add(weight*0.7, "pair", last, stem)
		}
		if kind != "" && lastClass != "" {
			g.add(weight/2, "classes", lastClass, kind)
		}
		last, lastClass = stem, kind
	}
}

// scaled returns the group's distinct features, each at its greatest weight,
// scaled together to the given Euclidean length.
func (g group) scaled(length float64) []feature {
	slices.SortFunc(g, func(a, b feature) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(b.weight, a.weight)) })
	g = slices.CompactFunc(g, func(a, b feature) bool { return a.key == b.key })
	var sum float64
	for _, f := range g {
		sum += float64(f.weight * f.weight)
	}
	scale := float32(length / math.Sqrt(sum))
	for i := range g {
		g[i].weight *= scale
	}
	return g
}
