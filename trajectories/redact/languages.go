package redact

import (
	"strings"
	"unicode"
)

// foreignName returns the word for a password, in a script other than Latin,
// that starts at i.
func foreignName(s string, i int) span {
	for _, name := range [...]string{"密码", "密碼", "口令", "密钥", "パスワード", "비밀번호", "пароль", "Пароль"} {
		if s[i] == name[0] && strings.HasPrefix(s[i:], name) {
			return span{i, i + len(name)}
		}
	}
	return span{}
}

// wholeForeignName returns all of a name in Latin letters of which word is a part,
// or none if it is not the word for a password after all.
func wholeForeignName(s string, word span) span {
	switch {
	case hasSuffixFold(word.of(s), "contrase") && hasPrefixFold(s[word.end:], "ña"):
		word.end += len("ña")
	case strings.EqualFold(word.of(s), "passe") && !hasSuffixFold(s[:word.start], "mot de "):
		return span{}
	}
	return word
}

// foreignLink is [linkAfter] with the words for "is" in other languages.
func foreignLink(s string, name span) (link, int) {
	l, start := linkAfter(s, name)
	if strings.HasSuffix(s[:start], "— ") {
		return spoken, start
	}
	if l != apart && l != unrelated {
		return l, start
	}
	for _, verb := range [...]string{"ist", "lautet", "est", "c'est", "es", "é", "是", "为", "為", "は", "는", "—"} {
		end := start + len(verb)
		if strings.HasPrefix(s[start:], verb) && (!is(verb[0], letter) || !is(byteAt(s, end), letter)) {
			rest := strings.TrimPrefix(strings.TrimPrefix(s[skip(s, end, blank):], ":"), "：")
			return spoken, skip(s, len(s)-len(rest), blank)
		}
	}
	return l, start
}

// foreignValue finds what follows a word for a password in another language.
// Where that language is written in Latin letters, a plain word is as likely to
// say "wrong", so it counts only at the end of a clause.
func foreignValue(s string, name span) span {
	if !name.found() {
		return span{}
	}
	l, start := foreignLink(s, name)
	if l == spoken {
		if phrase := foreignPassphrase(s, start); phrase.found() {
			return phrase
		}
	}
	v, text := candidate(s, start)
	if !v.found() || isCode(text) {
		return span{}
	}
	if v.start > start { // in quotes
		return when(l >= spoken, v)
	}
	latin := is(s[name.start], wordByte)
	if i := strings.IndexFunc(text, func(r rune) bool { return r > '~' }); i >= 0 && !latin {
		v.end = v.start + i // these scripts put no blank after a word
	}
	v = trimEnd(s, v, ".,")
	text = v.of(s)
	if l == tight || len(text) >= 6 && contains(text, digit) {
		return v
	}
	isWord := only(text, letter) && !describes(text) && !listed(text, foreignDescriptions)
	return when(l >= spoken && (isWord && (!latin || endsClause(s[v.end:])) || len(text) >= 4 && unwordly(text)), v)
}

// The words that say something about a password, and those that join a sentence
// together, in the other languages that put blanks between words.
const (
	foreignDescriptions = "falsch richtig korrekt leer abgelaufen sicher unsicher vergessen erforderlich kurz lang " +
		"schwach ungültig " +
		"faux correct incorrect invalide valide vide obligatoire requis faible court long visible " +
		"correcta incorrecta obligatoria segura corta larga correta incorreta errada vazia curta fout onjuist verlopen " +
		"неверный неправильный пустой короткий обязателен"
	foreignJoining = "le la les un une de du des et ou mais pour sur dans en à au avec sans pas plus trop très bien " +
		"mal toujours encore déjà merci " +
		"der die das ein eine und oder aber für auf in im zu mit ohne nicht sehr noch immer schon jetzt bitte danke " +
		"el los las una y o pero para por con sin no muy demasiado siempre ya gracias " +
		"a os as um uma e mas com sem não muito sempre já " +
		"и или но для на в с без не очень слишком уже ещё это"
)

// foreignPassphrase is [passphrase] for those languages. Their descriptions are
// known less well, so two words count only if they end the clause.
func foreignPassphrase(s string, start int) span {
	const mostWords, longestWord = 12, 64
	phrase, words := span{start, start}, 0
	for i := start; words < mostWords; i = skip(s, phrase.end, blank) {
		rest := s[i:min(len(s), i+longestWord)]
		word := strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, func(r rune) bool {
			return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Digit)
		}))
		if word == "" || listed(word, foreignJoining) {
			break
		}
		if words < 2 && listed(word, foreignDescriptions) || words == 0 && foreignParticiple(word) {
			return span{}
		}
		phrase.end = i + len(word)
		words++
	}
	if words < 2 || words == 2 && !endsClause(s[phrase.end:]) {
		return span{}
	}
	return phrase
}

// foreignParticiple reports whether a word ends as "stocké" or "guardada" does,
// or as an adverb.
func foreignParticiple(word string) bool {
	for _, ending := range [...]string{"é", "ée", "ado", "ada", "ido", "ida", "ment", "mente"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
