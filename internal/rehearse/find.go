package rehearse

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/history"
	"example.com/router/trajectories/project"
)

// A finding is what running the check has shown of a candidate.
type finding string

// The findings. All but the first drop the candidate.
const (
	qualifies     finding = "qualifies"
	passesBefore  finding = "its tests already pass on its parent"
	failsOnCommit finding = "the check fails on the commit itself"
	flaky         finding = "the check is flaky"
	unprepared    finding = "the setup fails"
)

// timesChecked is how often the check must fail on the parent, and pass on the commit.
const timesChecked = 2

// usualCheck returns the command that runs a project's tests, by its manifests.
func usualCheck(ctx context.Context, dir string) (string, error) {
	facts, _ := history.Facts(ctx, dir, func(string) bool { return false }) // a manifest with a fault declares nothing
	for _, fact := range facts {
		if fact.Kind == trajectories.LessonCheck && strings.Contains(fact.Key, "test") {
			return fact.Key, nil
		}
	}
	return "", errors.New("no tests were found here: name the command that runs them with --check")
}

// Candidates counts the recent commits in a folder that may make tasks. It runs no test.
func Candidates(ctx context.Context, dir string) (int, error) {
	top, _ := project.Checkout(dir)
	tasks, _, err := repository{top}.candidates(ctx, DefaultCommits, "")
	return len(tasks), err
}

// find runs the check on candidates until enough qualify, and notes what it finds in
// the bank, so that no later run does it again.
func (r *Rehearsal) find(ctx context.Context, w *workspace) (tasks []Task, err error) {
	findings, err := r.loadFindings(ctx)
	if err != nil {
		return nil, err
	}
	for i, task := range r.candidates {
		if len(tasks) == r.options.Tasks {
			break
		}
		r.options.Progress("Finding tasks", max(len(tasks)*len(r.candidates)/r.options.Tasks, i), len(r.candidates))
		key := digest(task.Commit, task.Check, r.options.Setup)
		found, known := findings[key]
		if !known {
			if found, err = r.try(ctx, w, task); err != nil {
				return nil, err
			}
		}
		// A check that cannot pass may only lack something that the user then installs.
		if !known && found != failsOnCommit && found != unprepared {
			findings[key] = found
			if err := r.saveFindings(ctx, findings); err != nil {
				return nil, err
			}
		}
		r.result.Checked++
		if found == qualifies {
			tasks = append(tasks, task)
		} else {
			r.result.Dropped[string(found)]++
		}
	}
	return tasks, nil
}

// try runs the check on a commit, and on its parent with its tests.
func (r *Rehearsal) try(ctx context.Context, w *workspace, task Task) (finding, error) {
	start, answer, err := r.repository.trees(ctx, task)
	if err != nil {
		return "", err
	}
	for _, side := range []struct {
		files     tree
		pass      bool
		otherwise finding
	}{
		{files: start, pass: false, otherwise: passesBefore},
		{files: answer, pass: true, otherwise: failsOnCommit},
	} {
		runs, err := w.check(ctx, side.files, task.Check, side.pass, timesChecked)
		if failed, ok := errors.AsType[setupError](err); ok {
			r.lastFailure = failed.Error()
			return unprepared, nil
		} else if err != nil {
			return "", err
		}
		switch last := runs[len(runs)-1]; {
		case last.passed == side.pass:
		case len(runs) > 1:
			return flaky, nil
		default:
			if side.pass {
				r.lastFailure = "the check ended with: " + lastLine(last.output)
			}
			return side.otherwise, nil
		}
	}
	return qualifies, nil
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:8])
}

func (r *Rehearsal) findingsName() string { return "rehearse:" + r.project }

func (r *Rehearsal) loadFindings(ctx context.Context) (map[string]finding, error) {
	findings := map[string]finding{}
	data, err := r.bank.State(ctx, r.findingsName())
	if err != nil || len(data) == 0 {
		return findings, err
	}
	return findings, json.Unmarshal(data, &findings)
}

func (r *Rehearsal) saveFindings(ctx context.Context, findings map[string]finding) error {
	data, err := json.Marshal(findings)
	if err != nil {
		return err
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error { return tx.SetState(r.findingsName(), data) })
}
