package local

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"strconv"

	"example.com/router/internal/mmap"
	"example.com/router/internal/simd"
)

// A prepared file is the magic, a digest of all that follows, the shape and its
// checksum, and then each array of the model, in the order of [Model.walk] and the
// machine's byte order. The magic changes whenever the vectors would.
const (
	magic      = "RTEMBED1"
	headerSize = 64
	alignment  = 64
)

// A shape gives the size of each of a model's arrays.
type shape struct {
	Tokens, TextBytes   uint32
	Unknown, Start, End uint32 // special tokens
	Width               uint32
	Layers, Heads       uint32 // zero in a static model
	Hidden              uint32
	Epsilon             float32
}

// Limits on a shape, far above any model that is fast enough to use.
const (
	maxVocabulary = 1 << 20
	maxWidth      = 1 << 13
	maxLayers     = 48
)

func (s shape) valid() bool {
	if s.Tokens > maxVocabulary || max(s.Unknown, s.Start, s.End) >= s.Tokens || s.Width == 0 || s.Width > maxWidth {
		return false
	}
	if s.Layers == 0 {
		return true
	}
	headsFit := s.Heads > 0 && s.Heads <= s.Width && s.Width%(2*s.Heads) == 0
	hiddenFits := s.Hidden > 0 && s.Hidden <= maxWidth && s.Hidden%2 == 0
	return s.Layers <= maxLayers && headsFit && hiddenFits
}

// A visitor is shown each weight of a model, with its name in a BERT checkpoint.
type visitor interface {
	floats(name string, values *[]float32, n int)
	matrix(name string, m *simd.Matrix, rows, width int)
}

const (
	wordsName     = "embeddings.word_embeddings.weight"
	positionsName = "embeddings.position_embeddings.weight"
	segmentsName  = "embeddings.token_type_embeddings.weight"
)

// walk is the one list of a model's weights, for importing, writing and mapping.
func (m *Model) walk(v visitor) {
	width := int(m.Width)
	hidden := int(m.Hidden)
	v.matrix(wordsName, &m.words, int(m.Tokens), width)
	if m.Layers == 0 {
		return
	}
	norm := func(name string, n *layerNorm) {
		v.floats(name+".LayerNorm.weight", &n.gain, width)
		v.floats(name+".LayerNorm.bias", &n.bias, width)
	}
	dense := func(name string, l *linear, outputs, inputs int) {
		v.matrix(name+".weight", &l.weights, outputs, inputs)
		v.floats(name+".bias", &l.bias, outputs)
	}
	v.floats(positionsName, &m.encoder.positions, MaxTokens*width)
	norm("embeddings", &m.encoder.norm)
	if m.encoder.layers == nil {
		m.encoder.layers = make([]layer, m.Layers)
	}
	for i := range m.encoder.layers {
		l := &m.encoder.layers[i]
		name := "encoder.layer." + strconv.Itoa(i)
		dense(name+".attention.self.query", &l.query, width, width)
		dense(name+".attention.self.key", &l.key, width, width)
		dense(name+".attention.self.value", &l.value, width, width)
		dense(name+".attention.output.dense", &l.mix, width, width)
		norm(name+".attention.output", &l.attentionNorm)
		dense(name+".intermediate.dense", &l.expand, hidden, width)
		dense(name+".output.dense", &l.contract, width, hidden)
		norm(name+".output", &l.outputNorm)
	}
}

// header is the start of a file.
type header struct {
	Magic  [len(magic)]byte
	Digest [8]byte
	Shape  shape
	Sum    uint32 // of the above
}

func (h header) sum() uint32 {
	h.Sum = 0
	var w writer
	w.append(h)
	return crc32.ChecksumIEEE(w)
}

// encode returns the model as a file.
func (m *Model) encode() []byte {
	h := header{Magic: [len(magic)]byte([]byte(magic)), Shape: m.shape}
	var w writer
	w.append(h)
	w.append(m.vocabulary.offsets)
	w.append(m.vocabulary.text)
	m.walk(&w)
	digest := sha256.Sum256(w)
	copy(h.Digest[:], digest[:])
	h.Sum = h.sum()
	start := w[:0] // The finished header overwrites the first.
	start.append(h)
	return w
}

// A writer is a file in the making.
type writer []byte

func (w *writer) append(data any) {
	grown, err := binary.Append(*w, binary.NativeEndian, data)
	if err != nil {
		panic(err) // Only a type of no fixed size fails, which is a bug in this file.
	}
	grown = append(grown, make([]byte, padding(int64(len(grown))))...)
	*w = grown
}

// padding returns how many bytes follow an array, so that the next one is aligned.
func padding(size int64) int64 { return (alignment - size%alignment) % alignment }

func (w *writer) floats(_ string, values *[]float32, _ int) { w.append(*values) }

func (w *writer) matrix(_ string, m *simd.Matrix, _, _ int) {
	w.append(m.Steps)
	w.append(m.Elements)
}

// decode points the model's arrays into its data.
func (m *Model) decode() error {
	var h header
	_, err := binary.Decode(m.data, binary.NativeEndian, &h)
	if err != nil || string(h.Magic[:]) != magic || h.Sum != h.sum() || !h.Shape.valid() {
		return ErrDamaged
	}
	m.shape = h.Shape
	m.digest = h.Digest
	r := reader{data: m.data, offset: headerSize}
	m.vocabulary.offsets = mmap.View[uint32](r.next(4 * (int64(m.Tokens) + 1)))
	m.vocabulary.text = r.next(int64(m.TextBytes))
	m.walk(&r)
	if r.offset != int64(len(m.data)) {
		return ErrDamaged
	}
	return nil
}

// A reader hands out the arrays of a file. Past its end it only counts.
type reader struct {
	data   []byte
	offset int64
}

func (r *reader) next(size int64) []byte {
	start := r.offset
	r.offset += size + padding(size)
	if r.offset > int64(len(r.data)) {
		return nil
	}
	return r.data[start : start+size]
}

func (r *reader) floats(_ string, values *[]float32, n int) {
	*values = mmap.View[float32](r.next(4 * int64(n)))
}

func (r *reader) matrix(name string, m *simd.Matrix, rows, width int) {
	r.floats(name, &m.Steps, rows)
	m.Elements = mmap.View[int8](r.next(int64(rows) * int64(simd.Pad(width))))
}
