package llm

import (
	"context"
	"time"
)

const (
	opinionTokens = 200 // in an answer
	// opinionTimeout leaves room, within a second and a half, to take in the reply.
	opinionTimeout = 1300 * time.Millisecond
	// promptWait is how long the account's lock is waited for while a prompt waits.
	promptWait = 50 * time.Millisecond
)

// A Doubt is a prompt that the router is unsure of.
type Doubt struct {
	Project string
	Session string
	Prompt  string
	// Confidence is the chance that the local guess of the phase is right.
	Confidence float64
	// Complaint is set if it is also unsure whether the prompt faults the turn before.
	Complaint bool
}

// worthAsking reports whether a doubt is deep enough. An early answer is worth more,
// since the local guess still has much to learn from it. With each label the bar
// moves towards the prompts on which the guess is more likely wrong than right.
func (d Doubt) worthAsking(labels int) bool {
	const atFirst, atLast, halfway = 0.65, 0.45, 250
	return d.Complaint || d.Confidence < atLast+(atFirst-atLast)*halfway/float64(halfway+labels)
}

// SecondOpinion returns the question that could settle a doubt, or nil if none may be
// asked now. Every fifth prompt earns one, from the judge's own budget. It does not
// use the bank.
func (j Judge) SecondOpinion(ctx context.Context, d Doubt) (*Question, error) {
	var asked *Question
	err := updateAccount(ctx, j.Dir, promptWait, func(a *account) error {
		paused := a.Judge.holds(j.Now()) || a.SecondOpinion.holds(j.Now())
		if paused || a.Prompts < promptsPerOpinion || !d.worthAsking(a.Labels) {
			return nil
		}
		q, err := promptQuestion(j.Gate, d.Project, d.Prompt, d.Complaint)
		if err != nil || q == nil {
			return err
		}
		q.MaxTokens = opinionTokens
		q.Timeout = opinionTimeout
		if j.pay(a, q, ticket{Project: d.Project, Session: d.Session}) {
			a.Prompts -= promptsPerOpinion
			asked = q
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return asked, nil
}

// SecondOpinionAnswered takes in the reply to [Judge.SecondOpinion]. The answer is
// empty if the local guess is to stand. Its outcome is that of the turn before. The
// cost reaches the bank with the next [Judge.Book].
func (j Judge) SecondOpinionAnswered(ctx context.Context, reply Reply) (Answer, error) {
	_, answer, err := j.settle(ctx, promptWait, reply)
	if err != nil || answer == nil {
		return Answer{}, err
	}
	return *answer, nil
}
