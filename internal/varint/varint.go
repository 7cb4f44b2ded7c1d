// Package varint writes and reads compact records of numbers and strings.
//
// A record has no field names: it is read in the order in which it was written.
package varint

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A Writer is a record that is being written. The zero value is an empty one.
type Writer []byte

// Uint appends a number that is not negative.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Int appends a number of either sign.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Float appends x with its exponent last, as package gob does, so that round
// numbers are short.
func (w *Writer) Float(x float64) { w.Uint(bits.ReverseBytes64(math.Float64bits(x))) }

// Text appends a string and its length.
func (w *Writer) Text(s string) {
	w.Uint(uint64(len(s)))
	*w = append(*w, s...)
}

// Raw appends bytes without their length.
func (w *Writer) Raw(data []byte) { *w = append(*w, data...) }

// ErrMalformed reports bytes that are not the record that was expected.
var ErrMalformed = errors.New("malformed record")

// A Reader takes values from the front of a record. After the first fault
// nothing is left and every read gives zero, so a caller checks only [Reader.End].
type Reader struct {
	rest   []byte
	failed bool
}

// NewReader returns a reader of data.
func NewReader(data []byte) *Reader { return &Reader{rest: data} }

// Require marks the record as malformed unless ok is true, and returns ok.
func (r *Reader) Require(ok bool) bool {
	if !ok {
		r.rest = nil
		r.failed = true
	}
	return ok
}

// Uint reads what [Writer.Uint] wrote.
func (r *Reader) Uint() uint64 { return number(r, binary.Uvarint) }

// Int reads what [Writer.Int] wrote.
func (r *Reader) Int() int64 { return number(r, binary.Varint) }

func number[N int64 | uint64](r *Reader, decode func([]byte) (N, int)) N {
	n, size := decode(r.rest)
	if !r.Require(size > 0) {
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Float reads what [Writer.Float] wrote.
func (r *Reader) Float() float64 { return math.Float64frombits(bits.ReverseBytes64(r.Uint())) }

// Length reads a number of things that follow, written by [Writer.Uint]. Each
// takes at least a byte, so it is safe to allocate that many.
func (r *Reader) Length() int {
	n := r.Uint()
	if !r.Require(n <= uint64(len(r.rest))) {
		return 0
	}
	return int(n)
}

// Text reads what [Writer.Text] wrote.
func (r *Reader) Text() string { return string(r.Raw(r.Length())) }

// Raw reads n bytes. The result shares its memory with the record.
func (r *Reader) Raw(n int) []byte {
	if !r.Require(n >= 0 && n <= len(r.rest)) {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Len returns how many bytes are left.
func (r *Reader) Len() int { return len(r.rest) }

// End returns [ErrMalformed] if a read has failed or any bytes are left.
func (r *Reader) End() error {
	if r.failed || len(r.rest) > 0 {
		return ErrMalformed
	}
	return nil
}
