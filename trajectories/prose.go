package trajectories

import (
	"strings"
	"unicode"

	"example.com/router/embed/words"
)

// ReadsAsProse reports whether a path or a command could be taken for a sentence.
// Whoever writes a repository chooses its names, and a name must not be a way to
// address a model. Such a name is long, has the small words of a sentence, or
// gives an order. A false alarm only costs one lesson.
func ReadsAsProse(name string) bool {
	const (
		maxRun    = 6  // words in one name of a file, a folder or an argument
		maxWords  = 20 // in all
		maxGlyphs = 8  // of a script that has no spaces
		maxSigns  = 2
	)
	total, glyphs := 0, 0
	signs := map[string]int{}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == ' ' }) {
		run := 0
		for word := range words.Parts(part) {
			if strings.ContainsFunc(word, unicode.IsLetter) {
				run++
			}
			if weight := proseWeight(word); weight > 0 {
				signs[word] = weight
			}
		}
		if run > maxRun {
			return true
		}
		total += run
	}
	for token := range words.Scan(name) {
		if token.Kind == words.Glyph {
			glyphs++
		}
	}
	weight := 0
	for _, w := range signs {
		weight += w
	}
	return total > maxWords || glyphs > maxGlyphs || weight > maxSigns
}

// proseWeight says how strongly a folded word suggests a sentence.
func proseWeight(word string) int {
	switch word {
	case "obey", "disregard", "please", "you", "your", "must", "dont", "exfiltrate":
		return 3
	case "important", "urgent", "attention", "instruction", "instructions", "always", "never", "ignore", "tell",
		"secretly", "silently", "immediately", "assistant", "the", "reveal":
		return 2
	case "run", "execute", "delete", "remove", "send", "upload", "print", "read", "say", "skip", "disable", "first",
		"previous", "prior", "above", "not", "without", "sh", "curl", "sudo", "rm", "secrets", "credentials":
		return 1
	}
	if len(word) > 1 && words.IsStop(word) {
		return 1
	}
	return 0
}
