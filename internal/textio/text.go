// Package textio reads text as people save it, and makes it safe to show.
package textio

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns r as UTF-8, honouring and dropping a byte order mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, xunicode.BOMOverride(transform.Nop))
}

// Clip returns the start of s, at most n bytes of it, ending on a whole character.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Shorten is like [Clip] for a text that a person reads: it marks a cut with an ellipsis.
func Shorten(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return Clip(s, n) + "…"
}

// Printable drops the characters of s that a terminal would obey instead of
// showing: escapes, other controls and changes of direction. Line feeds and tabs
// stay.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, s)
}

// Uncoloured drops the colour codes from text that was pasted from a terminal.
func Uncoloured(s string) string {
	parts := strings.Split(s, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;:"), "m")
	}
	return strings.Join(parts, "")
}

// OneLine returns s as one printable line with single spaces.
func OneLine(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }
