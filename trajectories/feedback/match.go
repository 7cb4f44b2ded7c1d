package feedback

import (
	"slices"
	"strings"

	"example.com/router/embed/words"
)

// A cue is a pattern of folded words, and how much it counts.
//
// The pattern's slots are parted by spaces, and each lists its choices with "|".
// The slot "_" stands for up to three words. "^" is the start of the prompt,
// after any "hmm" or "ok"; "<" is the start of a sentence, and "$" its end.
type cue struct {
	weight  int
	pattern string
}

// asks reports whether the cue is itself a question, and a reproachful one.
func (c cue) asks() bool {
	first, _, _ := strings.Cut(c.pattern, " ")
	return first == "why" || first == "did"
}

// The weights of cues.
const (
	enough = 4
	strong = 3
	half   = 2
	hint   = 1
)

const (
	maxGap = 3

	// maxWords is how far a prompt is read. People react first, and what comes
	// late in a long prompt is a new request or a paste.
	maxWords     = 80
	openingWords = 30
)

// A sentence is a run of folded words.
type sentence struct {
	words []string
	asked bool // it ends in a question mark
}

// sentences splits the start of a prompt, leaving out the words that lead up to it.
func sentences(prompt string) []sentence {
	var all []sentence
	var current []string
	n := 0
	for t := range words.Scan(prompt) {
		switch {
		case t.Kind == words.Mark:
			if len(current) > 0 && t.EndsSentence() {
				all, current = append(all, sentence{current, t.Text == "?"}), nil
			}
		case n > 0 || !oneOf(t.Text, leadIns):
			current, n = append(current, t.Text), n+1
		}
		if n == maxWords {
			break
		}
	}
	if len(current) > 0 {
		all = append(all, sentence{words: current})
	}
	return all
}

// weigh sums the cues that the text has, each once. One counts half in a
// question, or once the opening words are past.
func weigh(text []sentence, cues []cue) (sum int) {
	for _, c := range cues {
		passed := 0
		for _, s := range text {
			at := s.find(c.pattern, passed == 0)
			if at < 0 {
				passed += len(s.words)
				continue
			}
			doubtful := s.asked && !c.asks() || passed+at >= openingWords
			if doubtful && c.weight > 0 {
				sum += c.weight / 2
			} else {
				sum += c.weight
			}
			break
		}
	}
	return sum
}

// find returns the index of the word at which the sentence asserts a pattern, or -1.
func (s sentence) find(pattern string, first bool) int {
	starts := len(s.words)
	switch anchor, rest, _ := strings.Cut(pattern, " "); {
	case anchor == "^" && !first:
		return -1
	case anchor == "^", anchor == "<":
		starts, pattern = 1, rest
	}
	for i := range starts {
		if matches(s.words[i:], pattern) && !supposed(s.words[:i]) {
			return i
		}
	}
	return -1
}

// supposed reports whether what follows these words is a condition or a wish.
func supposed(before []string) bool {
	const reach = 7 // words
	before = before[max(0, len(before)-reach):]
	for i, word := range slices.Backward(before) {
		if oneOf(word, "but|mais") {
			return false
		}
		// "if I run it" and "when I click" tell of something tried.
		tried := i+1 < len(before) && oneOf(before[i+1], "i|je|j|running")
		if oneOf(word, suppositions) && !tried {
			return true
		}
	}
	return false
}

// matches reports whether text starts with a pattern.
func matches(text []string, pattern string) bool {
	slot, rest, _ := strings.Cut(pattern, " ")
	switch slot {
	case "":
		return true
	case "$":
		return len(text) == 0
	case "_":
		for skip := range min(maxGap, len(text)) + 1 {
			if matches(text[skip:], rest) {
				return true
			}
		}
		return false
	}
	return len(text) > 0 && oneOf(text[0], slot) && matches(text[1:], rest)
}

// oneOf reports whether word is among the choices, which "|" parts.
func oneOf(word, choices string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == word {
			return true
		}
	}
	return false
}
