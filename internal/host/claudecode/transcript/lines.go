package transcript

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxLine is the longest line that is read, in bytes. A longer one holds a file
// or an image, never a reply, and is skipped.
const MaxLine = 16 << 20

var errDamaged = errors.New("damaged line")

// A line is one JSON object and where it starts.
type line struct {
	offset int64
	text   string
}

// lines splits a file into lines, in bounded memory.
type lines struct {
	in     *bufio.Reader
	offset int64
}

func (ls *lines) reset(f io.ReaderAt, offset int64) {
	const buffer = 256 << 10
	if ls.in == nil {
		ls.in = bufio.NewReaderSize(nil, buffer)
	}
	ls.in.Reset(io.NewSectionReader(f, offset, math.MaxInt64-offset))
	ls.offset = offset
}

// next returns the next line that is not blank. A last line that is only half
// written is not damaged: the file simply ends before it.
func (ls *lines) next() (line, error) {
	for {
		start := ls.offset
		text, err := ls.read()
		if err != nil && !errors.Is(err, io.EOF) {
			return line{}, err
		}
		text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
		switch object := strings.HasPrefix(text, "{"); {
		case err != nil && (text == "" || object && !balanced(text)):
			return line{}, io.EOF
		case object && strings.HasSuffix(text, "}"):
			return line{start, text}, nil
		case text != "":
			return line{}, errDamaged
		}
	}
}

func (ls *lines) read() (string, error) {
	var parts [][]byte
	for start := ls.offset; ; {
		part, err := ls.in.ReadSlice('\n')
		ls.offset += int64(len(part))
		more := errors.Is(err, bufio.ErrBufferFull)
		switch size := ls.offset - start; {
		case size > MaxLine && !more && err == nil:
			return "", errDamaged
		case size > MaxLine && !more:
			return "", err
		case size > MaxLine:
			parts = nil
		case more:
			parts = append(parts, bytes.Clone(part))
		default:
			var text strings.Builder
			text.Grow(int(size))
			for _, p := range parts {
				text.Write(p)
			}
			text.Write(part)
			return text.String(), err
		}
	}
}

// balanced reports whether the object that text starts is closed: only then
// does a value that follows it count as a second one.
func balanced(text string) bool { return gjson.Get("["+text+",true]", "1").Type == gjson.True }

func digest(s string) uint64 {
	const enough = 4096 // of a line, to know it again
	sum := sha256.Sum256([]byte(s[:min(len(s), enough)]))
	return binary.BigEndian.Uint64(sum[:])
}
