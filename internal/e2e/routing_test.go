package e2e

import (
	"os"
	"testing"
)

func TestMainJob(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.Script("ultrathink",
		Agent("Explore", "find the parser"),
		Agent("Explore", "find the lexer", "model", "opus"),
		Bash("true"),
	)
	h.Claude("ultrathink about the design")
	h.Want("ultrathink", "opus-5-5@max", "opus-5-5@max", "opus-5-5@max", "opus-5-5@max")
	h.Want("find the parser", "sonnet-5-5@medium")
	h.Want("find the lexer", "opus-5-5@medium")

	h.Claude("commit this and push")
	h.Want("commit this", "opus-5-5@low")

	if err := os.Remove(h.Path("model-router/bin/router")); err != nil {
		t.Fatal(err)
	}
	if out := h.Claude("commit it again"); out != "done\n" {
		t.Errorf("without the binary the session said %q", out)
	}
	h.Want("commit it again", "opus-5-5@medium")
}
