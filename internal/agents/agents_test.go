package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

func TestLoad(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"project/a.md":        "---\nname: plain\ndescription: Use when: a bare colon\nmodel: haiku\n---\nname: not this",
		"project/deep/b.MD":   "\ufeff\r\n---\r\nName: 'windows'\r\n\r\ndescription: >-\r\n  Two\r\n  lines\r\ntools:\r\n- Read\r\n---\r\n",
		"project/unclosed.md": "---\nname: unclosed\ndescription: x\n",
		"project/readme.md":   "Our agents\n---\nname: prose\ndescription: x\n---\n",
		"user/a.md":           "---\nname: plain\ndescription: hidden by the project's\n---\n",
		"user/nameless.md":    "---\ndescription: x\n---\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := []Agent{
		{"plain", "Use when: a bare colon", routing.Route{Model: "haiku"}, filepath.Join(root, "project/a.md")},
		{"windows", "Two lines", routing.Route{}, filepath.Join(root, "project/deep/b.MD")},
	}
	got := Load(filepath.Join(root, "project"), filepath.Join(root, "user"), filepath.Join(root, "missing"))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// No description can break out of its line, and no text can upset the reader.
func FuzzFile(f *testing.F) {
	f.Add("plain")
	f.Add("\"\n---\nhooks: x")
	f.Add("---\n a\nb: '\n---")
	f.Fuzz(func(t *testing.T, text string) {
		frontmatter(strings.NewReader(text))
		text = textio.Clip(text, 4096)
		got := frontmatter(strings.NewReader(Agent{Name: "a", Description: text}.File(text)))
		if diff := cmp.Diff(map[string]string{"name": "a", "description": textio.OneLine(text)}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestRecommend(t *testing.T) {
	own := []Agent{
		{Name: "schema-keeper", Description: "Use this agent for database migrations, SQL queries and indexes."},
		{Name: "code-reviewer", Description: "Use proactively after code changes."},
		{Name: "stylist", Description: "CSS layout and responsive design."},
	}
	twice := func(agent string, succeeded bool) []Outcome {
		return []Outcome{{agent, 0.9, succeeded}, {agent, 0.8, succeeded}}
	}
	tests := []struct {
		task  string
		phase routing.Phase
		own   []Agent
		past  []Outcome
		want  string
	}{
		{"", "", nil, nil, "coder"},
		{"add a retry to the uploader", routing.Implement, nil, nil, "coder"},
		{"write unit tests for the parser", routing.Implement, nil, nil, "tester"},
		{"why does the login test flake?", routing.Reflect, nil, nil, "debugger"},
		{"review the login form for security holes", routing.Judge, nil, nil, "security-auditor"},
		{"update the README", routing.Write, nil, nil, "documenter"},
		{"where is the cache cleared?", routing.Explore, nil, nil, "researcher"},
		{"how should we split this service?", routing.Plan, nil, nil, "planner"},

		{"add a migration with an index on orders", routing.Implement, own, nil, "schema-keeper"},
		{"look over my diff", routing.Judge, own, nil, "code-reviewer"},
		{"use new code to add a retry", routing.Implement, own, nil, "coder"},
		{"add a migration with an index on orders", routing.Implement, own, twice("schema-keeper", false), "coder"},
		{"the footer is off by a pixel", "", own, twice("stylist", true), "stylist"},
		{"the footer is off by a pixel", "", own, twice("deleted-since", true), "coder"},
	}
	for _, tt := range tests {
		if got := Recommend(tt.task, tt.phase, tt.own, tt.past); got[0].Agent != tt.want {
			t.Errorf("%q: got %+v, want %s first", tt.task, got, tt.want)
		}
	}
}
