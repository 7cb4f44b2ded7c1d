package transcript

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

// The scanner must agree with encoding/json on every object that is valid, and get
// through any other.
func FuzzScanner(f *testing.F) {
	f.Add([]byte(`{"a": [1, {"k": "}"}], "b\\": "\\\"", "k" : "caf\u00e9\n\\" , "z":null}`))
	f.Add([]byte(`{"k":"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		value(data).allText()
		var keys int
		var got value
		s := scan(data)
		for key := range s.fields() {
			keys++
			if string(key) == "k" {
				got = s.value()
			}
		}
		var want map[string]json.RawMessage
		if json.Unmarshal(data, &want) != nil || want == nil || !utf8.Valid(data) {
			return
		}
		if s.torn || keys < len(want) {
			t.Fatalf("torn %v after %d of %d keys", s.torn, keys, len(want))
		}
		if got != nil && keys == len(want) && string(got) != string(want["k"]) {
			t.Errorf("got %s, want %s", got, want["k"])
		}
	})
}

// Any text must be decoded as encoding/json does, if that can decode it.
func FuzzUnescape(f *testing.F) {
	f.Add(`a\n\"b\"\t\\n\/\r\b\f caf\u00e9 é`)
	f.Add(`a pair \ud83d\ude00, and halves \ud83d\u0041 \ude00 \ud83d`)
	f.Add(`cut \u12`)
	f.Add(`cut \`)
	f.Fuzz(func(t *testing.T, written string) {
		got := unescape([]byte(written))
		var want string
		if json.Unmarshal([]byte(`"`+written+`"`), &want) == nil && utf8.ValidString(written) && got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
