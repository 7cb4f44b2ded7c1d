// Package redact takes secrets out of text before it is stored or sent.
//
// It knows a secret in two ways. One is its own shape: a provider's prefix, a
// JWT, a private key, a long random token, a card number. The other is its place
// in a structure: the value of a name that means a secret, in any of the usual
// formats; the credentials in a connection string; a program's password flag or
// piped input; a sentence that gives a password, in several languages. Failing
// those, it takes a word that looks like a password and stands near such a name.
//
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

// reach is how far from a word its context is read. It keeps the time linear.
const reach = 512

// String returns s with each secret replaced by [Mask]. Redacting the result
// again changes nothing.
func String(s string) string {
	// Masking one secret can change how its neighbour reads. Text that keeps on
	// changing is contrived, and is given up to keep the time linear.
	const maxPasses = 8
	for range maxPasses {
		sc := scanner{text: s}
		sc.scan()
		masked := sc.masked()
		if masked == s {
			return s
		}
		s = masked
	}
	return Mask
}

// A span is the part s[start:end] of a text. The zero value is none.
type span struct{ start, end int }

func (p span) found() bool        { return p.end > p.start }
func (p span) of(s string) string { return s[p.start:p.end] }

// A scanner goes once through a text, and asks of each word whether it is a
// secret or introduces one.
type scanner struct {
	text   string
	hidden []bool // for each byte of text; nil until a secret is found

	guesses []guess // hidden at the end, unless a format has given their cue a value

	command  command  // what has been seen of the shell command in hand
	manifest manifest // the YAML document in hand
	blockEnd int      // blocks of lines are read up to here, and not again
	rows     span     // of the latest table, where no other table starts
}

func (sc *scanner) scan() {
	const firstLeadByte = 0xC0 // of a character outside ASCII
	s := sc.text
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case c == ' ', sc.hidden != nil && sc.hidden[i]:
			i++
		case is(c, wordByte):
			word := span{i, skip(s, i, wordByte)}
			sc.word(withoutEscape(s, word))
			i = word.end
		case c >= firstLeadByte:
			if name := foreignName(s, i); name.found() {
				sc.hide(foreignValue(s, name))
			}
			i++
		default:
			sc.punctuation(i)
			i++
		}
	}
	sc.hideGuesses()
}

// withoutEscape leaves out the end of a \n or a %20 that runs into a word.
func withoutEscape(s string, word span) span {
	text := word.of(s)
	switch {
	case byteAt(s, word.start-1) == '\\' && oneOf(text[0], "nrt"):
		word.start++
	case byteAt(s, word.start-1) == '%' && len(text) > 2 && isHex(text[:2]):
		word.start += 2
	}
	return word
}

func (sc *scanner) word(word span) {
	s := sc.text
	if !word.found() {
		return
	}
	if secret := shaped(s, word); secret.found() {
		sc.hide(secret)
		return
	}
	if labelledHex(s, word) {
		sc.hide(word)
		return
	}
	k := kindOf(s, word)
	if k != harmless {
		sc.secretName(word, k)
	}
	if s[word.start] == '-' {
		sc.hide(sc.command.flagValue(s, word))
	}
	var buffer [longestKeyword]byte
	lowered, ok := toLower(&buffer, word.of(s))
	if ok {
		sc.keyword(word, lowered)
		sc.command.notice(lowered)
	}
	if k == password || k == token || speaksOfSecrets(lowered) {
		if secret := secretNear(s, word, k == password); secret.found() {
			sc.guesses = append(sc.guesses, guess{cue: word, secret: secret})
		}
	}
}

// secretName hides the value of a name that means a secret, wherever it stands.
func (sc *scanner) secretName(name span, k kind) {
	s := sc.text
	if k == foreign {
		sc.hide(foreignValue(s, wholeForeignName(s, name)))
		return
	}
	sc.hide(assignedValue(s, name, k))
	if k == password || k == token || k == clipped && isLabel(s, name) {
		sc.hide(valueApart(s, name))
		sc.hide(valueBefore(s, name, k))
		sc.linesBelow(name)
		sc.table(name)
		sc.insertedValues(name)
	}
}

// keyword hides what follows a word that introduces a secret without naming it.
func (sc *scanner) keyword(word span, lowered []byte) {
	s := sc.text
	switch string(lowered) {
	case "bearer":
		sc.hide(bearerToken(s, word))
	case "identified":
		sc.hide(identifiedBy(s, word))
	case "value", "parametervalue":
		sc.hide(valueBeforeItsName(s, word))
	case "data", "stringdata":
		sc.secretData(word)
	case "echo", "printf":
		sc.hide(pipedSecret(s, word))
	case "convertto-securestring", "add_user", "change_password", "wpa_passphrase", "htpasswd":
		sc.hide(passwordOperand(s, word))
	case "admin", "administrator", "root", "sa", "postgres":
		sc.hide(afterUsualUser(s, word))
	case "sqlplus", "sqlldr", "expdp", "impdp", "auth":
		sc.hide(loginOperand(s, word))
	case "login", "logon", "signin", "log", "logged", "logging", "sign", "signed", "authenticate",
		"credentials", "creds", "account", "user", "username":
		sc.hide(spokenPair(s, word))
	case "p", "pw", "pwd", "pass", "password":
		sc.hide(labelledPair(s, word))
	case "set", "put", "patch", "write", "add", "create":
		sc.storedSecrets(word)
	}
	switch string(lowered) {
	case "login", "signin", "auth", "unlock", "unseal":
		sc.hide(signInOperand(s, word))
	case "user":
		sc.hide(when(wordBefore(s, word.start, " ") == "net", passwordOperand(s, word)))
	}
	if next := byteAt(s, word.end); next == '(' || next == '=' || next == ':' || next == ' ' {
		sc.hide(credentialsInCall(s, word))
	}
}

func (sc *scanner) punctuation(i int) {
	s := sc.text
	switch s[i] {
	case ':':
		sc.hide(urlPassword(s, i))
		sc.hide(passwordFileEntry(s, i))
		sc.hide(afterEndpoint(s, i))
	case '@':
		sc.hide(passwordBeforeHost(s, i))
		sc.hide(afterMailAddress(s, i))
	case '<':
		sc.hide(sc.command.hereText(s, i))
	case '/':
		sc.hide(sc.command.slashFlagValue(s, i))
	case '\n', ';', '|', '&':
		if endsCommand(s, i) {
			sc.command = command{}
		}
	}
}

func (sc *scanner) hide(secret span) {
	if !secret.found() || secret.of(sc.text) == Mask {
		return
	}
	if sc.hidden == nil {
		sc.hidden = make([]bool, len(sc.text))
	}
	for i := secret.start; i < secret.end; i++ {
		sc.hidden[i] = true
	}
}

// masked returns the text with one mask for each run of hidden bytes.
func (sc *scanner) masked() string {
	if sc.hidden == nil {
		return sc.text
	}
	var out strings.Builder
	out.Grow(len(sc.text))
	for i, hidden := range sc.hidden {
		if !hidden {
			out.WriteByte(sc.text[i])
		} else if i == 0 || !sc.hidden[i-1] {
			out.WriteString(Mask)
		}
	}
	return out.String()
}
