package redact

import "strings"

// The labels of a user, and the short ones that mean a password only beside those.
const (
	userLabels     = "u l un usr user username login id email"
	passwordLabels = "p pass"
)

// labelledPair finds the password in "u: bob p: …" and in "user/pass: bob/…".
// label is the word that may stand for a password.
func labelledPair(s string, label span) span {
	l, start := linkAfter(s, label)
	if l != assigned && l != tight {
		return span{}
	}
	v, text := candidate(s, start)
	if byteAt(s, label.start-1) == '/' && listed(wordBefore(s, label.start, "/"), userLabels) {
		user, _, isPair := strings.Cut(text, "/")
		if !isPair {
			return span{}
		}
		v = trimEnd(s, span{v.start + len(user) + 1, v.end}, ".,")
		return when(!placeholder(v.of(s)) && !describes(v.of(s)), v)
	}
	isTestResult := label.of(s) == "PASS"
	if isTestResult || !listed(label.of(s), passwordLabels) || !followsUserLabel(s, label) {
		return span{}
	}
	if isQuoted(s, v) {
		return v
	}
	v = trimEnd(s, v, ".,")
	isWord := only(v.of(s), letter) && !describes(v.of(s)) && endsClause(s[v.end:])
	return when(isWord || looksSecret(v.of(s)), v)
}

// followsUserLabel reports whether "u: bob" or "user=bob" comes right before a word.
func followsUserLabel(s string, word span) bool {
	const longestPair = 80
	before := strings.TrimRight(s[max(0, word.start-longestPair):word.start], " \t\r\n,;/|-")
	mark := strings.LastIndexAny(before, ":=")
	if mark < 0 {
		return false
	}
	user := strings.TrimSpace(before[mark+1:])
	return user != "" && !contains(user, space) && listed(wordBefore(before, mark, " "), userLabels)
}
