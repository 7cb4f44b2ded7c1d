package textio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"
	"unicode/utf8"
)

// MaxLine is the longest line of JSON Lines that is read, in bytes.
const MaxLine = 16 << 20

// A Line is one line of JSON Lines, or one item of a list. Data is valid only
// until the next is read.
type Line struct {
	Number int
	Data   []byte
	inList bool
}

// Lines yields the lines of r that are not blank. It ends after an error.
func Lines(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scanner := bufio.NewScanner(NewReader(r))
		scanner.Buffer(nil, MaxLine)
		var line Line
		for scanner.Scan() {
			line.Number++
			// Files that were joined end to end each bring their own mark.
			line.Data = bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))
			if len(line.Data) > 0 && !yield(line, nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, fmt.Errorf("line %d: longer than the limit of %d MiB", line.Number+1, MaxLine>>20))
		} else if err != nil {
			yield(Line{}, err)
		}
	}
}

// Wrap puts the line's number before an error. It returns nil for nil.
func (l Line) Wrap(err error) error {
	if err == nil {
		return nil
	}
	if l.inList {
		return fmt.Errorf("item %d: %w", l.Number, err)
	}
	return fmt.Errorf("line %d: %w", l.Number, err)
}

// Decode reads the line's one JSON object into v, refusing keys that v lacks.
// An error names the line and the cause.
func (l Line) Decode(v any) error {
	if !utf8.Valid(l.Data) {
		return l.Wrap(errors.New("not UTF-8; save the file as UTF-8"))
	}
	if l.Data[0] != '{' {
		if l.inList {
			return l.Wrap(errors.New("expected a JSON object"))
		}
		return l.Wrap(errors.New("expected one JSON object on each line"))
	}
	decoder := json.NewDecoder(bytes.NewReader(l.Data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return l.Wrap(Plain(err))
	}
	if decoder.InputOffset() < int64(len(l.Data)) {
		return l.Wrap(errors.New("more text after the JSON object; put one object on each line"))
	}
	return nil
}

// Plain rewords an error of package json for people who do not know Go.
func Plain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the value"
		if wrong.Field != "" {
			what = fmt.Sprintf("%q", wrong.Field)
		}
		return fmt.Errorf("%s must be %s, not a JSON %s", what, jsonName(wrong.Type), wrong.Value)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("not valid JSON: the object does not end")
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("unknown key %s", key)
	}
	return err
}

func jsonName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
