package redact

import (
	"iter"
	"strings"
)

// operands yields the first few arguments of a command after index i. It leaves out
// flags, and ends with the command.
func operands(s string, i int) iter.Seq[span] {
	const mostArguments = 8
	return func(yield func(span) bool) {
		for range mostArguments {
			start := skip(s, i, blank)
			v := value(s, start)
			isBare := v.start == start
			if start == i || !v.found() || isBare && oneOf(s[start], "|<>&#") {
				return
			}
			if (!isBare || s[start] != '-') && !yield(v) {
				return
			}
			if isBare && s[v.end-1] == '=' {
				v = value(s, v.end) // NAME="two words"
			}
			i = skipAny(s, v.end, quotes)
		}
	}
}

// signInOperand finds the secret in "vault login …" and the like. After a program
// that is not known to take one, only a word that looks made by a machine counts.
func signInOperand(s string, verb span) span {
	const programs = "vault bao operator cargo snyk bw"
	const shortestWord = 10
	program := wordBefore(s, verb.start, " ")
	if program == "" || !is(byteAt(s, verb.end), blank) || listed(program, joining) {
		return span{}
	}
	for v := range operands(s, verb.end) {
		v = trimEnd(s, v, ".,")
		text := v.of(s)
		isLongWord := len(text) >= shortestWord && only(text, letter) && !describes(text) && endsClause(s[v.end:])
		switch {
		case placeholder(text) || strings.Contains(text, "=") && !strings.HasSuffix(text, "="):
			continue
		case listed(program, programs) && (looksSecret(text) || isLongWord), isGenerated(text):
			return v
		case listed(text, joining) || is(s[v.start], letter) && !strings.Contains(s[verb.end:v.start], " -") &&
			!listed(text, "init login add set"):
			return span{} // a sentence goes on
		}
	}
	return span{}
}

// isGenerated reports whether letters and digits take turns in v as they do in no name.
func isGenerated(v string) bool {
	const shortest, fewestTurns = 10, 4
	turns := 0
	for i := 1; i < len(v); i++ {
		if is(v[i-1], digit) && is(v[i], letter) || is(v[i-1], letter) && is(v[i], digit) {
			turns++
		}
	}
	return len(v) >= shortest && turns >= fewestTurns && only(v, wordByte) && contains(v, upper) && contains(v, lower)
}

// storedSecrets hides the values in "secrets set NAME=…", "secrets set NAME …" and
// "kv put PATH NAME=…". verb is the word for storing them.
func (sc *scanner) storedSecrets(verb span) {
	s := sc.text
	store := wordBefore(s, verb.start, " ")
	if !hasSuffixFold(store, "secret") && !hasSuffixFold(store, "secrets") && !listed(store, "kv vault") {
		return
	}
	position := 0
	for v := range operands(s, verb.end) {
		position++
		name, _, isPair := strings.Cut(v.of(s), "=")
		switch {
		case isPair && isQuoted(s, v):
			v.start += len(name) + 1
			sc.hide(when(!placeholder(v.of(s)), v))
		case isPair:
			secret, text := candidate(s, v.start+len(name)+1)
			sc.hide(when(!strings.HasPrefix(text, "@"), secret)) // which names a file
		case listed(name, joining):
			return
		case position == 2 && !strings.Contains(s[verb.end:v.start], " -"):
			sc.hide(when(!placeholder(name) && (isQuoted(s, v) || looksSecret(name)), v))
		}
	}
}

// afterEndpoint finds the secret that follows a server's address and an account,
// as in "alias set https://host ACCOUNT …". colon ends the address's scheme.
func afterEndpoint(s string, colon int) span {
	if !strings.HasPrefix(s[colon:], "://") {
		return span{}
	}
	s = upTo(s, colon, reach/2)
	position := 0
	for v := range operands(s, colon+max(0, strings.IndexByte(s[colon:], ' '))) {
		position++
		if position == 2 {
			return when(isGenerated(v.of(s)), v)
		}
		if listed(v.of(s), joining) {
			break
		}
	}
	return span{}
}
