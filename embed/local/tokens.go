package local

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/router/internal/textio"
)

const (
	maxTextBytes = 32 * MaxTokens // bounds the work on text that yields few tokens
	maxWordRunes = 100            // a longer word is unknown
	continuation = "##"           // starts a piece that does not start a word
)

// A vocabulary is the word pieces in byte order. A piece's rank is its token.
type vocabulary struct {
	offsets []uint32 // of each piece in text, and of the end
	text    []byte
}

func (v vocabulary) piece(token int) []byte {
	start := v.offsets[token]
	end := v.offsets[token+1]
	if start > end || int(end) > len(v.text) {
		return nil
	}
	return v.text[start:end]
}

func (v vocabulary) find(piece []byte) (token uint32, ok bool) {
	i, ok := sort.Find(len(v.offsets)-1, func(i int) int { return bytes.Compare(piece, v.piece(i)) })
	return uint32(i), ok
}

// split appends the pieces of a word, taking the longest that fits each time. It
// reports false, and appends nothing, if they cannot spell it.
func (v vocabulary) split(tokens []uint32, word string) ([]uint32, bool) {
	if utf8.RuneCountInString(word) > maxWordRunes {
		return tokens, false
	}
	before := len(tokens)
	for prefix := ""; word != ""; prefix = continuation {
		piece := []byte(prefix + word)
		token, ok := v.find(piece)
		for !ok {
			_, size := utf8.DecodeLastRune(piece)
			piece = piece[:len(piece)-size]
			if len(piece) == len(prefix) {
				return tokens[:before], false
			}
			token, ok = v.find(piece)
		}
		tokens = append(tokens, token)
		word = word[len(piece)-len(prefix):]
	}
	return tokens, true
}

// tokens returns the model's input for a text, or nothing if no word of it is
// known. A transformer takes a token for each unknown word and one at each end.
func (m *Model) tokens(text string) []uint32 {
	var tokens []uint32
	known := false
	for word := range words(textio.Clip(text, maxTextBytes)) {
		var ok bool
		tokens, ok = m.vocabulary.split(tokens, word)
		if !ok && m.Layers > 0 {
			tokens = append(tokens, m.Unknown)
		}
		known = known || ok
		if len(tokens) >= MaxTokens {
			break
		}
	}
	switch {
	case !known:
		return nil
	case m.Layers == 0:
		return tokens[:min(len(tokens), MaxTokens)]
	default:
		return slices.Concat([]uint32{m.Start}, tokens[:min(len(tokens), MaxTokens-2)], []uint32{m.End})
	}
}

// words splits text as uncased BERT does: in lower case without accents, at white
// space, and around each punctuation mark and Chinese character.
func words(text string) iter.Seq[string] {
	var spaced strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		case standsAlone(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.FieldsSeq(spaced.String())
}

func standsAlone(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Unified_Ideograph, r)
}
