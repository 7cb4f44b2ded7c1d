package main

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
)

var router string

func TestMain(m *testing.M) { testenv.Main(m, &router) }

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func TestLinkerDropsUnusedMethods(t *testing.T) {
	symbols := output(t, exec.Command("go", "tool", "nm", router))
	if !strings.Contains(symbols, " main.main\n") {
		t.Fatal("the binary has no symbols")
	}
	if strings.Contains(symbols, " reflect.Value.MethodByName\n") {
		t.Error("something looks up methods by name, as a template does, " +
			"so every exported method is linked and each start is slower")
	}
}
