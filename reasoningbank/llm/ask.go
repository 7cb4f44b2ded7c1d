package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	api "github.com/sashabaranov/go-openai"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories/redact"
)

const (
	ledgerState = "judge"

	// maxAnswer is the most tokens in an answer, with room for some thinking.
	maxAnswer = 1000
	// framing is more than the tokens that a chat template adds to two messages.
	framing = 100
	// maxResponse is the largest response that is read, in bytes.
	maxResponse = 256 << 10

	tries = 3
	// firstPause doubles before each further try.
	firstPause = 500 * time.Millisecond
)

var (
	errCapped  = errors.New("the day's tokens are spent")
	errRefused = errors.New("the server refused the request")
)

// A ledger is what reviews remember.
type ledger struct {
	Cursor int64  `json:"cursor"` // the last revision that was looked at
	Day    string `json:"day"`
	Tokens int    `json:"tokens"` // spent on that day
}

// A run is one review. It holds the lock, so its ledger is the only copy in use.
type run struct {
	Reviewer
	client *api.Client
	ledger ledger
	done   Review
}

func (r *run) load(ctx context.Context) error {
	data, err := r.Bank.State(ctx, ledgerState)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &r.ledger)
	}
	r.spend(0)
	return err
}

// save stores the ledger, along with what f does if it is not nil.
func (r *run) save(ctx context.Context, f func(*reasoningbank.Tx) error) error {
	return r.Bank.Update(context.WithoutCancel(ctx), func(tx *reasoningbank.Tx) error {
		data, err := json.Marshal(r.ledger)
		if err == nil && f != nil {
			err = f(tx)
		}
		return errors.Join(err, tx.SetState(ledgerState, data))
	})
}

// spend adds to the day's tokens, and reports whether they are within the cap.
func (r *run) spend(tokens int) bool {
	if today := r.Now().UTC().Format(time.DateOnly); today != r.ledger.Day {
		r.ledger.Day, r.ledger.Tokens = today, 0
	}
	r.ledger.Tokens += tokens
	return r.ledger.Tokens <= r.DailyTokens
}

// ask returns the model's reply, trying again after a fault that may pass.
func (r *run) ask(ctx context.Context, instructions, record string) (string, error) {
	for try, pause := 1, firstPause; ; try, pause = try+1, 2*pause {
		reply, err := r.send(ctx, instructions, record)
		status := statusOf(err)
		switch {
		case err == nil, errors.Is(err, errCapped):
			return reply, err
		case ctx.Err() != nil:
			return "", ctx.Err()
		case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
			return "", fmt.Errorf("%w: %s", errRefused, r.safe(err))
		case try == tries, status != 0 && status != http.StatusTooManyRequests && status < http.StatusInternalServerError:
			return "", errors.New(r.safe(err))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// send makes one request. It first pays the most that the request can cost, since
// no token is shorter than a byte, and then puts that right from the server's
// count. A request that gets no response at all may still have been charged.
func (r *run) send(ctx context.Context, instructions, record string) (string, error) {
	most := len(instructions) + len(record) + framing + maxAnswer
	if !r.spend(most) {
		r.ledger.Tokens -= most
		return "", errCapped
	}
	if err := r.save(ctx, nil); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(r.TimeoutMs)*time.Millisecond)
	defer cancel()
	request := api.ChatCompletionRequest{Model: r.Model, MaxCompletionTokens: maxAnswer, Messages: []api.ChatCompletionMessage{
		{Role: api.ChatMessageRoleSystem, Content: instructions}, {Role: api.ChatMessageRoleUser, Content: record},
	}}
	response, err := r.client.CreateChatCompletion(ctx, request)
	if used := response.Usage.TotalTokens; used > 0 || statusOf(err) != 0 {
		r.ledger.Tokens += max(used, 0) - most
	}
	if err != nil {
		return "", err
	}
	if len(response.Choices) == 0 {
		return "", errors.New("the response is not a chat completion")
	}
	return response.Choices[0].Message.Content, nil
}

// statusOf returns the HTTP status behind an error, or 0.
func statusOf(err error) int {
	if e, ok := errors.AsType[*api.RequestError](err); ok {
		return e.HTTPStatusCode
	}
	if e, ok := errors.AsType[*api.APIError](err); ok {
		return e.HTTPStatusCode
	}
	return 0
}

// safe returns the start of an error's message, in which a server may quote the key.
func (r *run) safe(err error) string {
	message := err.Error()
	if r.Key != "" {
		message = strings.ReplaceAll(message, r.Key, redact.Mask)
	}
	return excerpt(message, maxSentence)
}

func newClient(url, key string) *api.Client {
	config := api.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = strings.TrimRight(url, "/"), confined{}
	return api.NewClientWithConfig(config)
}

// confined is an HTTP client that follows no redirect, so that text goes only
// where the user sent it, and reads no more than maxResponse.
type confined struct{}

func (confined) Do(request *http.Request) (*http.Response, error) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if to := response.Header.Get("Location"); to != "" && response.StatusCode/100 == 3 {
		response.Body.Close()
		return nil, &api.APIError{HTTPStatus: response.Status, HTTPStatusCode: response.StatusCode, Message: "the server has moved to " + to}
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}
