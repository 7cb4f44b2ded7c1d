package transcript

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescape decodes what stands between the quotes of a JSON string, as far as its
// escapes are valid. It copies the text once, where the decoders of libraries copy it
// three times and look at each byte.
func unescape(rest []byte) string {
	var text strings.Builder
	text.Grow(len(rest))
	for {
		plain := bytes.IndexByte(rest, '\\')
		if plain < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:plain])
		r, size := readEscape(rest[plain:])
		if size == 0 {
			return text.String()
		}
		text.WriteRune(r)
		rest = rest[plain+size:]
	}
}

// unitSize is the length of an escape such as \u00e9, which is one unit of UTF-16.
const unitSize = 6

// readEscape returns the character that s starts with an escape for, and the length of
// that escape, which is 0 if it is invalid.
func readEscape(s []byte) (r rune, size int) {
	const letters, meanings = `n"\t/rbf`, "\n\"\\\t/\r\b\f"
	if len(s) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(letters, s[1]); i >= 0 {
		return rune(meanings[i]), 2
	}
	first, ok := readUnit(s)
	if !ok {
		return 0, 0
	}
	second, _ := readUnit(s[unitSize:])
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		return pair, 2 * unitSize
	}
	return first, unitSize
}

// readUnit returns the unit of UTF-16 that s starts with an escape for, if it does.
func readUnit(s []byte) (rune, bool) {
	if len(s) < unitSize || s[0] != '\\' || s[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(s[2:unitSize]), 16, 16)
	return rune(unit), err == nil
}
