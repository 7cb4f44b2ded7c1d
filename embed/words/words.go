// Package words splits what developers type into tokens, in any script, with
// letter case and accents folded. It needs no dictionary and no set-up.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxText is how many bytes of a text [Scan] reads.
const MaxText = 4096

// A Kind is a sort of token.
type Kind uint8

// The kinds.
const (
	Word   Kind = iota // a plain word; "didn't" is the one word "didnt"
	Glyph              // one character of a script that is written without spaces
	Code               // an identifier, path or address: see [Parts]
	Number             // digits, with any dots between them
	Mark               // one punctuation mark, symbol or line break
)

// A Token is one unit of a text.
type Token struct {
	Kind Kind
	Text string // folded
	Raw  string // as typed
}

// EndsSentence reports whether t is a mark that closes a sentence or a line.
func (t Token) EndsSentence() bool {
	return t.Kind == Mark && strings.ContainsAny(t.Text, "\n.!?;:。")
}

// Scan yields the tokens in the first [MaxText] bytes of text.
func Scan(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for rest := text[:min(len(text), MaxText)]; rest != ""; {
			r, n := utf8.DecodeRuneInString(rest)
			kind := Mark
			switch {
			case unspaced(r):
				kind = Glyph
			case inWord(r):
				n, kind = measure(rest)
			case r != '\n' && (unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == utf8.RuneError):
				rest = rest[n:]
				continue
			}
			raw := rest[:n]
			rest = rest[n:]
			if folded := Fold(raw); folded != "" && !yield(Token{Kind: kind, Text: folded, Raw: raw}) {
				return
			}
		}
	}
}

// measure returns the length and kind of the token at the start of s, which
// begins with a letter or digit.
func measure(s string) (n int, kind Kind) {
	var last rune
	var letters, joined bool
	for n < len(s) {
		r, size := utf8.DecodeRuneInString(s[n:])
		switch after := s[n+size:]; {
		case inWord(r):
			letters = letters || !unicode.IsDigit(r)
			joined = joined || unicode.IsLower(last) && unicode.IsUpper(r)
		case (r == '\'' || r == '’') && contracts(after):
		case (r == '_' || r == '.' || r == '/' || r == '\\') && startsWord(after):
			joined = true
		case r == ':' && strings.HasPrefix(after, "//"):
			joined = true
			size = len("://")
		default:
			s = s[:n]
			continue
		}
		last = r
		n += size
	}
	switch {
	case !letters:
		return n, Number
	case joined:
		return n, Code
	}
	return n, Word
}

// contracts reports whether s, which follows an apostrophe, ends an English
// contraction. Any other apostrophe parts two words, as in "l'erreur".
func contracts(s string) bool {
	for _, end := range [...]string{"t", "s", "d", "m", "re", "ve", "ll"} {
		if len(s) >= len(end) && strings.EqualFold(s[:len(end)], end) && !startsWord(s[len(end):]) {
			return true
		}
	}
	return false
}

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return inWord(r)
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) && !unspaced(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// unspaced reports whether r is of a script that puts no spaces between words.
// Hangul counts too, because it attaches particles to its words.
func unspaced(r rune) bool {
	const first = 0x0E00 // Thai
	return r >= first && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Fold returns s in lower case, without accents or apostrophes, and with
// ligatures and full-width forms spelt out.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf || r == '\'' }) {
		return strings.ToLower(s)
	}
	var b strings.Builder
	for _, r := range strings.ToLower(norm.NFKD.String(s)) {
		switch {
		case r >= 0x300 && r <= 0x36F, r == '\'', r == '’': // the marks of other scripts are letters
		case r == 'ß':
			b.WriteString("ss")
		case r == 'œ':
			b.WriteString("oe")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Parts yields the folded words of an identifier or path as it was typed:
// "pkg/parseHTTPHeader.go" gives pkg, parse, http, header and go.
func Parts(raw string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(raw, func(r rune) bool { return !inWord(r) }) {
			var start int
			var last rune
			for i, r := range field {
				if i > start && unicode.IsUpper(r) && (!unicode.IsUpper(last) || startsCapitalised(field[i:])) {
					if !yield(Fold(field[start:i])) {
						return
					}
					start = i
				}
				last = r
			}
			if !yield(Fold(field[start:])) {
				return
			}
		}
	}
}

// startsCapitalised reports whether the capital that starts s begins a word,
// and does not end an acronym or its plural, as in "IDs".
func startsCapitalised(s string) bool {
	_, n := utf8.DecodeRuneInString(s)
	r, _ := utf8.DecodeRuneInString(s[n:])
	return unicode.IsLower(r) && s[n:] != "s"
}
