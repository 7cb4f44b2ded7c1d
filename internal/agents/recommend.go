package agents

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/router/embed/words"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// A role is a kind of agent that is recommended when no real one fits.
type role struct {
	name   string
	phases []routing.Phase
	cues   string // words that call for the role
	topics string // words that make it worth a thought, beside whoever does the work
}

// roles starts with the one that takes whatever no other does.
var roles = []role{
	{name: "coder", phases: []routing.Phase{routing.Implement, routing.Mechanical}, cues: "implement refactor rename"},
	{
		name: "security-auditor",
		cues: "security secure vulnerability vulnerable injection xss csrf cve exploit owasp pentest",
		topics: "auth authentication authenticate authorization authorisation authorize oauth oauth2 oidc saml sso " +
			"jwt login password credential secret permission rbac mfa 2fa encrypt encryption crypto tls certificate " +
			"sanitize cors",
	},
	{
		name:   "debugger",
		phases: []routing.Phase{routing.Reflect},
		cues:   "debug bug crash panic failing flaky broken error leak hang",
	},
	{name: "tester", phases: []routing.Phase{routing.Verify}, cues: "test coverage e2e fixture"},
	{name: "reviewer", phases: []routing.Phase{routing.Judge}, cues: "review critique"},
	{name: "documenter", phases: []routing.Phase{routing.Write}, cues: "document docs readme changelog docstring"},
	{
		name:   "planner",
		phases: []routing.Phase{routing.Plan, routing.Orchestrate},
		cues:   "plan design architecture roadmap",
	},
	{name: "researcher", phases: []routing.Phase{routing.Explore}, cues: "research compare survey"},
}

// filler is in most descriptions, and tells no agent from another.
var filler = []string{
	"use", "used", "agent", "code", "task", "file", "user", "need", "work", "help",
	"expert", "specialist", "proactively", "example", "new", "add", "make",
}

const (
	// fits is the score from which a real agent is preferred to a role. For a task
	// of four words, two words of a description reach it, or one of a name, or two
	// successes on that very task.
	fits = 0.45

	// Long descriptions go on to examples, which share words with anything.
	maxDescription = 400
	maxChoices     = 4
)

// An Outcome is how an agent did on a similar task.
type Outcome struct {
	Agent      string
	Similarity float64
	Succeeded  bool
}

// A Choice is an agent that could take a task.
type Choice struct {
	Agent  string  `json:"agent"`
	Score  float64 `json:"score"` // from 0 to 1; it ranks, and is not a probability
	Reason string  `json:"reason"`
	Path   string  `json:"path,omitempty"` // its file; empty for a general role
}

// Recommend ranks agents for a task, best first: the real ones that fit, and then
// general roles. It always gives at least one.
func Recommend(task string, phase routing.Phase, own []Agent, past []Outcome) []Choice {
	asked := stems(task)
	var general, fitting []Choice
	for _, r := range roles {
		if c := r.rate(asked, phase).weigh(past); c.Score > 0 || len(general) == 0 {
			general = append(general, c)
		}
	}
	rank(general)
	general = append(general, advisers(asked, general)...)

	// The best role's name counts as said, so that "look over my diff" finds an
	// agent called code-reviewer.
	asked = append(asked, stems(general[0].Agent)...)
	for _, a := range own {
		if c := a.rate(asked).weigh(past); c.Score >= fits {
			fitting = append(fitting, c)
		}
	}
	rank(fitting)

	general = slices.DeleteFunc(general, func(g Choice) bool {
		return slices.ContainsFunc(fitting, func(c Choice) bool { return c.Agent == g.Agent })
	})
	all := slices.Concat(fitting, general)
	return all[:min(len(all), maxChoices)]
}

// advisers returns the roles whose field a task touches, apart from those that are
// chosen already. They come last: OAuth is a coder's work, and worth an audit.
func advisers(asked []string, chosen []Choice) []Choice {
	var found []Choice
	for _, r := range roles {
		isChosen := slices.ContainsFunc(chosen, func(c Choice) bool { return c.Agent == r.name })
		if !isChosen && shared(asked, stems(r.topics)) > 0 {
			found = append(found, Choice{Agent: r.name, Reason: "the task touches its field"})
		}
	}
	return found
}

// ForFile returns the agent for a change to a file, given words that describe the
// file. Those name its subject, not the work: errors.go needs no debugger.
func ForFile(about string, isTest bool, phase routing.Phase, own []Agent) string {
	best := Choice{Agent: "coder"}
	if isTest {
		best.Agent = "tester"
	} else if phase == routing.Write {
		best.Agent = "documenter"
	}
	asked := stems(about + " " + best.Agent)
	for _, a := range own {
		if c := a.rate(asked); c.Score >= fits && c.Score > best.Score {
			best = c
		}
	}
	return best.Agent
}

// ParseNames reads a list of real agents and general roles, with commas between.
func ParseNames(list string, own []Agent) (names []string, err error) {
	var known []string
	for _, a := range own {
		known = append(known, a.Name)
	}
	for _, r := range roles {
		known = append(known, r.name)
	}
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		if i < 0 {
			return nil, fmt.Errorf("there is no agent called %q", name)
		}
		names = append(names, known[i])
	}
	return names, nil
}

// Prefer puts first the best choice among the names, or else the first name.
func Prefer(choices []Choice, names []string) []Choice {
	if len(names) == 0 {
		return choices
	}
	i := slices.IndexFunc(choices, func(c Choice) bool { return slices.Contains(names, c.Agent) })
	if i < 0 {
		return slices.Insert(choices, 0, Choice{Agent: names[0], Reason: "you prefer it"})
	}
	first := choices[i]
	first.Reason = "you prefer it; " + first.Reason
	return slices.Concat([]Choice{first}, choices[:i], choices[i+1:])
}

func rank(choices []Choice) {
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Score, a.Score) })
}

// rate lets one cue (0.45) just outweigh the phase (0.4): writing tests is
// implementation, and still a tester's work. Each further sign closes that share
// of the gap to 1.
func (r role) rate(asked []string, phase routing.Phase) Choice {
	var reasons []string
	doubt := 1.0
	if slices.Contains(r.phases, phase) {
		doubt *= 1 - 0.4
		reasons = append(reasons, fmt.Sprintf("the phase is %s", phase))
	}
	if cues := shared(asked, stems(r.cues)); cues > 0 {
		doubt *= math.Pow(1-0.45, float64(cues))
		reasons = append(reasons, "the task's words call for it")
	}
	if r.phases == nil {
		doubt *= doubt // a role that no phase speaks for has only its cues
	}
	reason := cmp.Or(strings.Join(reasons, "; "), "it takes general work")
	return Choice{Agent: r.name, Score: 1 - doubt, Reason: reason}
}

// rate counts the task's words in the agent's description, and those in its name
// twice. A longer task needs more of them.
func (a Agent) rate(asked []string) Choice {
	name := stems(a.Name)
	described := append(stems(textio.Clip(a.Description, maxDescription)), name...)
	hits := float64(shared(asked, name) + shared(asked, described))
	c := Choice{Agent: a.Name, Path: a.Path, Score: hits / (hits + 1 + math.Sqrt(float64(len(asked)))/2)}
	if hits > 0 {
		c.Reason = "its description fits the task"
	}
	return c
}

// weigh moves a score by the agent's record on similar tasks.
func (c Choice) weigh(past []Outcome) Choice {
	var net, weight float64
	successes, tries := 0, 0
	for _, o := range past {
		if o.Agent != c.Agent {
			continue
		}
		tries++
		weight += o.Similarity
		if o.Succeeded {
			successes++
			net += o.Similarity
		} else {
			net -= o.Similarity
		}
	}
	if tries > 0 {
		c.Score = min(max(c.Score+0.8*net/(weight+1), 0), 1)
		record := fmt.Sprintf("it succeeded at %d of %d similar tasks", successes, tries)
		c.Reason = strings.TrimPrefix(c.Reason+"; "+record, "; ")
	}
	c.Score = math.Round(c.Score*100) / 100
	return c
}

// stems returns the distinct stems of the words in text that carry meaning.
func stems(text string) []string {
	var all []string
	for token := range words.Scan(text) {
		if token.Kind == words.Mark || token.Kind == words.Number {
			continue
		}
		for word := range words.Parts(token.Raw) {
			if !words.IsStop(word) && !slices.Contains(filler, word) {
				all = append(all, words.Stem(word))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// shared counts the stems of a that b has too.
func shared(a, b []string) (n int) {
	for i, x := range a {
		akin := func(y string) bool { return x == y || doer(x, y) || doer(y, x) }
		if !slices.ContainsFunc(a[:i], akin) && slices.ContainsFunc(b, akin) {
			n++
		}
	}
	return n
}

// doer reports whether noun names one who does verb: test and tester, debug and debugger.
func doer(verb, noun string) bool {
	ending, ok := strings.CutPrefix(noun, verb)
	return ok && len(verb) >= 4 && len(ending) <= 3 && (strings.HasSuffix(ending, "er") || ending == "or")
}
