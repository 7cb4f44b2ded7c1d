package embed

// sense returns the idea that a stem shares with its synonyms and translations
// in the vocabulary of programming, or "" if it has none. A generic idea is one
// that tasks on any subject mention.
func sense(stem string) (idea string, generic bool) {
	switch stem {
	case "fix", "repair", "resolv", "solv", "correct", "patch", "address",
		"corrig", "corriger", "repar", "reparer", "stabiliz", "stabilis":
		return "fix", true
	case "add", "creat", "implement", "introduc", "support", "new", "writ", "ajout", "ajouter", "cre", "creer", "ecri":
		return "add", true
	case "updat", "chang", "modif", "edit", "adjust", "tweak", "modifier", "changer":
		return "change", true
	case "bug", "issu", "problem", "defect", "bogu", "souci":
		return "bug", true
	case "cod", "fil", "function", "method", "fichier", "fonction", "use", "using", "work":
		return "code", true
	case "remov", "delet", "drop", "eras", "purg", "supprim", "supprimer", "enlev", "retir":
		return "remove", false
	case "refactor", "restructur", "rework", "reorganiz", "reorganis", "rewrit", "refactoris", "simplif":
		return "refactor", false
	case "migrat", "migration", "port", "convert", "conversion", "switch", "migr", "migrer":
		return "migrate", false
	case "upgrad", "bump":
		return "upgrade", false
	case "find", "locat", "search", "grep", "cherch", "recherch", "trouv":
		return "find", false
	case "review", "audit", "inspect", "asses", "reli", "relir", "revu":
		return "review", false
	case "debug", "diagnos", "investigat", "troubleshoot":
		return "debug", false
	case "test", "spec", "tester":
		return "test", false
	case "flak", "flakines", "intermittent", "unstabl", "instabl", "sporadic", "random", "sometim", "occasional":
		return "flaky", false
	case "fail", "failur", "broken", "break", "echou", "echec", "cas":
		return "fail", false
	case "error", "err", "exception", "erreur":
		return "error", false
	case "crash", "panic", "segfault":
		return "crash", false
	case "hang", "freez", "stuck", "deadlock", "stal":
		return "hang", false
	case "rac", "concurrent", "concurrenc", "paralel", "parallel":
		return "race", false
	case "slow", "fast", "faster", "spe", "speedup", "perf", "performanc", "optimiz", "optimis",
		"latenc", "lent", "rapid", "acceler":
		return "speed", false
	case "login", "signin", "logon", "auth", "authenticat", "authentication", "authentification", "connexion":
		return "login", false
	case "doc", "document", "documentation", "docstr":
		return "docs", false
	case "config", "configur", "configuration", "set", "preferenc", "reglag":
		return "config", false
	case "db", "databas", "bdd":
		return "database", false
	case "dep", "dependenc", "dependanc", "librar", "lib", "bibliothequ":
		return "dependency", false
	case "dir", "director", "folder", "dossier", "repertoir":
		return "folder", false
	case "repo", "repositor", "depot":
		return "repository", false
	case "arg", "argument", "param", "parameter", "parametr":
		return "argument", false
	case "flag", "option":
		return "flag", false
	case "cmd", "command", "subcommand":
		return "command", false
	case "endpoint", "rout", "handler":
		return "endpoint", false
	case "typo", "spel", "misspel", "misspelt", "coquil", "orthograph":
		return "typo", false
	case "pars", "parser", "parseur":
		return "parse", false
	case "paginat", "pagination":
		return "paginate", false
	case "valid", "validat", "validation", "validator":
		return "validate", false
	case "log", "logger", "journal":
		return "log", false
	case "user", "account", "utilisateur", "compt":
		return "user", false
	case "pay", "payment", "bil", "paiement", "facturation":
		return "payment", false
	case "imag", "pictur", "photo", "img":
		return "image", false
	case "mail", "email", "courriel":
		return "mail", false
	case "throtl", "throttl", "ratelimit", "limit", "limiter":
		return "limit", false
	}
	return "", false
}
