package redact

import "strings"

// quotePairs open and close a string. The first that opens counts.
var quotePairs = [...]struct{ open, close string }{
	{`"""`, `"""`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {"“", "”"}, {"‘", "’"}, {"<![CDATA[", "]]>"},
}

// value returns what is inside the quotes at start, or else the word there.
func value(s string, start int) span {
	s = upTo(s, start, reach)
	if oneOf(byteAt(s, start), "bruN@$") && oneOf(byteAt(s, start+1), `"'`) {
		start++ // a string's prefix, as in b"…"
	}
	for i := range quotePairs {
		if pair := &quotePairs[i]; strings.HasPrefix(s[start:], pair.open) {
			start += len(pair.open)
			if end := closingQuote(s, start, pair.close); end >= 0 {
				return span{start, end}
			}
			break
		}
	}
	end := start
	for end < len(s) && !endsBareValue(s, end) {
		end++
	}
	return span{start, end}
}

// closingQuote returns where a string ends on its line, or -1. It passes over a
// quote that is escaped or doubled.
func closingQuote(s string, start int, quote string) int {
	for i := start; i < len(s) && s[i] != '\n'; i++ {
		closes := strings.HasPrefix(s[i:], quote)
		switch {
		case closes && i > start && quote == "'" && byteAt(s, i+1) == '\'':
			i++
		case closes:
			return i
		case s[i] == '\\':
			i++
		}
	}
	return -1
}

// endsBareValue reports whether a value without quotes ends before s[i]. A
// password may hold any punctuation, so it ends only where something else starts.
func endsBareValue(s string, i int) bool {
	next := byteAt(s, i+1)
	switch c := s[i]; {
	case c <= ' ':
		return true
	case c == '\\':
		return next <= ' ' || oneOf(next, "nrt"+quotes)
	case c == ';':
		return next <= ' ' || oneOf(next, quotes+`\<`) || startsSetting(s, i+1)
	case c == '<':
		return next == '/'
	case oneOf(c, quotes):
		return !is(next, letter|digit)
	}
	return false
}

// startsSetting reports whether the next pair of a connection string, such as
// "User Id=", starts at i.
func startsSetting(s string, i int) bool {
	const longestKey = 32
	end := skip(upTo(s, i, longestKey), i, letter|joiner|blank)
	return end > i+1 && byteAt(s, end) == '='
}

// candidate returns the value at start, unless it is a placeholder.
func candidate(s string, start int) (span, string) {
	v := value(s, start)
	if !v.found() || placeholder(v.of(s)) {
		return span{}, ""
	}
	if v.end-start >= reach {
		v.end = skip(s, v.end, tokenByte) // what lay out of reach
	}
	return v, v.of(s)
}

// when returns v if it is a secret.
func when(secret bool, v span) span {
	if !secret {
		return span{}
	}
	return v
}

func isQuoted(s string, v span) bool {
	before := byteAt(s, v.start-1)
	return oneOf(before, quotes+"[") || before > '~'
}

// placeholder reports whether v stands for a secret without being one.
func placeholder(v string) bool {
	if v == "" {
		return false
	}
	switch rest := v[1:]; v[0] {
	case '$':
		name := strings.TrimRight(rest, ".,)")
		if only(name, upper|joiner|digit) || only(name, letter|joiner) || oneOf(v[1], "{(") || hasPrefixFold(rest, "env:") {
			return true
		}
	case '%':
		if strings.HasSuffix(rest, "%") && only(rest[:len(rest)-1], upper|joiner) {
			return true
		}
	case '<':
		if strings.Contains(rest, ">") {
			return true
		}
	}
	return strings.HasPrefix(v, Mask) || strings.HasPrefix(v, "{{") || strings.Trim(v, "*.…|>-+{}[](),=") == "" ||
		listed(strings.TrimRight(v, ",):"), "true false null nil none undefined %s %q %v")
}

// isCode reports whether a value without quotes is an expression or a path.
func isCode(v string) bool {
	if v == "" {
		return false
	}
	name := skip(v, 0, wordByte|dot)
	if name < len(v) && oneOf(v[name], "([{<") {
		last := strings.TrimRight(v, ",.:")
		if !contains(v, digit) && !unwordly(v) || oneOf(last[len(last)-1], "([{)]}>") {
			return true
		}
	}
	return isPath(v) || strings.Contains(strings.TrimRight(v[:name], "."), ".") && !unwordly(v)
}

func isPath(v string) bool {
	rooted := strings.HasPrefix(v, "/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "~/")
	return rooted && only(v[1:], wordByte|dot|slash) || strings.Contains(v, "://")
}

// unwordly reports whether v has something that words and names have not.
func unwordly(v string) bool {
	return contains(v, digit) || strings.ContainsAny(strings.TrimRight(v, "!?"), "!@#$%^&*+=~")
}

// looksSecret reports whether v would pass for a password where little else says
// that it is one. Versions, ports, files and addresses do not.
func looksSecret(v string) bool {
	const shortest = 6
	if len(v) < shortest || !unwordly(v) || !contains(v, letter) || contains(v, space) || isCode(v) {
		return false
	}
	extension := v[strings.LastIndexByte(v, '.')+1:]
	isFile := len(extension) < len(v) && len(extension) <= len("json") && only(extension, lower)
	isVersion := v[0] == 'v' && only(v[1:], digit|dot)
	return !isFile && !isVersion && v[0] != '-' && !isPortMapping(v)
}

func isPortMapping(v string) bool {
	v = strings.TrimSuffix(strings.TrimSuffix(v, "/tcp"), "/udp")
	colon := strings.LastIndexByte(v, ':')
	return colon >= 0 && only(v[colon+1:], digit|joiner) && (is(v[0], digit) || v[0] == '$')
}
