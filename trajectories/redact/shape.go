package redact

import "strings"

// shaped returns the secret that starts in word and is known by its own shape.
func shaped(s string, word span) span {
	if s[word.start] == '-' || s[word.end-1] == 'N' {
		if key := privateKey(s, word); key.found() {
			return key
		}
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
	{"sk-ant-", 8, wordByte, 0}, {"sk-proj-", 8, wordByte, 0}, {"sk-", 16, digit | upper, 0},
	{"sk_live_", 8, wordByte, 0}, {"sk_test_", 8, wordByte, 0}, {"rk_live_", 8, wordByte, 0}, {"whsec_", 16, wordByte, slash},
	{"ghp_", 16, wordByte, 0}, {"gho_", 16, wordByte, 0}, {"ghu_", 16, wordByte, 0}, {"ghs_", 16, wordByte, 0},
	{"ghr_", 16, wordByte, 0}, {"github_pat_", 16, wordByte, 0}, {"glpat-", 12, wordByte, 0},
	{"xoxb-", 10, wordByte, 0}, {"xoxp-", 10, wordByte, 0}, {"xoxa-", 10, wordByte, 0}, {"xoxs-", 10, wordByte, 0},
	{"xapp-", 16, digit, 0}, {"AKIA", 16, upper | digit, 0}, {"ASIA", 16, digit, 0},
	{"AIza", 30, wordByte, 0}, {"GOCSPX-", 16, wordByte, 0}, {"ya29.", 20, wordByte, dot},
	{"npm_", 30, digit | upper, 0}, {"pypi-", 40, digit | upper, 0}, {"hf_", 30, upper, 0}, {"gsk_", 30, digit | upper, 0},
	{"xai-", 30, digit | upper, 0}, {"dop_v1_", 30, wordByte, 0}, {"shpat_", 30, wordByte, 0}, {"dapi", 32, digit, 0},
	{"SG.", 40, digit, dot}, {"hvs.", 20, digit | upper, 0}, {"AGE-SECRET-KEY-", 30, wordByte, 0},
	{"eyJ", 24, wordByte, dot}, // a JWT: {" in base64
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
