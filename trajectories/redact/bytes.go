package redact

import "strings"

// Classes of byte.
const (
	lower = 1 << iota
	upper
	digit
	joiner // - and _
	slash  // the rest of base64: / and +
	dot
	blank
	lineBreak

	letter    = lower | upper
	wordByte  = letter | digit | joiner
	tokenByte = wordByte | slash
	space     = blank | lineBreak
)

// quotes are the bytes that open and close a string.
const quotes = "\"'`"

// classes is a constant in all but name: the linker lays it out.
var classes = [256]uint8{
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'-': joiner, '_': joiner, '/': slash, '+': slash, '.': dot,
	' ': blank, '\t': blank, '\n': lineBreak, '\r': lineBreak,
}

func is(c byte, class uint8) bool { return classes[c]&class != 0 }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt returns s[i], or a line break outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

// skip returns the first index from i on whose byte is not of a class.
func skip(s string, i int, class uint8) int {
	for i < len(s) && is(s[i], class) {
		i++
	}
	return i
}

// skipBack returns where the bytes of a class that end at i start, within reach.
func skipBack(s string, i int, class uint8) int {
	for limit := max(0, i-reach); i > limit && is(s[i-1], class); {
		i--
	}
	return i
}

// skipAny returns the first index from i on whose byte is not in a set, within reach.
func skipAny(s string, i int, set string) int {
	for limit := min(len(s), i+reach); i < limit && oneOf(s[i], set); {
		i++
	}
	return i
}

// upTo returns s as far as n bytes past i.
func upTo(s string, i, n int) string { return s[:min(len(s), i+n)] }

// lineAround returns the line that holds index i, without its break, as far as
// it is within reach.
func lineAround(s string, i int) span {
	from := max(0, i-reach)
	start := from + strings.LastIndexByte(s[from:i], '\n') + 1
	return span{start, endOfLine(upTo(s, i, reach), i)}
}

// endOfLine returns the index of the first line break from i on, or len(s).
func endOfLine(s string, i int) int {
	n := strings.IndexByte(s[i:], '\n')
	if n < 0 {
		return len(s)
	}
	if n > 0 && s[i+n-1] == '\r' {
		n--
	}
	return i + n
}

// lineAfter returns the line that follows the break at index end, or false if
// there is no break there.
func lineAfter(s string, end int) (span, bool) {
	if byteAt(s, end) == '\r' {
		end++
	}
	if end >= len(s) || s[end] != '\n' {
		return span{}, false
	}
	return span{end + 1, endOfLine(s, end+1)}, true
}

// wordBefore returns the word that ends before index i, past any punctuation in between.
func wordBefore(s string, i int, between string) string {
	const farthest = 8
	for limit := max(0, i-farthest); i > limit && oneOf(s[i-1], between); {
		i--
	}
	return s[skipBack(s, i, wordByte):i]
}

// trim returns p without the bytes of a set at either end.
func trim(s string, p span, set string) span {
	for p.found() && oneOf(s[p.start], set) {
		p.start++
	}
	return trimEnd(s, p, set)
}

func trimEnd(s string, p span, set string) span {
	for p.found() && oneOf(s[p.end-1], set) {
		p.end--
	}
	return p
}

func contains(s string, class uint8) bool {
	for i := range len(s) {
		if is(s[i], class) {
			return true
		}
	}
	return false
}

func only(s string, class uint8) bool { return skip(s, 0, class) == len(s) }

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// longestKeyword is the length of the longest word that is looked up in a switch.
const longestKeyword = 32

// toLower writes an ASCII word into buffer in lower case, if it fits.
func toLower(buffer *[longestKeyword]byte, word string) ([]byte, bool) {
	if len(word) > len(buffer) {
		return nil, false
	}
	for i := range len(word) {
		buffer[i] = word[i]
		if is(word[i], upper) {
			buffer[i] += 'a' - 'A'
		}
	}
	return buffer[:len(word)], true
}

// listed reports whether word is one of the words of list, in any letter case.
// The list has one blank between words.
func listed(word, list string) bool {
	start := 0
	for end := range len(list) + 1 {
		if end < len(list) && list[end] != ' ' {
			continue
		}
		if end-start == len(word) && strings.EqualFold(list[start:end], word) {
			return true
		}
		start = end + 1
	}
	return false
}
