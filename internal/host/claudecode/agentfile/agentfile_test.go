package agentfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/agents"
	"example.com/router/internal/testenv"
	"example.com/router/internal/textio"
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

func TestOwnReadsFilesAsPeopleSaveThem(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, filepath.Join(root, "agents"), map[string]string{
		"a.md": "---\nname: plain\ndescription: Use when: a bare colon\nmodel: haiku\n---\nname: not this",
		"deep/b.MD": "\ufeff\r\n---\r\nName: 'windows'\r\n\r\ndescription: >-\r\n  Two\r\n  lines\r\n" +
			"tools:\r\n- Read\r\n---\r\n",
		"unclosed.md": "---\nname: unclosed\ndescription: x\n",
		"readme.md":   "Our agents\n---\nname: prose\ndescription: x\n---\n",
		"nameless.md": "---\ndescription: x\n---\n",
	})
	testenv.Equal(t, "the agents", Place{Dir: root, Root: root, ClaudeDir: root}.Own(), []agents.Agent{
		{
			Name:        "plain",
			Description: "Use when: a bare colon",
			Route:       routing.Route{Model: "haiku"},
			Path:        filepath.Join(root, "agents/a.md"),
		},
		{Name: "windows", Description: "Two lines", Path: filepath.Join(root, "agents/deep/b.MD")},
	})
}

func TestSkillRoute(t *testing.T) {
	file := func(effort string) string { return "---\neffort: " + effort + "\n---\n" }
	root := t.TempDir()
	writeFiles(t, root, map[string]string{
		"repo/.claude/skills/deep/SKILL.md":                     file("max"),
		"repo/.claude/skills/bare/SKILL.md":                     "No frontmatter.",
		"repo/.claude/commands/git/ship.md":                     file("low"),
		"repo/outside.md":                                       file("max"),
		"user/skills/bare/SKILL.md":                             file("max"),
		"user/commands/mine.md":                                 file("medium"),
		"user/plugins/cache/shop/kit/1.9.0/skills/go/SKILL.md":  file("low"),
		"user/plugins/cache/shop/kit/1.10.0/skills/go/SKILL.md": file("high"),
	})
	repo := filepath.Join(root, "repo")
	place := Place{Dir: repo, Root: repo, ClaudeDir: filepath.Join(root, "user")}
	for name, want := range map[string]routing.Effort{
		"/deep":         "max",
		"bare":          "",
		"git:ship":      "low",
		"mine":          "medium",
		"kit:go":        "high",
		"go":            "high",
		"../../outside": "",
		"":              "",
	} {
		testenv.Equal(t, name, place.SkillRoute(name).Effort, want)
	}
}

// No description can break out of its line, and no text can upset the reader.
func FuzzText(f *testing.F) {
	f.Add("plain")
	f.Add("\"\n---\nhooks: x")
	f.Add("---\n a\nb: '\n---")
	f.Fuzz(func(t *testing.T, text string) {
		frontmatter(strings.NewReader(text))
		text = textio.Clip(text, 4096)
		got := frontmatter(strings.NewReader(Place{}.Text(agents.Agent{Name: "a", Description: text}, text)))
		testenv.Equal(t, "the fields", got, map[string]string{"name": "a", "description": textio.OneLine(text)})
	})
}
