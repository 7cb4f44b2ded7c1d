package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/trajectories/redact"
)

const (
	// firstTokens is the room for an answer and some thinking. An answer that is cut
	// off is asked for again with four times as much, up to mostTokens.
	firstTokens = 1000
	mostTokens  = 16_000

	tries = 3
	// firstPause doubles before each further try.
	firstPause = 500 * time.Millisecond
	// longestPause is waited out. If a server asks for more, a later review goes on.
	longestPause = 30 * time.Second
	// longestAbsence is the most that a server can ask for.
	longestAbsence = 24 * time.Hour
)

var (
	errCapped  = errors.New("the day's tokens are spent")
	errRefused = errors.New("the server refused the request")
)

// ask returns the model's answer, which is empty if it talks rubbish.
func (r *run) ask(ctx context.Context, q Question) (Answer, error) {
	q.Timeout = time.Duration(r.TimeoutMs) * time.Millisecond
	q.MaxTokens = firstTokens
	for {
		c, err := r.persist(ctx, q)
		if err != nil {
			return Answer{}, err
		}
		answer, ok := ReadAnswer(c.text)
		q.MaxTokens *= 4
		// A question that no day could pay for would hold up all the rest.
		affordable := q.MaxTokens <= mostTokens && q.mostInput()+q.MaxTokens <= r.DailyTokens/2
		if ok || !c.cut || !affordable {
			return answer, nil
		}
	}
}

// persist sends a question, and tries again after a fault that may pass.
func (r *run) persist(ctx context.Context, q Question) (completion, error) {
	for try := 1; ; try++ {
		c, err := r.send(ctx, q)
		if err == nil || errors.Is(err, errCapped) {
			return c, err
		}
		if ctx.Err() != nil {
			return c, ctx.Err()
		}
		pause := firstPause << (try - 1)
		if status, ok := errors.AsType[*statusError](err); ok {
			switch {
			case isRefusal(status.code) && r.endpoint.adapt(status.message):
				try-- // another request, not another try
				continue
			case isRefusal(status.code):
				return c, fmt.Errorf("%w: %s", errRefused, r.describe(err))
			case status.code != http.StatusTooManyRequests && status.code < http.StatusInternalServerError:
				return c, errors.New(r.describe(err))
			}
			if asked := min(status.pause(r.Now()), longestAbsence); asked > 0 {
				r.progress.Resumes = r.Now().Add(asked)
				pause = asked
			}
		}
		if try == tries || pause > longestPause {
			return c, errors.New(r.describe(err))
		}
		select {
		case <-time.After(pause):
			r.progress.Resumes = time.Time{}
		case <-ctx.Done():
			return c, ctx.Err()
		}
	}
}

// isRefusal reports whether a status faults the request itself.
func isRefusal(code int) bool {
	return code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge ||
		code == http.StatusUnprocessableEntity
}

// mustWait reports whether the server has asked to be left alone for now.
func (r *run) mustWait() bool {
	left := r.progress.Resumes.Sub(r.Now())
	return left > 0 && left <= longestAbsence
}

// send makes one request. It first pays the most that the request can cost, and then
// puts that right from the server's count. A request that gets no response at all
// may still have been charged.
func (r *run) send(ctx context.Context, q Question) (completion, error) {
	r.startDay()
	most := q.mostInput() + q.MaxTokens
	if r.progress.Tokens+most > r.DailyTokens {
		return completion{}, errCapped
	}
	r.progress.Tokens += most
	if err := r.save(ctx); err != nil {
		return completion{}, err
	}
	c, err := r.endpoint.complete(ctx, q)
	if _, turnedDown := errors.AsType[*statusError](err); turnedDown || c.tokens > 0 {
		r.progress.Tokens += c.tokens - most
	}
	return c, err
}

// startDay resets the count of tokens if a new day has begun.
func (r *run) startDay() {
	if today := r.Now().UTC().Format(time.DateOnly); today != r.progress.Day {
		r.progress.Day = today
		r.progress.Tokens = 0
	}
}

// describe returns the start of an error's message, in which a server may quote the key.
func (r *run) describe(err error) string {
	const shown = 300
	message := err.Error()
	if r.Key != "" {
		message = strings.ReplaceAll(message, r.Key, redact.Mask)
	}
	return textio.Clip(textio.OneLine(redact.String(message)), shown)
}
