package intent

// cueOf returns the part that a folded word plays in a reaction to the turn before,
// or "". What each part, and each pair of them, is worth is learned.
func cueOf(word string) string {
	switch word {
	case "no", "now", "still", "again", "same", "but", "why", "instead", "actually", "also", "your", "nothing",
		"anymore", "before", "should", "what", "only", "back", "my", "too":
		return word
	case "nope", "non", "nein":
		return "nope"
	case "you", "u", "youve", "youre":
		return "you"
	case "i", "im", "ive":
		return "i"
	case "it", "its", "that", "thats", "this", "they":
		return "it"
	case "after", "since":
		return "after"
	case "hmm", "hm", "hmmm", "wait", "um", "umm", "uh", "huh", "er", "erm":
		return "hesitation"
	case "ugh", "argh", "wtf", "ffs", "damn", "seriously", "terrible", "awful", "horrible", "ugly", "bad", "worse",
		"worst", "useless", "frustrating", "mess", "messed":
		return "dismay"
	case "perfect", "excellent", "awesome", "brilliant", "beautiful", "amazing", "fantastic", "lgtm", "love",
		"wonderful", "superb":
		return "delight"
	case "great", "good", "nice", "cool", "better", "fine":
		return "good"
	case "thanks", "thank", "thx", "ty", "cheers":
		return "thanks"
	case "work", "works", "working", "worked", "help", "helped", "fixed", "solved", "resolved", "compile", "compiles",
		"passes", "passing", "green":
		return "works"
	case "right", "correct", "true", "accurate", "quite":
		return "right"
	case "wrong", "incorrect", "incorrectly", "backwards", "inaccurate", "mistaken", "incomplete", "false":
		return "wrong"
	case "meant", "said", "asked", "told", "wanted", "talking", "requested", "referring", "supposed", "agreed":
		return "said"
	case "forgot", "forgotten", "missed", "misunderstood", "misread", "ignored", "skipped", "broke", "overwrote":
		return "lapse"
	case "added", "wrote", "made", "created", "gave", "changed", "removed", "deleted", "committed", "pushed", "left",
		"edited", "modified", "replaced", "introduced", "generated", "did":
		return "did"
	case "see", "seeing", "seen", "get", "getting", "got", "gets":
		return "see"
	case "shows", "showing", "shown", "appear", "appears", "appearing", "visible", "happens", "happening", "loads",
		"loading", "renders", "displayed", "says":
		return "shows"
	case "tried", "tested", "ran", "checked", "refreshed", "restarted", "reloaded":
		return "tried"
	case "missing", "gone", "empty", "blank", "disappeared":
		return "gone"
	case "revert", "undo", "restore":
		return "undo"
	case "another", "new", "separate", "separately", "unrelated", "next", "different":
		return "another"
	case "users", "customer", "customers", "production", "prod", "colleague", "someone":
		return "others"
	case "we", "weve", "our", "lets":
		return "we"
	case "would", "could", "might", "may", "maybe", "probably", "wonder", "wondering":
		return "maybe"
	case "dont", "didnt", "never":
		return word
	}
	if functionClass(word) == negated {
		return "not"
	}
	if about := topic(word); about == "fault" || about == "check" || about == "if" {
		return string(about)
	}
	return ""
}
