package claudecode

import (
	"path/filepath"
	"testing"

	"example.com/router/internal/testenv"
)

func TestWhatAnInstructionFileImports(t *testing.T) {
	home := t.TempDir()
	h := Host{getenv: func(string) string { return home }}
	text := "See @README and @docs/how\\ to.md#tests\r\n- @~/mine.md\r\n" +
		"Mail bob@example.com, install `npm i @types/node`.\n```\n@decorator\n```\n@../up.md"
	testenv.Equal(t, "imports", h.InstructionImports(filepath.Join(home, "shop", "CLAUDE.md"), text), []string{
		filepath.Join(home, "shop", "README"),
		filepath.Join(home, "shop", "docs", "how to.md"),
		filepath.Join(home, "mine.md"),
		filepath.Join(home, "up.md"),
	})
}
