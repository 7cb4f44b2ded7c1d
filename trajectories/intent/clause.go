package intent

import (
	"slices"
	"strings"

	"example.com/router/embed/words"
)

// A form is what a clause does.
type form string

// The forms.
const (
	aside     form = "aside"     // "ok, thanks"
	request   form = "request"   // "fix it", "can you fix it?", "we should fix it"
	veto      form = "veto"      // "don't fix it"
	question  form = "question"  // "is it fixed?"
	statement form = "statement" // "it is broken"

	// background is a statement in a prompt that also asks for something.
	background form = "background"
)

// A clause is a run of words that asks for or says one thing.
type clause struct {
	form  form
	words []string // all of them
	frame string   // the words that make it a request, such as "can you"
	body  []string // from its head on, without the openers and the frame
}

func (c clause) asks() bool { return c.form == request || c.form == question }

// Stand-ins for tokens whose spelling says nothing of the phase.
const (
	codeWord   = "<code>"
	numberWord = "<number>"
	quoteWord  = "<quote>"
)

// maxQuote is the most tokens that a quotation is taken to span.
const maxQuote = 12

// clauses splits a prompt at the ends of sentences, and inside a sentence
// wherever a new request or question starts.
func clauses(prompt string) []clause {
	var all []clause
	var sentence []string
	flush := func(asked bool) {
		all = appendClauses(all, translate(sentence), asked)
		sentence = nil
	}
	const tokenSize = 5 // bytes, about
	tokens := make([]words.Token, 0, 1+min(len(prompt), words.MaxText)/tokenSize)
	tokens = slices.AppendSeq(tokens, words.Scan(prompt))
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.Kind == words.Code:
			sentence = append(sentence, standIn(t))
		case t.Kind == words.Number:
			sentence = append(sentence, numberWord)
		case t.Text == "were" && !strings.EqualFold(t.Raw, t.Text): // "we're"
			sentence = append(sentence, "we", "are")
		case t.Kind != words.Mark, t.Text == ",":
			sentence = append(sentence, t.Text)
		case t.EndsSentence():
			flush(t.Text == "?")
		case t.Text == "`", t.Text == `"`, t.Text == "“":
			if n := quoted(tokens[i:]); n > 0 && (len(sentence) > 0 || i+n+1 < len(tokens)) {
				sentence = append(sentence, quoteWord)
				i += n
			}
		case t.Text == "-" && i > 0 && strings.Contains(prompt, tokens[i-1].Raw+" - "):
			sentence = append(sentence, ",")
		}
	}
	flush(false)
	return all
}

// standIn returns the word that stands for an identifier or a path.
func standIn(t words.Token) string {
	if strings.HasSuffix(t.Text, ".md") || strings.HasPrefix(t.Text, "docs/") {
		return "md"
	}
	return codeWord
}

// quoted returns the index of the mark that closes the short quotation that
// tokens start with, or 0.
func quoted(tokens []words.Token) int {
	closes := func(t words.Token) bool { return t.Text == tokens[0].Text || t.Text == "”" }
	return 1 + slices.IndexFunc(tokens[1:min(len(tokens), maxQuote)], closes)
}

// appendClauses appends the clauses of one sentence.
func appendClauses(all []clause, sentence []string, asked bool) []clause {
	start := 0
	for i := range sentence {
		if i > start && startsClause(sentence[i-1], sentence[i:min(i+maxOpening, len(sentence))], asked) {
			all = append(all, parse(sentence[start:i], false))
			start = i
		}
	}
	if start < len(sentence) {
		all = append(all, parse(sentence[start:], asked))
	}
	return all
}

// startsClause reports whether text, which follows the word before, starts a
// request or a question. People often leave out the comma before "can we".
func startsClause(before string, text []string, asked bool) bool {
	switch word := text[0]; {
	case word == ",", functionClass(word) == conjunction:
		f := parse(text, false).form
		return f == request || f == veto || f == question && asked
	case word == "lets", word == "please", word == "can", word == "could":
		role := functionClass(before)
		return role != questioning && role != subject && parse(text, false).form == request
	}
	return false
}

// maxOpening is how many words it can take to tell a clause's form.
const maxOpening = 10

// parse finds the form and head of a clause. It was asked if a question mark
// ended it.
func parse(text []string, asked bool) clause {
	body := skipOpeners(text)
	if len(body) == 0 {
		return clause{form: aside, words: text, body: text}
	}
	if frame, rest := cutFrame(body); len(rest) > 0 {
		return clause{form: request, words: text, frame: frame, body: respell(rest)}
	}
	body = respell(body)
	head := body[0]
	next := ""
	if len(body) > 1 {
		next = body[1]
	}
	c := clause{form: statement, words: text, body: body}
	switch role, follower := functionClass(head), functionClass(next); {
	case head == "do" && next == "not":
		c.form = veto
		c.body = body[1:]
	case (head == "dont" || head == "never") && follower != subject:
		c.form = veto
	case head == "do" && follower == subject && next != "it":
		c.form = question
	case verbClass(head) != "" && !isNoun(body):
		c.form = request
	case !asked && isUnknownVerb(head, next):
		c.form = request
	case asked, role == questioning && head != "when", role == auxiliary, role == modal && follower == subject:
		c.form = question
	}
	return c
}

// isUnknownVerb reports whether a word that the lexicon lacks gives an order, as in
// "shrink the header".
func isUnknownVerb(word, next string) bool {
	unknown := classOf(word) == "" && ending(word) == "" && !words.IsStop(word) && !strings.HasPrefix(word, "<")
	return unknown && (functionClass(next) == determiner || next == "it" || next == "them")
}

// isNoun reports whether a word that could be a verb starts a statement, as in
// "build failed" and "git fetch is slow".
func isNoun(body []string) bool {
	for i, word := range body[1:min(len(body), 4)] {
		switch role := functionClass(word); {
		case role == auxiliary, role == modal, role == negated:
			return true
		case i == 0 && topic(word) == "fault" && topic(body[0]) != "":
			return true
		case role != "", word == ",", word == "if", word == "whether":
			return false
		}
	}
	return false
}

// skipOpeners drops the words that only lead up to a clause: "ok so now".
func skipOpeners(text []string) []string {
	for i, word := range text {
		switch functionClass(word) {
		case assent, filler, conjunction:
		default:
			if word != "," && word != numberWord {
				return text[i:]
			}
		}
	}
	return nil
}

// frames are the ways to turn a verb into a request.
var frames = [...]string{
	"can you", "can u", "could you", "would you", "will you", "can we", "could we", "lets", "let us",
	"i want you to", "i want to", "id like you to", "id like to", "i would like to", "i need you to", "i need to",
	"we need to", "we should", "we have to", "we want to", "we can", "you should", "you need to", "you can", "need to",
	"i think we should", "i think we need to", "i think we can", "i think", "go ahead and", "help me", "try to",
	"your task is to", "your job is to", "time to", "feel free to", "take a", "have a", "make sure to",
	"consider", "suggest", "either",
}

// cutFrame returns the first of the frames that body starts with, and what
// follows the last. It returns nothing if there is none.
func cutFrame(body []string) (frame string, rest []string) {
	for _, f := range frames {
		n := phraseLength(body, f)
		if n == 0 {
			continue
		}
		rest = skipOpeners(body[n:])
		if _, inner := cutFrame(rest); len(inner) > 0 {
			return f, inner
		}
		switch f {
		case "consider", "suggest": // a reviewer's way to ask for a change
			if len(rest) == 0 || !strings.HasSuffix(rest[0], "ing") {
				continue
			}
			rest = append([]string{"change"}, rest...)
		case "i think", "either":
			if len(rest) == 0 || verbClass(rest[0]) == "" {
				continue
			}
		}
		return f, rest
	}
	return "", nil
}

// respell returns body with its first word corrected, if that is a verb with two
// letters swapped or, in a longer word, one left out.
func respell(body []string) []string {
	const shortest, longest = 5, 12
	word := body[0]
	if len(word) > longest || classOf(word) != "" || words.IsStop(word) {
		return body
	}
	var buffer [longest + 1]byte
	for i := 1; i < len(word); i++ {
		guess := append(buffer[:0], word...)
		guess[i-1], guess[i] = guess[i], guess[i-1]
		for letter := byte('a'); ; letter++ {
			if verbClass(string(guess)) != "" {
				return append([]string{string(guess)}, body[1:]...)
			}
			if letter > 'z' || len(word) < shortest {
				break
			}
			guess = append(append(append(buffer[:0], word[:i]...), letter), word[i:]...)
		}
	}
	return body
}
