package redact

import "strings"

// shaped returns the secret that starts in word and is known by its own shape.
func shaped(s string, word span) span {
	if s[word.start] == '-' || s[word.end-1] == 'N' {
		if key := privateKey(s, word); key.found() {
			return key
		}
	}
	if card := cardNumber(s, word); card.found() {
		return card
	}
	const shortestKey = 14
	dotted := word.end+1 < len(s) && s[word.end] == '.' && is(s[word.end+1], wordByte)
	if word.end-word.start >= shortestKey || dotted {
		if key := providerKey(s, word); key.found() {
			return key
		}
	}
	return randomToken(s, word)
}

// privateKey finds a PEM block. One that was cut short runs to the end of s.
func privateKey(s string, word span) span {
	const begin, end, dashes, longestLabel = "-----BEGIN", "-----END", "-----", 48
	if !strings.HasSuffix(s[word.start:word.end], begin) {
		return span{}
	}
	label, _, _ := strings.Cut(s[word.end:min(len(s), word.end+longestLabel)], dashes)
	if !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	_, rest, _ := strings.Cut(s[word.end:], end)
	_, rest, _ = strings.Cut(rest, dashes)
	return span{word.end - len(begin), len(s) - len(rest)}
}

// A prefix starts the keys of one provider.
type prefix struct {
	text  string
	body  int   // the fewest bytes that follow
	needs uint8 // a class that the body has, where the prefix could start a name
	also  uint8 // a class that the body may have besides those of a word
}

var prefixes = [...]prefix{
	{text: "sk-ant-", body: 8, needs: wordByte},
	{text: "sk-proj-", body: 8, needs: wordByte},
	{text: "sk-", body: 16, needs: digit | upper},
	{text: "sk_live_", body: 8, needs: wordByte},
	{text: "sk_test_", body: 8, needs: wordByte},
	{text: "rk_live_", body: 8, needs: wordByte},
	{text: "whsec_", body: 16, needs: wordByte, also: slash},
	{text: "ghp_", body: 16, needs: wordByte},
	{text: "gho_", body: 16, needs: wordByte},
	{text: "ghu_", body: 16, needs: wordByte},
	{text: "ghs_", body: 16, needs: wordByte},
	{text: "ghr_", body: 16, needs: wordByte},
	{text: "github_pat_", body: 16, needs: wordByte},
	{text: "glpat-", body: 12, needs: wordByte},
	{text: "xoxb-", body: 10, needs: wordByte},
	{text: "xoxp-", body: 10, needs: wordByte},
	{text: "xoxa-", body: 10, needs: wordByte},
	{text: "xoxs-", body: 10, needs: wordByte},
	{text: "xapp-", body: 16, needs: digit},
	{text: "AKIA", body: 16, needs: upper | digit},
	{text: "ASIA", body: 16, needs: digit},
	{text: "AIza", body: 30, needs: wordByte},
	{text: "GOCSPX-", body: 16, needs: wordByte},
	{text: "ya29.", body: 20, needs: wordByte, also: dot},
	{text: "npm_", body: 30, needs: digit | upper},
	{text: "pypi-", body: 40, needs: digit | upper},
	{text: "hf_", body: 30, needs: upper},
	{text: "gsk_", body: 30, needs: digit | upper},
	{text: "xai-", body: 30, needs: digit | upper},
	{text: "dop_v1_", body: 30, needs: wordByte},
	{text: "shpat_", body: 30, needs: wordByte},
	{text: "dapi", body: 32, needs: digit},
	{text: "SG.", body: 40, needs: digit, also: dot},
	{text: "hvs.", body: 20, needs: digit | upper},
	{text: "AGE-SECRET-KEY-", body: 30, needs: wordByte},
	{text: "eyJ", body: 24, needs: wordByte, also: dot}, // a JWT: {" in base64
}

// providerKey finds a key at the start of word or of one of its parts.
func providerKey(s string, word span) span {
	const longestKey = 64 // to look at before deciding; it keeps the time linear
	for i := word.start; i < word.end; i = skip(s, i, letter|digit) + 1 {
		for _, p := range &prefixes {
			if s[i] != p.text[0] || !strings.HasPrefix(s[i:], p.text) {
				continue
			}
			start := i + len(p.text)
			body := s[start:skip(s[:min(len(s), start+longestKey)], start, wordByte|p.also)]
			if len(body) >= p.body && contains(body, p.needs) {
				end := skip(s, start, wordByte|p.also)
				return span{i, i + len(strings.TrimRight(s[i:end], "."))}
			}
		}
	}
	return span{}
}

// randomToken finds a long random word, or base64 that starts with word.
func randomToken(s string, word span) span {
	const shortest = 24
	token := word
	if word.end < len(s) && is(s[word.end], slash) && startsToken(s, word.start) {
		token.end = skip(s, word.end, tokenByte)
	}
	for _, p := range [...]span{token, word} {
		if p.end-p.start >= shortest && random(s[p.start:p.end]) {
			return p
		}
	}
	return span{}
}

// startsToken reports whether no word is joined to the one at i by slashes.
func startsToken(s string, i int) bool {
	for i > 0 && is(s[i-1], slash) {
		i--
	}
	return i == 0 || !is(s[i-1], wordByte)
}

// random reports whether a token reads as noise. It is cut into pieces as an
// identifier would be. Names and paths are mostly pieces that can be said
// aloud, numbers and hashes; random base62 breaks after every second byte.
func random(token string) bool {
	var size, pieces, readable int
	for i := 0; i < len(token); {
		end := skip(token, i, letter|digit)
		part := token[i:end]
		i = end + 1
		size += len(part)
		if isHex(part) {
			readable += len(part)
			continue
		}
		mixed := contains(part, lower) // capitals are then no word
		for part != "" {
			piece := firstPiece(part)
			part = part[len(piece):]
			if part != "" {
				pieces++
			}
			if sayable(piece) && (!mixed || !only(piece, upper)) {
				readable += len(piece)
			}
		}
	}
	return pieces*5 >= size && readable*2 < size
}

func isHex(s string) bool {
	return strings.Trim(s, "0123456789abcdef") == "" || strings.Trim(s, "0123456789ABCDEF") == ""
}

// firstPiece returns the number, word or run of capitals that starts s.
func firstPiece(s string) string {
	if is(s[0], digit) {
		return s[:skip(s, 0, digit)]
	}
	capitals := skip(s, 0, upper)
	if capitals > 1 && capitals < len(s) && is(s[capitals], lower) {
		return s[:capitals-1]
	}
	return s[:skip(s, capitals, lower)]
}

func sayable(piece string) bool {
	const shortest = 4
	if len(piece) < shortest {
		return len(piece) > 1 && listed(piece, "add all and api for get has new not run set use by id in is of on to")
	}
	vowels, rare := 0, 0
	for i := range len(piece) {
		switch piece[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels++
		case 'j', 'q', 'x', 'z':
			rare++
		}
	}
	return is(piece[0], digit) || vowels*5 >= len(piece) && rare*6 <= len(piece)
}

// labelledHex reports whether a long hexadecimal word is a key and no hash: one of
// the few words before it names a secret, and none names a hash.
func labelledHex(s string, word span) bool {
	const (
		shortest = 32
		gitHash  = 40
		window   = 80

		hashWords = "commit commits revert reverts fix fixes since sha sha1 sha256 md5 hash digest checksum cache id"
		keyWords  = "keys clé clave chave schlüssel ключ"
	)
	hex := strings.TrimPrefix(word.of(s), "0x")
	if len(hex) < shortest || !isHex(hex) || is(byteAt(s, word.start-1), slash) {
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
		if listed(w, hashWords) {
			return false
		}
		k := kindOfEnding(w)
		namesSecret := k == token || k == password || k == foreign || hasSuffixFold(w, "key") || listed(w, keyWords)
		labelled = labelled || distance > 0 && namesSecret
		distance--
		end = start + 1
	}
	return labelled
}
