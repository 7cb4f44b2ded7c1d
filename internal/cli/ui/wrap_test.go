package ui

import (
	"testing"

	"example.com/router/internal/testenv"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                 {""},
		"one two three":    {"one two", "three"},
		"exactly8 next":    {"exactly8", "next"},
		"  in  line":       {"  in", "line"},
		"a\n\nb":           {"a", "", "b"},
		"a unbreakable":    {"a", "unbreaka", "ble"},
		"日本語のテキスト":         {"日本語の", "テキスト"},
		"1234567e\u0301 x": {"1234567e\u0301", "x"},
	} {
		testenv.Equal(t, text, wrap(text, 8), want)
	}
}
