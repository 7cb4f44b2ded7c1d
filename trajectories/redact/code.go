package redact

import "strings"

// literalInCode finds the string that source code gives to a name in another way
// than by a plain assignment.
func literalInCode(s string, name span, k kind) span {
	closed := skipAny(upTo(s, name.end, len(`\"`)), name.end, quotes+`\`)
	if byteAt(s, closed) == ']' && oneOf(byteAt(s, closed+1), quotes) {
		closed += len(`]"`) // the end of a selector, as in "[name=password]"
	}
	next := skip(s, closed, blank)
	switch {
	case closed == name.end && byteAt(s, closed) == '(': // setPassword("…")
		v := literalAt(s, skip(s, closed+1, space))
		text := v.of(s)
		return when(k == password && !contains(text, blank) || looksSecret(text), v)
	case closed > name.end && byteAt(s, next) == ',': // define('PASSWORD', '…')
		return secondOfPair(s, name, literalAt(s, skip(s, next+1, space)))
	case closed > name.end && next > closed && byteAt(s, next) == s[closed-1]: // set "Db:Password" "…"
		v := literalAt(s, next)
		return when(!isSecretName(s, v) && (looksSecret(v.of(s)) || isAfterSet(s, name)), v)
	case closed > name.end && strings.HasPrefix(s[closed:], ")."): // field("password").type("…")
		v := literalAt(s, min(len(s), skip(upTo(s, closed, reach), closed+len(")."), wordByte)+1))
		return when(looksSecret(v.of(s)), v)
	}
	// env("PASSWORD") || "…"
	next = skipAny(s, closed, ")] ")
	for _, or := range [...]string{"||", "??", "?:", "or "} {
		if strings.HasPrefix(s[next:], or) && (or != "or " || closed > name.end && byteAt(s, closed) == ')') {
			return literalAt(s, skip(s, next+len(or), blank))
		}
	}
	return when(closed == name.end, typedLiteral(s, name))
}

func isAfterSet(s string, name span) bool {
	return strings.Contains(s[lineAround(s, name.start).start:name.start], "set ")
}

// literalAt returns the string in quotes at start.
func literalAt(s string, start int) span {
	v, _ := candidate(s, start)
	return when(v.start > start, v)
}

// secondOfPair returns v if it is the value of the quoted name before it, and
// not the next in a list of names.
func secondOfPair(s string, name, v span) span {
	if !v.found() || isSecretName(s, v) {
		return span{}
	}
	opened := skipBack(s, name.start, wordByte|dot)
	for opened > 0 && name.start-opened < reach && oneOf(s[opened-1], quotes+"\\ \n#") {
		opened--
	}
	isFirstArgument := byteAt(s, opened-1) == '(' && is(byteAt(s, opened-2), wordByte)
	return when(isFirstArgument && s[name.start] != '-' || looksSecret(v.of(s)), v)
}

// typedLiteral finds the string in `password: str = "…"` and `password[] = "…"`.
func typedLiteral(s string, name span) span {
	const longestType = 32
	near := upTo(s, name.end, longestType)
	i := name.end
	for i < len(near) && (is(s[i], wordByte|blank|dot) || oneOf(s[i], ":&<>[]()?|'")) {
		i++
	}
	between := strings.Trim(s[name.end:i], ": ")
	if byteAt(s, i) != '=' || between == "" || !is(s[i-1], blank) && s[i-1] != ']' {
		return span{}
	}
	if strings.Contains(between, " ") && !strings.ContainsAny(between, "|&") {
		return span{}
	}
	return literalAt(s, skip(s, i+1, blank))
}

// credentialsInCall finds the password that follows a user in auth=("u", "…"),
// in login("u", "…") and in calls that are named alike.
func credentialsInCall(s string, word span) span {
	open := skipAny(upTo(s, word.end, len(" => ")), word.end, " =:>")
	if c := byteAt(s, open); c != '(' && c != '[' || !takesCredentials(word.of(s)) {
		return span{}
	}
	const mostArguments = 4
	var last span
	count := 0
	i := open
	for count < mostArguments && (i == open || byteAt(s, i) == ',') {
		start := skip(s, i+1, space)
		if last = value(s, start); last.start == start {
			i = skip(upTo(s, start, reach), start, wordByte|dot) // a variable
			last = span{}
		} else {
			i = skipAny(s, last.end, quotes+`\`)
		}
		i = skip(s, i, space)
		count++
	}
	return when(count >= 2 && oneOf(byteAt(s, i), ")]") && !placeholder(last.of(s)), last)
}

func takesCredentials(name string) bool {
	for _, ending := range [...]string{
		"auth", "authenticate", "authentication", "credential", "credentials", "creds", "login", "logon", "signin",
		"sign_in", "userpassword", "getconnection", "bind", "bind_s",
	} {
		if hasSuffixFold(name, ending) && (ending != "bind" || len(name) > len(ending)) {
			return true
		}
	}
	return false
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
	v, text := candidate(s, skip(s, i+len("by "), blank))
	if listed(text, "password random") {
		return span{}
	}
	if only(word.of(s), upper) {
		return v
	}
	isSQL := false
	for w := range strings.FieldsSeq(s[max(0, word.start-reach/4):word.start]) {
		isSQL = isSQL || listed(strings.TrimLeft(w, quotes), "create alter grant")
	}
	return when(isSQL && (isQuoted(s, v) || unwordly(text)), v)
}
