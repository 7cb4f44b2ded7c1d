package words_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/router/embed/words"
)

func ExampleScan() {
	for token := range words.Scan("Didn't l'Étape call pkg/parseURL.go?") {
		fmt.Println(token.Text)
	}
	// Output:
	// didnt
	// l
	// etape
	// call
	// pkg/parseurl.go
	// ?
}

func TestScan(t *testing.T) {
	kinds := map[words.Kind]string{words.Word: "w", words.Glyph: "g", words.Code: "c", words.Number: "n", words.Mark: "m"}
	for text, want := range map[string]string{
		"\ufeffFix it.\r\nNow":       "w:fix w:it m:. m:\n w:now",
		"bump to 1.2.3, not v2":      "w:bump w:to n:1.2.3 m:, w:not w:v2",
		"user_id getUser `x`":        "c:user_id c:getuser m:` w:x m:`",
		"see https://example.com/a.": "w:see c:https://example.com/a m:.",
		"we’re 'done'":               "w:were w:done",
		"e\u0301te\u0301 ÉTÉ Straße": "w:ete w:ete w:strasse",
		"修复API超时？":                   "g:修 g:复 w:api g:超 g:时 m:?",
		"\x00\xff":                   "",
	} {
		var got []string
		for token := range words.Scan(text) {
			got = append(got, kinds[token.Kind]+":"+token.Text)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Scan(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	for raw, want := range map[string]string{
		"pkg/parseHTTPHeader.go": "pkg parse http header go",
		"MAX_RETRIES":            "max retries",
		"userIDs":                "user ids",
		`C:\Données\été`:         "c donnees ete",
	} {
		if got := strings.Join(slices.Collect(words.Parts(raw)), " "); got != want {
			t.Errorf("Parts(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestStemJoinsTheFormsOfAWord(t *testing.T) {
	for _, forms := range []string{
		"cache caches cached caching", "retry retries retried retrying", "log logs logged logging",
		"class classes", "status statuses", "corrige corriges corrigez",
	} {
		all := strings.Fields(forms)
		for _, form := range all {
			if got, want := words.Stem(form), words.Stem(all[0]); got != want {
				t.Errorf("Stem(%q) = %q, but Stem(%q) = %q", form, got, all[0], want)
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("Didn't l'Étape call https://x.io/parseURL.go? 修复 1.5")
	f.Fuzz(func(t *testing.T, text string) {
		rest := text
		for token := range words.Scan(text) {
			var found bool
			if _, rest, found = strings.Cut(rest, token.Raw); !found || token.Raw == "" || token.Text == "" {
				t.Fatalf("Scan(%q) yields %+v, which is empty or out of order", text, token)
			}
			for part := range words.Parts(token.Raw) {
				if !strings.HasPrefix(part, words.Stem(part)) {
					t.Fatalf("the stem of %q is %q", part, words.Stem(part))
				}
			}
		}
	})
}
