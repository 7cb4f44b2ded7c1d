package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

const (
	// opinionsState names the bank's state that holds the latest opinions.
	opinionsState = "judge opinions"
	// maxOpinions is how many are kept, measured and weighed again.
	maxOpinions = 200

	// MaxTrust is the weight of a judge that always agrees with hard evidence.
	MaxTrust = 0.6
	// successQuality is lower than that of a success which was seen to happen.
	successQuality = 0.7
)

// An opinion is what the judge said of a turn, whether or not that became its verdict.
type opinion struct {
	Turn    string               `json:"turn"`
	Outcome trajectories.Outcome `json:"outcome,omitempty"`
	Final   bool                 `json:"final,omitempty"` // it saw the next prompt
}

// Agreement compares the judge's latest opinions with the verified outcomes of the
// same turns.
type Agreement struct {
	Successes       int `json:"successes"` // verified, on which the judge took a side
	AgreedSuccesses int `json:"agreedSuccesses"`
	Failures        int `json:"failures"`
	AgreedFailures  int `json:"agreedFailures"`
}

// Compared returns how many turns both the judge and hard evidence spoke of.
func (a Agreement) Compared() int { return a.Successes + a.Failures }

// Agreed returns on how many of those they agreed.
func (a Agreement) Agreed() int { return a.AgreedSuccesses + a.AgreedFailures }

// Trust returns the weight of the judge's verdicts, from 0 to [MaxTrust].
//
// Successes and failures count equally, however rare either is, so a judge that
// always says "success" earns nothing, like one that guesses. Before anything is
// measured, the judge is taken to be right four times in five.
func (a Agreement) Trust() float64 {
	const (
		priorRight, priorTurns = 0.8, 3
		steps                  = 20 // so that stored verdicts are seldom weighed again
		least                  = 0.1
	)
	right := func(agreed, of int) float64 {
		return (float64(agreed) + priorRight*priorTurns) / float64(of+priorTurns)
	}
	overChance := right(a.AgreedSuccesses, a.Successes) + right(a.AgreedFailures, a.Failures) - 1
	trust := MaxTrust * overChance
	if trust < least {
		return 0
	}
	return math.Round(trust*steps) / steps
}

func (a *Agreement) add(said trajectories.Outcome, seen trajectories.Verdict) {
	if said == trajectories.Unknown || !seen.Verified() {
		return
	}
	agreed := 0
	if said == seen.Outcome {
		agreed = 1
	}
	if seen.Outcome == trajectories.Success {
		a.Successes++
		a.AgreedSuccesses += agreed
	} else {
		a.Failures++
		a.AgreedFailures += agreed
	}
}

// Measure returns how far the judge agrees with hard evidence on the user's turns.
func Measure(ctx context.Context, bank *reasoningbank.Bank) (Agreement, error) {
	data, err := bank.State(ctx, opinionsState)
	if err != nil {
		return Agreement{}, err
	}
	opinions, err := decodeOpinions(data)
	if err != nil {
		return Agreement{}, err
	}
	agreement, _, err := compare(opinions, func(id string) (trajectories.Trajectory, bool, error) {
		return bank.Trajectory(ctx, id)
	})
	return agreement, err
}

func decodeOpinions(data []byte) (opinions []opinion, err error) {
	if data == nil {
		return nil, nil
	}
	if err := json.Unmarshal(data, &opinions); err != nil {
		return nil, fmt.Errorf("the judge's opinions: %w", err)
	}
	return opinions, nil
}

// compare measures opinions against their turns, and returns those that are still stored.
func compare(opinions []opinion, load func(id string) (trajectories.Trajectory, bool, error)) (
	Agreement, map[string]trajectories.Trajectory, error,
) {
	var agreement Agreement
	turns := map[string]trajectories.Trajectory{}
	for _, o := range opinions {
		t, stored, err := load(o.Turn)
		if err != nil {
			return Agreement{}, nil, err
		}
		if stored {
			turns[o.Turn] = t
			agreement.add(o.Outcome, t.Verdict)
		}
	}
	return agreement, turns, nil
}

// adopt stores what the judge said of a turn, measures the judge anew, and gives all
// its recent verdicts the weight that it has now. It returns the turn as it then
// stands, or false if the turn has gone or the judge has since said more.
func adopt(tx *reasoningbank.Tx, o opinion, phase routing.Phase) (trajectories.Trajectory, bool, error) {
	var none trajectories.Trajectory
	opinions, isNews, err := addOpinion(tx, o)
	if err != nil || !isNews {
		return none, false, err
	}
	agreement, turns, err := compare(opinions, tx.Trajectory)
	if err != nil {
		return none, false, err
	}
	trust := agreement.Trust()
	for _, each := range opinions {
		was, stored := turns[each.Turn]
		now := was
		now.Verdict = weigh(was.Verdict, each.Outcome, trust)
		// Assent is routed as the work that it carries on, and its outcome counts for that.
		if each == o && trust > 0 && phase != "" && phase != routing.Continue {
			now.Phase = phase
			now.PhaseSource = trajectories.PhaseJudged
		}
		if !stored || now.Verdict == was.Verdict && now.Phase == was.Phase && now.PhaseSource == was.PhaseSource {
			continue
		}
		if _, err := tx.Record(now); err != nil {
			return none, false, err
		}
	}
	return tx.Trajectory(o.Turn)
}

// addOpinion returns the latest opinions with o among them. It returns false if a
// better informed one on that turn came first.
func addOpinion(tx *reasoningbank.Tx, o opinion) ([]opinion, bool, error) {
	data, err := tx.State(opinionsState)
	if err != nil {
		return nil, false, err
	}
	opinions, err := decodeOpinions(data)
	if err != nil {
		return nil, false, err
	}
	if i := slices.IndexFunc(opinions, func(old opinion) bool { return old.Turn == o.Turn }); i >= 0 {
		if opinions[i].Final && !o.Final {
			return nil, false, nil
		}
		opinions = slices.Delete(opinions, i, i+1)
	}
	opinions = latest(append(opinions, o), maxOpinions)
	if data, err = json.Marshal(opinions); err != nil {
		return nil, false, err
	}
	return opinions, true, tx.SetState(opinionsState, data)
}

// weigh returns a turn's verdict once the judge has had its say.
func weigh(old trajectories.Verdict, said trajectories.Outcome, trust float64) trajectories.Verdict {
	fresh := trajectories.Verdict{By: trajectories.ByModel, Reason: "the judge took its verdict back"}
	if said != trajectories.Unknown && trust > 0 {
		fresh.Outcome = said
		fresh.Trust = trust
		fresh.Reason = "the judge took it for a " + said.String()
		fresh.Quality = successQuality
		if said == trajectories.Failure {
			fresh.Quality = trajectories.FailureQuality
		}
	}
	if old.By != trajectories.ByModel && old.Weight() >= fresh.Weight() {
		return old
	}
	return judge.Revise(old, fresh)
}

// draft stores a sentence about a turn for the user to review, and reports whether
// it did. The first sentence about a turn stands: the user may have read it.
func draft(tx *reasoningbank.Tx, bank *reasoningbank.Bank, gate Gate, t trajectories.Trajectory, sentence string) (
	bool, error,
) {
	sentence, ok := gate(t.Project, sentence)
	if !ok || sentence == "" {
		return false, nil
	}
	lesson := reasoningbank.Insight(t, sentence)
	if _, stored, err := tx.Lesson(bank.LessonID(lesson)); err != nil || stored {
		return false, err
	}
	counts, err := tx.Remember(lesson)
	return counts.Added > 0, err
}
