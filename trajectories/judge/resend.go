package judge

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/router/internal/shellargs"
	"example.com/router/trajectories"
)

// ResendWindow is how soon after a sub-agent ends the same task must be sent
// again to count as a retry.
const ResendWindow = 15 * time.Minute

// A Fingerprint stands for the words of a task, and gives none of them away.
type Fingerprint string

// FingerprintOf returns a task's fingerprint. Letter case, punctuation and
// spacing make no difference to it.
func FingerprintOf(task string) Fingerprint { return fingerprint(wordsOf(task)) }

// RepeatedBy reports whether task is the fingerprinted one again, as it was or
// with something added before or after it. Tasks that merely look alike are
// not: a fan-out differs in one word.
func (f Fingerprint) RepeatedBy(task string) bool {
	const fewestToExtend = 5
	count, _, _ := strings.Cut(string(f), ":")
	n, err := strconv.Atoi(count)
	words := wordsOf(task)
	if err != nil || n <= 0 || n > len(words) || n < len(words) && n < fewestToExtend {
		return false
	}
	return f == fingerprint(words[:n]) || f == fingerprint(words[len(words)-n:])
}

func wordsOf(task string) []string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }
	return strings.FieldsFunc(strings.ToLower(task), isGap)
}

func fingerprint(words []string) Fingerprint {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(words, " ")))
	return Fingerprint(fmt.Sprintf("%d:%x", len(words), h.Sum64()))
}

// An Errand is a task that was given to a sub-agent. It holds no text.
type Errand struct {
	Agent  string      `json:"agent,omitempty"` // the type of the sub-agent
	Task   Fingerprint `json:"task,omitempty"`
	Ending Ending      `json:"ending,omitempty"`
	Ended  time.Time   `json:"ended,omitzero"`
}

// RetriedBy reports whether a task that goes to a sub-agent is another attempt at
// the errand. Twins that run side by side are no retry, and nor is a chore that
// is worth doing again after each change, unless it comes with a complaint.
//
// An errand is forgotten when the main loop turns to new work.
func (e Errand) RetriedBy(agent, task string, now time.Time) bool {
	return e.retriedBy(agent, task, FingerprintOf(task), now)
}

func (e Errand) retriedBy(agent, task string, whole Fingerprint, now time.Time) bool {
	pause := now.Sub(e.Ended)
	if e.Ending != Answered || e.Agent != agent || e.Task == "" || pause < 0 || pause > ResendWindow {
		return false
	}
	if e.Task == whole {
		return !isChore(task)
	}
	return e.Task.RepeatedBy(task) && (!isChore(task) || complains(task))
}

// isChore reports whether a task's first verb asks to run, check or review something.
func isChore(task string) bool {
	const (
		opening = 12 // words
		chores  = "run rerun execute check recheck verify validate test retest review audit lint build compile format " +
			"commit push poll monitor watch benchmark reviewer reviewing"
		work = "fix implement add write find search locate explain investigate debug refactor design create update make"
	)
	said := wordsOf(task)
	for _, word := range said[:min(len(said), opening)] {
		if shellargs.Listed(chores, word) || shellargs.Listed(work, word) {
			return shellargs.Listed(chores, word)
		}
	}
	return false
}

// complains reports whether a task tells a sub-agent that the last one fell short.
func complains(task string) bool {
	return phrasesOf(wordsOf(task)).has(
		"you missed", "you forgot", "look harder", "previous attempt", "last attempt", "previous agent",
	)
}

// LinkResends finds the sub-agents of one session whose task was tried again. It
// gives each a failure, and makes the next its retry. newWork is when each turn of
// the main loop began that was no retry. It sorts agents by time.
func LinkResends(agents []*trajectories.Trajectory, newWork []time.Time) {
	slices.SortFunc(agents, func(a, b *trajectories.Trajectory) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
	})
	for i, later := range agents {
		for _, earlier := range slices.Backward(agents[:i]) {
			between := func(began time.Time) bool { return began.After(earlier.Time) && !began.After(later.Time) }
			if slices.ContainsFunc(newWork, between) {
				break
			}
			if errandOf(earlier).retriedBy(later.Agent, later.Task, Fingerprint(later.Fingerprint), later.Time) {
				resent := failure(trajectories.SignResent, "the same task was sent to another sub-agent")
				earlier.Verdict = Revise(earlier.Verdict, resent)
				later.Retries = earlier.ID
				later.Failed = AddFailed(earlier.Failed, earlier.Route)
				break
			}
		}
	}
}

func errandOf(t *trajectories.Trajectory) Errand {
	e := Errand{Agent: t.Agent, Task: Fingerprint(t.Fingerprint), Ending: Answered}
	e.Ended = t.Time.Add(time.Duration(t.Duration) * time.Millisecond)
	stopped := t.Verdict.Sign == trajectories.SignInterrupt || t.Verdict.Sign == trajectories.SignRejection
	if stopped || t.Verdict.CutShort() {
		e.Ending = Unfinished
	}
	return e
}
