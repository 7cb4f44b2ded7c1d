package intent

import (
	"cmp"
	"strings"

	"example.com/router/routing"
)

// A class groups words that play the same part in a prompt, so that what the
// examples teach of one word holds for the others.
type class string

// The classes of verb. Those that name one kind of work bear its name.
const (
	plans      = class(routing.Plan)
	reflects   = class(routing.Reflect)
	judges     = class(routing.Judge)
	implements = class(routing.Implement)
	documents  = class(routing.Write)
	explores   = class(routing.Explore)
	verifies   = class(routing.Verify)
	rote       = class(routing.Mechanical)
	proceeds   = class(routing.Continue)

	alters   class = "alter"   // code or prose: the object decides
	shifts   class = "shift"   // files or code
	inspects class = "inspect" // to find, to judge or to verify
	runs     class = "run"
	does     class = "do"
)

// The classes of other words that the grammar knows.
const (
	assent      class = "assent"
	filler      class = "filler"
	conjunction class = "conjunction"
	choice      class = "choice"
	questioning class = "wh"
	auxiliary   class = "auxiliary"
	modal       class = "modal"
	negated     class = "negated"
	subject     class = "subject"
	determiner  class = "determiner"
)

// verbClass returns the class of a folded word that can head a request, or "".
func verbClass(word string) class {
	switch word {
	case "plan", "design", "architect", "brainstorm", "propose", "suggest", "recommend", "outline", "sketch", "discuss",
		"rethink", "redesign", "weigh", "scope", "estimate", "prioritize", "prioritise", "think", "consider", "decide",
		"talk":
		return plans
	case "debug", "investigate", "diagnose", "troubleshoot", "explain", "figure", "dig", "trace", "analyze", "analyse",
		"understand", "reason", "bisect", "profile", "clarify", "elaborate", "walk", "reproduce":
		return reflects
	case "review", "audit", "assess", "evaluate", "critique", "vet", "triage", "rate", "judge", "scrutinize", "rereview":
		return judges
	case "implement", "fix", "refactor", "extract", "handle", "support", "migrate", "port", "convert", "wire", "hook",
		"optimize", "optimise", "simplify", "inline", "replace", "use", "reuse", "introduce", "extend", "expose",
		"allow", "prevent", "hide", "display", "return", "pass", "wrap", "store", "cache", "enable", "disable",
		"configure", "scaffold", "split", "dedupe", "deduplicate", "consolidate", "unify", "combine", "rework",
		"restructure", "patch", "repair", "address", "tackle", "apply", "integrate", "mock", "stub", "guard", "limit",
		"filter", "sort", "throw", "catch", "parse", "render", "increase", "decrease", "reduce", "avoid", "enforce",
		"harden", "upgrade", "solve", "cover", "call", "emit", "truncate", "parallelize", "encapsulate", "centralize",
		"persist", "assert", "setup", "ignore":
		return implements
	case "document", "summarize", "summarise", "reword", "rephrase", "proofread", "translate", "draft", "mention",
		"reply", "respond", "comment", "shorten", "note":
		return documents
	case "find", "search", "grep", "locate", "list", "show", "read", "explore", "scan", "count", "browse", "research",
		"tell", "remind", "lookup", "identify", "describe":
		return explores
	case "test", "verify", "confirm", "validate", "lint", "typecheck", "compile", "rerun", "retest", "benchmark":
		return verifies
	case "commit", "push", "pull", "rebase", "merge", "squash", "amend", "stash", "stage", "unstage", "checkout",
		"cherry", "tag", "bump", "rename", "format", "reformat", "install", "reinstall", "uninstall", "deploy",
		"publish", "restart", "kill", "revert", "undo", "reset", "discard", "regenerate", "ship", "close", "mark",
		"assign", "git", "download":
		return rote
	case "continue", "proceed", "go", "carry", "resume", "retry", "wait", "skip", "leave":
		return proceeds
	case "add", "create", "write", "rewrite", "update", "change", "modify", "edit", "adjust", "tweak", "improve", "make",
		"build", "generate", "put", "include", "set", "polish", "revise", "insert", "append", "turn", "keep", "save",
		"resolve", "finish", "complete", "ensure", "print", "log", "send", "correct", "expand", "prepare":
		return alters
	case "remove", "delete", "drop", "move", "copy", "clean", "cleanup", "clear", "strip", "switch", "restore", "open",
		"swap":
		return shifts
	case "check", "look", "see", "inspect", "examine", "compare":
		return inspects
	case "run", "execute", "start", "launch", "try":
		return runs
	case "do", "give", "get", "take":
		return does
	}
	return ""
}

// functionClass returns the class of a folded word that shapes a sentence, or "".
func functionClass(word string) class {
	switch word {
	case "yes", "yeah", "yep", "yup", "yea", "ya", "y", "sure", "ok", "okay", "k", "alright", "great", "good", "nice",
		"cool", "perfect", "awesome", "excellent", "fine", "thanks", "thank", "thx", "ty", "cheers", "agreed", "lgtm",
		"exactly", "right", "no", "nope", "nah", "super":
		return assent
	case "please", "pls", "plz", "hmm", "hm", "hmmm", "ah", "oh", "uh", "um", "well", "actually", "now", "just", "maybe",
		"perhaps", "next", "finally", "sorry", "hey", "btw", "anyway", "quickly", "simply", "probably", "really",
		"question", "q", "kindly", "definitely", "completely", "double":
		return filler
	case "and", "but", "so", "then", "also", "or":
		return conjunction
	case "option", "first", "second", "third", "last", "latter", "former", "both", "either", "b", "one", "two", "three":
		return choice
	case "why", "whys", "what", "whats", "where", "wheres", "which", "who", "how", "hows", "when":
		return questioning
	case "is", "are", "was", "were", "do", "does", "did", "has", "have":
		return auxiliary
	case "can", "could", "would", "will", "should", "shall", "might", "must", "may":
		return modal
	case "isnt", "arent", "wasnt", "werent", "dont", "doesnt", "didnt", "hasnt", "havent", "cant", "cannot", "couldnt",
		"wouldnt", "wont", "shouldnt", "not", "never", "nothing":
		return negated
	case "i", "im", "ive", "id", "we", "weve", "you", "it", "they", "there", "theres":
		return subject
	case "the", "a", "an", "this", "that", "these", "those", "my", "our", "your", "some", "all", "any":
		return determiner
	}
	return ""
}

// topic returns the sort of thing that a folded word speaks of, or "".
func topic(word string) class {
	switch word {
	case "readme", "doc", "docs", "documentation", "changelog", "docstring", "docstrings", "jsdoc", "godoc", "guide",
		"tutorial", "summary", "description", "paragraph", "section", "wording", "notes", "markdown", "md", "adr",
		"blog", "announcement", "document", "prose", "writeup", "wiki", "typo", "typos", "grammar":
		return "prose"
	case "comment", "comments":
		return "comment"
	case "test", "tests", "suite", "spec", "specs", "lint", "linter", "ci", "build", "checks", "e2e", "coverage",
		"pytest", "jest":
		return "check"
	case "commit", "commits", "branch", "branches", "main", "master", "origin", "upstream", "remote", "tag", "worktree":
		return "git"
	case "pr", "prs", "mr", "diff", "changes", "patch":
		return "change"
	case "review", "reviewer", "reviews", "feedback", "findings", "finding", "audit", "valid", "legit", "concerns":
		return "review"
	case "ticket", "tickets", "issue", "jira":
		return "ticket"
	case "error", "errors", "fail", "fails", "failed", "failing", "failure", "failures", "crash", "crashes", "crashed",
		"panic", "fatal", "exception", "traceback", "broken", "broke", "breaks", "bug", "hangs", "stuck", "wrong",
		"weird", "strange", "odd", "unexpected", "flaky", "flake", "flakes", "problem", "denied", "unable", "invalid",
		"undefined", "bizarre":
		return "fault"
	case "why", "cause", "causes", "caused", "causing", "reason", "because", "happen", "happens", "happened",
		"happening", "mean", "means", "related", "affect", "matter", "expected", "supposed":
		return "cause"
	case "plan", "design", "approach", "approaches", "options", "alternative", "alternatives", "architecture",
		"tradeoffs", "tradeoff", "pros", "cons", "idea", "ideas", "proposal", "roadmap", "effort", "thoughts", "ways",
		"solution", "solutions":
		return "design"
	case "better", "best", "simpler", "cleaner", "cleanest", "easier", "worth", "sense", "versus", "vs":
		return "better"
	case "think", "thinking", "wonder", "wondering", "feel", "guess", "suspect", "thought", "believe", "unsure",
		"confused":
		return "thought"
	case "want", "need", "needs", "like", "prefer", "rather", "instead":
		return "wish"
	case "function", "functions", "method", "methods", "class", "struct", "interface", "type", "field", "variable",
		"helper", "handler", "endpoint", "component", "module", "package", "flag", "parameter", "argument", "constant",
		"button", "logic", "feature", "script":
		return "code"
	case "page", "pages", "screen", "tab", "tabs", "modal", "dialog", "sidebar", "navbar", "header", "footer", "menu",
		"dropdown", "tooltip", "toast", "icon", "icons", "badge", "card", "cards", "banner", "panel", "form", "input",
		"checkbox", "toggle", "label", "chart", "table", "column", "columns", "row", "rows", "buttons", "ui", "layout",
		"view", "widget", "spinner", "logo", "popup", "drawer", "avatar", "link", "links", "title", "dashboard":
		return "screen"
	case "color", "colors", "colour", "colours", "font", "padding", "margin", "spacing", "border", "background", "width",
		"height", "size", "bigger", "smaller", "larger", "wider", "darker", "lighter", "bold", "centered", "aligned",
		"blue", "grey", "gray", "shadow", "rounded", "css", "style", "styling", "theme", "hover", "px", "top", "bottom":
		return "style"
	case "server", "servers", "docker", "container", "containers", "prod", "production", "staging", "npm", "pnpm", "yarn",
		"pip", "vercel", "release", "version", "deployment", "dependencies", "port", "localhost":
		return "operations"
	case "status", "progress", "remaining", "left", "pending", "latest", "current", "available":
		return "progress"
	case "file", "files", "folder", "directory", "dir":
		return "file"
	case "still", "again", "anymore":
		return "still"
	case "if", "when", "unless":
		return "if"
	case "currently", "already", "existing", "anywhere", "other", "else", "places", "used", "defined":
		return "extant"
	}
	return ""
}

// classOf returns the one class that best stands for a word.
func classOf(word string) class { return cmp.Or(functionClass(word), topic(word), verbClass(word)) }

// ending returns the inflection of an English word, or "". Past tenses tell of
// something that happened, and present ones describe code.
func ending(word string) class {
	for _, end := range [...]string{"ed", "ing", "ly", "s"} {
		if len(word) > 4 && strings.HasSuffix(word, end) {
			return class(end)
		}
	}
	return ""
}
