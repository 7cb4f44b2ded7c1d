package llm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

const key = "the-key-of-the-mock"

// A mock is a chat server, and a reviewer that uses it.
type mock struct {
	llm.Reviewer
	t *testing.T

	mu       sync.Mutex
	requests []string
}

// newMock calls answer with the number of each request, from 1.
func newMock(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, n int)) *mock {
	t.Parallel()
	bank, err := reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bank.Close() })
	m := &mock{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("a request for %s with %q", r.URL, r.Header.Get("Authorization"))
		}
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.requests = append(m.requests, string(body))
		n := len(m.requests)
		m.mu.Unlock()
		answer(w, r, n)
	}))
	t.Cleanup(server.Close)
	m.Reviewer = llm.Reviewer{
		Options: llm.Options{URL: server.URL + "/v1/", Model: "small"}, Bank: bank, Key: key, Threshold: 0.6,
		Now: func() time.Time { return time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC) },
	}
	return m
}

func (m *mock) sent() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

const tokensPerReply = 1000

func reply(w http.ResponseWriter, content string) {
	text, _ := json.Marshal(content)
	fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%s}}],"usage":{"total_tokens":%d}}`, text, tokensPerReply)
}

const approval = `{"outcome": "Success", "reason": "it changed the right file", "lesson": "Sessions are made in auth/session.go."}`

func approving(w http.ResponseWriter, _ *http.Request, _ int) { reply(w, approval) }

func attempt(id string) trajectories.Trajectory {
	return trajectories.Trajectory{
		ID: id, Kind: trajectories.KindTurn, Project: "/src/api", Task: "fix the login " + id,
		Steps: trajectories.Steps{Files: []trajectories.File{{Path: "auth/session.go"}}},
	}
}

func (m *mock) record(ts ...trajectories.Trajectory) {
	m.t.Helper()
	if _, err := m.Bank.Record(m.t.Context(), ts...); err != nil {
		m.t.Fatal(err)
	}
}

func (m *mock) want(want llm.Review) {
	m.t.Helper()
	if got, err := m.Review(m.t.Context()); err != nil || got != want {
		m.t.Fatalf("Review() = %+v, %v; want %+v", got, err, want)
	}
}

func (m *mock) verdict(id string) trajectories.Verdict {
	t, _, _ := m.Bank.Trajectory(m.t.Context(), id)
	return t.Verdict
}

func TestOnlyOpenAttemptsAreAskedAboutAndOnlyOnce(t *testing.T) {
	m := newMock(t, approving)
	m.Excluded = func(project string) bool { return project == "/src/private" }
	m.record(attempt("open"))
	for i, change := range []func(*trajectories.Trajectory){
		func(t *trajectories.Trajectory) { t.Verdict = trajectories.Stated(trajectories.Failure, "") },
		func(t *trajectories.Trajectory) { t.Verdict = judge.Verdict(judge.Evidence{Ending: judge.APIError}) },
		func(t *trajectories.Trajectory) { t.Verdict = judge.Verdict(judge.Evidence{Ending: judge.Unfinished}) },
		func(t *trajectories.Trajectory) { t.Steps = trajectories.Steps{} },
		func(t *trajectories.Trajectory) { t.Kind = trajectories.KindCommit },
		func(t *trajectories.Trajectory) { t.Origin = "team:other" },
		func(t *trajectories.Trajectory) { t.Project = "/src/private" },
	} {
		other := attempt(fmt.Sprint(i))
		change(&other)
		m.record(other)
	}
	m.want(llm.Review{Judged: 1, Tokens: tokensPerReply})
	m.want(llm.Review{Tokens: tokensPerReply})
	if v := m.verdict("open"); v.Outcome != trajectories.Success || v.By != trajectories.ByModel || v.Reason == "" {
		t.Errorf("the verdict is %+v", v)
	}
}

func TestRepliesAsModelsGiveThem(t *testing.T) {
	replies := []string{
		"```json\n" + approval + "\n```",
		`<think>perhaps {"outcome": "success"}</think> {"outcome": "failure", "reason": "it left a { open"}`,
		`{"outcome": "unknown"}`, "I cannot say.", `{"outcome": 1}`,
	}
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, n int) { reply(w, replies[n-1]) })
	for i := range replies {
		m.record(attempt(fmt.Sprint(i)))
	}
	m.want(llm.Review{Judged: 2, Abstained: 3, Tokens: 5 * tokensPerReply})
	if first, second := m.verdict("0"), m.verdict("1"); first.Outcome != trajectories.Success || second.Outcome != trajectories.Failure {
		t.Errorf("the verdicts are %+v and %+v", first, second)
	}
}

func TestWhatIsSent(t *testing.T) {
	m := newMock(t, approving)
	m.Distill = true
	secret, turn := "ghp_"+strings.Repeat("aB3x", 9), attempt("1")
	turn.Task += " with " + secret
	turn.Steps.Files[0].Path = secret + ".txt"
	turn.Steps.Commands = []trajectories.Command{{Line: "deploy " + secret, Outcome: trajectories.Failure, Error: "tool output " + secret}}
	m.record(turn)
	m.want(llm.Review{Judged: 1, Distilled: 1, Tokens: 2 * tokensPerReply})
	sent := m.sent()
	if strings.Contains(sent[0]+sent[1], secret) || !strings.Contains(sent[0], "tool output") || strings.Contains(sent[1], "tool output") {
		t.Errorf("sent %q", sent)
	}
	if text, _, err := m.Bank.Offer(t.Context(), turn.Project, "fix the login", nil); err != nil || !strings.Contains(text, "Sessions are made in") {
		t.Errorf("Offer() = %q, %v", text, err)
	}
}

func TestTheCapHoldsAcrossRunsUntilTheNextDay(t *testing.T) {
	m := newMock(t, approving)
	m.DailyTokens = 3000 // a request may cost 1,500, and does cost 1,000
	m.record(attempt("1"), attempt("2"), attempt("3"))
	m.want(llm.Review{Judged: 2, Tokens: 2000, Capped: true})
	m.want(llm.Review{Tokens: 2000, Capped: true})
	tomorrow := m.Now().Add(24 * time.Hour)
	m.Now = func() time.Time { return tomorrow }
	m.want(llm.Review{Judged: 1, Tokens: 1000})
}

func TestWhileARequestIsOut(t *testing.T) {
	var m *mock
	m = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if other, err := m.Review(r.Context()); err != nil || !other.Busy {
			t.Errorf("a second review gives %+v, %v", other, err)
		}
		if ledger, _ := m.Bank.State(r.Context(), "judge"); strings.Contains(string(ledger), `"tokens":0`) || ledger == nil {
			t.Errorf("a crash now would leave the ledger at %s", ledger)
		}
		rated := attempt("1")
		rated.Verdict = trajectories.Stated(trajectories.Failure, "")
		if _, err := m.Bank.Record(r.Context(), rated); err != nil {
			t.Error(err)
		}
		reply(w, approval)
	})
	m.record(attempt("1"))
	m.want(llm.Review{Tokens: tokensPerReply})
	if v := m.verdict("1"); v.By != trajectories.ByUser {
		t.Errorf("the user's verdict became %+v", v)
	}
}

func TestAServerThatFails(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, `{"error":{"message":"bad key `+key+`"}}`, code)
		}
	}
	for name, c := range map[string]struct {
		fail      http.HandlerFunc
		times     int
		wantError string
		later     int // attempts judged by the next review
	}{
		"busy at first":  {status(http.StatusTooManyRequests), 1, "", 0},
		"down":           {status(http.StatusServiceUnavailable), 3, "503", 1},
		"wrong key":      {status(http.StatusUnauthorized), 1, "401", 1},
		"moved":          {status(http.StatusTemporaryRedirect), 1, "moved", 1},
		"refusing":       {status(http.StatusBadRequest), 1, "refused", 0},
		"silent":         {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, 3, "deadline", 1},
		"something else": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }, 3, "not a chat completion", 1},
		"endless":        {func(w http.ResponseWriter, _ *http.Request) { reply(w, strings.Repeat("x", 1<<20)) }, 3, "too large", 1},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMock(t, func(w http.ResponseWriter, r *http.Request, n int) {
				if n <= c.times {
					c.fail(w, r)
				} else {
					reply(w, approval)
				}
			})
			m.record(attempt("1"))
			first := m.Reviewer
			if name == "silent" {
				first.TimeoutMs = 300
			}
			_, err := first.Review(t.Context())
			if message := fmt.Sprint(err); (err == nil) != (c.wantError == "") || !strings.Contains(message, c.wantError) || strings.Contains(message, key) {
				t.Errorf("Review() gives %v, want %q", err, c.wantError)
			}
			if next, err := m.Review(t.Context()); err != nil || next.Judged != c.later {
				t.Errorf("the next review gives %+v, %v", next, err)
			}
		})
	}
}

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { reply(w, approval) }))
	defer server.Close()
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "bank")
	defer os.RemoveAll(dir)
	bank, err := reasoningbank.Open(ctx, dir, reasoningbank.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer bank.Close()
	if _, err := bank.Record(ctx, attempt("1")); err != nil {
		log.Print(err)
	}

	review, err := llm.Reviewer{Options: llm.Options{URL: server.URL, Model: "small"}, Bank: bank, Now: time.Now}.Review(ctx)
	fmt.Println(review.Judged, err)
	// Output: 1 <nil>
}
