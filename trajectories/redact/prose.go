package redact

import "strings"

const (
	// joining are the words that join a sentence together.
	joining = "a an the and but or so if as at in on of to for from with without by since because when while after " +
		"before though yet then now too very not no it its this that my your our i is was please every each again " +
		"here there must should can"
	// descriptions say something about a password, or give its type.
	descriptions = "wrong right correct incorrect valid invalid empty blank weak strong short long optional sensitive " +
		"enough broken still always never mandatory visible hidden shown sent reset lost unset present absent fine " +
		"string text bytes password number boolean varchar unknown"
)

// passphrase finds the several words that follow "my password is". They end with
// the clause or at a word that joins a sentence together, and they are no secret
// if they start as a description does: "stored somewhere", "case sensitive".
func passphrase(s string, start int, owned bool) span {
	const mostWords = 12
	phrase := span{start, start}
	words := 0
	for i := start; words < mostWords && is(byteAt(s, i), letter); i = skip(s, phrase.end, blank) {
		end := skip(s, i, letter|digit)
		word := s[i:end]
		if listed(word, joining) {
			break
		}
		if words < 2 && (participle(word) || strings.HasSuffix(word, "ly")) ||
			words == 0 && (!only(word, letter) || listed(word, "still always never just")) ||
			words == 1 && listed(word, descriptions) {
			return span{}
		}
		phrase.end = end
		words++
	}
	return when(words >= 2 && (owned || endsClause(s[phrase.end:])), phrase)
}

// valueBefore finds the secret in "use … as the password" and "… is my token".
func valueBefore(s string, name span, k kind) span {
	const mostWords = 4 // as the new admin password
	end := name.start
	for n := 0; n < mostWords && is(byteAt(s, end-1), blank); n++ {
		start := skipBack(s, end-1, letter)
		if !listed(s[start:end-1], "as is for") || n == 0 && s[start] != 'a' {
			end = start
			continue
		}
		v := span{start - 1, start - 1}
		for v.start > max(0, start-reach/4) && s[v.start-1] > ' ' {
			v.start--
		}
		if v.start < 0 {
			break
		}
		v = trim(s, v, quotes)
		text := v.of(s)
		isUsed := k == password && s[start] == 'a' && isQuoted(s, v)
		return when(!placeholder(text) && (isUsed || looksSecret(text) && (k == password || isLongKey(text))), v)
	}
	return span{}
}

// spokenPair finds the password in "log in with admin / …", "the credentials are
// bob:…" and "sign in as bob with …". cue is the word that makes it about an account.
func spokenPair(s string, cue span) span {
	const mostWords = 8
	near := upTo(s, cue.end, reach/2)
	i := cue.end
	hasParticle := hasPrefixFold(s[i:], " in") || hasPrefixFold(s[i:], " on")
	if !hasParticle && listed(cue.of(s), "log logged logging sign signed") {
		return span{}
	}
	isWeakCue := listed(cue.of(s), "account user username")
	previous := cue.of(s)
	for n := 0; n < mostWords && oneOf(byteAt(s, i), " :*/"); n++ {
		start := skipAny(near, i, " :*(")
		user := value(near, start)
		i = skipAny(near, user.end, quotes)
		if !user.found() || isWeakCue && n > 1 {
			break
		}
		introduced := n == 0 || listed(previous, "with as using are is use") || strings.HasSuffix(previous, ":")
		if secret := passwordOfPair(near, user, i, !isWeakCue); introduced && secret.found() {
			return secret
		}
		if previous = user.of(s); strings.HasSuffix(previous, ".") {
			break
		}
	}
	return span{}
}

// passwordOfPair finds the password that is joined to a user, who ends at index
// end. Only a sure cue lets a word or a mark with no blanks join them.
func passwordOfPair(s string, user span, end int, sure bool) span {
	const (
		usualUsers = "admin administrator root test demo guest postgres"
		otherWays  = "user username member email phone token otp sso oauth saml ldap passkey " +
			"google github gitlab apple facebook microsoft twitter okta"
	)
	name := user.of(s)
	if n := strings.IndexAny(name, "/:"); n > 0 {
		v := trimEnd(s, span{user.start + n + 1, user.end}, ".,)")
		isUsual := listed(name[:n], usualUsers)
		isPlace := strings.Contains(v.of(s), "/") || strings.Contains(name[:n], ".") && !strings.Contains(name[:n], "@")
		isWord := sure && isUsual && only(v.of(s), letter) && !describes(v.of(s)) && !listed(v.of(s), otherWays)
		return when(isWord || (sure || isUsual) && !isPlace && !placeholder(v.of(s)) && looksSecret(v.of(s)), v)
	}
	for _, mark := range [...]string{" / ", " : ", " | ", " and ", " with ", " using ", ", "} {
		isWord := len(mark) != len(" / ")
		if !strings.HasPrefix(s[end:], mark) || listed(name, joining) || isWord && !sure {
			continue
		}
		v, _ := candidate(s, end+len(mark))
		if !isQuoted(s, v) {
			v = trimEnd(s, v, ".,)")
		}
		text := v.of(s)
		isAccount := listed(name, usualUsers) || strings.Contains(name, "@")
		if isWord {
			return when(looksSecret(text) && (isAccount || !only(text, letter|digit) || len(text) > len("OAuth2.0")), v)
		}
		isUser := strings.Contains(name, "@") || sure && only(name, lower|digit|joiner|dot) && !listed(name, otherWays)
		return when(looksSecret(text) || isUser && !describes(text) && !listed(text, otherWays) && !isCode(text), v)
	}
	return span{}
}

// afterUsualUser finds the password in "admin / …" and in connect("root", "…").
func afterUsualUser(s string, user span) span {
	var v span
	if after := s[user.end:]; strings.HasPrefix(after, " / ") {
		v, _ = candidate(s, user.end+len(" / "))
		v = trimEnd(s, v, ".,)")
	} else if oneOf(byteAt(s, user.end), quotes) && byteAt(s, user.end+1) == ',' {
		v = literalAt(s, skip(s, user.end+len(`",`), space))
	}
	return when(looksSecret(v.of(s)), v)
}

// afterMailAddress finds the password in "bob@example.com / …". at is the index of the @.
func afterMailAddress(s string, at int) span {
	end := skip(upTo(s, at, reach/4), at+1, wordByte|dot)
	start := skipAny(upTo(s, end, len(" / ")), end, " /:|")
	if !strings.Contains(s[at:end], ".") || strings.Trim(s[end:start], " ") == "" {
		return span{}
	}
	v, _ := candidate(s, start)
	v = trimEnd(s, v, ".,)")
	return when(looksChosen(v.of(s), false), v)
}

func endsClause(rest string) bool {
	return rest == "" || oneOf(rest[0], "\r\n.,;") || strings.HasPrefix(rest, " and ")
}

// describes reports whether a word after "password is" or "password:" says
// something about the password, or gives its type.
func describes(word string) bool {
	word = strings.TrimRight(word, "?!):")
	return len(word) < 4 || participle(word) || listed(word, descriptions)
}

func participle(word string) bool {
	return only(word, lower) && len(word) > len("red") &&
		(strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing"))
}
