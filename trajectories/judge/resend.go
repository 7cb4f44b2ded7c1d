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

	"example.com/router/routing"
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
	return strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
}

func fingerprint(words []string) Fingerprint {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(words, " ")))
	return Fingerprint(fmt.Sprintf("%d:%x", len(words), h.Sum64()))
}

// LinkResends finds the sub-agents of one session whose task was sent again. It
// gives each a failure, and makes the next its retry. It sorts agents by time.
func LinkResends(agents []*trajectories.Trajectory) {
	slices.SortFunc(agents, func(a, b *trajectories.Trajectory) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
	})
	for i, later := range agents {
		for _, earlier := range slices.Backward(agents[:i]) {
			if resent(earlier, later) {
				earlier.Verdict = Revise(earlier.Verdict, failure(trajectories.SignResent, "the same task was sent to another sub-agent"))
				later.Retries, later.Failed = earlier.ID, FailedAfter(*earlier)
				break
			}
		}
	}
}

// resent reports whether later is earlier's task, sent to another sub-agent of
// its type once it had ended. Twins that run side by side are no retry.
func resent(earlier, later *trajectories.Trajectory) bool {
	pause := later.Time.Sub(earlier.Time) - time.Duration(earlier.Duration)*time.Millisecond
	ended := earlier.Verdict.Reason != reasonAPIError && earlier.Verdict.Reason != reasonUnfinished
	return ended && pause >= 0 && pause <= ResendWindow && earlier.ID != later.ID && earlier.Agent == later.Agent && earlier.Fingerprint != "" &&
		(earlier.Fingerprint == later.Fingerprint || Fingerprint(earlier.Fingerprint).RepeatedBy(later.Task))
}

// FailedAfter returns the routes that have failed at a task once attempt has
// too, oldest first.
func FailedAfter(attempt trajectories.Trajectory) []routing.Route {
	const kept = 8
	failed := append(slices.Clone(attempt.Failed), attempt.Route)
	return failed[max(0, len(failed)-kept):]
}
