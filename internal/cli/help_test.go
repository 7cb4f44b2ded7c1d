package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/cli"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	home := t.TempDir()
	run := func(args ...string) ([]byte, error) {
		var out bytes.Buffer
		err := cli.Run(t.Context(), args, cli.Process{
			Stdin: strings.NewReader(""), Stdout: &out, Stderr: io.Discard,
			Getenv: func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] },
			Getwd:  func() (string, error) { return home, nil },
		})
		return out.Bytes(), err
	}
	var walk func(path ...string)
	walk = func(path ...string) {
		name := strings.Join(append([]string{"router"}, path...), " ")
		var help struct {
			Summary, Description string
			Examples, Commands   []string
			Flags                []struct{ Name string }
		}
		out, err := run(append(path, "--help", "--json")...)
		if err := errors.Join(err, json.Unmarshal(out, &help)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if help.Summary == "" || help.Description == "" {
			t.Errorf("%s lacks a summary or a description", name)
		}
		if !slices.ContainsFunc(help.Examples, func(line string) bool { return strings.Contains(line, name) }) {
			t.Errorf("%s is in none of its examples", name)
		}
		if !slices.Contains(help.Flags, struct{ Name string }{"json"}) {
			t.Errorf("%s takes no --json", name)
		}
		for line := range strings.Lines(help.Description) {
			if len([]rune(line)) > 81 {
				t.Errorf("%s: wider than 80 columns: %s", name, line)
			}
		}
		if len(help.Commands) > 0 {
			if out, err := run(append(path, "nonesuch")...); !errors.Is(err, cli.ErrUsage) || len(out) > 0 {
				t.Errorf("%s nonesuch: %v, and printed %q", name, err, out)
			}
		}
		for _, sub := range help.Commands {
			walk(slices.Concat(path, []string{sub})...)
		}
	}
	walk()
}
