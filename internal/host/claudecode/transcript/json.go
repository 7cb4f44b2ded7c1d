package transcript

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
)

// A scanner walks through one line of JSON, in one pass and without copying it.
//
// Nine tenths of a transcript are strings that are never looked at. A decoder
// unescapes or validates those; this only looks for their closing quote.
type scanner struct {
	data []byte
	at   int
	torn bool // the line ended inside a value, or is no JSON
}

// A value is a JSON value as it is written. It points into the line.
type value []byte

func scan(v value) *scanner { return &scanner{data: v} }

// peek returns the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

// fields yields the keys of the object that comes next. The caller may read each
// one's value, and otherwise it is skipped. Any other value yields nothing.
func (s *scanner) fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.enter('{'); more && s.next('}'); {
			key := s.value()
			if len(key) < 2 || key[0] != '"' || s.peek() != ':' {
				s.tear()
				return
			}
			s.at++
			start := s.at
			if !yield(key[1 : len(key)-1]) {
				return
			}
			if s.at == start {
				s.value()
			}
		}
	}
}

// elements yields once for each element of the array that comes next, which the
// caller must read.
func (s *scanner) elements() func(yield func() bool) {
	return func(yield func() bool) {
		for more := s.enter('['); more && s.next(']'); {
			more = yield()
		}
	}
}

// enter steps into an object or an array, or else over the value that comes next.
func (s *scanner) enter(opening byte) bool {
	if s.peek() != opening {
		s.value()
		return false
	}
	s.at++
	return true
}

// next reports whether an object or an array has another member, and otherwise
// steps out of it.
func (s *scanner) next(closing byte) bool {
	if s.peek() == ',' {
		s.at++
	}
	switch s.peek() {
	case closing:
		s.at++
		return false
	case 0:
		s.tear()
		return false
	}
	return true
}

func (s *scanner) tear() {
	s.torn = true
	s.at = len(s.data)
}

// value steps over the value that comes next, and returns it.
func (s *scanner) value() value {
	first := s.peek()
	start := s.at
	switch first {
	case '"':
		s.skipString()
	case '{', '[':
		s.skipNested()
	default:
		for s.at < len(s.data) && s.data[s.at] > ' ' && !isDelimiter(s.data[s.at]) {
			s.at++
		}
		if s.at == start {
			s.tear()
		}
	}
	if s.torn {
		return nil
	}
	return s.data[start:s.at]
}

func isDelimiter(c byte) bool { return c == ',' || c == '}' || c == ']' }

func (s *scanner) skipString() {
	for s.at++; ; {
		length := bytes.IndexByte(s.data[s.at:], '"')
		if length < 0 {
			s.tear()
			return
		}
		s.at += length + 1
		backslashes := 0
		for s.data[s.at-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return
		}
	}
}

func (s *scanner) skipNested() {
	for depth := 0; s.at < len(s.data); {
		switch s.data[s.at] {
		case '"':
			s.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		s.at++
		if depth == 0 {
			return
		}
	}
	s.tear()
}

func (v value) isString() bool { return len(v) >= 2 && v[0] == '"' }

func (v value) isTrue() bool { return string(v) == "true" }

// bare returns a string without its quotes and with its escapes, or nil.
func (v value) bare() []byte {
	if !v.isString() {
		return nil
	}
	return v[1 : len(v)-1]
}

// is reports whether v is a string that needs no escapes.
func (v value) is(text string) bool { return string(v.bare()) == text }

// text returns a copy of a string, or "" for any other value.
func (v value) text() string { return unescape(v.bare()) }

// name is like text, for an id or a path, whose length it bounds.
func (v value) name() string {
	const longest = 1024
	text := v.text()
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// count returns a number of tokens, or 0 for anything that cannot be one.
func (v value) count() int64 {
	const absurd = 1e8 // a hundred of the largest window
	n, err := strconv.ParseFloat(string(bytes.Trim(v, `"`)), 64)
	if err != nil || !(n > 0 && n <= absurd) {
		return 0
	}
	return int64(n)
}

// get returns the value of a key in an object, or nil.
func (v value) get(key string) value {
	s := scan(v)
	for name := range s.fields() {
		if string(name) == key {
			return s.value()
		}
	}
	return nil
}

// allText returns every string within v, one on each line.
func (v value) allText() string {
	var all strings.Builder
	for s := scan(v); s.peek() != 0; {
		if s.peek() != '"' {
			s.at++
			continue
		}
		all.WriteString(s.value().text())
		all.WriteByte('\n')
	}
	return all.String()
}
