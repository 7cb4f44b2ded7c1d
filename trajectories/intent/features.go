package intent

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"example.com/router/embed/words"
	"example.com/router/trajectories/intent/linear"
)

// The Euclidean length of each group of features.
const (
	grammarLength    = 1.0
	vocabularyLength = 1.3
	openingLength    = 0.8
)

// features returns those of a prompt. They come in three groups: how the clauses are
// built, which words they use, and how the prompt opens. Each group is scaled to a
// fixed length, so that a long paste cannot drown the sentence that asks for something.
func features(all []clause) []linear.Feature {
	var length int
	for _, c := range all {
		length += len(c.body)
	}
	// Each has room for about as many features as it will get.
	grammar := make(group, 0, 16+3*length)
	vocabulary := make(group, 0, 5*length)
	opening := make(group, 0, 32)
	asks := slices.ContainsFunc(all, clause.asks)
	for i, c := range all {
		weight := prominence(c, i, len(all))
		if asks && c.form == statement {
			c.form = background
		}
		grammar.addClause(c, weight)
		vocabulary.addWords(c, weight)
	}
	grammar.addOutline(all)
	opening.addOpening(all)
	return slices.Concat(
		grammar.scaled(grammarLength),
		vocabulary.scaled(vocabularyLength),
		opening.scaled(openingLength),
	)
}

// prominence says how much the ith of n clauses counts. People put what they
// want in a request or a question, at the start or the end.
func prominence(c clause, i, n int) float32 {
	weight := float32(1)
	if !c.asks() {
		weight = 0.75
	}
	if i > 1 && i < n-2 {
		weight *= 0.6
	}
	return weight
}

// A group gathers features.
type group []linear.Feature

// key returns the key of the feature that is named by its parts.
func key(parts ...string) uint32 {
	var hash uint64
	for _, part := range parts {
		hash = words.Join(hash, words.Hash(0, part))
	}
	return uint32(hash)
}

func wordKey(word string) uint32 { return stemKey(words.Stem(word)) }

func stemKey(stem string) uint32 { return key("word", stem) }

func headKey(c clause) uint32 { return key("head", string(c.form), c.body[0]) }

func (g *group) add(weight float32, parts ...string) { g.addKey(weight, key(parts...)) }

func (g *group) addKey(weight float32, key uint32) {
	*g = append(*g, linear.Feature{Key: key, Value: weight})
}

// addClause adds how a clause starts, and what it speaks of given that start.
func (g *group) addClause(c clause, weight float32) {
	if c.form == aside {
		return
	}
	form := string(c.form)
	head := c.body[0]
	kind := string(classOf(head))
	if c.form == request {
		kind = string(verbClass(head))
	} else if kind == string(questioning) {
		kind = head
	}
	g.add(weight/2, "form", form, c.frame)
	g.add(weight, "kind", form, kind)
	g.addKey(weight, headKey(c))

	exact := head
	loose := kind
	for _, word := range c.body[1:min(len(c.body), 3)] {
		exact += " " + word
		loose += " " + cmp.Or(string(classOf(word)), "_")
		g.add(weight*0.7, "start", exact)
		g.add(weight*0.5, "shape", form, loose)
	}
	for i, word := range c.body[1:] {
		const objectWords = 5 // how far from its verb an object is looked for
		near := weight * 0.8
		if i >= objectWords {
			near /= 2
		} else if !words.IsStop(word) {
			g.add(near/2, "object", form, kind, words.Stem(word))
		}
		if about := string(subjectMatter(word)); about != "" {
			g.add(near, "about", form, kind, about)
			g.add(near*0.7, "about", form, about)
		}
	}
}

// subjectMatter returns the class of a word if that says what its clause is about.
func subjectMatter(word string) class {
	switch role := functionClass(word); role {
	case modal, negated, questioning, choice:
		return role
	default:
		return cmp.Or(topic(word), verbClass(word))
	}
}

// addOutline adds what holds of the prompt as a whole: its length, how it ends
// and the most demanding thing that it asks for.
func (g *group) addOutline(all []clause) {
	byDemand := [...]class{
		"", proceeds, does, runs, rote, shifts, explores, inspects, verifies,
		documents, alters, implements, judges, reflects, plans,
	}
	var length, most int
	mood := "tells"
	last := aside
	for _, c := range all {
		if c.form == aside {
			continue
		}
		length += len(c.body)
		last = c.form
		switch c.form {
		case request:
			most = max(most, slices.Index(byDemand[:], verbClass(c.body[0])))
		case question:
			mood = "asks"
		}
	}
	demand := string(byDemand[most])
	size := strconv.Itoa(min(bits.Len(uint(1+length)), 6))
	g.add(1, "demand", demand)
	g.add(0.7, "demand", demand, mood)
	g.add(0.7, "size", size)
	g.add(0.5, "size", size, demand, mood)
	g.add(0.5, "last", string(last))
	for _, c := range slices.Backward(all) {
		if c.asks() {
			g.add(0.7, "last ask", string(c.form), string(classOf(c.body[0])))
			g.add(0.7, "last head", string(c.form), c.body[0])
			break
		}
	}
	g.add(1, "substance", strconv.Itoa(min(substance(all), 3)))
}

// substance counts the words that bring something of their own to a prompt.
func substance(all []clause) int {
	count := 0
	for _, c := range all {
		for _, word := range c.body {
			if functionClass(word) != "" || words.IsStop(word) || word == "," || word == numberWord {
				continue
			}
			if verb := verbClass(word); verb != proceeds && verb != does {
				count++
			}
		}
	}
	return count
}

// addWords adds a clause's words, their classes and their pairs.
func (g *group) addWords(c clause, weight float32) {
	var lastStem, lastKind string
	for _, word := range c.body {
		stem := words.Stem(word)
		kind := string(cmp.Or(classOf(word), ending(word)))
		if words.IsStop(word) || word == "," {
			g.addKey(weight/2, stemKey(stem))
		} else {
			g.addKey(weight, stemKey(stem))
		}
		g.add(weight/2, "in", string(c.form), stem)
		if kind != "" {
			g.add(weight*0.7, "class", kind)
		}
		if lastStem != "" {
			g.add(weight*0.7, "pair", lastStem, stem)
		}
		if kind != "" && lastKind != "" {
			g.add(weight/2, "classes", lastKind, kind)
		}
		lastStem = stem
		lastKind = kind
	}
}

// addOpening adds the cues of the first words, alone and in pairs. They show what a prompt
// says of the turn before. People react first, so a cue counts less the later it comes.
func (g *group) addOpening(all []clause) {
	const (
		maxWords = 50
		lead     = 5  // words that count in full
		halfway  = 12 // words after those at which a cue counts half
		near     = 3  // words from a cue to the next, if they are to be read as a phrase
		reach    = 6  // words from a cue to any partner
	)
	type placed struct {
		cue string
		at  int
	}
	g.add(1, "opening")
	at := 0
	for _, c := range all {
		// What a request, a question or a condition says is not claimed to be so.
		mood := string(c.form)
		cues := []placed{{cue: "start", at: at - 1}}
		for _, word := range c.words[:min(len(c.words), maxWords-at)] {
			at++
			if topic(word) == "if" && c.form != statement {
				mood = "if"
			}
			cue := cueOf(word)
			if cue == "" && len(cues) == 1 {
				cue = "other"
			}
			if cue == "" {
				continue
			}
			weight := halfway / float32(halfway+max(0, at-lead))
			g.add(weight, "cue", mood, cue)
			if last := cues[len(cues)-1]; at-last.at <= near {
				g.add(weight, "next cue", mood, last.cue, cue)
			}
			for _, earlier := range cues[max(0, len(cues)-near):] {
				if at-earlier.at <= reach {
					g.add(weight*0.7, "cues", mood, earlier.cue, cue)
				}
			}
			cues = append(cues, placed{cue: cue, at: at})
		}
	}
}

// distinct returns each of the group's features once, at its greatest weight.
func (g group) distinct() group {
	slices.SortFunc(g, func(a, b linear.Feature) int {
		if a.Key != b.Key {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Compare(b.Value, a.Value)
	})
	return slices.CompactFunc(g, func(a, b linear.Feature) bool { return a.Key == b.Key })
}

// scaled returns the group's distinct features, scaled together to a Euclidean length.
func (g group) scaled(length float64) group {
	g = g.distinct()
	var sum float64
	for _, f := range g {
		sum += float64(f.Value * f.Value)
	}
	return g.times(float32(length / math.Sqrt(sum)))
}

// times multiplies the weights in place, and returns the group.
func (g group) times(factor float32) group {
	for i := range g {
		g[i].Value *= factor
	}
	return g
}
