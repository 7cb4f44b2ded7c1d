// Package redact takes secrets out of text before it is stored or sent.
//
// It knows a secret by its shape (a provider's prefix, a JWT, a private key, a
// long random token) or by what introduces it (a URL's user, an Authorization
// header, API_KEY=, --password, "my password is", also in several other languages).
// It spares git hashes, UUIDs, paths and identifiers, which carry a task's
// meaning. A secret that looks like a word or a hash and that nothing introduces
// is not found.
//
// The scanner is written by hand because it runs on every prompt: it needs no
// set-up, takes linear time, and allocates nothing unless it finds something.
package redact

import "strings"

// Mask stands in for each secret.
const Mask = "[REDACTED]"

// String returns s with each secret replaced by [Mask]. Redacting the result
// again changes nothing.
func String(s string) string {
	// Masking one secret can change how its neighbour reads. Text that keeps on
	// changing is contrived, and is given up to keep the time linear.
	const maxPasses = 8
	for range maxPasses {
		masked := pass(s)
		if masked == s {
			return s
		}
		s = masked
	}
	return Mask
}

// A span is the part s[start:end] of a text. The zero value is none.
type span struct{ start, end int }

func (p span) found() bool { return p.end > p.start }

// pass masks what each word of s is, or introduces.
func pass(s string) string {
	const firstLeadByte = 0xC0 // of a character outside ASCII
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		var secret span
		switch {
		case is(s[i], wordByte):
			word := span{i, skip(s, i, wordByte)}
			i = word.end
			if word.start > 0 && s[word.start-1] == '\\' && strings.IndexByte("nrt", s[word.start]) >= 0 {
				word.start++ // an escape in quoted text
			} else if word.start > 0 && s[word.start-1] == '%' && word.end-word.start > 2 && isHex(s[word.start:word.start+2]) {
				word.start += 2 // an escape in a URL
			}
			secret = find(s, word)
		case s[i] >= firstLeadByte:
			if name := foreignName(s, i); name.found() {
				secret = foreignValue(s, name)
			}
			i++
		default:
			i++
		}
		if secret.found() {
			out.WriteString(s[copied:secret.start])
			out.WriteString(Mask)
			copied, i = secret.end, max(i, secret.end)
		}
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func find(s string, word span) span {
	if !word.found() {
		return span{}
	}
	if secret := shaped(s, word); secret.found() {
		return secret
	}
	if labelledHex(s, word) {
		return word
	}
	return introduced(s, word)
}

// Classes of byte.
const (
	lower = 1 << iota
	upper
	digit
	joiner // - and _
	slash  // the rest of base64: / and +
	dot
	blank

	letter    = lower | upper
	wordByte  = letter | digit | joiner
	tokenByte = wordByte | slash
)

// classes is a constant in all but name: the linker lays it out.
var classes = [256]uint8{
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'-': joiner, '_': joiner, '/': slash, '+': slash, '.': dot, ' ': blank, '\t': blank,
}

func is(c byte, class uint8) bool { return classes[c]&class != 0 }

// skip returns the first index from i on whose byte is not of a class.
func skip(s string, i int, class uint8) int {
	for i < len(s) && is(s[i], class) {
		i++
	}
	return i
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

// listed reports whether word is one of the blank-separated words of list, in
// any letter case.
func listed(word, list string) bool {
	for w := range strings.FieldsSeq(list) {
		if len(w) == len(word) && strings.EqualFold(w, word) {
			return true
		}
	}
	return false
}
