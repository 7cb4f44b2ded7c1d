package intent

import (
	"strings"
	"sync"
)

// A role is the part that a word plays in stating the stakes.
type role string

// The roles that tell of harm. The last two do so when they are denied.
const (
	incident role = "incident"
	down     role = "down"
	broken   role = "broken"
	breach   role = "breach"
	loss     role = "loss"
	mishap   role = "mishap" // what may as well have been meant: "deleted"
	entering role = "entering"
	working  role = "working"
)

// The roles that tell what a harm reaches.
const (
	live      role = "live"
	customers role = "customers"
	everyone  role = "everyone"
	users     role = "users"
	service   role = "service"
	system    role = "system"
	asset     role = "asset"
	many      role = "many"
	ongoing   role = "ongoing"
	ours      role = "ours"
)

// The roles in [demands].
const (
	care       role = "care"
	thinking   role = "thinking"
	digging    role = "digging"
	depth      role = "depth"
	throughout role = "throughout"
	utmost     role = "utmost"
	pains      role = "pains"
	certainty  role = "certainty"
	haste      role = "haste"
	urgency    role = "urgency"
	peril      role = "peril"
	theWork    role = "the work"
	gravity    role = "gravity"
	concern    role = "concern"
	blunder    role = "blunder"
)

// roleOf returns the role of a folded word, or "".
func roleOf(word string) role {
	switch word {
	case "outage", "incident", "emergency", "sev", "sev0", "sev1", "sev2", "p0", "paged", "pagerduty",
		"firefighting", "breach", "ransomware":
		return incident
	case "down", "offline", "unreachable", "unresponsive", "unavailable", "inaccessible", "unusable", "dead", "melting",
		"hosed", "crashlooping", "panne":
		return down
	case "broken", "broke", "failing", "fail", "fails", "failed", "failures", "crashing", "crashed", "crashes", "crash",
		"erroring", "errors", "throwing", "timeouts", "hanging", "hung", "stuck", "frozen", "stalled", "halted", "halt",
		"rejected", "rejecting", "refusing", "declined", "bouncing", "degraded", "blank", "killed", "died", "tanked",
		"busted", "borked", "bricked", "flapping", "overloaded", "spiking", "oom", "expired", "affected", "impacted",
		"affecting", "impacting", "500ing", "500s", "502s", "503s", "504s", "5xx", "outages", "breaking", "crawling",
		"saturated", "maxed", "exhausted", "backlogged", "deadlocked", "deadlocking", "looping", "restarting", "dying",
		"flooded", "exploding", "404s", "401s", "403s":
		return broken
	case "hacked", "breached", "compromised", "hijacked", "pwned", "exploited", "exploiting", "attacker", "attackers",
		"hacker", "hackers", "intruder", "stolen", "stealing":
		return breach
	case "losing", "lost", "loss", "corrupting", "corrupted", "corrupt", "corruption", "wiped", "wiping", "nuked",
		"destroyed", "destroying", "bleeding", "hemorrhaging", "haemorrhaging", "burning", "draining", "vanishing",
		"vanished", "disappearing", "costing", "overcharged", "overcharging", "leaked", "leaking", "deleting", "dropping",
		"overwriting", "erasing", "eating", "exposing", "accidentally":
		return loss
	case "deleted", "dropped", "overwritten", "truncated", "erased", "exposed", "leak", "gone", "missing":
		return mishap
	case "login", "access", "reach", "connect", "pay", "buy", "purchase", "book":
		return entering
	case "work", "works", "working", "respond", "responding", "load", "loads", "loading", "open", "start", "starting",
		"serving", "processing", "processed", "saved", "sent", "delivered", "paid", "receiving", "take", "taking", "accept",
		"accepting", "boot", "launch", "render", "sync", "syncing", "send", "sending", "submit", "save", "running",
		"reachable", "available", "healthy":
		return working

	case "prod", "prods", "production", "live":
		return live
	case "customers", "subscribers", "merchants", "tenants", "patients", "buyers", "shoppers":
		return customers
	case "everyone", "everybody", "anyone", "anybody", "nobody", "nobodys", "worldwide", "globally", "thousands",
		"millions":
		return everyone
	case "users", "user", "customer", "client", "clients", "people", "peoples", "visitors", "players", "someone":
		return users
	case "site", "sites", "website", "platform", "storefront", "shop", "payment", "payments", "billing", "payroll",
		"checkout", "payouts", "logins", "signups", "traffic", "region", "regions", "store", "homepage", "webshop",
		"portal":
		return service
	case "app", "api", "service", "services", "server", "servers", "database", "db", "cluster", "system", "backend",
		"gateway", "pods", "primary", "everything":
		return system
	case "data", "records", "money", "revenue", "orders", "sales", "dollars", "transactions", "invoices", "account",
		"accounts", "backups", "credentials", "passwords", "key", "keys", "secrets", "pii", "emails", "files", "uploads",
		"balances", "funds", "cards", "tokens", "information":
		return asset
	case "all", "every", "whole", "entire", "half", "hundreds", "real", "paying":
		return many
	case "ongoing", "active", "actively", "being", "minute":
		return ongoing
	case "we", "weve", "our", "us":
		return ours

	case "careful", "carefully", "thorough", "thoroughly", "rigorous", "rigorously", "rigor", "rigour", "meticulous",
		"meticulously", "exhaustively", "cautious", "cautiously", "caution", "paranoid", "methodical", "methodically",
		"diligent", "diligently", "painstaking", "painstakingly", "scrupulous", "scrupulously":
		return care
	case "think", "thinking", "thought", "reason", "reasoning", "reflect", "consider", "consideration", "analyze",
		"analyse", "ponder", "deliberate", "mull":
		return thinking
	case "dig", "dive", "go", "investigate", "investigation", "analysis", "review", "audit", "examine", "look":
		return digging
	case "hard", "harder", "hardest", "deep", "deeper", "deepest", "deeply", "seriously", "serious", "exhaustive":
		return depth
	case "through", "over", "twice", "properly":
		return throughout
	case "very", "really", "extra", "extreme", "extremely", "super", "absolutely", "utmost", "maximum", "highest",
		"top", "best", "great", "incredibly":
		return utmost
	case "care", "attention", "effort", "scrutiny":
		return pains
	case "sure", "certain":
		return certainty
	case "rush", "hurry", "shortcuts", "skim", "guessing":
		return haste
	case "urgent", "urgently", "asap", "pronto":
		return urgency
	case "catastrophic", "disastrous", "unrecoverable", "stakes":
		return peril
	case "this", "it", "its", "thats", "is":
		return theWork
	case "critical", "crucial", "vital", "irreversible":
		return gravity
	case "important", "risky", "dangerous", "delicate", "sensitive", "priority":
		return concern
	case "screw", "mess", "botch":
		return blunder
	}
	return ""
}

// A stakesIdiom plays a role that its words do not, or none where they would.
type stakesIdiom struct {
	words string
	role  role
}

// idiomsByFirstWord keeps the order of [stakesIdioms].
var idiomsByFirstWord = sync.OnceValue(func() map[string][]stakesIdiom {
	index := make(map[string][]stakesIdiom, len(stakesIdioms))
	for _, idiom := range stakesIdioms {
		first, _, _ := strings.Cut(idiom.words, " ")
		index[first] = append(index[first], idiom)
	}
	return index
})

// Of stakesIdioms, the first that fits is taken.
var stakesIdioms = [...]stakesIdiom{
	{"on fire", down}, {"fell over", down}, {"falling over", down}, {"locked out", down}, {"went dark", down},
	{"at a standstill", down}, {"crash looping", down},
	{"timing out", broken}, {"times out", broken}, {"returning <number>", broken}, {"returns <number>", broken},
	{"getting <number>", broken}, {"getting a <number>", broken}, {"is a <number>", broken}, {"white screen", broken},
	{"error page", broken}, {"error rate", broken}, {"error rates", broken}, {"went sideways", broken},
	{"went wrong", broken}, {"went bad", broken}, {"blew up", broken}, {"blowing up", broken}, {"out of memory", broken},
	{"out of disk", broken}, {"critical bug", broken}, {"critical issue", broken},
	{"under attack", breach}, {"under a ddos", breach}, {"broke into", breach}, {"broken into", breach},
	{"got into", breach}, {"unauthorized access", breach}, {"taken over", breach}, {"other peoples", breach},
	{"other users data", breach}, {"each others", breach},
	{"charged twice", loss}, {"billed twice", loss}, {"double charged", loss}, {"double billed", loss},
	{"double charging", loss}, {"the wrong amount", loss}, {"by mistake", loss}, {"by accident", loss},
	{"to the wrong", mishap},
	{"log in", entering}, {"log into", entering}, {"sign in", entering}, {"sign up", entering}, {"get in", entering},
	{"check out", entering}, {"place orders", entering}, {"going through", entering}, {"go through", entering},
	{"coming through", entering},
	{"every customer", customers}, {"every user", customers}, {"all users", customers}, {"all our users", customers},
	{"real users", customers}, {"paying users", customers},
	{"no one", everyone}, {"across the board", everyone},
	{"right now", ongoing}, {"as we speak", ongoing},
	{"take your time", care}, {"take the time", care}, {"all the time you", care}, {"as much time as", care},
	{"as long as you need", care}, {"as long as it takes", care}, {"with care", care}, {"triple check", care},
	{"spare no effort", care}, {"full attention", care}, {"close attention to", care}, {"lot of thought", care},
	{"real thought", care}, {"some thought", care}, {"<number> sure", care}, {"no stone unturned", care},
	{"tooth comb", care}, {"toothed comb", care}, {"every angle", care}, {"get this right", care}, {"get it right", care},
	{"correctness matters", care}, {"correctness over", care},
	{"in depth", depth},
	{"step by step", throughout},
	{"cut corners", haste}, {"cut any corners", haste},
	{"top priority", urgency}, {"drop everything", urgency}, {"all hands", urgency}, {"time critical", urgency},
	{"time sensitive", urgency}, {"fixed immediately", urgency}, {"as soon as possible", urgency},
	{"every minute counts", urgency},
	{"mission critical", peril}, {"safety critical", peril}, {"business critical", peril}, {"security critical", peril},
	{"at stake", peril}, {"riding on", peril}, {"lives depend", peril}, {"one shot at", peril}, {"one chance", peril},
	{"no backup", peril}, {"no backups", peril}, {"no going back", peril}, {"no way back", peril},
	{"has to be right", peril}, {"must be right", peril}, {"has to be perfect", peril}, {"must be perfect", peril},
	{"must be flawless", peril},
	{"get this wrong", blunder}, {"get it wrong", blunder}, {"go wrong", blunder}, {"room for error", blunder},
	{"room for mistakes", blunder}, {"margin for error", blunder}, {"afford a mistake", blunder},
	{"afford mistakes", blunder}, {"afford any", blunder}, {"afford another", blunder}, {"afford for", blunder},
	{"afford downtime", blunder}, {"afford to get", blunder}, {"afford to lose", blunder}, {"afford to break", blunder},
	{"afford to be", blunder}, {"be undone", blunder}, {"be rolled back", blunder},
	{"git checkout", ""}, {"hard code", ""}, {"hard coding", ""}, {"hard coded", ""}, {"hard reset", ""}, {"i think", ""},
	{"at all", ""}, {"no rush", ""}, {"no hurry", ""}, {"take care of", ""}, {"stakes are low", ""},
}

// supposes reports whether a word makes what follows it a condition or an aim.
func supposes(word string) bool {
	switch word {
	case "if", "when", "whenever", "unless", "whether", "case", "until", "suppose", "imagine", "pretend", "assume",
		"simulate", "simulates", "simulating", "avoid", "prevent", "prevents", "ensure", "hypothetically":
		return true
	}
	return false
}

// isElsewhere reports whether a word puts a harm in the past, in the future or on a
// machine that no customer uses.
func isElsewhere(word string) bool {
	switch word {
	case "was", "were", "had", "yesterday", "ago", "earlier", "week", "month", "year", "resolved", "recovered", "fixed",
		"postmortem", "would", "could", "might", "may", "should", "shouldnt", "will", "want", "once", "during",
		"staging", "dev", "local", "locally", "localhost", "preview", "sandbox", "test", "tests", "e2e", "mock",
		"ci", "laptop", "machine", "fake":
		return true
	}
	return false
}

// endsName reports whether a word makes a name of the one before it, as in "outage alert".
func endsName(word string) bool {
	switch word {
	case "alert", "alerts", "message", "runbook", "template", "report", "keyword", "mode", "handler", "flag", "field",
		"button", "tag", "path", "level", "list", "filter", "model", "type", "contact", "procedure", "response",
		"migration", "config", "script", "dockerfile", "url", "ready", "reload", "endpoint", "code", "support", "tickets":
		return true
	}
	return false
}

// mends reports whether a verb asks to put something right, and so says that it is wrong.
func mends(verb string) bool {
	switch verb {
	case "fix", "restore", "recover", "rollback", "revert", "stop", "help", "mitigate", "bring", "debug", "investigate",
		"diagnose", "troubleshoot":
		return true
	}
	return false
}
