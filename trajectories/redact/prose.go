package redact

import (
	"strings"
	"unicode"
)

// passphrase finds the several words that follow "my password is". They end with
// the clause or at a word that joins a sentence together, and they are no secret
// if they start as a description does: "stored somewhere", "case sensitive".
func passphrase(s string, start int, owned bool) span {
	const mostWords = 12
	const joining = "a an the and but or so if as at in on of to for from with without by since because when while after " +
		"before though yet then now too very not no it its this that my your our i is was please every each again here there"
	phrase, words := span{start, start}, 0
	for i := start; words < mostWords && i < len(s) && is(s[i], letter); i = skip(s, phrase.end, blank) {
		end := skip(s, i, letter|digit)
		word := s[i:end]
		if listed(word, joining) {
			break
		}
		if words == 0 && (!only(word, letter) || participle(word) || strings.HasSuffix(word, "ly") || listed(word, "still always never just")) ||
			words == 1 && (participle(word) || strings.HasSuffix(word, "ly") || listed(word, descriptions)) {
			return span{}
		}
		phrase.end = end
		words++
	}
	if words < 2 || !owned && !endsClause(s[phrase.end:]) {
		return span{}
	}
	return phrase
}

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

// foreignValue finds what follows a word for a password in another language.
// Where that language is written in Latin letters, a plain word is as likely to
// say "wrong", so it counts only at the end of a clause.
func foreignValue(s string, name span) span {
	l, start := linkAfter(s, name)
	for _, verb := range [...]string{"ist", "lautet", "est", "c'est", "es", "é", "是", "为", "為", "は", "는", "：", "—"} {
		end := start + len(verb)
		if (l == apart || l == unrelated) && strings.HasPrefix(s[start:], verb) && end < len(s) && (!is(verb[0], letter) || !is(s[end], letter)) {
			l, start = spoken, skip(s, end, blank)
			for _, colon := range [...]string{":", "："} {
				if strings.HasPrefix(s[start:], colon) {
					start = skip(s, start+len(colon), blank)
				}
			}
		}
	}
	if l == spoken {
		if phrase := foreignPassphrase(s, start); phrase.found() {
			return phrase
		}
	}
	latin := is(s[name.start], wordByte)
	v := valueIf(s, start, func(v string) bool { return !code(v) })
	if !v.found() || v.start > start { // in quotes
		if l < spoken || l == unrelated {
			return span{}
		}
		return v
	}
	if i := strings.IndexFunc(s[v.start:v.end], func(r rune) bool { return r > '~' }); i >= 0 && !latin {
		v.end = v.start + i // these scripts put no blank after a word
	}
	text := strings.TrimRight(s[v.start:v.end], ".,")
	v.end = v.start + len(text)
	plain := only(text, letter) && !describes(text) && !listed(text, foreignDescriptions) && (!latin || endsClause(s[v.end:]))
	if l == tight || len(text) >= 6 && contains(text, digit) || l >= spoken && l != unrelated && (plain || len(text) >= 4 && unwordly(text)) {
		return v
	}
	return span{}
}

// The words that say something about a password, and those that join a sentence
// together, in the other languages that put blanks between words.
const (
	foreignDescriptions = "falsch richtig korrekt leer abgelaufen sicher unsicher vergessen erforderlich kurz lang schwach ungültig " +
		"faux correct incorrect invalide valide vide obligatoire requis faible court long visible " +
		"correcta incorrecta obligatoria segura corta larga correta incorreta errada vazia curta fout onjuist verlopen " +
		"неверный неправильный пустой короткий обязателен"
	foreignJoining = "le la les un une de du des et ou mais pour sur dans en à au avec sans pas plus trop très bien mal toujours encore déjà merci " +
		"der die das ein eine und oder aber für auf in im zu mit ohne nicht sehr noch immer schon jetzt bitte danke " +
		"el los las una y o pero para por con sin no muy demasiado siempre ya gracias a os as um uma e mas com sem não muito sempre já " +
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

// labelledHex reports whether a long hexadecimal word is a key and no hash: one of
// the few words before it names a secret, and none names a hash.
func labelledHex(s string, word span) bool {
	const shortest, gitHash, window = 32, 40, 80
	hex := strings.TrimPrefix(s[word.start:word.end], "0x")
	if len(hex) < shortest || !isHex(hex) || word.start > 0 && is(s[word.start-1], slash) {
		return false
	}
	distance := 5 // in words
	if len(hex) == gitHash {
		distance = 2
	}
	before := s[max(0, word.start-window):word.start]
	labelled := false
	for end := len(before); end > 0; end-- {
		start := end
		for start > 0 && (is(before[start-1], wordByte) || before[start-1] > '~') {
			start--
		}
		w := before[start:end]
		if w == "" {
			continue
		}
		if listed(w, "commit commits revert reverts fix fixes since sha sha1 sha256 md5 hash digest checksum cache id") {
			return false
		}
		k := kindOf(w)
		if distance > 0 && (k == token || k == password || k == foreign || hasSuffixFold(w, "key") || listed(w, "keys clé clave chave schlüssel ключ")) {
			labelled = true
		}
		distance--
		end = start + 1
	}
	return labelled
}
