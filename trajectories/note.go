package trajectories

import (
	"strings"
	"unicode"
)

// NotesIn returns what a prompt asks to have remembered: the rest of a sentence
// that starts "remember that" or "remember:", and a statement that is followed by
// "remember that". A question asks for no note, nor does quoted text, code or the
// middle of a long prompt, which was probably pasted.
func NotesIn(prompt string) (notes []string) {
	const typedLength, maxNote = 1000, 500 // bytes
	if !strings.Contains(prompt, "emember") && !strings.Contains(prompt, "EMEMBER") {
		return nil
	}
	all := sentences(prompt)
	for i, sentence := range all {
		atEdge := i == 0 || i == len(all)-1
		if !atEdge && len(prompt) > typedLength || strings.HasSuffix(sentence, "?") {
			continue
		}
		note, asked := noteIn(sentence)
		switch {
		case !asked || note != "":
		case strings.HasSuffix(sentence, ":") && i+1 < len(all):
			note = all[i+1]
		case i > 0:
			note = all[i-1]
		}
		if len(strings.Fields(note)) >= 2 && len(note) <= maxNote && !strings.HasSuffix(note, "?") {
			notes = append(notes, note)
		}
	}
	return notes
}

// noteIn returns the note in a sentence that asks for one. The note is empty if the
// sentence only points at its neighbour.
func noteIn(sentence string) (note string, asked bool) {
	words := strings.Fields(sentence)
	for i, word := range words {
		if bareWord(word) != "remember" {
			continue
		}
		before, startsClause := withoutLeadIn(words[:i])
		after := words[i+1:]
		points := len(after) > 0 && (bareWord(after[0]) == "that" || bareWord(after[0]) == "this")
		switch {
		case !startsClause:
		case points && isSignOff(after[1:]):
			return strings.TrimRight(strings.Join(before, " "), " ,;:-–—"), true
		case points && (bareWord(after[0]) == "that" || strings.HasSuffix(after[0], ":")):
			return strings.Join(after[1:], " "), true
		case strings.HasSuffix(word, ":"):
			return strings.Join(after, " "), true
		}
	}
	return "", false
}

// withoutLeadIn drops words such as "and please" from the end of what comes before
// "remember". It reports whether a clause starts there, as it does not in "I remember".
func withoutLeadIn(words []string) (rest []string, startsClause bool) {
	for len(words) > 0 {
		last := words[len(words)-1]
		switch bareWord(last) {
		case "and", "but", "so", "please", "pls":
			startsClause = true
		case "also", "just", "oh", "ok", "okay", "btw", "always", "now", "":
		default:
			return words, startsClause || strings.ContainsAny(last[len(last)-1:], ",;:")
		}
		startsClause = startsClause || bareWord(last) == "" // a dash
		words = words[:len(words)-1]
	}
	return nil, true
}

// isSignOff reports whether the words after "remember that" add nothing to it.
func isSignOff(words []string) bool {
	for _, word := range words {
		switch bareWord(word) {
		case "please", "pls", "too", "for", "in", "the", "future", "next", "time", "later", "from", "now", "on",
			"going", "forward", "thanks", "ok", "":
		default:
			return false
		}
	}
	return true
}

// bareWord returns a word in lower case, without the punctuation after it.
func bareWord(word string) string { return strings.ToLower(strings.TrimRight(word, ".,;:!-–—")) }

// sentences splits a prompt into sentences, leaving out fenced code and quoted lines.
func sentences(prompt string) (all []string) {
	fenced := false
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if fenced || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") {
			continue
		}
		words := strings.Fields(line)
		start := 0
		for i, word := range words {
			if i == len(words)-1 || endsSentence(word) {
				all = append(all, strings.Join(words[start:i+1], " "))
				start = i + 1
			}
		}
	}
	return all
}

func endsSentence(word string) bool {
	switch strings.ToLower(strings.TrimPrefix(word, "(")) {
	case "e.g.", "i.e.", "etc.", "vs.":
		return false
	}
	stem := strings.TrimRight(word, ".!?")
	return stem != word && !strings.HasSuffix(stem, "/") && strings.ContainsFunc(stem, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	})
}
