package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// maxResponse is the largest response that is read, in bytes.
const maxResponse = 256 << 10

// An endpoint is a server with OpenAI's chat API.
//
// No one request suits them all. Ollama reads only max_tokens, which OpenAI refuses,
// and some servers take no schema. So all is sent until the server objects to a part.
type endpoint struct {
	url, model, key string

	withoutMaxTokens bool
	withoutSchema    bool
}

// A completion is a server's answer to one request.
type completion struct {
	text   string
	cut    bool // it ran out of tokens
	tokens int  // 0 if the server did not count
}

// A statusError is a response that holds no completion.
type statusError struct {
	code       int
	message    string
	retryAfter string // the header
}

func (e *statusError) Error() string { return fmt.Sprintf("status %d: %s", e.code, e.message) }

// pause returns how long the server asks to be left alone, or 0.
func (e *statusError) pause(now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(e.retryAfter, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if until, err := http.ParseTime(e.retryAfter); err == nil {
		return max(0, until.Sub(now))
	}
	return 0
}

// complete makes one request. It follows no redirect, so that text goes only where
// the user sent it.
func (e *endpoint) complete(ctx context.Context, q Question) (completion, error) {
	ctx, cancel := context.WithTimeout(ctx, q.Timeout)
	defer cancel()
	request, err := e.request(ctx, q)
	if err != nil {
		return completion{}, err
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return completion{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponse))
	if err != nil {
		return completion{}, err
	}
	if response.StatusCode == http.StatusOK {
		return readCompletion(body)
	}
	status := &statusError{code: response.StatusCode, message: string(body)}
	status.retryAfter = response.Header.Get("Retry-After")
	if to := response.Header.Get("Location"); to != "" && status.code/100 == 3 {
		status.message = "the server has moved to " + to
	}
	return completion{}, status
}

func (e *endpoint) request(ctx context.Context, q Question) (*http.Request, error) {
	const route = "/chat/completions"
	address, err := url.Parse(e.url)
	if err != nil {
		return nil, err
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), route) + route

	fields := map[string]any{
		"model":                 e.model,
		"max_completion_tokens": q.MaxTokens,
		"messages": []map[string]string{
			{"role": "system", "content": q.System},
			{"role": "user", "content": q.Prompt},
		},
	}
	if !e.withoutMaxTokens {
		fields["max_tokens"] = q.MaxTokens
	}
	if !e.withoutSchema {
		fields["response_format"] = map[string]any{
			"type":        "json_schema",
			"json_schema": map[string]any{"name": "answer", "strict": true, "schema": q.Schema},
		}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
		if address.Query().Has("api-version") {
			request.Header.Set("Api-Key", e.key) // where Azure looks for it
		}
	}
	return request, nil
}

// adapt leaves out of later requests what a refusal objects to, and reports whether
// there was such a part.
func (e *endpoint) adapt(refusal string) bool {
	switch {
	case !e.withoutMaxTokens && strings.Contains(refusal, "max_tokens"):
		e.withoutMaxTokens = true
	case !e.withoutSchema && (strings.Contains(refusal, "response_format") || strings.Contains(refusal, "schema")):
		e.withoutSchema = true
	default:
		return false
	}
	return true
}

func readCompletion(body []byte) (completion, error) {
	var response struct {
		Choices []struct {
			Message struct{ Content string }
			Reason  string `json:"finish_reason"`
		}
		Usage struct {
			Total int `json:"total_tokens"`
		}
	}
	if err := json.Unmarshal(body, &response); err != nil || len(response.Choices) == 0 {
		return completion{}, errors.New("the response is not a chat completion")
	}
	choice := response.Choices[0]
	return completion{text: choice.Message.Content, cut: choice.Reason == "length", tokens: response.Usage.Total}, nil
}
