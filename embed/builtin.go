package embed

import "context"

// BuiltinDims is the length of a [Builtin] vector.
const BuiltinDims = 256

// Builtin is the embedder that needs no download and no set-up. It projects a
// text's [Features] at random, so texts are alike as far as they share words,
// synonyms and word pieces. Texts that share none score 0, give or take 1/16.
type Builtin struct{}

// Space implements [Embedder].
func (Builtin) Space() string { return "builtin-1" }

// Embed implements [Embedder]. It never fails.
func (b Builtin) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = b.Vector(text)
	}
	return vectors, nil
}

// Vector returns the vector of one text.
func (Builtin) Vector(text string) []float32 {
	// A feature is spread over several places, each taking eight bits of its
	// hash and one for the sign. In one place only, a chance collision between
	// two short texts would look like a shared word.
	const places, bits = 7, 9

	v := make([]float32, BuiltinDims)
	var seen repeats
	for f := range Features(text) {
		weight := f.Weight * seen.damp(f.Hash)
		for i := range places {
			h := f.Hash >> (i * bits)
			sign := 1 - 2*float32(h/BuiltinDims%2)
			v[h%BuiltinDims] += sign * weight
		}
	}
	Normalize(v)
	return v
}

// repeats counts features, forgetting one when another takes its slot.
type repeats [1024]struct{ tag, count uint16 }

// damp returns 1/n for a feature's nth occurrence, so that a word repeated all
// through a pasted log does not drown the rest.
func (r *repeats) damp(hash uint64) float32 {
	slot := &r[hash%uint64(len(r))]
	tag := uint16(hash >> 48)
	if slot.tag != tag {
		slot.tag = tag
		slot.count = 0
	}
	slot.count++
	return 1 / float32(slot.count)
}
