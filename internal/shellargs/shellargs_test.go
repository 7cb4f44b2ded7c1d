package shellargs_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/shellargs"
)

func TestUnwrap(t *testing.T) {
	for line, want := range map[string]string{
		"env -u HOME A=1 go test":         "go test",
		"/usr/bin/timeout -k 5 60 pytest": "pytest",
		"uv run --with rich pytest -x":    "pytest -x",
		"pnpm --filter web exec tsc":      "tsc",
		"sudo -u app make":                "make",
		"timeout 5":                       "",
	} {
		wrapped, ok := shellargs.Unwrap(strings.Fields(line))
		if got := strings.Join(wrapped.Argv, " "); !ok || got != want {
			t.Errorf("%q runs %q (%v), want %q", line, got, ok, want)
		}
	}
	for _, line := range []string{"", "go test", "uv sync", "npm test"} {
		if wrapped, ok := shellargs.Unwrap(strings.Fields(line)); ok {
			t.Errorf("%q is taken for a wrapper of %q", line, wrapped.Argv)
		}
	}
}

func TestParse(t *testing.T) {
	a := shellargs.Parse(strings.Fields("-rf a -Cdir --exclude x --recur -- -b"), "C exclude")
	if want := []string{"a", "-b"}; !slices.Equal(a.Operands, want) {
		t.Errorf("operands %q, want %q", a.Operands, want)
	}
	if got, want := a.Values("C exclude"), []string{"dir", "x"}; !slices.Equal(got, want) {
		t.Errorf("values %q, want %q", got, want)
	}
	if !a.Has("f") || a.Has("b") || !a.Abbreviates("recursive") {
		t.Errorf("options %+v", a.Options)
	}
}

func FuzzListed(f *testing.F) {
	f.Add("go gofmt fmt", "fmt")
	f.Fuzz(func(t *testing.T, list, word string) {
		want := word != "" && slices.Contains(strings.Split(list, " "), word)
		if got := shellargs.Listed(list, word); got != want {
			t.Errorf("%q in %q: got %v, want %v", word, list, got, want)
		}
	})
}
