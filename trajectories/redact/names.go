package redact

import "strings"

// A kind says what the value of a name is.
type kind int

const (
	harmless kind = iota
	maybe         // "key": as often a map's as a service's
	partial       // a secret if it looks like one, as for TOKEN_FOR_CI and sonar.login
	token         // a secret made by a machine
	password      // a secret that may be a plain word
	number        // a secret of a few digits
	header        // a secret of several words
	clipped       // "pass"
	foreign       // a password, in another language
)

// endings gives the kind of a name by how it ends. The first match counts.
var endings = [...]struct {
	text string
	kind kind
}{
	{"password", password}, {"passwd", password}, {"pswd", password}, {"pword", password}, {"passw", password},
	{"passphrase", password}, {"passcode", password}, {"pwd", password}, {"pw", password}, {"psw", password},
	{"passwrd", password}, {"psk", password}, {"_pass", password}, {"masterauth", password},
	{"secret", token}, {"token", token}, {"credential", token}, {"credentials", token}, {"_auth", token},
	{"apikey", token}, {"accesskey", token}, {"secretkey", token}, {"privatekey", token}, {"accountkey", token},
	{"key_base", token}, {"key", maybe}, {"auth", maybe}, {"pass", clipped},
	{"login", partial}, {"creds", partial}, {"salt", partial}, {"pepper", partial}, {"_pat", partial},
	{"authorization", header}, {"cookie", header},
	{"passwort", foreign}, {"kennwort", foreign}, {"wachtwoord", foreign}, {"passe", foreign}, {"senha", foreign},
	{"contrasena", foreign}, {"contrase", foreign}, // a word ends at ñ
}

const (
	// secretKeys are the words before "key" that make it a secret.
	secretKeys = "api access secret private account app client master signing encryption license licence " +
		"auth admin service subscription shared deploy session hmac recovery"
	// variants end a name without changing what it holds, as in DB_PASSWORD_PROD.
	variants = "prod production staging stage dev test live local old new value plain plaintext text string " +
		"b64 base64 confirm confirmation"
	// properties end a name that says something about a secret, as in PASSWORD_FILE.
	properties = "file path dir url uri endpoint name names id ids arn ref hash length len count type policy regex " +
		"pattern expiry ttl timeout field label header prefix version method algorithm encoder stdin env model"
	// notPasswords end as "dbpass" does.
	notPasswords = "bypass compass encompass surpass trespass overpass underpass lowpass highpass bandpass " +
		"multipass firstpass subpass askpass sshpass getpass pgpass lastpass"
)

// kindOf returns the kind of a name. It reads the name in parts, whatever joins
// them, and the last part that is not a variant decides.
func kindOf(s string, word span) kind {
	const mostParts = 4
	name := trim(s, word, "-_").of(s)
	inside := false
	for range mostParts {
		k := kindOfEnding(name)
		head, last := cutLastPart(name)
		if k == maybe && strings.EqualFold(last, "key") {
			k = kindOfKey(name, head, wordBefore(s, word.start, " ."))
		}
		switch {
		case k == partial && head == "" && byteAt(s, word.start-1) != '.' && byteAt(s, word.end) != '=':
			return harmless // a plain word, such as "login"
		case k != harmless && !inside:
			return k
		case k == token || k == password:
			return partial
		case !inside && len(last) == len("pin") && listed(last, "pin cvv cvc otp"):
			return number
		case head == "" || !mayHoldSecretWord(head) || listed(last, properties):
			return harmless
		}
		inside = inside || !only(last, digit) && !listed(last, variants)
		name = head
	}
	return harmless
}

// mayHoldSecretWord is a quick way to turn most compound names away.
func mayHoldSecretWord(name string) bool {
	for i := 1; i < len(name); i++ {
		switch string([]byte{name[i-1] | 0x20, name[i] | 0x20}) {
		case "pa", "pw", "ps", "ke", "cr":
			return true
		}
	}
	return false
}

func kindOfEnding(name string) kind {
	if len(name) < len("pw") {
		return harmless
	}
	// Most words are turned away here, by their last two letters.
	switch string([]byte{name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}) {
	case "rd", "wd", "sw", "pw", "sk", "de", "se", "ss", "et", "en", "al", "ls", "th", "ey", "on", "ie", "rt", "na", "ha",
		"in", "ds", "lt", "er", "at":
	default:
		return harmless
	}
	for i := range endings {
		ending := &endings[i]
		if ending.text[len(ending.text)-1] != name[len(name)-1]|0x20 || !hasSuffixFold(name, ending.text) {
			continue
		}
		switch {
		case ending.kind != clipped || len(name) == len("pass"):
			return ending.kind
		case listed(name, notPasswords) || hasSuffixFold(name, "bypass"):
			return harmless
		case strings.HasSuffix(name, "-pass") && !listed(name, "db-pass user-pass admin-pass"):
			return maybe // as in "second-pass"
		}
		return password
	}
	return harmless
}

// kindOfKey tells a secret key by its capitals, or by the word before "key",
// which is the end of head or else stands apart.
func kindOfKey(name, head, before string) kind {
	if head != "" {
		_, before = cutLastPart(head)
	}
	if only(name, upper|digit|joiner) || listed(before, secretKeys) {
		return token
	}
	return maybe
}

// cutLastPart splits DB_PASSWORD, dbPassword or password2 before its last part.
func cutLastPart(name string) (head, last string) {
	if name == "" {
		return "", ""
	}
	class := classes[name[len(name)-1]]
	start := skipBack(name, len(name), class)
	if class == lower && start > 0 && is(name[start-1], upper) {
		start--
	}
	return name[:skipBack(name, start, joiner)], name[start:]
}

// isSetting reports whether a name is written as no word of a sentence is.
func isSetting(name string) bool {
	head, _ := cutLastPart(name)
	return head != "" || !contains(name, lower)
}

// isLabel reports whether a name stands by itself in quotes, a tag or a table's cell.
func isLabel(s string, name span) bool {
	before := byteAt(s, skipBack(s, name.start, blank)-1)
	return oneOf(before, quotes+">|,") && s[name.start:name.end] != "PASS"
}
