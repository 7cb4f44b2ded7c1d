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
