package redact

import (
	"slices"
	"strings"
)

// Formats are without number. Where none that is known gives a name its value, a word
// nearby is taken for it if it looks like a password and like nothing else.

// A guess is a word that may be the secret of which a cue speaks.
type guess struct{ cue, secret span }

// hideGuesses hides each guess with nothing hidden between it and its cue.
func (sc *scanner) hideGuesses() {
	for _, g := range sc.guesses {
		if sc.hidden == nil || !slices.Contains(sc.hidden[g.cue.end:g.secret.end], true) {
			sc.hide(g.secret)
		}
	}
}

// speaksOfSecrets reports whether a word, in lower case, names no secret and yet
// often has one near it.
func speaksOfSecrets(word []byte) bool {
	switch string(word) {
	case "pass", "passwords", "secrets", "--secret", "creds", "auth", "login", "admin", "root", "conn", "connect",
		"wifi", "bcrypt", "argon2", "jwt", "hmac", "encrypt", "decrypt", "obscure", "useradd", "usermod", "isql",
		"curl", "signtool", "convertto-securestring", "sequelize", "mysqli", "mysqli_connect", "createuser",
		"create_user", "create_superuser":
		return true
	}
	return false
}

// secretNear finds the first word after a cue that looks chosen as a password. It
// reads the rest of the line, and the next line if the cue is a heading. A cue whose
// value is already masked has no other.
func secretNear(text string, cue span, isPassword bool) span {
	const mostWords, farthest = 8, 120
	const breaks = " \t\r\n\\()[]{}<>,;:=|" + quotes
	s := upTo(text, cue.end, farthest)
	end := endOfLine(s, cue.end)
	if below, ok := lineAfter(s, end); ok && strings.Trim(s[cue.end:end], ":* ") == "" {
		end = below.end
	}
	if !unwordly(s[cue.end:end]) {
		return span{} // most sentences are turned away here
	}
	i := cue.end
	for range mostWords {
		word := span{skipAny(s[:end], i, breaks), end}
		if n := strings.IndexAny(word.of(s), breaks); n >= 0 {
			word.end = word.start + n
		}
		if !word.found() || word.end == len(s) && len(s) < len(text) || strings.HasPrefix(s[word.start-1:], Mask) {
			break
		}
		i = word.end
		if user, _, isPair := strings.Cut(word.of(s), "/"); isPair && user != "" && only(user, wordByte) {
			word.start += len(user) + 1
		}
		word = trim(s, word, ".*?")
		if byteAt(s, i) != '(' && looksChosen(word.of(s), isPassword) {
			return word
		}
	}
	return span{}
}

// looksChosen reports whether v looks like a password, and not like a name, a hash or
// a term of the trade. Unless one is expected, it needs letters of both cases.
func looksChosen(v string, expected bool) bool {
	const shortest = 7
	if len(v) < shortest || !looksSecret(v) || placeholder(v) || strings.Contains(v, "/") || isHex(v) ||
		!is(v[0], letter|digit) || !contains(v, lower) {
		return false
	}
	if !contains(v, upper) && (!expected || strings.ContainsAny(v, "-_.@")) {
		return false
	}
	return hasOwnDigits(v) && !strings.HasPrefix(v, "Test") || expected && strings.ContainsAny(v, "#$%^&*")
}

// hasOwnDigits reports whether v has a number that is no part of a term such as OAuth2.
func hasOwnDigits(v string) bool {
	const terms = "oauth2 auth0 argon2 pbkdf2 sha1 sha256 sha384 sha512 md5 base32 base64 utf8 utf16 http1 http2 " +
		"http3 int8 int16 int32 int64 float32 float64 ed25519 x509 pkcs8 pkcs12 aes128 aes256 hs256 rs256 es256 " +
		"ipv4 ipv6 ec2 e2 i18 k8 log4 neo4 python2 python3 sqlite3 psycopg2 boto3 win32 v1 v2 v3 v4"
	for i := 0; i < len(v); i++ {
		if !is(v[i], digit) {
			continue
		}
		i = skip(v, i, digit)
		isTerm := hasPrefixFold(v[i-1:], "2fa") || strings.HasSuffix(v[:i], "S3") && is(byteAt(v, i), upper)
		for term := range strings.SplitSeq(terms, " ") {
			isTerm = isTerm || hasSuffixFold(v[:i], term)
		}
		if !isTerm {
			return true
		}
	}
	return false
}
