package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/router/internal/testenv"
)

// binary is the real one, which every test of this package runs.
var binary string

func TestMain(m *testing.M) { testenv.Main(m, &binary) }

// TestScript runs each file of testdata/script in a scratch home. Besides
// testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARG...   run a program and require its exit code
//	json PATH=REGEXP...         match parts of the JSON on standard output
//	capture NAME PATH           set a variable to a part of it
//
// A path is dotted, as in source.model or ladder.0.reason; '#', quoted, is a list's length.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			return os.MkdirAll(filepath.Join(home, ".claude"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": matchJSON, "capture": capture},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func matchJSON(ts *testscript.TestScript, negated bool, args []string) {
	for _, arg := range args {
		path, want, _ := strings.Cut(arg, "=")
		if got := jsonAt(ts, path); regexp.MustCompile(`^(?s:`+want+`)$`).MatchString(got) == negated {
			ts.Fatalf("%s is %q; want match of %q to be %v", path, got, want, !negated)
		}
	}
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], jsonAt(ts, args[1]))
}

// jsonAt returns a part of standard output, which must be one JSON value.
func jsonAt(ts *testscript.TestScript, path string) string {
	var v any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &v))
	for part := range strings.SplitSeq(path, ".") {
		found := false
		switch node := v.(type) {
		case map[string]any:
			v, found = node[part]
		case []any:
			if i, err := strconv.Atoi(part); err == nil && i < len(node) {
				v, found = node[i], true
			} else if part == "#" {
				v, found = float64(len(node)), true
			}
		}
		if !found {
			ts.Fatalf("the JSON has no %s", path)
		}
	}
	if number, ok := v.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}
