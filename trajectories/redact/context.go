package redact

import "strings"

// reach is how far from a word its context is read. It keeps the time linear.
const reach = 512

// introduced returns the secret that word announces.
func introduced(s string, word span) span {
	if word.end == len(s) {
		return passwordOption(s, word)
	}
	name := s[word.start:word.end]
	if s[word.end] == ':' && strings.HasPrefix(s[word.end:], "://") {
		return urlPassword(s, word.end+len("://"))
	}
	switch k := kindOf(name); k {
	case harmless:
	case foreign:
		if hasSuffixFold(name, "contrase") && strings.EqualFold(s[word.end:min(len(s), word.end+len("ña"))], "ña") {
			word.end += len("ña")
		}
		if strings.EqualFold(name, "passe") && !hasSuffixFold(s[:word.start], "mot de ") {
			return span{}
		}
		return foreignValue(s, word)
	case clipped:
		return afterPass(s, word)
	default:
		return named(s, word, k)
	}
	if len(name) == len("identified") && strings.EqualFold(name, "identified") {
		return identifiedBy(s, word)
	}
	if len(name) == len("bearer") && strings.EqualFold(name, "bearer") {
		return valueIf(s, skip(s, word.end, blank), func(v string) bool { return len(v) >= 8 && unwordly(v) })
	}
	return passwordOption(s, word)
}

// afterPass finds the value of "pass", which is more often said of tests.
func afterPass(s string, name span) span {
	l, start := linkAfter(s, name)
	before := strings.TrimRight(s[max(0, name.start-reach):name.start], " ")
	verb := s[name.start:name.end] == "PASS" || listed(before[strings.LastIndexByte(before, ' ')+1:], "test tests checks to should must will all not now")
	v := valueIf(s, start, func(v string) bool { return v[0] != '-' && (len(v) > 3 || !only(v, digit)) }) // a count
	text := s[v.start:v.end]
	if l == tight || l == option || l == assigned && !verb && (v.start > start || len(text) >= 6 && unwordly(text) && !code(text)) {
		return v
	}
	return span{}
}

// identifiedBy finds the password in SQL's IDENTIFIED [WITH plugin] BY.
func identifiedBy(s string, word span) span {
	i := skip(s, word.end, blank)
	if hasPrefixFold(s[i:], "with ") {
		i = skip(s, skip(s, i+len("with "), wordByte), blank)
	}
	if !hasPrefixFold(s[i:], "by ") {
		return span{}
	}
	sql := only(s[word.start:word.end], upper)
	for w := range strings.FieldsSeq(s[max(0, word.start-reach/4):word.start]) {
		sql = sql || listed(strings.TrimLeft(w, `"'`), "create alter grant")
	}
	start := skip(s, i+len("by "), blank)
	v := valueIf(s, start, func(v string) bool { return sql && !listed(v, "password random") })
	if v.start == start && !only(s[word.start:word.end], upper) && !unwordly(s[v.start:v.end]) {
		return span{}
	}
	return v
}

// urlPassword finds the password, or the long token, before a URL's host.
func urlPassword(s string, start int) span {
	const shortestToken = 20
	url := s[start:min(len(s), start+reach)]
	if end := strings.IndexAny(url, " \t\r\n\"'`"); end >= 0 {
		url = url[:end]
	}
	at := strings.IndexByte(url, '@')
	if at < 0 {
		return span{}
	}
	host, _, _ := strings.Cut(url[at:], "?")
	at += strings.LastIndexByte(host, '@')
	user, password, hasPassword := strings.Cut(url[:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	switch {
	case strings.Contains(user, "/") || hasPath && only(port, digit) || placeholder(password):
		return span{}
	case hasPassword:
		return span{start + len(user) + 1, start + at}
	case len(user) >= shortestToken:
		return span{start, start + at}
	}
	return span{}
}

// A kind says what the value of a name is.
type kind int

const (
	harmless kind = iota
	maybe         // "key": as often a map's as a service's
	token         // a secret made by a machine
	password      // a secret that may be a plain word
	header        // a secret of several words
	clipped       // "pass"
	foreign       // a password, in another language
)

// endings gives the kind of a name by how it ends. The first match counts.
var endings = [...]struct {
	text string
	kind kind
}{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"_pass", password}, {"_pwd", password},
	{"secret", token}, {"token", token}, {"credential", token}, {"credentials", token}, {"_auth", token},
	{"apikey", token}, {"api-key", token}, {"accesskey", token}, {"secretkey", token}, {"privatekey", token},
	{"accountkey", token}, {"api_key", token}, {"access_key", token}, {"secret_key", token}, {"private_key", token},
	{"key_base", token}, {"key", maybe}, {"pwd", maybe}, {"auth", maybe},
	{"authorization", header}, {"cookie", header},
	{"passwort", foreign}, {"kennwort", foreign}, {"wachtwoord", foreign}, {"passe", foreign}, {"senha", foreign},
	{"contrasena", foreign}, {"contrase", foreign}, // a word ends at ñ
}

func kindOf(name string) kind {
	const shortest = 3
	if len(name) < shortest {
		return harmless
	}
	// Most words are turned away here, by their last two letters.
	switch string([]byte{name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}) {
	case "rd", "wd", "se", "ss", "et", "en", "al", "ls", "th", "ey", "on", "ie", "rt", "na", "ha":
	default:
		return harmless
	}
	if (strings.HasSuffix(name, "_KEY") || name == "KEY") && only(name, upper|digit|joiner) {
		return token
	}
	if hasSuffixFold(name, "pass") && listed(strings.TrimLeft(name, "-"), "pass dbpass db-pass userpass") {
		return clipped
	}
	for _, e := range &endings {
		if hasSuffixFold(name, e.text) {
			return e.kind
		}
	}
	return harmless
}

// A link is what joins a name to its value.
type link int

const (
	apart    link = iota // name value
	option               // --name value
	spoken               // the name is value
	assigned             // name: value, name = value
	tight                // NAME=value
	element              // <name>value</name>
	unrelated
)

// linkAfter returns what follows a name, and where its value starts.
func linkAfter(s string, name span) (link, int) {
	const closers = `\"']` // of a quoted name
	i := name.end
	for i < len(s) && i < name.end+len(closers) && strings.IndexByte(closers, s[i]) >= 0 {
		i++
	}
	i = skip(s, i, blank)
	rest := s[i:min(len(s), i+len("for the staging database is "))]
	switch {
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(s[name.end:], "= "):
		return unrelated, i
	case strings.HasPrefix(s[name.end:], ">") && strings.HasSuffix(s[:name.start], "<"):
		return element, i + 1
	case strings.HasPrefix(rest, "for ") && strings.Contains(rest, " is "):
		return spoken, i + strings.Index(rest, " is ") + len(" is ")
	}
	for _, op := range [...]string{":=", "=>", "==", "=", ":", "is:", "is ", "was ", "to "} {
		switch start := skip(s, min(len(s), i+len(op)), blank); {
		case !hasPrefixFold(rest, op):
		case op == "=" && start == name.end+1:
			return tight, start
		case strings.HasSuffix(op, " "):
			return spoken, start
		default:
			return assigned, start
		}
	}
	switch {
	case i == name.end || !is(s[i-1], blank) || !is(s[name.end], blank):
		return unrelated, i
	case strings.HasPrefix(s[name.start:], "--"):
		return option, i
	}
	return apart, i
}

// named finds the value that follows the name of a secret.
func named(s string, name span, k kind) span {
	l, start := linkAfter(s, name)
	quoted := start < len(s) && strings.IndexByte("\"'`\\", s[start]) >= 0
	switch {
	case l == unrelated:
		return span{}
	case k == header && l >= assigned:
		return headerValue(s, start)
	case k == maybe || k == header || l == apart && k == token:
		return valueIf(s, start, func(v string) bool {
			return len(v) >= 16 && only(v, letter|digit) && contains(v, digit) && contains(v, letter) && (l != apart || k == token)
		})
	case l == element:
		v := valueIf(s, start, func(v string) bool { return v[0] != '<' })
		text, _, _ := strings.Cut(s[v.start:v.end], "<")
		return span{v.start, v.start + len(text)}
	case l == tight, l == option, quoted && (l == assigned || k == password):
		return valueIf(s, start, func(v string) bool { return v[0] != '-' && (l != option || k == password || unwordly(v)) })
	}
	return bare(s, name, k, l, start)
}

// bare finds a secret that has no quotes, where as often a sentence goes on.
func bare(s string, name span, k kind, l link, start int) span {
	owned := l == spoken && hasSuffixFold(s[:name.start], "my ")
	if k == password && l == spoken && !hasSuffixFold(s[:start], " to ") {
		if phrase := passphrase(s, start, owned); phrase.found() {
			return phrase
		}
	}
	v := valueIf(s, start, func(v string) bool { return !code(v) })
	v.end = v.start + len(strings.TrimRight(s[v.start:v.end], ".,"))
	text, last := s[v.start:v.end], endsClause(s[v.end:])
	// A setting is named as no word of a sentence is.
	setting := contains(s[name.start:name.end], joiner) || !contains(s[name.start:name.end], lower)
	switch {
	case len(text) >= 6 && unwordly(text) && (l != apart || contains(text, digit)):
		return v
	case l == apart || describes(text) || hasSuffixFold(s[:start], " to "):
		return span{}
	case k == password && (last || owned),
		l == assigned && last && only(text, letter) && kindOf(text) == harmless && (setting && len(text) >= 8 || len(text) >= 20):
		return v
	}
	return span{}
}

// headerValue finds what follows the scheme of an Authorization header, or all
// the pairs of a Cookie header.
func headerValue(s string, start int) span {
	for start < len(s) && strings.IndexByte(`\"'`, s[start]) >= 0 {
		start++
	}
	if end := skip(s, start, letter); listed(s[start:end], "bearer basic token digest negotiate apikey bot") {
		return valueIf(s, skip(s, end, blank), func(v string) bool { return len(v) >= 12 || unwordly(v) })
	}
	v := valueIf(s, start, func(v string) bool { return len(v) >= 8 && unwordly(v) && !code(v) })
	for v.found() && strings.HasPrefix(s[v.end:], "; ") {
		next := value(s, v.end+len("; "))
		if !strings.Contains(s[next.start:next.end], "=") {
			break
		}
		v.end = next.end
	}
	return v
}

// passwordOption finds the password in the short options of common programs.
func passwordOption(s string, word span) span {
	name := s[word.start:word.end]
	if name[0] != '-' || !strings.HasPrefix(name, "-p") && name != "-a" && name != "-u" && name != "--user" {
		return span{}
	}
	line := s[max(0, word.start-reach):word.start]
	line = line[strings.LastIndexAny(line, "\n;|&")+1:]
	after := func(program string) bool { return strings.Contains(line, program) }
	next := skip(s, word.end, blank)
	always := func(string) bool { return true }
	switch {
	case strings.HasPrefix(name, "-p") && (after("mysql") || after("mariadb")):
		return valueIf(s, word.start+len("-p"), always)
	case name == "-p" && (strings.HasSuffix(line, "sshpass ") || after(" login") || after("mongo")), name == "-a" && after("redis-cli"):
		return valueIf(s, next, always)
	case (name == "-u" || name == "--user") && after("curl"):
		v := value(s, next)
		if user, secret, ok := strings.Cut(s[v.start:v.end], ":"); ok && !placeholder(secret) {
			return span{v.start + len(user) + 1, v.end}
		}
	}
	return span{}
}

// value returns what is inside the quotes at start, or else the word there.
func value(s string, start int) span {
	near := s[start:min(len(s), start+reach)]
	for _, quote := range [...]string{`"`, `'`, "`", `\"`} {
		if inside, ok := strings.CutPrefix(near, quote); ok {
			start += len(quote)
			if end := strings.Index(inside, quote); end >= 0 && !strings.Contains(inside[:end], "\n") {
				return span{start, start + end}
			}
			break
		}
	}
	end := start
	for end < len(s) && end < start+reach && s[end] > ' ' && strings.IndexByte("\"'`;\\", s[end]) < 0 {
		end++
	}
	return span{start, end}
}

// valueIf returns the value at start, if it is no placeholder and is secret.
func valueIf(s string, start int, secret func(string) bool) span {
	v := value(s, start)
	if text := s[v.start:v.end]; text == "" || placeholder(text) || !secret(text) {
		return span{}
	}
	v.end = skip(s, v.end, tokenByte) // what lay out of reach
	return v
}

// placeholder reports whether v stands for a secret without being one.
func placeholder(v string) bool {
	if v == "" {
		return false
	}
	variable := v[0] == '$' && (only(v[1:], upper|joiner|digit) || only(v[1:], lower|joiner) || v[1] == '{' || v[1] == '(')
	return variable || strings.HasPrefix(v, Mask) || strings.HasPrefix(v, "{{") || v[0] == '<' && strings.Contains(v, ">") ||
		strings.Trim(v, "*.") == "" || listed(v, "true false null nil none %s %q %v")
}

// code reports whether an unquoted value is an expression or a path.
func code(v string) bool {
	name := skip(v, 0, wordByte|dot)
	if name < len(v) && strings.IndexByte("([{<", v[name]) >= 0 {
		return true
	}
	return v[0] == '/' || strings.Contains(strings.TrimRight(v[:name], "."), ".") && !contains(v, digit)
}

// unwordly reports whether v has something that words and names have not.
func unwordly(v string) bool {
	return contains(v, digit) || strings.ContainsAny(strings.TrimRight(v, "!?"), "!@#$%^&*+=~")
}

func endsClause(rest string) bool {
	return rest == "" || strings.IndexByte("\r\n.,;", rest[0]) >= 0 || strings.HasPrefix(rest, " and ")
}

// describes reports whether a word after "password is" or "password:" says
// something about the password, or gives its type.
func describes(word string) bool {
	word = strings.TrimRight(word, "?!):")
	return len(word) < 4 || participle(word) || listed(word, descriptions)
}

const descriptions = "wrong right correct incorrect valid invalid empty blank weak strong short long optional sensitive enough broken " +
	"still always never mandatory visible hidden shown sent reset lost unset present absent fine string text bytes password"

func participle(word string) bool {
	return only(word, lower) && len(word) > len("red") && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing"))
}
