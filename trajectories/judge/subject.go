package judge

import (
	"path"
	"strings"

	"example.com/router/embed/words"
)

// maxTopic is how many words stand for what a turn was about.
const maxTopic = 96

// subjectOf returns the words of a text that say what it is about.
func subjectOf(text string) set {
	var subject set
	for token := range words.Scan(text) {
		subject = addSubject(subject, token)
	}
	return subject
}

func addSubject(subject set, token words.Token) set {
	add := func(word string) {
		if len(subject) >= maxTopic || words.IsStop(word) || isGeneral(word) {
			return
		}
		if h := hash(words.Stem(word)); !subject.has(h) {
			subject = append(subject, h)
		}
	}
	switch token.Kind {
	case words.Mark:
	case words.Code:
		for part := range words.Parts(token.Raw) {
			add(part)
		}
	default:
		add(token.Text)
	}
	return subject
}

// isGeneral reports whether a word could be said of any work.
func isGeneral(word string) bool {
	switch word {
	case "no", "not", "nope", "yes", "yeah", "hmm", "oh", "well", "wait", "sorry", "thanks", "actually", "really",
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "wont", "cant", "cannot", "never", "nothing", "anything",
		"still", "same", "yet", "anymore", "instead", "only", "both", "other", "another", "new", "next", "last", "why",
		"go", "going", "ahead", "keep", "carry", "continue", "proceed", "try", "retry", "once", "finish", "done", "until",
		"add", "change", "changes", "update", "write", "implement", "implementation", "use", "run", "running", "look",
		"see", "seems", "looks", "think", "getting", "shows", "says", "gives", "returns", "happens", "right", "correctly",
		"code", "file", "page", "function", "app", "thing", "user", "users", "time", "properly", "expected", "green",
		"pass", "passes", "passing", "work", "works", "working", "py", "js", "ts", "src",
		"pas", "non", "toujours", "encore", "marche", "fonctionne", "plus", "rien":
		return true
	}
	return isFaultWord(word) || isMendWord(word) || checksNamedBy(word) != 0
}

// fileWords returns the words in the names of the files that an attempt changed.
func (a *Attempt) fileWords() set {
	var all set
	for _, f := range a.files {
		all = all.with(subjectOf(subjectOfFile(f.Path)), maxTopic)
	}
	return all
}

// subjectOfFile returns what a file and its tests are both named for: "cart" for
// cart.go, cart_test.go, test_cart.py and Cart.spec.ts.
func subjectOfFile(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	for _, end := range [...]string{"_test", "_spec", "Tests", "Test"} {
		name = strings.TrimSuffix(name, end)
	}
	return strings.ToLower(strings.TrimPrefix(name, "test_"))
}

// isTest reports whether a file is named like a test, or lies among tests.
func isTest(file string) bool {
	for part := range words.Parts(file) {
		switch part {
		case "test", "tests", "spec", "specs", "testdata", "conftest":
			return true
		}
	}
	return false
}
