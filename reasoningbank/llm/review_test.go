package llm_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank/llm"
	"example.com/router/trajectories"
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
	bank := newBank(t)
	m := &mock{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("a request for %s with %q", r.URL, r.Header.Get("Authorization"))
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		m.mu.Lock()
		m.requests = append(m.requests, string(body))
		n := len(m.requests)
		m.mu.Unlock()
		answer(w, r, n)
	}))
	t.Cleanup(server.Close)
	m.Reviewer = llm.Reviewer{
		Options: llm.Options{URL: server.URL + "/v1/", Model: "small"}, Bank: bank, Key: key, Threshold: 0.6,
		Gate:   openGate,
		Admits: func(trajectories.Trajectory) bool { return true },
		Now:    func() time.Time { return epoch },
	}
	return m
}

func (m *mock) sent() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

const tokensPerReply = 1000

func reply(w http.ResponseWriter, content string) { finish(w, content, "stop") }

func finish(w http.ResponseWriter, content, reason string) {
	fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"total_tokens":%d}}`,
		content, reason, tokensPerReply)
}

const approval = `{"verdict": "Success", "phase": "implement", "lesson": "Sessions are made in auth/session.go."}`

func approving(w http.ResponseWriter, _ *http.Request, _ int) { reply(w, approval) }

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
	return stored(m.t, m.Bank, id).Verdict
}

func TestOnlyOpenAttemptsAreAskedAboutAndOnlyOnce(t *testing.T) {
	m := newMock(t, approving)
	m.Admits = func(t trajectories.Trajectory) bool { return t.Project != "/src/private" }
	m.record(attempt("open"))
	for i, change := range []func(*trajectories.Trajectory){
		func(t *trajectories.Trajectory) { t.Verdict = trajectories.Stated(trajectories.Failure, "") },
		func(t *trajectories.Trajectory) { t.Verdict.Sign = trajectories.SignAPIError },
		func(t *trajectories.Trajectory) { t.Verdict.Sign = trajectories.SignUnfinished },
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

func TestAnOpenAnswerIsNotAskedForAgain(t *testing.T) {
	replies := []string{`{"verdict": "unknown", "phase": "reflect"}`, "I cannot say."}
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, n int) { reply(w, replies[n-1]) })
	m.record(attempt("1"), attempt("2"))
	m.want(llm.Review{Abstained: 2, Tokens: 2 * tokensPerReply})
	m.want(llm.Review{Tokens: 2 * tokensPerReply})
}

func TestAnEndpointGetsNoSecretAndItsLessonIsADraft(t *testing.T) {
	m := newMock(t, approving)
	m.Distill = true
	turn := attempt("1")
	turn.Task += " with " + secret
	turn.Steps.Files[0].Path = secret + ".txt"
	m.record(turn)
	m.want(llm.Review{Judged: 1, Distilled: 1, Tokens: tokensPerReply})
	if sent := m.sent()[0]; strings.Contains(sent, secret) || !strings.Contains(sent, "json_schema") {
		t.Errorf("sent %s, want a schema and no secret", sent)
	}
	testenv.Equal(t, "drafts", drafts(t, m.Bank), []string{"Sessions are made in auth/session.go."})
}

func TestTheCapHoldsAcrossRunsUntilTheNextDay(t *testing.T) {
	m := newMock(t, approving)
	m.DailyTokens = 4500 // a request may cost 3,000, and does cost 1,000
	m.record(attempt("1"), attempt("2"), attempt("3"))
	m.want(llm.Review{Judged: 2, Tokens: 2000, Capped: true})
	m.want(llm.Review{Tokens: 2000, Capped: true})
	m.Now = func() time.Time { return epoch.Add(24 * time.Hour) }
	m.want(llm.Review{Judged: 1, Tokens: 1000})
}

// limits returns the two caps on an answer in each request.
func (m *mock) limits() (all [][2]int) {
	for _, body := range m.sent() {
		var request struct {
			Old int `json:"max_tokens"`
			New int `json:"max_completion_tokens"`
		}
		if err := json.Unmarshal([]byte(body), &request); err != nil {
			m.t.Fatal(err)
		}
		all = append(all, [2]int{request.Old, request.New})
	}
	return all
}

func TestACutAnswerIsAskedAgainWithMoreRoom(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, n int) {
		if n == 1 {
			finish(w, `<think>perhaps {"verdict": "failure"}, but`, "length")
		} else {
			reply(w, approval)
		}
	})
	m.record(attempt("1"))
	m.want(llm.Review{Judged: 1, Tokens: 2 * tokensPerReply})
	testenv.Equal(t, "outcome", m.verdict("1").Outcome, trajectories.Success)
	testenv.Equal(t, "caps", m.limits(), [][2]int{{1000, 1000}, {4000, 4000}})
}

func TestWhatAServerObjectsToIsLeftOut(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, n int) {
		if objections := []string{"max_tokens", "response_format"}; n <= len(objections) {
			http.Error(w, "unsupported parameter: "+objections[n-1], http.StatusBadRequest)
		} else {
			reply(w, approval)
		}
	})
	m.record(attempt("1"), attempt("2"))
	m.want(llm.Review{Judged: 2, Tokens: 2 * tokensPerReply})
	testenv.Equal(t, "caps", m.limits(), [][2]int{{1000, 1000}, {0, 1000}, {0, 1000}, {0, 1000}})
	testenv.Equal(t, "a schema", strings.Contains(m.sent()[3], "json_schema"), false)
}

func TestRetryAfterIsObeyedAcrossRuns(t *testing.T) {
	resumes := epoch.Add(time.Hour)
	for _, header := range []string{"3600", resumes.Format(http.TimeFormat)} {
		t.Run(header, func(t *testing.T) {
			m := newMock(t, func(w http.ResponseWriter, _ *http.Request, n int) {
				if n == 1 {
					w.Header().Set("Retry-After", header)
					w.WriteHeader(http.StatusTooManyRequests)
				} else {
					reply(w, approval)
				}
			})
			m.record(attempt("1"))
			if _, err := m.Review(t.Context()); err == nil {
				t.Error("the first review gives no error")
			}
			m.want(llm.Review{Resumes: resumes})
			testenv.Equal(t, "requests", len(m.sent()), 1)
			m.Now = func() time.Time { return resumes }
			m.want(llm.Review{Judged: 1, Tokens: tokensPerReply})
		})
	}
}

func TestAnAzureAddressKeepsItsQuery(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.RawQuery != "api-version=2024-10-21" || r.Header.Get("Api-Key") != key {
			t.Errorf("a request for %s with the key %q", r.URL, r.Header.Get("Api-Key"))
		}
		reply(w, approval)
	})
	base := m.URL
	for i, address := range []string{base, base + "chat/completions"} {
		m.URL = address + "?api-version=2024-10-21"
		m.record(attempt(fmt.Sprint(i)))
		m.want(llm.Review{Judged: 1, Tokens: (i + 1) * tokensPerReply})
	}
}

func TestWhileARequestIsOut(t *testing.T) {
	var m *mock
	m = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if other, err := m.Review(r.Context()); err != nil || !other.Busy {
			t.Errorf("a second review gives %+v, %v", other, err)
		}
		progress, err := m.Bank.State(r.Context(), "judge")
		if err != nil || progress == nil || strings.Contains(string(progress), `"tokens":0`) {
			t.Errorf("a crash now would leave the progress at %s, %v", progress, err)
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
		"busy at first": {fail: status(http.StatusTooManyRequests), times: 1},
		"down":          {fail: status(http.StatusServiceUnavailable), times: 3, wantError: "503", later: 1},
		"wrong key":     {fail: status(http.StatusUnauthorized), times: 1, wantError: "401", later: 1},
		"moved":         {fail: status(http.StatusTemporaryRedirect), times: 1, wantError: "moved", later: 1},
		"refusing":      {fail: status(http.StatusBadRequest), times: 1, wantError: "refused"},
		"silent": {
			fail:  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
			times: 3, wantError: "deadline", later: 1,
		},
		"something else": {
			fail:  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") },
			times: 3, wantError: "not a chat completion", later: 1,
		},
		"endless": {
			fail:  func(w http.ResponseWriter, _ *http.Request) { reply(w, strings.Repeat("x", 1<<20)) },
			times: 3, wantError: "too large", later: 1,
		},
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
			if (err == nil) != (c.wantError == "") || !strings.Contains(fmt.Sprint(err), c.wantError) {
				t.Errorf("Review() gives %v, want %q", err, c.wantError)
			}
			if strings.Contains(fmt.Sprint(err), key) {
				t.Errorf("the error shows the key: %v", err)
			}
			if next, err := m.Review(t.Context()); err != nil || next.Judged != c.later {
				t.Errorf("the next review gives %+v, %v", next, err)
			}
		})
	}
}
