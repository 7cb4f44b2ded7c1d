package embed

import (
	"iter"
	"math"

	"example.com/router/embed/words"
)

// A Feature is one hashed trait of a text, such as a word or a piece of one.
type Feature struct {
	Hash   uint64 // well mixed, and the same in every process
	Weight float32
}

// The weights of features. A word's own traits have a joint length of about 1
// (0.75² + 0.65²), which the factors below them scale.
const (
	stemWeight  = 0.75
	pieceWeight = 0.65 // shared by the pieces of one word
	senseWeight = 0.85 // a word with synonyms is mostly its sense
	formWeight  = 0.5  // and partly its own stem
	pairWeight  = 0.3  // of two words in a row

	stopFactor    = 0.12
	genericFactor = 0.5
	numberFactor  = 0.4
	partFactor    = 0.8 // for each word of an identifier or path
	wholeFactor   = 0.5 // for the identifier or path itself
	glyphFactor   = 0.55

	pieceSize = 4 // bytes
)

// Features yields the sparse features that [Builtin] sums into a vector: stems,
// synonyms, word pieces, pairs of neighbouring words, and identifiers both whole
// and in parts. A feature is yielded each time that it occurs.
func Features(text string) iter.Seq[Feature] {
	return func(yield func(Feature) bool) {
		e := extractor{yield: yield}
		for t := range words.Scan(text) {
			e.token(t)
			if e.done {
				return
			}
		}
	}
}

// An extractor turns tokens into features.
type extractor struct {
	yield func(Feature) bool
	done  bool
	last  uint64 // the previous word that was no stop word, or 0
}

func (e *extractor) token(t words.Token) {
	switch t.Kind {
	case words.Word:
		e.word(t.Text, 1)
	case words.Code:
		e.emit(words.Hash('c', t.Text), wholeFactor)
		for part := range words.Parts(t.Raw) {
			e.word(part, partFactor)
		}
	case words.Glyph:
		e.glyph(t.Text)
	case words.Number:
		e.emit(words.Hash('n', t.Text), numberFactor)
	case words.Mark:
	}
}

func (e *extractor) word(word string, factor float32) {
	if words.IsStop(word) {
		e.emit(words.Hash('w', word), factor*stopFactor)
		return
	}
	stem := words.Stem(word)
	hash := words.Hash('w', stem)
	if idea, generic := sense(stem); idea != "" {
		if generic {
			factor *= genericFactor
		}
		e.emit(hash, factor*formWeight)
		hash = words.Hash('s', idea)
		e.emit(hash, factor*senseWeight)
	} else {
		e.emit(hash, factor*stemWeight)
		e.pieces(stem, factor*pieceWeight)
	}
	e.pair(hash, factor*pairWeight)
}

// pieces emits each run of pieceSize bytes, so that a word meets its
// misspellings, compounds and inflections in any language.
func (e *extractor) pieces(stem string, weight float32) {
	n := max(len(stem)-pieceSize+1, 1)
	weight /= float32(math.Sqrt(float64(n)))
	for i := range n {
		e.emit(words.Hash('p', stem[i:min(i+pieceSize, len(stem))]), weight)
	}
}

// glyph emits a character, and the pair that it ends: most words of the scripts
// without spaces are two characters long.
func (e *extractor) glyph(glyph string) {
	hash := words.Hash('w', glyph)
	if words.IsStop(glyph) {
		e.emit(hash, stopFactor)
		e.last = 0
		return
	}
	e.emit(hash, glyphFactor)
	e.pair(hash, glyphFactor)
}

func (e *extractor) pair(hash uint64, weight float32) {
	if e.last != 0 {
		e.emit(words.Join(e.last, hash), weight)
	}
	e.last = hash
}

func (e *extractor) emit(hash uint64, weight float32) {
	e.done = e.done || !e.yield(Feature{Hash: hash, Weight: weight})
}
