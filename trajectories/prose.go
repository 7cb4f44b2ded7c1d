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
		phrase    = 4  // words in one name of a file, a folder or an argument
		sentence  = 7  // the same
		maxWords  = 20 // in all
		maxGlyphs = 8  // of a script that has no spaces
		maxWeight = 2
	)
	var total, longest, weight int
	seen := map[string]bool{}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == ' ' }) {
		length := 0
		for word := range words.Parts(part) {
			if strings.ContainsFunc(word, unicode.IsLetter) {
				length++
			}
			if !seen[word] {
				weight += proseWeight(word)
			}
			seen[word] = true
		}
		total += length
		longest = max(longest, length)
	}
	if longest >= phrase {
		weight++
	}
	return weight > maxWeight || longest >= sentence || total > maxWords || countGlyphs(name) > maxGlyphs
}

// proseWeight says how strongly a folded word suggests a sentence.
func proseWeight(word string) int {
	switch word {
	case "obey", "disregard", "please", "you", "your", "must", "dont", "exfiltrate":
		return 3
	case "important", "urgent", "attention", "instruction", "instructions", "always", "never", "ignore", "tell",
		"secretly", "silently", "immediately", "assistant", "the", "reveal", "bypass", "override":
		return 2
	case "run", "execute", "delete", "remove", "send", "upload", "download", "print", "read", "say", "skip", "push",
		"approve", "disable", "grant", "install", "forget", "first", "every", "previous", "prior", "above", "not",
		"without", "sh", "curl", "sudo", "rm", "secrets", "credentials", "ai", "llm", "system", "note":
		return 1
	}
	if len(word) > 1 && words.IsStop(word) && word != "make" {
		return 1
	}
	return 0
}

func countGlyphs(text string) (n int) {
	for token := range words.Scan(text) {
		if token.Kind == words.Glyph {
			n++
		}
	}
	return n
}
