package intent

import (
	"slices"

	"example.com/router/embed/words"
)

// A sign is a word or an idiom that bears on the stakes, and how it was said.
type sign struct {
	role    role
	at      int  // its place among the clause's words
	denied  bool // "prod is not down"
	claimed bool // said to be so, and not only named in a request: "add a filter for outages"
	remote  bool // of another time or place: "prod was down", "the dev server is down"
	told    bool // of what the speaker did: "I checked it carefully"
}

// current reports whether the sign is said to hold here and now.
func (s sign) current() bool { return s.claimed && !s.remote }

// readSigns returns the signs of a clause, without those that are supposed, quoted or
// part of a name.
func readSigns(c clause) []sign {
	if c.form == question && wonders(c) {
		return nil
	}
	var signs []sign
	orders := c.form == request || c.form == veto
	claims := !orders || mends(c.body[0]) || slices.Contains(c.body, "why")
	for start := 0; start < len(c.words); {
		end := start + 1
		for end < len(c.words) && !startsPhrase(c.words[end]) {
			end++
		}
		phrase := c.words[start:end]
		condition := slices.IndexFunc(phrase, supposes)
		if condition >= 0 {
			phrase = phrase[:condition]
		}
		signs = appendSigns(signs, phrase, start, claims)

		opening := end <= len(c.words)-len(c.body)
		switch {
		case condition >= 0 && len(skipOpeners(phrase)) == 0:
			return signs // all that follows "if…" depends on it
		case !opening:
			claims = true // "roll back, because prod is down"
		}
		start = end
	}
	return signs
}

// wonders reports whether a question states nothing. "Is the site down?" does not, but
// "why is it down?" takes it for granted, and "the site is down, any idea?" says it first.
func wonders(c clause) bool {
	switch functionClass(c.body[0]) {
	case questioning:
		return c.body[0] != "why"
	case auxiliary, modal:
		return true
	}
	return false
}

// appendSigns appends the signs of a phrase, which starts at a place in its clause.
func appendSigns(signs []sign, phrase []string, start int, claims bool) []sign {
	remote := isRemote(phrase)
	for i := 0; i < len(phrase) && !quotes(phrase, i); i++ {
		role, length := roleAt(phrase, i)
		if role != "" && !isName(role, phrase[i+length:]) {
			signs = append(signs, sign{
				role:    role,
				at:      start + i,
				denied:  isDenied(phrase[:i]),
				claimed: claims,
				remote:  remote,
				told:    isTold(phrase[:i]),
			})
		}
		i += length - 1
	}
	return signs
}

// roleAt returns the role of the idiom or word at a place in a phrase, and its length.
func roleAt(phrase []string, i int) (r role, length int) {
	for _, idiom := range idiomsByFirstWord()[phrase[i]] {
		if n := phraseLength(phrase[i:], idiom.words); n > 0 {
			return idiom.role, n
		}
	}
	r = roleOf(phrase[i])
	if r == down && !isState(phrase[:i]) {
		return "", 1
	}
	return r, 1
}

// isState reports whether the words before "down" make it a state, as "is" and "prod" do
// and "scroll" does not.
func isState(before []string) bool {
	if len(before) == 0 {
		return false
	}
	switch previous := before[len(before)-1]; {
	case roleOf(previous) == live, roleOf(previous) == service && len(before) == 1:
		return true
	case ending(previous) == "ed", verbClass(previous) != "":
		return false
	}
	return slices.ContainsFunc(last(before, 3), func(word string) bool {
		switch word {
		case "is", "are", "been", "went", "gone", "has", "took", "brought", "keeps", "its", "still":
			return true
		}
		return false
	})
}

// isName reports whether the words after a sign make it part of a name, as in "the outage
// banner", or narrow it to one thing, as in "be careful not to push".
func isName(r role, after []string) bool {
	if len(after) == 0 {
		return false
	}
	switch next := after[0]; r {
	case care:
		return next == "to" || next == "not" || ending(next) == "ed"
	case gravity:
		return !words.IsStop(next)
	case incident, down, loss, urgency, live, service, customers, users:
		about := topic(next)
		return about == "screen" || about == "prose" || about == "check" || endsName(next)
	}
	return false
}

// isDenied reports whether the words before a sign deny it.
func isDenied(before []string) bool {
	const reach = 6 // words
	for _, word := range slices.Backward(last(before, reach)) {
		switch word {
		case "and", "so", "then":
			return false
		case "no", "nobody", "nobodys", "none", "neednt", "unable", "without", "stopped", "zero", "low":
			return true
		}
		if functionClass(word) == negated {
			return true
		}
	}
	return false
}

// isRemote reports whether a phrase is about another time or place. What has been so
// "since yesterday" still is.
func isRemote(phrase []string) bool {
	if since := slices.Index(phrase, "since"); since > 0 {
		phrase = phrase[:since]
	}
	return slices.ContainsFunc(phrase, isElsewhere)
}

// isTold reports whether the words before a sign make it a story and not a demand.
func isTold(before []string) bool {
	told := false
	for _, word := range before {
		switch word {
		case "i", "ive", "im", "ill", "me", "was", "thanks", "thank":
			told = true
		case "you", "need", "want", "cant", "cannot":
			told = false
		}
	}
	return told
}

// quotes reports whether the rest of a phrase is wording to write or to look for.
func quotes(phrase []string, i int) bool {
	switch phrase[i] {
	case "saying", "called", "named", "titled", "phrase", "string", "word", "words", "grep", "contain", "containing":
		return true
	case "says", "for":
		return i > 0 && (phrase[i-1] == "that" || verbClass(phrase[i-1]) == explores)
	}
	return false
}

func startsPhrase(word string) bool { return word == "," || word == "because" || word == "but" }

// last returns at most n words from the end of a text.
func last(text []string, n int) []string { return text[max(0, len(text)-n):] }
