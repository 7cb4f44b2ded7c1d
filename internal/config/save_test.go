package config

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/router/internal/host/claudecode/models"
)

func TestChangingAKeyKeepsTheRestOfTheFile(t *testing.T) {
	const before = "{\n  \"Verbose\":   true,\n  \"colour\": 1\n}\n"
	for _, tt := range []struct {
		name    string
		change  func(File) error
		want    string
		refused bool
	}{
		{
			name:   "a new key",
			change: func(f File) error { return f.Set("bank.retrievalK", 3) },
			want:   "{\n  \"Verbose\":   true,\n  \"colour\": 1,\n  \"bank\": {\"retrievalK\": 3}\n}\n",
		},
		{
			name:   "a key in another letter case",
			change: func(f File) error { return f.Set("verbose", false) },
			want:   "{\n  \"Verbose\":   false,\n  \"colour\": 1\n}\n",
		},
		{
			name:   "an id with a dot",
			change: func(f File) error { return f.Set("catalog.claude-opus-4.6.input", 1) },
			want:   before[:len(before)-3] + ",\n  \"catalog\": {\"claude-opus-4.6\": {\"input\": 1}}\n}\n",
		},
		{
			name:   "the last key removed",
			change: func(f File) error { return f.Unset("colour") },
			want:   "{\n  \"Verbose\":   true\n}\n",
		},
		{name: "a key that is not set", change: func(f File) error { return f.Unset("prefer") }, want: before},
		{name: "a bad value", change: func(f File) error { return f.Set("trial", 2) }, want: before, refused: true},
		{name: "an unknown key", change: func(f File) error { return f.Set("tiral", 1) }, want: before, refused: true},
		{name: "an unknown key removed", change: func(f File) error { return f.Unset("x") }, want: before, refused: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			file := File{Path: filepath.Join(t.TempDir(), FileName), Base: models.Policy}
			if err := os.WriteFile(file.Path, []byte(before), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := tt.change(file); (err != nil) != tt.refused {
				t.Errorf("got the error %v, want one: %t", err, tt.refused)
			}
			got, err := os.ReadFile(file.Path)
			if err != nil {
				t.Fatal(err)
			}
			if string(got) != tt.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, tt.want)
			}
		})
	}
}
