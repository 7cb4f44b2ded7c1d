package redact

import "strings"

// A link is what joins a name to its value.
type link int

const (
	unrelated link = iota
	apart          // name value
	option         // --name value
	spoken         // the name is value
	assigned       // name: value, name = value
	tight          // NAME=value
	element        // <name>value</name>
)

// operators stand between a name and its value. The first match counts.
var operators = [...]struct {
	text string
	link link
}{
	{"::", unrelated}, {":=", assigned}, {"?=", assigned}, {"=>", assigned}, {"===", assigned}, {"==", assigned},
	{"=", assigned}, {":", assigned}, {"：", assigned}, {"is:", assigned}, {"→", assigned}, {"-> ", assigned},
	{"is now ", spoken}, {"is set to ", spoken}, {"is ", spoken}, {"was ", spoken}, {"to ", spoken},
	{"should be ", spoken}, {"will be ", spoken}, {"- ", apart}, {"— ", apart}, {"– ", apart},
}

// linkAfter returns what follows a name, and where its value starts.
func linkAfter(s string, name span) (link, int) {
	closed := skipAny(upTo(s, name.end, len(`\"']`)), name.end, quotes+`\]*`)
	i := skip(s, closed, blank)
	switch after := s[name.end:]; {
	case strings.HasPrefix(after, "= "):
		return unrelated, i
	case strings.HasPrefix(after, ":-") && strings.HasSuffix(s[:name.start], "${"):
		return tight, name.end + len(":-")
	case strings.HasPrefix(after, "'s ") && !oneOf(byteAt(s, name.start-1), quotes):
		return apart, name.end + len("'s ")
	case strings.HasPrefix(after, ">") && opensTag(s, name):
		return element, skip(s, name.end+1, space)
	case strings.HasPrefix(after, " ") && opensTag(s, name):
		if n := strings.Index(upTo(after, 0, reach/4), `">`); n >= 0 { // past its attributes
			return element, skip(s, name.end+n+len(`">`), space)
		}
	}
	if l, start := operatorAt(s, i); start > i {
		if s[i:start] == "=" && i == name.end {
			return tight, start
		}
		return l, start
	}
	if l, start := operatorAfterAside(s, i); l != unrelated {
		return l, start
	}
	switch {
	case i == closed || closed > name.end && !oneOf(s[closed-1], "*`"):
		return unrelated, i
	case strings.HasPrefix(name.of(s), "-"):
		return option, i
	}
	return apart, i
}

// opensTag reports whether a name ends an XML start tag, as in <db.password>.
func opensTag(s string, name span) bool {
	start := skipBack(s, name.start, wordByte|dot)
	if byteAt(s, start-1) == ':' {
		start = skipBack(s, start-1, wordByte)
	}
	return byteAt(s, start-1) == '<'
}

// operatorAt returns the link of the operator at i and where its value starts,
// or i if there is none.
func operatorAt(s string, i int) (link, int) {
	for j := range operators {
		if op := &operators[j]; byteAt(s, i)|0x20 == op.text[0]|0x20 && hasPrefixFold(s[i:], op.text) {
			end := i + len(op.text)
			if stars := skipAny(upTo(s, end, len("**")), end, "*"); is(byteAt(s, stars), blank) {
				end = stars // of a label in bold or italics
			}
			return op.link, skip(s, end, blank)
		}
	}
	return unrelated, i
}

// operatorAfterAside finds the operator in "password for the test server is" and
// in "password (staging):".
func operatorAfterAside(s string, i int) (link, int) {
	const longestAside = 64
	near := upTo(s, i, longestAside)
	if byteAt(s, i) == '(' && is(byteAt(s, i-1), blank) {
		if n := strings.IndexByte(near[i:], ')'); n >= 0 {
			return operatorAt(s, skipAny(s, i+n+1, " *"))
		}
	}
	if !listed(near[i:skip(near, i, letter)], "for of on i we you") {
		return unrelated, i
	}
	for ; i < len(near) && (is(s[i], wordByte|blank) || oneOf(s[i], "@:") || s[i] == '.' && !endsClause(s[i+1:])); i++ {
		if s[i] == ':' && is(byteAt(s, i+1), blank) || strings.HasPrefix(s[i:], " is ") {
			_, start := operatorAt(s, skip(s, i, blank))
			return spoken, start
		}
	}
	return unrelated, i
}

// assignedValue finds the value that directly follows the name of a secret.
func assignedValue(s string, name span, k kind) span {
	l, start := linkAfter(s, name)
	if k == password || k == token {
		if v := literalInCode(s, name, k); v.found() {
			return v
		}
	}
	if l == unrelated {
		return span{}
	}
	v, text := candidate(s, start)
	switch {
	case k == header && l >= assigned:
		return headerValue(s, start)
	case !v.found() || text[0] == '-' && !isQuoted(s, v) && !looksSecret(text[1:]):
		return span{}
	case k == maybe || k == header:
		return when(l != apart && isLongKey(text), v)
	case k == partial:
		return when(l >= assigned && looksSecret(text), v)
	case k == number:
		v.end = skip(s, v.start, digit)
		return when(v.end-v.start >= len("123") && endsNumber(s, v.end) && (l != apart || isSetting(name.of(s))), v)
	case k == clipped:
		return when(isPassword(s, name, l, v), v)
	case hasSuffixFold(name.of(s), "pwd") && (isPath(text) || strings.HasPrefix(text[1:], `:\`)):
		return span{} // the working folder
	case l == element:
		return when(text[0] != '<', elementText(s, v))
	case l == tight && !isQuoted(s, v):
		return settingValue(s, name, v)
	case l == option:
		return when((k == password || unwordly(text)) && s[start] != '(', v)
	case isQuoted(s, v) && (l >= assigned || k == password || looksSecret(text)):
		return v
	}
	return bareValue(s, name, k, l, start)
}

func isLongKey(v string) bool {
	const shortest = 16
	return len(v) >= shortest && only(v, letter|digit) && contains(v, digit) && contains(v, letter)
}

func endsNumber(s string, i int) bool {
	return !is(byteAt(s, i), wordByte) && (byteAt(s, i) != '.' || !is(byteAt(s, i+1), digit))
}

// isPassword reports whether "pass", which is more often said of tests, names the value v.
func isPassword(s string, name span, l link, v span) bool {
	const subjects = "test tests checks to should must will all not now"
	text := v.of(s)
	isCount := len(text) <= len("999") && only(text, digit)
	isVerb := name.of(s) == "PASS" || listed(wordBefore(s, name.start, " "), subjects)
	switch l {
	case tight, option, element:
		return !isCount
	case assigned:
		return !isVerb && (isQuoted(s, v) || looksSecret(text))
	default:
		return !isVerb && looksSecret(text) && mentionsUser(s, name.start)
	}
}

// mentionsUser reports whether an account is named shortly before index i.
func mentionsUser(s string, i int) bool {
	const window = 48
	before := s[max(0, i-window):i]
	return strings.Contains(before, "user") || strings.Contains(before, "login") || strings.Contains(before, "admin")
}

// elementText extends a value to the tag that closes it on the same line.
func elementText(s string, v span) span {
	rest := s[v.start:endOfLine(upTo(s, v.start, reach), v.start)]
	if n := strings.Index(rest, "</"); n >= 0 && !isQuoted(s, v) {
		v.end = v.start + n
	}
	return v
}

// settingValue returns the whole of the value v in NAME=value. In a connection
// string it may hold blanks or stand in braces, and in ${NAME:-value} it ends at the brace.
func settingValue(s string, name, v span) span {
	rest := s[v.start:endOfLine(upTo(s, v.start, reach), v.start)]
	brace := strings.IndexByte(rest, '}')
	semicolon := strings.IndexByte(rest, ';')
	inConnectionString := byteAt(s, skipBack(s, name.start, blank)-1) == ';' && !is(byteAt(s, name.start-1), blank)
	switch {
	case strings.HasSuffix(s[:name.start], "${") && brace >= 0:
		v.end = v.start + brace
	case rest[0] == '{' && brace >= 0:
		v = span{v.start + 1, v.start + brace}
		return when(!placeholder(v.of(s)) && !isCode(v.of(s)), v)
	case inConnectionString && semicolon >= 0 && !strings.ContainsAny(rest[:semicolon], quotes+"="):
		v.end = max(v.end, v.start+semicolon)
	}
	return v
}

// bareValue finds a secret that has no quotes, where as often a sentence goes on.
func bareValue(s string, name span, k kind, l link, start int) span {
	owned := l == spoken && hasSuffixFold(s[:name.start], "my ")
	afterTo := hasSuffixFold(s[:start], " to ")
	if k == password && l == spoken && !afterTo {
		if phrase := passphrase(s, start, owned); phrase.found() {
			return phrase
		}
	}
	v, text := candidate(s, start)
	if v = trimEnd(s, v, ".,"); !v.found() || isCode(text) {
		return span{}
	}
	text = v.of(s)
	last := endsClause(s[v.end:])
	setting := isSetting(name.of(s))
	switch {
	case l == apart:
		return when(isSettingLine(s, name, v, k) || isSpokenSecret(text, k, setting), v)
	case l == assigned && k == password && startsLine(s, name) && (setting || is(byteAt(s, name.start-1), blank)):
		whole := restOfSetting(s, v)
		isPhrase := whole != v && only(whole.of(s), letter|digit|blank)
		return when((isPhrase || !describes(text)) && !listed(text, joining) && !isSecretName(s, v), whole)
	case len(text) >= 6 && unwordly(text):
		return v
	case describes(text) || afterTo:
		return span{}
	case k == password:
		return when(last || owned, v)
	}
	isLong := setting && len(text) >= 8 || len(text) >= 20
	return when(l == assigned && last && isLong && only(text, letter|joiner) && !isSecretName(s, v), v)
}

// isSecretName reports whether a value is only a variable that holds a secret.
func isSecretName(s string, v span) bool {
	return only(v.of(s), letter|joiner) && kindOf(s, v) != harmless && !only(v.of(s), lower)
}

// isSpokenSecret reports whether a word that follows a name with only a blank
// between them is its value.
func isSpokenSecret(text string, k kind, setting bool) bool {
	if k == token && !setting {
		return isLongKey(text)
	}
	return looksSecret(text) || len(text) >= 6 && only(text, digit) && k == password
}

// isSettingLine reports whether "name value" is a line of a configuration file,
// an entry of a .netrc, or follows a word that sets a variable.
func isSettingLine(s string, name, v span, k kind) bool {
	if describes(v.of(s)) || listed(v.of(s), joining) {
		return false
	}
	line := lineAround(s, name.start)
	before := s[line.start:name.start]
	endsLine := skip(s, v.end, blank) >= line.end
	isCompound := isSetting(name.of(s)) || !listed(name.of(s), "password passwd passphrase passcode pw pwd secret token")
	setter := wordBefore(s, skipBack(s, name.start, wordByte|dot), " ")
	switch {
	case k == password && followsUser(s, name):
		return endsClause(s[v.end:]) || strings.Contains(before, "machine ")
	case listed(setter, "ENV ARG setenv setx set config"):
		return endsLine && (isCompound || byteAt(s, name.start-1) == '.')
	}
	return k == password && endsLine && only(before, blank) && (isCompound || before != "")
}

// followsUser reports whether a name comes right after "user bob" or "as bob,".
func followsUser(s string, name span) bool {
	const longestUser = 64
	end := skipBack(s, name.start, space)
	from := max(0, end-longestUser)
	user := from + strings.LastIndexByte(s[from:end], ' ') + 1
	return !listed(s[user:end], joining) && listed(wordBefore(s, user, ": "), "user username login as")
}

// startsLine reports whether only indentation, a list's dash or the rest of a
// dotted name stands before a name.
func startsLine(s string, name span) bool {
	start := skipBack(s, skipBack(s, name.start, wordByte|dot), blank|joiner)
	return is(byteAt(s, start-1), lineBreak)
}

// restOfSetting extends a value to the end of its line, or to a comment.
func restOfSetting(s string, v span) span {
	if oneOf(byteAt(s, v.end), ",;") && is(byteAt(s, v.end+1), space) {
		return v
	}
	rest := s[v.end:endOfLine(upTo(s, v.end, reach), v.end)]
	rest, _, _ = strings.Cut(rest, " #")
	rest, _, _ = strings.Cut(rest, `\n`)
	return trimEnd(s, span{v.start, v.end + len(rest)}, " \t")
}

// headerValue finds what follows the scheme of an Authorization header, or all
// the pairs of a Cookie header.
func headerValue(s string, start int) span {
	start = skipAny(s, start, `\"'`)
	if end := skip(s, start, letter); listed(s[start:end], "bearer basic token digest negotiate apikey bot") {
		v, text := candidate(s, skip(s, end, blank))
		return when(len(text) >= 12 || unwordly(text), v)
	}
	v, text := candidate(s, start)
	if len(text) < 8 || !unwordly(text) || isCode(text) {
		return span{}
	}
	for byteAt(s, v.end) == ';' {
		next := value(s, skip(s, v.end+1, blank))
		if !strings.Contains(next.of(s), "=") {
			break
		}
		v.end = next.end
	}
	return v
}

func bearerToken(s string, word span) span {
	v, text := candidate(s, skip(s, word.end, blank))
	return when(len(text) >= 8 && unwordly(text), v)
}
