package typed

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Ultrathink is the word with which a user asks for the most thought.
const Ultrathink = "ultrathink"

// MentionsUltrathink reports whether the word is in a prompt at all, which is
// enough for Claude Code in a terminal to raise that turn's effort by itself.
func MentionsUltrathink(prompt string) bool {
	return strings.Contains(strings.ToLower(prompt), Ultrathink)
}

// AsksForUltrathink reports whether a prompt uses the word as a request, wherever
// it stands. It is none in a path, a name, quotes or code, where it is negated,
// or where the prompt talks about it.
func AsksForUltrathink(prompt string) bool {
	const nearby = 80 // bytes on each side that say how the word is used
	text := strings.ToLower(prompt)
	fences := 0
	for at := 0; ; {
		next := strings.Index(text[at:], Ultrathink)
		if next < 0 {
			return false
		}
		start := at + next
		fences += strings.Count(text[at:start], "```")
		at = start + len(Ultrathink)
		before, after := text[max(0, start-nearby):start], text[at:min(len(text), at+nearby)]
		inCode := fences%2 == 1
		if !inCode && standsAlone(before, after) && !negated(before, after) && !talkedAbout(before, after) {
			return true
		}
	}
}

// standsAlone reports whether the word is no part of a name, a path or a quotation.
func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	if inName(last) || strings.ContainsRune("/\\`\"'“‘«=#@$<|", last) {
		return false
	}
	if strings.ContainsRune(".-", last) && !endsSentence(before) {
		return false
	}
	next, size := utf8.DecodeRuneInString(after)
	second, _ := utf8.DecodeRuneInString(after[size:])
	if strings.ContainsRune(".-", next) {
		return !inName(second)
	}
	return !inName(next) && !strings.ContainsRune("/\\`=(", next)
}

// endsSentence reports whether a dot or a dash is punctuation, and not the start
// of an extension or a flag.
func endsSentence(text string) bool { return strings.HasSuffix(text, "..") }

// inName reports whether r can be part of an identifier. Scripts that put no
// spaces between words are not.
func inName(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.Is(unicode.Latin, r)
}

const clauseEnds = ".,;:!?\n—"

// wordsBefore returns up to n words that lead up to the word within its clause.
func wordsBefore(before string, n int) []string {
	clause := before[strings.LastIndexAny(before, clauseEnds)+1:]
	words := strings.Fields(strings.NewReplacer("'", "", "’", "").Replace(clause))
	return words[max(0, len(words)-n):]
}

// wordsAfter returns the rest of the word's clause.
func wordsAfter(after string) []string {
	if end := strings.IndexAny(after, clauseEnds); end >= 0 {
		after = after[:end]
	}
	return strings.Fields(after)
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// negated looks back past the small words that may stand between a negation and
// what it negates, as in "no need to" and "don't bother with".
func negated(before, after string) bool {
	const (
		negations = "no not dont doesnt didnt never without wont shouldnt neednt stop skip avoid disable sans pas"
		between   = "need needed needs to for use using do bother with you please have any more really even the of want"
	)
	for _, word := range slices.Backward(wordsBefore(before, 5)) {
		if among(word, negations) {
			return true
		}
		if !among(word, between) {
			break
		}
	}
	rest := wordsAfter(after)
	return len(rest) > 0 && len(rest) <= 2 && among(rest[0], "not off unnecessary")
}

// talkedAbout reports whether the word is the subject or object of its sentence.
func talkedAbout(before, after string) bool {
	const (
		leads = "the an word keyword term string about does is of for mention mentions mentioning " +
			"says said rename remove document explain grep"
		follows = "is isn't isnt was does doesn't doesnt means works keyword rule feature flag setting option " +
			"support handling docs trigger"
	)
	lead, rest := wordsBefore(before, 1), wordsAfter(after)
	return len(lead) > 0 && among(lead[0], leads) || len(lead) > 0 && len(rest) > 0 && among(rest[0], follows)
}
