package transcript

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"sync"
)

// MaxLine is the longest line that is read, in bytes. A longer one holds a file
// or an image, never a reply, and is skipped.
const MaxLine = 16 << 20

var errTooLong = errors.New("line too long")

// A line is one line of a transcript. Its data is good until the next is read.
type line struct {
	offset int64
	data   []byte
	last   bool // it has no line feed, and may be half written
}

// lines splits a file into lines, in bounded memory.
type lines struct {
	in     *bufio.Reader
	long   bytes.Buffer // a line that does not fit the reader's buffer
	offset int64
}

// Most transcripts are smaller than the buffers that the largest needs.
var spareLines = sync.Pool{New: func() any {
	const buffer = 256 << 10
	return &lines{in: bufio.NewReaderSize(nil, buffer)}
}}

func linesOf(f io.ReaderAt, offset int64) *lines {
	ls := spareLines.Get().(*lines)
	ls.in.Reset(io.NewSectionReader(f, offset, math.MaxInt64-offset))
	ls.offset = offset
	return ls
}

func (ls *lines) close() { spareLines.Put(ls) }

// next returns the next line that is not blank, or io.EOF.
func (ls *lines) next() (line, error) {
	for {
		start := ls.offset
		data, err := ls.read()
		if err != nil && !errors.Is(err, io.EOF) {
			return line{}, err
		}
		data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
		if len(data) > 0 {
			return line{offset: start, data: data, last: err != nil}, nil
		}
		if err != nil {
			return line{}, err
		}
	}
}

func (ls *lines) read() ([]byte, error) {
	start := ls.offset
	ls.long.Reset()
	for {
		part, err := ls.in.ReadSlice('\n')
		ls.offset += int64(len(part))
		more := errors.Is(err, bufio.ErrBufferFull)
		switch tooLong := ls.offset-start > MaxLine; {
		case tooLong && more:
		case tooLong && err == nil:
			return nil, errTooLong
		case tooLong:
			return nil, err
		case more:
			ls.long.Write(part)
		case ls.long.Len() == 0:
			return part, err
		default:
			ls.long.Write(part)
			return ls.long.Bytes(), err
		}
	}
}

// digest returns a number by which an id or a line is known again. The IDs of
// stored turns derive from it.
func digest(data []byte) uint64 {
	const enough = 4096
	sum := sha256.Sum256(data[:min(len(data), enough)])
	return binary.BigEndian.Uint64(sum[:])
}
