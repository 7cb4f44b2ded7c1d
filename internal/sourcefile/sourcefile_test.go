package sourcefile_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"example.com/router/internal/sourcefile"
)

func TestCounterpartsGoBothWays(t *testing.T) {
	for source, test := range map[string]string{
		"main.go":                      "main_test.go",
		"src/ui/Button.tsx":            "src/ui/Button.test.tsx",
		"src/cart.js":                  "src/__tests__/cart.js",
		"src/api/user.ts":              "test/api/user.spec.ts",
		"shop/cart.py":                 "tests/shop/test_cart.py",
		"app/models/user.rb":           "spec/models/user_spec.rb",
		"src/parse.rs":                 "tests/parse.rs",
		"src/main/java/shop/Cart.java": "src/test/java/shop/CartTest.java",
	} {
		project := fstest.MapFS{source: {}, test: {}, "other/main_test.go": {}, "tests/test_other.py": {}}
		if sourcefile.IsTest(source) || !sourcefile.IsTest(test) {
			t.Errorf("%s and %s are not told apart", source, test)
		}
		for from, to := range map[string]string{source: test, test: source} {
			if got := sourcefile.Counterparts(project, from); !slices.Equal(got, []string{to}) {
				t.Errorf("%s: got %v, want %s", from, got, to)
			}
		}
	}
}

func TestNames(t *testing.T) {
	tests := []struct {
		file, kind         string
		secrets, generated bool
	}{
		{"a/B.TSX", "typescript", false, false},
		{"Dockerfile", "dockerfile", false, false},
		{"deploy/.env", "env", true, false},
		{".env.example", "example", false, false},
		{"package-lock.json", "json", false, true},
		{"vendor/x/y.go", "go", false, true},
	}
	for _, tt := range tests {
		kind := sourcefile.Type(tt.file)
		secrets := sourcefile.HoldsSecrets(tt.file)
		generated := sourcefile.IsGenerated(tt.file)
		if kind != tt.kind || secrets != tt.secrets || generated != tt.generated {
			t.Errorf("%s: got %s, %t, %t", tt.file, kind, secrets, generated)
		}
	}
}
