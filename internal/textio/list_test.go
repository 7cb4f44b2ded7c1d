package textio_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/textio"
)

func records(input string) (all []string, err error) {
	for record, err := range textio.Records(strings.NewReader(input)) {
		if err != nil {
			return nil, err
		}
		all = append(all, string(record.Data))
	}
	return all, nil
}

func TestRecordsAreLinesOrAList(t *testing.T) {
	half := `"` + strings.Repeat("x", textio.MaxLine/2) + `"`
	for input, want := range map[string][]string{
		"{}\n1\n":                            {"{}", "1"},
		"[{},1]":                             {"{}", "1"},
		"\ufeff\r\n[\r\n  {},\r\n  1\r\n]\n": {"{}", "1"},
		"[]":                                 nil,
		"[" + half + "," + half + "]":        {half, half},
	} {
		if got, err := records(input); err != nil || !slices.Equal(got, want) {
			t.Errorf("%.20q gave %.20q, %v", input, got, err)
		}
	}
}

func TestErrorsNameTheItemAndTheCause(t *testing.T) {
	for input, want := range map[string]string{
		`[{}, {"a" 1}]`: "item 2: not valid JSON",
		`[{}`:           "item 2: not valid JSON: the list does not end",
		`[{},`:          "item 2: not valid JSON: the list does not end",
		`[{}][{}]`:      "item 2: more text after",
		`["` + strings.Repeat("x", 2*textio.MaxLine) + `"]`: "item 1: longer than the limit of 16 MiB",
	} {
		if _, err := records(input); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", input, err, want)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(`{"a": [1]}, "b"]`)
	f.Add(`1,]`)
	f.Fuzz(func(t *testing.T, rest string) {
		var want []json.RawMessage
		invalid := json.Unmarshal([]byte("["+rest), &want)
		got, err := records("[" + rest)
		if (err == nil) != (invalid == nil) || err == nil && len(got) != len(want) {
			t.Errorf("got %q, %v; want %q, %v", got, err, want, invalid)
		}
	})
}
