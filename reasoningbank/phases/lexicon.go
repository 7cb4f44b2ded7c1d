package phases

import "example.com/router/routing"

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
		"rethink", "redesign", "weigh", "scope", "estimate", "prioritize", "prioritise", "think", "consider", "decide", "talk",
		"planifie", "planifier", "concois", "concevoir", "proposer", "reflechis", "reflechissons", "reflechir", "discutons",
		"decoupe", "imagine", "suggere", "disena", "planifica", "propon", "plane", "entwirf", "спроектируй", "предложи":
		return plans
	case "debug", "investigate", "diagnose", "troubleshoot", "explain", "figure", "dig", "trace", "analyze", "analyse",
		"understand", "reason", "bisect", "profile", "clarify", "elaborate", "walk", "reproduce",
		"debogue", "deboguer", "explique", "expliquer", "expliquez", "diagnostique", "enquete", "analyser", "comprendre",
		"explica", "depura", "investiga", "erklare", "spiega", "объясни", "разберись":
		return reflects
	case "review", "audit", "assess", "evaluate", "critique", "vet", "triage", "rate", "judge", "scrutinize", "rereview",
		"relis", "relire", "relisez", "audite", "auditer", "evalue", "evaluer", "revisa", "revisar", "bewerte":
		return judges
	case "implement", "fix", "refactor", "extract", "handle", "support", "migrate", "port", "convert", "wire", "hook",
		"optimize", "optimise", "simplify", "inline", "replace", "use", "reuse", "introduce", "extend", "expose", "allow",
		"prevent", "hide", "display", "return", "pass", "wrap", "store", "cache", "enable", "disable", "configure", "scaffold",
		"split", "dedupe", "deduplicate", "consolidate", "unify", "combine", "rework", "restructure", "patch", "repair",
		"address", "tackle", "apply", "integrate", "mock", "stub", "guard", "limit", "filter", "sort", "throw", "catch",
		"parse", "render", "increase", "decrease", "reduce", "avoid", "enforce", "harden", "upgrade", "solve", "cover",
		"call", "emit", "truncate", "parallelize", "encapsulate", "centralize", "persist", "assert", "setup", "ignore",
		"implemente", "implementer", "implementez", "corrige", "corriger", "corrigez", "repare", "reparer", "refactorise",
		"refactoriser", "remplace", "remplacer", "utilise", "utiliser", "gere", "gerer", "extrais", "extraire", "optimiser",
		"simplifie", "simplifier", "migre", "migrer", "applique", "appliquer", "rends", "rendre", "developpe", "empeche",
		"arregla", "implementa", "corrija", "behebe", "implementiere", "correggi", "исправь", "реализуй":
		return implements
	case "document", "summarize", "summarise", "reword", "rephrase", "proofread", "translate", "draft", "mention", "reply",
		"respond", "comment", "shorten", "note",
		"documente", "documenter", "redige", "rediger", "redigez", "resumer", "reformule", "reformuler", "traduis",
		"traduire", "commente", "reponds", "documenta", "dokumentiere":
		return documents
	case "find", "search", "grep", "locate", "list", "show", "read", "explore", "scan", "count", "browse", "research",
		"tell", "remind", "lookup", "identify", "describe",
		"trouve", "trouver", "cherche", "chercher", "liste", "lister", "montre", "montrer", "lis", "lire", "dis", "dire",
		"busca", "muestra", "muestrame", "encuentra", "zeig", "zeige", "finde", "trova", "найди", "покажи":
		return explores
	case "test", "verify", "confirm", "validate", "lint", "typecheck", "compile", "rerun", "retest", "benchmark",
		"teste", "tester", "verifie", "verifier", "verifiez", "verifica", "prueba", "проверь":
		return verifies
	case "commit", "push", "pull", "rebase", "merge", "squash", "amend", "stash", "stage", "unstage", "checkout", "cherry",
		"tag", "bump", "rename", "format", "reformat", "install", "reinstall", "uninstall", "deploy", "publish", "restart",
		"kill", "revert", "undo", "reset", "discard", "regenerate", "ship", "close", "mark", "assign", "git", "download",
		"commite", "committe", "commiter", "pousse", "pousser", "renomme", "renommer", "formate", "formater", "installe",
		"installer", "fusionne", "fusionner", "annule", "annuler", "redemarre", "deploie", "renombra", "закоммить":
		return rote
	case "continue", "proceed", "go", "carry", "resume", "retry", "wait", "skip", "leave", "vas", "allez", "poursuis", "continuer":
		return proceeds
	case "add", "create", "write", "rewrite", "update", "change", "modify", "edit", "adjust", "tweak", "improve", "make",
		"build", "generate", "put", "include", "set", "polish", "revise", "insert", "append", "turn", "keep", "save",
		"resolve", "finish", "complete", "ensure", "print", "log", "send", "correct", "expand", "prepare",
		"ajoute", "ajouter", "ajoutez", "rajoute", "cree", "creer", "creez", "ecris", "ecrire", "ecrivez", "reecris",
		"mets", "mettre", "mettez", "modifie", "modifier", "changer", "ameliore", "ameliorer", "genere", "garde", "affiche",
		"afficher", "anade", "agrega", "crea", "escribe", "actualiza", "adicione", "crie", "atualize", "fuge", "erstelle",
		"schreibe", "aggiungi", "aggiorna", "добавь", "напиши", "обнови", "создай":
		return alters
	case "remove", "delete", "drop", "move", "copy", "clean", "cleanup", "clear", "strip", "switch", "restore", "open", "swap",
		"supprime", "supprimer", "enleve", "enlever", "retire", "deplace", "deplacer", "copie", "nettoie", "ouvre",
		"elimina", "borra", "losche", "удали":
		return shifts
	case "check", "look", "see", "inspect", "examine", "compare", "regarde", "regarder", "mira", "prufe", "посмотри":
		return inspects
	case "run", "execute", "start", "launch", "try", "lance", "lancer", "lancez", "relance", "relancer", "executer", "essaie",
		"ejecuta", "rode", "esegui", "запусти":
		return runs
	case "do", "give", "get", "take", "fais", "faire", "faites", "donne", "donner", "haz", "faca", "mach", "fai", "сделай":
		return does
	}
	return ""
}

// functionClass returns the class of a folded word that shapes a sentence, or "".
func functionClass(word string) class {
	switch word {
	case "yes", "yeah", "yep", "yup", "yea", "ya", "y", "sure", "ok", "okay", "k", "alright", "great", "good", "nice", "cool",
		"perfect", "awesome", "excellent", "fine", "thanks", "thank", "thx", "ty", "cheers", "agreed", "lgtm", "exactly",
		"right", "no", "nope", "nah", "oui", "ouais", "non", "merci", "super", "parfait", "bien", "bon", "accord",
		"vale", "gracias", "sim", "ja", "danke", "да":
		return assent
	case "please", "pls", "plz", "hmm", "hm", "hmmm", "ah", "oh", "uh", "um", "well", "actually", "now", "just", "maybe",
		"perhaps", "next", "finally", "sorry", "hey", "btw", "anyway", "quickly", "simply", "probably", "really", "question",
		"q", "kindly", "definitely", "completely", "double", "stp", "svp", "maintenant", "bref", "juste", "plutot", "bitte":
		return filler
	case "and", "but", "so", "then", "also", "or", "et", "mais", "puis", "ensuite", "donc", "alors", "aussi":
		return conjunction
	case "option", "first", "second", "third", "last", "latter", "former", "both", "either", "b", "one", "two", "three",
		"premiere", "premier", "deuxieme", "seconde", "deux":
		return choice
	case "why", "whys", "what", "whats", "where", "wheres", "which", "who", "how", "hows", "when",
		"pourquoi", "quoi", "quel", "quelle", "quels", "quelles", "ou", "combien", "qu", "que", "qui",
		"donde", "cual", "como", "onde", "warum", "wo", "wie", "perche", "dove", "почему", "где", "как":
		return questioning
	case "is", "are", "was", "were", "do", "does", "did", "has", "have", "est", "sont":
		return auxiliary
	case "can", "could", "would", "will", "should", "shall", "might", "must", "may",
		"peut", "peux", "pourrait", "devrait", "doit", "faut", "faudrait", "serait":
		return modal
	case "isnt", "arent", "wasnt", "werent", "dont", "doesnt", "didnt", "hasnt", "havent", "cant", "cannot", "couldnt",
		"wouldnt", "wont", "shouldnt", "not", "never", "nothing", "pas", "jamais", "rien":
		return negated
	case "i", "im", "ive", "id", "we", "weve", "you", "it", "they", "there", "theres", "je", "j", "tu", "il", "nous", "vous":
		return subject
	case "the", "a", "an", "this", "that", "these", "those", "my", "our", "your", "some", "all", "any",
		"le", "la", "les", "l", "un", "une", "des", "ce", "cet", "cette", "ces", "mon", "ma", "mes":
		return determiner
	}
	return ""
}

// topic returns the sort of thing that a folded word speaks of, or "".
func topic(word string) class {
	switch word {
	case "readme", "doc", "docs", "documentation", "changelog", "docstring", "docstrings", "jsdoc", "godoc", "guide",
		"tutorial", "summary", "description", "paragraph", "section", "wording", "notes", "markdown", "md", "adr", "blog",
		"announcement", "document", "prose", "writeup", "wiki", "typo", "typos", "grammar", "paragraphe", "documentacion":
		return "prose"
	case "comment", "comments", "commentaire", "commentaires":
		return "comment"
	case "test", "tests", "suite", "spec", "specs", "lint", "linter", "ci", "build", "checks", "e2e", "coverage", "pytest", "jest":
		return "check"
	case "commit", "commits", "branch", "branches", "main", "master", "origin", "upstream", "remote", "tag", "worktree", "branche":
		return "git"
	case "pr", "prs", "mr", "diff", "changes", "patch", "changements", "modifications":
		return "change"
	case "review", "reviewer", "reviews", "feedback", "findings", "finding", "audit", "valid", "legit", "concerns", "revue", "avis":
		return "review"
	case "ticket", "tickets", "issue", "jira":
		return "ticket"
	case "error", "errors", "fail", "fails", "failed", "failing", "failure", "failures", "crash", "crashes", "crashed", "panic",
		"fatal", "exception", "traceback", "broken", "broke", "breaks", "bug", "hangs", "stuck", "wrong", "weird", "strange",
		"odd", "unexpected", "flaky", "flake", "flakes", "problem", "denied", "unable", "invalid", "undefined",
		"erreur", "erreurs", "echoue", "echec", "plante", "bogue", "bizarre", "probleme", "falla", "fehler", "ошибка":
		return "fault"
	case "why", "cause", "causes", "caused", "causing", "reason", "because", "happen", "happens", "happened", "happening",
		"mean", "means", "related", "affect", "matter", "expected", "supposed", "pourquoi", "raison":
		return "cause"
	case "plan", "design", "approach", "approaches", "options", "alternative", "alternatives", "architecture", "tradeoffs",
		"tradeoff", "pros", "cons", "idea", "ideas", "proposal", "roadmap", "effort", "thoughts", "ways", "solution",
		"solutions", "approche", "strategie", "idee", "idees", "conception", "avantages":
		return "design"
	case "better", "best", "simpler", "cleaner", "cleanest", "easier", "worth", "sense", "versus", "vs", "mieux", "meilleure":
		return "better"
	case "think", "thinking", "wonder", "wondering", "feel", "guess", "suspect", "thought", "believe", "unsure", "confused",
		"pense", "penses", "crois", "demande":
		return "thought"
	case "want", "need", "needs", "like", "prefer", "rather", "instead", "veux", "voudrais", "aimerais", "besoin":
		return "wish"
	case "function", "functions", "method", "methods", "class", "struct", "interface", "type", "field", "variable", "helper",
		"handler", "endpoint", "component", "module", "package", "flag", "parameter", "argument", "constant", "button",
		"logic", "feature", "script", "fonction", "methode", "composant", "bouton", "champ":
		return "code"
	case "file", "files", "folder", "directory", "dir", "fichier", "fichiers", "dossier":
		return "file"
	case "still", "again", "anymore", "toujours", "encore":
		return "still"
	case "if", "when", "unless", "si", "quand":
		return "if"
	case "currently", "already", "existing", "anywhere", "other", "else", "places", "used", "defined", "deja", "actuellement":
		return "extant"
	}
	return ""
}

// classOf returns the one class that best stands for a word.
func classOf(word string) class {
	if c := functionClass(word); c != "" {
		return c
	}
	if c := topic(word); c != "" {
		return c
	}
	return verbClass(word)
}
