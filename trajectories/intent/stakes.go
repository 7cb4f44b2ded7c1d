package intent

import "slices"

// The reasons for which stakes are high.
const (
	outage       = "an outage"
	damage       = "ongoing damage"
	thought      = "a request for careful thought"
	saidCritical = "work that is called critical"
)

// A stakesPhrase is a way to state high stakes. Its words in capitals are the groups
// of [stakesGroup], and it is matched without the words that [isPadding] names.
type stakesPhrase struct {
	words  string
	reason string
}

var stakesPhrases = [...]stakesPhrase{
	{"PROD DOWN", outage},
	{"PROD BROKEN", outage},
	{"PROD SERVICE DOWN", outage},
	{"PROD SERVICE BROKEN", outage},
	{"PROD PART DOWN", outage},
	{"PROD PART BROKEN", outage},
	{"SERVICE DOWN", outage},
	{"DOWN in PROD", outage},
	{"BROKEN in PROD", outage},
	{"DOWN for EVERYONE", outage},
	{"BROKEN for EVERYONE", outage},
	{"EVERYONE CANNOT ENTER", outage},
	{"EVERYONE CANNOT to ENTER", outage},
	{"EVERYONE CANNOT SERVICE", outage},
	{"CANNOT ENTER in PROD", outage},
	{"CANNOT ENTER in in PROD", outage},
	{"users locked out", outage},
	{"EVERYONE locked out", outage},
	{"nobody can ENTER", outage},
	{"no one can ENTER", outage},
	{"took DOWN PROD", outage},
	{"took PROD DOWN", outage},
	{"broke PROD", outage},
	{"we have INCIDENT", outage},
	{"we have PROD INCIDENT", outage},
	{"we INCIDENT", outage},
	{"we in INCIDENT", outage},
	{"middle of INCIDENT", outage},
	{"there INCIDENT", outage},
	{"this INCIDENT", outage},
	{"this PROD INCIDENT", outage},
	{"ongoing INCIDENT", outage},
	{"INCIDENT ongoing", outage},
	{"active INCIDENT", outage},
	{"^ PROD INCIDENT", outage},
	{"^ INCIDENT in PROD", outage},
	{"^ INCIDENT $", outage},

	{"LOSING ASSET", damage},
	{"LOSING EVERYONE ASSET", damage},
	{"LOSING user ASSET", damage},
	{"ASSET being LOST", damage},
	{"EVERYONE being double charged", damage},
	{"EVERYONE being charged twice", damage},
	{"we HACKED", damage},
	{"we got HACKED", damage},
	{"PROD HACKED", damage},

	{"THINK HARD", thought},
	{"THINK long and HARD", thought},
	{"THINK this HARD", thought},
	{"THINK about this HARD", thought},
	{"THINK this through", thought},
	{"THINK this over", thought},
	{"HARD THINK", thought},
	{"HARD thought", thought},
	{"be extra CAREFUL", thought},
	{"be CAREFUL here", thought},
	{"be CAREFUL with this $", thought},
	{"be CAREFUL ,", thought},
	{"be CAREFUL $", thought},
	{"take your time", thought},
	{"lot of thought", thought},
	{"serious thought", thought},
	{"careful thought", thought},

	{"^ this CRITICAL $", saidCritical},
	{"^ this CRITICAL and", saidCritical},
	{"^ this CRITICAL so", saidCritical},
	{"^ this CRITICAL ,", saidCritical},
	{"^ this one CRITICAL", saidCritical},
	{"^ this urgent", saidCritical},
	{"^ urgent $", saidCritical},
	{"^ urgent ,", saidCritical},
	{"mission CRITICAL", saidCritical},
	{"safety CRITICAL", saidCritical},
	{"business CRITICAL", saidCritical},
	{"high stakes", saidCritical},
	{"stakes high", saidCritical},
	{"get this right", saidCritical},
	{"CANNOT afford to get", saidCritical},
	{"CANNOT afford MISTAKE", saidCritical},
	{"CANNOT get this wrong", saidCritical},
	{"no room for MISTAKE", saidCritical},
}

// Stakes returns why a text states that the stakes are high, such as "an outage", or
// "" if it does not. Words that are quoted, denied, supposed or told of the past
// state nothing.
func Stakes(text string) string { return Prompt{clauses: clauses(text)}.Stakes() }

// Stakes is like the function [Stakes].
func (p Prompt) Stakes() string {
	for n, c := range p.clauses {
		if n > 0 && introducesQuotation(p.clauses[n-1]) {
			continue
		}
		outline := stakesOutline(c)
		for i := range outline {
			for _, phrase := range stakesPhrases {
				length := phraseLength(outline[i:], phrase.words)
				if length > 0 && !disowned(outline[:i], c.form) && !qualified(outline[i+length:]) {
					return phrase.reason
				}
			}
		}
	}
	return ""
}

// introducesQuotation reports whether a clause is like "commit with the message:".
func introducesQuotation(c clause) bool {
	switch c.words[len(c.words)-1] {
	case "message", "text", "title", "say", "saying", "says", "to":
		return c.form == request
	}
	return false
}

// stakesOutline returns a clause's words as a [stakesPhrase] has them, between "^"
// and "$".
func stakesOutline(c clause) []string {
	// "Is the site down?" only wonders, but "why is it down?" says that it is.
	if c.form == question && functionClass(c.body[0]) == auxiliary {
		return nil
	}
	outline := []string{"^"}
	for _, word := range c.words {
		leadsIn := len(outline) == 1 && (word == "," || functionClass(word) == conjunction || word == "ok")
		if !leadsIn && !isPadding(word) {
			outline = append(outline, stakesGroup(word))
		}
	}
	return append(outline, "$")
}

// isPadding reports whether a word may stand anywhere in a phrase.
func isPadding(word string) bool {
	switch word {
	case "is", "are", "has", "been", "went", "gone", "keeps", "having", "a", "an", "the", "our", "all", "any", "on",
		"whole", "entire", "very", "really", "super", "extremely", "completely", "totally", "currently", "still",
		"just", "major", "security", "returning", "please":
		return true
	}
	return false
}

// stakesGroup returns the group of a word, or the word itself if it is in none.
func stakesGroup(word string) string {
	switch word {
	case "prod", "prods", "production", "live":
		return "PROD"
	case "site", "sites", "website", "platform", "checkout", "payments", "everything", "api", "service":
		return "SERVICE"
	case "app", "server", "servers", "database", "db", "cluster", "login", "system":
		return "PART"
	case "down", "offline", "unreachable", "unresponsive", "fire", "dead", "panne":
		return "DOWN"
	case "broken", "failing", "crashing", "crashed", "erroring", "throwing", "melting", "500ing", "500s", "502s", "503s":
		return "BROKEN"
	case "outage", "incident", "emergency", "sev0", "sev1", "p0", "breach":
		return "INCIDENT"
	case "everyone", "everybody", "customer", "customers":
		return "EVERYONE"
	case "cant", "cannot", "unable":
		return "CANNOT"
	case "log", "sign", "pay", "check", "order", "access", "buy", "place", "reach":
		return "ENTER"
	case "losing", "corrupting", "leaking":
		return "LOSING"
	case "lost", "corrupted", "leaked", "wiped":
		return "LOST"
	case "data", "money", "revenue", "orders", "sales":
		return "ASSET"
	case "hacked", "breached", "compromised":
		return "HACKED"
	case "think", "reason", "reflect", "consider", "analyze", "analyse":
		return "THINK"
	case "hard", "harder", "carefully", "deeply", "deep", "deeper", "thoroughly", "rigorously":
		return "HARD"
	case "careful", "thorough", "rigorous", "meticulous":
		return "CAREFUL"
	case "critical", "crucial", "vital", "irreversible":
		return "CRITICAL"
	case "mistake", "mistakes", "error", "errors":
		return "MISTAKE"
	case "it", "its", "thats":
		return "this"
	case "weve":
		return "we"
	case "theres":
		return "there"
	}
	return word
}

// disowned reports whether the words before a phrase keep it from being stated.
func disowned(before []string, f form) bool {
	for i, word := range slices.Backward(before) {
		distance := len(before) - i
		switch word {
		case "because", "since", "but":
			return false
		case ",":
			return topic(before[1]) == "if" // a condition goes on past its commas
		case "if", "when", "whenever", "unless", "whether", "case", "until", "suppose", "imagine", "pretend",
			"simulate", "simulates", "sure", "ensure", "avoid", "prevent", "without", "dont", "never", "was",
			"called", "named", "titled", "how":
			return true
		case "not", "no", "isnt", "neednt", "nothing", "doesnt", "didnt", "wont", "stop":
			if distance <= 4 && !slices.Contains(before[i:], "and") {
				return true
			}
		case "i", "dev", "local", "staging", "test", "preview", "my", "docs", "scroll", "move", "take", "shut":
			if distance == 1 { // "I think hard links…", "the staging site is down"
				return true
			}
		case "says", "say", "saying", "phrase", "words", "like", "that", "where", "for",
			"about", "so", "detect", "detects", "mentions":
			if f == request {
				return true
			}
		}
	}
	return false
}

// qualified reports whether the words after a phrase make it a name, or put it in the past.
func qualified(after []string) bool {
	if len(after) == 0 {
		return false
	}
	switch after[0] {
	case "banner", "page", "alert", "alerts", "message", "runbook", "template", "report", "label", "keyword", "mode",
		"test", "tests", "link", "links", "button", "coding", "coded", "code", "migration", "migrations", "response",
		"handler", "detection", "postmortem", "section", "flag", "first", "was":
		return true
	}
	return slices.ContainsFunc(after[:min(len(after), 3)], func(word string) bool {
		return word == "yesterday" || word == "last" || word == "ago" || word == "earlier"
	})
}
