package textio_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"example.com/router/internal/textio"
)

func tasks(input string) (all []string, err error) {
	for line, err := range textio.Lines(strings.NewReader(input)) {
		var v struct{ Task string }
		if err == nil {
			err = line.Decode(&v)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, v.Task)
	}
	return all, nil
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\"task\":\"café\"}\n{\"task\":\"修复\"}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, input := range map[string]string{
		"clean":       clean,
		"mark":        "\ufeff" + clean,
		"joined":      strings.ReplaceAll(clean, "{", "\ufeff{"),
		"crlf":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines": "\n \n" + strings.ReplaceAll(clean, "\n", "\n\t\n"),
		"no last end": strings.TrimSpace(clean),
		"utf-16":      utf16,
	} {
		if got, err := tasks(input); err != nil || !slices.Equal(got, []string{"café", "修复"}) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for input, want := range map[string]string{
		"\n{\"task\": 1}":                     `line 2: "Task" must be a string`,
		`{"tusk": "a"}`:                       `line 1: unknown key "tusk"`,
		`[{"task": "a"}]`:                     "line 1: expected one JSON object",
		`{"task": "a"},`:                      "line 1: more text after",
		"{\n":                                 "line 1: not valid JSON",
		"{\"task\": \"caf\xe9\"}":             "line 1: not UTF-8",
		strings.Repeat(" ", textio.MaxLine+1): "line 1: longer than the limit of 16 MiB",
	} {
		if _, err := tasks(input); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", input, err, want)
		}
	}
}

func FuzzOneLine(f *testing.F) {
	f.Add("a\x1b[2J\r\nb\u202ec\u009b é", 3)
	f.Fuzz(func(t *testing.T, s string, n int) {
		got := textio.Clip(textio.OneLine(s), max(n, 0))
		if len(got) > max(n, 0) || !utf8.ValidString(got) || strings.ContainsAny(got, "\x1b\r\n\t\u009b\u202e") {
			t.Errorf("%q became %q", s, got)
		}
	})
}
