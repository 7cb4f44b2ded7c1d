package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank/llm"
)

// JudgeStatus says whether the judge is asked, and how far it is believed.
type JudgeStatus struct {
	Off string `json:"off,omitempty"` // why the host's model is not asked
	llm.Budget
	Agreement llm.Agreement `json:"agreement"`
	Weight    float64       `json:"weight"` // of its verdicts, where a check's is 1
}

// JudgeStatus returns how the judge stands. It creates no bank.
func (e *Engine) JudgeStatus(ctx context.Context) (status JudgeStatus, err error) {
	c, err := e.Config()
	if err != nil {
		return status, err
	}
	status.Off = judgeOff(c)
	if status.Off == "" && e.Excluded() {
		status.Off = "this folder is excluded"
	}
	if status.Budget, err = e.hostJudge(c).Budget(); err != nil {
		return status, err
	}
	if e.HasBank() {
		bank, err := e.OpenBank(ctx)
		if err != nil {
			return status, err
		}
		if status.Agreement, err = llm.Measure(ctx, bank); err != nil {
			return status, err
		}
	}
	status.Weight = status.Agreement.Trust()
	return status, nil
}

// Warns reports whether the judge is on, and yet of no use for now.
func (s JudgeStatus) Warns() bool { return s.Off == "" && (s.Weight == 0 || !s.PausedUntil.IsZero()) }

// Line describes the status in a sentence.
func (s JudgeStatus) Line() string {
	parts := []string{fmt.Sprintf("on, and has spent %s of the %s that it may", textio.USD(s.Spent), textio.USD(s.Cap))}
	if s.Off != "" {
		parts = []string{"off in sessions, since " + s.Off}
	} else if !s.PausedUntil.IsZero() {
		parts = append(parts, fmt.Sprintf("paused until %s (%s)", s.PausedUntil.Local().Format(time.TimeOnly), s.Fault))
	}
	switch compared := s.Agreement.Compared(); {
	case compared > 0:
		share := textio.Percent(float64(s.Agreement.Agreed()) / float64(compared))
		parts = append(parts, fmt.Sprintf("its agreement with hard evidence is %s (%d of %s), so its verdicts weigh %.2f",
			share, s.Agreement.Agreed(), textio.Plural(compared, "turn"), s.Weight))
	case s.Off == "":
		parts = append(parts, fmt.Sprintf(
			"its agreement with hard evidence is not measured yet, so its verdicts weigh %.2f", s.Weight))
	}
	return strings.Join(parts, "; ")
}
