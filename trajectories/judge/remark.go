package judge

import (
	"slices"
	"strings"

	"example.com/router/embed/words"
	"example.com/router/internal/shellargs"
	"example.com/router/internal/textio"
	"example.com/router/trajectories/feedback"
	"example.com/router/trajectories/intent"
)

// A remark is what a prompt asks for, and how it stands to the turn before.
// Package feedback says whether its words correct; this says what they are about.
type remark struct {
	says     feedback.Kind
	corrects float64 // the chance that its words do
	subject  set

	pointsBack   bool // it opens on "that" or "no", or speaks of what the model did
	saysIt       bool // it opens on a pronoun, which may stand for the work or for the whole product
	persists     bool // "still", "again"
	reportsFault bool // something does not work, as against not being what was wanted
	movesOn      bool // it adds to the work, or turns to other work
	changesMind  bool
	goesOn       bool // "go on", "try again"
	assents      bool
	ships        bool // it asks for a commit or the like, or tells of one
	undoes       bool

	asksToMend       bool
	mendsChecks      bool   // what it asks to have mended is a check
	namesChecks      family // that it speaks of
	wantsFailingTest bool
	setsAside        bool // it says to leave a failure alone
}

// readRemark reads what a person typed after a turn.
func readRemark(prompt string) remark {
	prompt = ownWords(prompt)
	r := readTask(prompt)
	r.react(intent.Read(prompt))
	return r
}

func (r *remark) react(p intent.Prompt) {
	corrects, approves := p.Reaction()
	r.says = feedback.FromChances(corrects, approves)
	r.corrects = corrects
}

// readTask reads a task that says nothing of a turn before it.
func readTask(task string) remark {
	var r remark
	var said []string
	for token := range words.Scan(ownWords(task)) {
		r.subject = addSubject(r.subject, token)
		if token.Kind != words.Mark {
			said = append(said, token.Text)
		}
	}
	r.readRequest(said)
	r.readStance(said)
	return r
}

// ownWords returns the start and the end of a long prompt. What lies between is
// mostly pasted, and takes long to read.
func ownWords(prompt string) string {
	const start, end = 500, 200
	if len(prompt) <= start+1+end {
		return prompt
	}
	return textio.Clip(prompt, start) + "\n" + strings.ToValidUTF8(prompt[len(prompt)-end:], "")
}

// readRequest finds what a prompt says about faults and checks.
func (r *remark) readRequest(said []string) {
	const reach = 4 // words from a verb to its object
	for i, word := range said {
		r.namesChecks |= checksNamedBy(word)
		r.reportsFault = r.reportsFault || isFaultWord(word)
		if !isMendWord(word) && word != "make" && word != "get" {
			continue
		}
		if isNegated(said, i) {
			r.setsAside = r.setsAside || isMendWord(word)
			continue
		}
		object := said[i+1 : min(len(said), i+1+reach)]
		if end := slices.IndexFunc(object, isConjunction); end >= 0 {
			object = object[:end]
		}
		ofChecks := slices.ContainsFunc(object, func(word string) bool { return checksNamedBy(word) != 0 })
		switch {
		case isMendWord(word):
			r.asksToMend = true
			bare := len(object) == 0 || shellargs.Listed("it them that this those these", object[0]) && len(object) < 3
			r.mendsChecks = r.mendsChecks || ofChecks || bare && r.namesChecks != 0
		default:
			passes := slices.ContainsFunc(said[i:min(len(said), i+2*reach)], func(word string) bool {
				return shellargs.Listed("pass passing green", word)
			})
			r.mendsChecks = r.mendsChecks || ofChecks && passes && object[0] != "sure"
		}
	}
	text := phrasesOf(said)
	r.reportsFault = r.reportsFault || text.has(
		"not work", "not working", "didnt work", "doesnt work", "dont work", "isnt working", "no change", "didnt help",
		"marche pas", "fonctionne pas", "marche plus", "marche toujours pas", "still",
	)
	r.setsAside = r.setsAside || r.namesChecks != 0 && text.has("ignore", "known failure", "never mind")
	r.wantsFailingTest = !r.mendsChecks && !r.asksToMend && r.namesChecks&tests != 0 && (text.has(
		"test first", "tests first", "that fails", "that fail", "should fail", "to fail", "dont implement", "not implement",
	) || text.has("write", "add", "create") && text.has("failing", "red", "reproduces", "reproduce", "reproducing"))
}

// readStance finds how a prompt stands to the turn before it.
func (r *remark) readStance(said []string) {
	const fillers = "oh ok okay hmm hm um well so but ugh ah sorry please mais"
	const sentence = 12 // words
	text := phrasesOf(said)
	rest := said
	for len(rest) > 1 && shellargs.Listed(fillers, rest[0]) {
		rest = rest[1:]
	}
	opening := phrasesOf(rest)

	r.pointsBack = opening.opens(
		"no", "nope", "not", "that", "thats", "still", "same", "wrong", "stop", "wait",
		"didnt", "doesnt", "non", "ca", "toujours",
	) || text.has(
		"your", "you broke", "you didnt", "you did", "you forgot", "you missed", "you changed", "you removed", "you added",
		"you just", "i meant", "i said", "i asked", "i told", "that change", "this change", "that fix", "the fix",
	)
	r.saysIt = opening.opens("it", "its", "this", "they")
	r.persists = text.has("still", "again", "same", "toujours", "encore")
	r.movesOn = opening.opens("also", "and also", "another", "next", "plus", "btw", "one more thing", "by the way") ||
		text.has("another bug", "new bug", "next bug", "different bug", "separate issue", "separately", "unrelated")
	r.changesMind = text.has(
		"changed my mind", "second thought", "second thoughts", "never mind", "nevermind", "scratch that", "after all",
		"actually lets", "actually i want", "actually id", "i forgot", "my bad", "my mistake", "no longer need",
	)
	r.goesOn = text.has("go on", "keep going", "carry on", "continue", "try again", "retry", "once more", "finish")
	saysYes := text.opens("ok", "okay") && len(r.subject) == 0 || text.has("go ahead") || opening.opens(
		"yes", "yeah", "yep", "yup", "sure", "go for it", "do it", "do that", "lets do", "lets go", "proceed", "approved",
		"agreed", "sounds good", "looks good", "looks right", "implement it", "implement this", "oui", "vas y",
	)
	r.assents = saysYes && !phrasesOf(said[:min(len(said), sentence)]).has("but", "instead", "not")
	r.undoes = opening.opens("undo", "revert", "discard", "roll back") || text.has("undo that", "revert that")
	r.ships = asksToShip(said)
}

// asksToShip reports whether a prompt soon comes to "commit" or the like, as a verb.
func asksToShip(said []string) bool {
	const soon = 8
	for i, word := range said[:min(len(said), soon)] {
		before := phrasesOf(said[max(0, i-2):i])
		switch word {
		case "commit", "push", "committed", "pushed", "merged":
			isNoun := i > 0 && shellargs.Listed("the a that this last each every of in pre which your on is was be", said[i-1])
			if !isNoun && !isNegated(said, i) && !before.has("before", "when", "if", "after") {
				return true
			}
		case "pr":
			if before.has("create", "open", "raise", "make") {
				return true
			}
		}
	}
	return false
}

func isNegated(said []string, i int) bool {
	return phrasesOf(said[max(0, i-3):i]).has("dont", "not", "never", "without", "no need")
}

func isConjunction(word string) bool { return word == "and" || word == "then" || word == "but" }

func isMendWord(word string) bool {
	switch word {
	case "fix", "fixes", "fixing", "repair", "mend", "resolve", "corrige", "repare":
		return true
	}
	return false
}

func isFaultWord(word string) bool {
	switch word {
	case "bug", "bugs", "broken", "broke", "breaks", "crash", "crashes", "crashed", "crashing", "error", "errors",
		"fail", "fails", "failed", "failing", "failure", "failures", "wrong", "incorrect", "exception", "throws", "panic",
		"panics", "hangs", "issue", "issues", "problem", "regression", "erreur", "echoue", "plante", "casse":
		return true
	}
	return false
}

// checksNamedBy returns the kinds of check that a word stands for.
func checksNamedBy(word string) family {
	switch word {
	case "test", "tests", "suite", "spec", "specs", "pytest", "jest", "vitest":
		return tests
	case "lint", "lints", "linter", "linting", "warnings", "vet", "clippy", "eslint", "mypy", "typecheck":
		return lints
	case "build", "compile", "compilation", "tsc":
		return builds
	case "ci", "checks":
		return tests | lints | builds
	}
	return 0
}

// phrases is a text as folded words, each with a space before and after it.
type phrases string

func phrasesOf(said []string) phrases { return phrases(" " + strings.Join(said, " ") + " ") }

func (p phrases) has(choices ...string) bool {
	return slices.ContainsFunc(choices, func(phrase string) bool { return strings.Contains(string(p), " "+phrase+" ") })
}

func (p phrases) opens(choices ...string) bool {
	return slices.ContainsFunc(choices, func(phrase string) bool { return strings.HasPrefix(string(p), " "+phrase+" ") })
}
