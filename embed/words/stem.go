package words

import "strings"

// minStem is the fewest bytes that Stem leaves.
const minStem = 3

// Stem strips the common English and French endings from a folded word, so that
// its forms meet: "caches", "cached" and "caching" all give "cach". The result
// need not be a word.
func Stem(word string) string {
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = strip(word, "s")
	}
	word = strip(word, "ing", "ied", "ed", "ez", "ly")
	word = strip(word, "ie", "ee", "e", "y")
	if n := len(word); n > minStem && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}

// strip removes the first of the endings that leaves a stem.
func strip(word string, endings ...string) string {
	for _, end := range endings {
		if stem, ok := strings.CutSuffix(word, end); ok && len(stem) >= minStem {
			return stem
		}
	}
	return word
}
