package agentfile

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/routing"
)

func writeFiles(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFind(t *testing.T) {
	file := func(name, model string) string {
		return "---\nname: " + name + "\ndescription: x\nmodel: " + model + "\n---\n"
	}
	root := t.TempDir()
	writeFiles(t, root, map[string]string{
		".claude/agents/above.md":                            file("above", "outside"),
		"repo/.claude/agents/a.md":                           file("near", "root"),
		"repo/.claude/agents/b.md":                           file("shared", "root"),
		"repo/sub/.claude/agents/a.md":                       file("near", "sub"),
		"user/agents/b.md":                                   file("shared", "user"),
		"user/agents/c.md":                                   file("mine", "user"),
		"user/plugins/cache/shop/kit/1.9.0/agents/scout.md":  file("scout", "old"),
		"user/plugins/cache/shop/kit/1.10.0/agents/scout.md": file("scout", "new"),
		"user/plugins/cache/shop/kit/f3a9c1/agents/scout.md": file("scout", "commit"),
		"user/skills/local/agents/deep/scout.md":             file("scout", "local"),
	})
	place := Place{
		Dir:       filepath.Join(root, "repo", "sub"),
		Root:      filepath.Join(root, "repo"),
		ClaudeDir: filepath.Join(root, "user"),
	}
	for agentType, want := range map[string]routing.Model{
		"near":             "sub",
		"shared":           "root",
		"mine":             "user",
		"above":            "",
		"scout":            "",
		"kit:scout":        "new",
		"local:deep:scout": "local",
		"*:scout":          "",
	} {
		t.Run(agentType, func(t *testing.T) {
			agent, found := place.Find(agentType)
			testenv.Equal(t, "found", found, want != "")
			testenv.Equal(t, "the model", agent.Route.Model, want)
		})
	}
}
