package textio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
)

// Records yields the items of r if it is one JSON list, and else its [Lines].
func Records(r io.Reader) iter.Seq2[Line, error] {
	text := bufio.NewReader(NewReader(r))
	start, _ := text.Peek(text.Size()) // an error comes again to whoever reads on
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
		return items(text)
	}
	return Lines(text)
}

// items yields the items of a list, each of at most [MaxLine] bytes. It ends after an error.
func items(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		limited := &io.LimitedReader{R: r, N: MaxLine}
		decoder := json.NewDecoder(limited)
		item := Line{Number: 1, inList: true}
		_, err := decoder.Token()
		for err == nil && decoder.More() {
			if err = decoder.Decode((*json.RawMessage)(&item.Data)); err != nil {
				break
			}
			if !yield(item, nil) {
				return
			}
			item.Number++
			limited.N = MaxLine
		}
		if err == nil {
			err = endList(decoder)
		}
		switch {
		case limited.N == 0:
			yield(Line{}, item.Wrap(fmt.Errorf("longer than the limit of %d MiB", MaxLine>>20)))
		case errors.Is(err, io.EOF):
			yield(Line{}, item.Wrap(errors.New("not valid JSON: the list does not end")))
		case err != nil:
			yield(Line{}, item.Wrap(Plain(err)))
		}
	}
}

func endList(decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text after the JSON list")
	}
	return nil
}
