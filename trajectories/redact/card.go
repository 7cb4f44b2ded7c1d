package redact

// cardNumber finds the number of a payment card that starts with word: 13 to 19
// digits, whole or in groups, with an issuer's prefix and a right check digit.
func cardNumber(s string, word span) span {
	const fewest, most, shortestGroup = 13, 19, 4
	if s[word.start] < '2' || s[word.start] > '6' || oneOf(byteAt(s, word.start-1), "./") && word.start > 1 &&
		is(s[word.start-2], wordByte) {
		return span{}
	}
	var digits [most]byte
	var card span
	count := 0
	for i := word.start; ; i++ {
		end := skip(upTo(s, i, most+1), i, digit)
		if end == i || count+end-i > most {
			return card
		}
		count += copy(digits[count:], s[i:end])
		ends := endsNumber(s, end)
		if count >= fewest && ends && hasIssuer(digits[:count]) && passesLuhn(digits[:count]) {
			card = span{word.start, end}
		}
		if end-i < shortestGroup || !oneOf(byteAt(s, end), " -") {
			return card
		}
		i = end
	}
}

// hasIssuer reports whether a number starts as a card network's do. Times in
// digits, which start with 1 or 20, do not.
func hasIssuer(digits []byte) bool {
	return digits[0] != '2' || len(digits) == 16 && digits[1] >= '2' && digits[1] <= '7'
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		n := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n*2/10
		}
		sum += n
	}
	return sum%10 == 0
}
