package judge

import (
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

// Resent reports whether later is the task of the sub-agent earlier, sent again
// to another of its type after it had ended. If so it returns earlier's verdict.
func Resent(earlier, later trajectories.Trajectory) (trajectories.Verdict, bool) {
	pause := later.Time.Sub(earlier.Time) - time.Duration(earlier.Duration)*time.Millisecond
	if earlier.ID == later.ID || earlier.Agent != later.Agent || earlier.Fingerprint == "" ||
		!later.Time.After(earlier.Time) || pause < 0 || pause > ResendWindow {
		return trajectories.Verdict{}, false
	}
	if earlier.Fingerprint != later.Fingerprint && !Fingerprint(earlier.Fingerprint).RepeatedBy(later.Task) {
		return trajectories.Verdict{}, false
	}
	if earlier.Verdict.Reason == reasonAPIError {
		return trajectories.Verdict{}, false
	}
	return failure(trajectories.SignResent, "the same task was sent to another sub-agent"), true
}

// FailedAfter returns the routes that have failed at a task once attempt has
// too, oldest first.
func FailedAfter(attempt trajectories.Trajectory) []routing.Route {
	const kept = 8
	failed := append(slices.Clone(attempt.Failed), attempt.Route)
	return failed[max(0, len(failed)-kept):]
}
