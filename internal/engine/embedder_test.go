package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/router/embed/embedtest"
	"example.com/router/internal/host/claudecode"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// An embedderRig is a scratch home in which each call is like a new process.
type embedderRig struct {
	*testing.T
	dir string
	now time.Time
}

func newEmbedderRig(t *testing.T) *embedderRig {
	return &embedderRig{T: t, dir: t.TempDir(), now: time.Now()}
}

// endpoint returns the config's section for a stand-in server.
func (r *embedderRig) endpoint(timeoutMs int, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	r.Cleanup(server.Close)
	return fmt.Sprintf(`{"url": %q, "model": "small", "timeoutMs": %d}`, server.URL, timeoutMs)
}

// search records tasks and then returns those that are like the query.
func (r *embedderRig) search(section, query string, tasks ...string) (found []string) {
	check := func(err error) {
		if err != nil {
			r.Fatal(err)
		}
	}
	env := map[string]string{"CLAUDE_CONFIG_DIR": r.dir}
	a, err := claudecode.NewEngine(r.dir, func(name string) string { return env[name] })
	check(err)
	defer a.Close()
	a.Now = func() time.Time { return r.now }
	check(os.WriteFile(a.ConfigPath(), []byte(`{"embedder": `+section+`}`), 0o600))
	bank, err := a.Bank(r.Context())
	check(err)
	for i, task := range tasks {
		_, err := bank.Record(r.Context(), trajectories.Trajectory{
			ID: fmt.Sprint(i), Kind: trajectories.KindTurn, Project: r.dir, Task: task, Time: r.now,
		})
		check(err)
	}
	matches, err := bank.Retrieve(r.Context(), reasoningbank.Search{Project: r.dir, Text: query})
	check(err)
	for _, m := range matches {
		found = append(found, m.Task)
	}
	return found
}

func TestChangeOfEmbedderEmbedsAgainWithoutSecrets(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	r := newEmbedderRig(t)
	var resent atomic.Bool
	section := r.endpoint(10_000, func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			t.Error(err)
		}
		if bytes.Contains(body, []byte(secret)) {
			t.Errorf("a secret was sent: %s", body)
		}
		resent.CompareAndSwap(false, bytes.Contains(body, []byte("release notes")))
		request.Body = io.NopCloser(bytes.NewReader(body))
		embedtest.Serve(w, request)
	})
	r.search(`{}`, "anything", "fix the login test with "+secret, "write release notes")
	if found := r.search(section, "fix the failing login test "+secret); len(found) != 1 || !resent.Load() {
		t.Errorf("found %q; old tasks were embedded again: %t", found, resent.Load())
	}
}

func TestSilentEndpointIsWaitedForOnce(t *testing.T) {
	r := newEmbedderRig(t)
	var requests atomic.Int32
	section := r.endpoint(200, func(_ http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		if _, err := io.Copy(io.Discard, request.Body); err != nil {
			t.Log(err) // The client may have given up already.
		}
		<-request.Context().Done()
	})
	for _, step := range []struct {
		later time.Duration
		want  int32
	}{{later: 0, want: 1}, {later: time.Minute, want: 1}, {later: time.Hour, want: 2}} {
		r.now = r.now.Add(step.later)
		found := r.search(section, "fix the test", "fix the test")
		if len(found) != 1 || requests.Load() != step.want {
			t.Errorf("%v later: found %q after %d requests, want the same task after %d",
				step.later, found, requests.Load(), step.want)
		}
	}
}
