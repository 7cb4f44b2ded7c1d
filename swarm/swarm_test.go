package swarm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/store"
	"example.com/router/swarm"
)

// A world is a swarm whose clock the test moves.
type world struct {
	*swarm.Swarm
	t   testing.TB
	db  *store.DB
	now time.Time
}

func newWorld(t testing.TB) *world {
	t.Helper()
	w := &world{t: t, db: must(store.Open(t.Context(), t.TempDir())), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	t.Cleanup(func() { w.db.Close() })
	w.Swarm = w.project("api")
	return w
}

func (w *world) project(name string) *swarm.Swarm {
	return swarm.New(w.db, name, func() time.Time { return w.now })
}

func (w *world) pass(d time.Duration)         { w.now = w.now.Add(d) }
func (w *world) as(name string) *swarm.Member { return must(w.As(name, "")) }

func (w *world) join(names ...string) {
	for _, name := range names {
		must(w.as(name).Join(w.t.Context(), swarm.Role{}))
	}
}

func (w *world) send(from, to, content string) {
	must(w.as(from).Send(w.t.Context(), swarm.Message{To: to, Content: content}))
}

var everything = swarm.Filter{Limit: 1000}

// inbox receives an agent's messages and returns their contents.
func (w *world) inbox(name string) string {
	return contents(must(w.as(name).Receive(w.t.Context(), everything)))
}

func contents(messages []swarm.Message) string {
	var all []string
	for _, m := range messages {
		all = append(all, m.Content)
	}
	return strings.Join(all, "|")
}

// dump returns every stored row.
func (w *world) dump() []string {
	return must(store.All(w.t.Context(), w.db, store.Column[string], `SELECT body || live_until FROM swarm_agents
		UNION ALL SELECT body || delivered FROM swarm_messages UNION ALL SELECT body FROM swarm_records
		UNION ALL SELECT body FROM swarm_events`))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func TestMessagesComeOnceByPriorityThenAge(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	for _, m := range []swarm.Message{
		{Content: "low", Priority: swarm.Low},
		{Content: "first"},
		{Content: "asked", Type: "Query"},
		{Content: "urgent", Priority: "CRITICAL"},
		{Content: "second"},
	} {
		m.To = "tester"
		must(w.as("coder").Send(ctx, m))
	}
	testenv.Equal(t, "a bystander", w.inbox("reviewer"), "")
	testenv.Equal(t, "another project",
		contents(must(must(w.project("web").As("tester", "")).Receive(ctx, everything))), "")
	testenv.Equal(t, "by type",
		contents(must(w.as("tester").Receive(ctx, swarm.Filter{Limit: 9, Type: swarm.TypeQuery}))), "asked")
	testenv.Equal(t, "limited", contents(must(w.as("tester").Receive(ctx, swarm.Filter{Limit: 2}))), "urgent|first")
	testenv.Equal(t, "the rest", w.inbox("tester"), "second|low")
	testenv.Equal(t, "again", w.inbox("tester"), "")
	testenv.Equal(t, "history", contents(must(w.as("tester").Delivered(ctx, swarm.Filter{Limit: 2}))), "urgent|second")
}

func TestBroadcastReachesEachOtherAgentOnce(t *testing.T) {
	w := newWorld(t)
	w.join("tester")
	w.send("coder", swarm.Everyone, "main is red")
	testenv.Equal(t, "the sender", w.inbox("coder"), "")
	for _, name := range []string{"tester", "latecomer"} {
		testenv.Equal(t, name, w.inbox(name), "main is red")
		testenv.Equal(t, name+" again", w.inbox(name), "")
	}
	w.pass(swarm.BroadcastLife)
	testenv.Equal(t, "a day late", w.inbox("straggler"), "")
}

func TestWaitEndsWithAMessageOrItsPatience(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	testenv.Equal(t, "no patience", contents(must(w.as("tester").Wait(ctx, everything, 0))), "")
	got := make(chan string)
	go func() { got <- contents(must(w.as("tester").Wait(ctx, everything, time.Hour))) }()
	w.send("coder", "tester", "ready")
	testenv.Equal(t, "waited for", <-got, "ready")
}

func TestFollowSeesEachEventInOrder(t *testing.T) {
	w := newWorld(t)
	w.send("coder", "tester", "ready")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var seen []swarm.EventType
	err := w.Follow(ctx, 1, func(e swarm.Event) error {
		seen = append(seen, e.Type)
		switch e.Type {
		case swarm.MessageSent:
			w.inbox("tester")
		case swarm.MessageDelivered:
			stop()
		}
		return nil
	})
	testenv.Equal(t, "stopped", errors.Is(err, context.Canceled), true)
	testenv.Equal(t, "events", seen, []swarm.EventType{swarm.MessageSent, swarm.AgentRegistered, swarm.MessageDelivered})
}

func TestConsensus(t *testing.T) {
	type figures struct {
		Status                    swarm.Status
		Outcome                   string
		Confidence, Participation float64
	}
	for _, tc := range []struct {
		name  string
		votes []string // of a, b, c and d
		wait  time.Duration
		want  figures
	}{
		{"open", []string{"jwt"}, 29 * time.Second, figures{swarm.Pending, "pending", 1, 0.25}},
		{"all have voted", []string{"jwt", "oauth", " JWT", "jwt"}, 0, figures{swarm.Resolved, "jwt", 0.75, 1}},
		{"deadline", []string{"oauth", "oauth"}, 30 * time.Second, figures{swarm.Resolved, "oauth", 1, 0.5}},
		{"looked at days later", []string{"oauth"}, 72 * time.Hour, figures{swarm.Resolved, "oauth", 1, 0.25}},
		{"tie", []string{"oauth", "jwt"}, time.Minute, figures{swarm.Resolved, "a tie between jwt and oauth", 0.5, 0.5}},
		{"no votes", nil, time.Minute, figures{swarm.Expired, "expired", 0, 0}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w, ctx := newWorld(t), t.Context()
			w.join("gone")
			w.pass(swarm.LiveFor)
			names := []string{"a", "b", "c", "d"}
			w.join(names...)
			id := must(w.as("a").Propose(ctx, "which auth?", []string{"jwt", "oauth", "session"}, swarm.DefaultTimeout)).ID
			for i, option := range tc.votes {
				must(w.as(names[i]).Vote(ctx, id, option))
			}
			w.pass(tc.wait)
			if tc.want.Status != swarm.Pending {
				w.join("after-the-end")
				testenv.Equal(t, "a late vote is refused",
					errors.Is(errOf(w.as("late").Vote(ctx, id, "jwt")), swarm.ErrRefused), true)
			}
			c := must(w.Consensus(ctx, id))
			testenv.Equal(t, "figures", figures{c.Status, c.Outcome(), c.Confidence, c.Participation}, tc.want)
			testenv.Equal(t, "a tie has no winner", c.Tie && c.Result != "", false)
			testenv.Equal(t, "options counted", len(c.Votes), 3)
		})
	}
}

func TestADeadlineIsLoggedOnceByWhoeverLooks(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	c := must(w.as("a").Propose(ctx, "ship?", []string{"yes", "no"}, time.Second))
	w.pass(time.Hour)
	for range 2 {
		want := swarm.Event{Seq: 4, Type: swarm.ConsensusExpired, Subject: c.ID, Detail: "expired", Timestamp: c.Deadline}
		testenv.Equal(t, "last event", must(w.Events(ctx, 1)), []swarm.Event{want})
	}
	testenv.Equal(t, "the call to vote is gone", w.inbox("b"), "")
}

func TestNoVoteWaitsForAnAgentThatLeft(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.join("b")
	id := must(w.as("a").Propose(ctx, "ship?", []string{"yes", "no"}, time.Minute)).ID
	must(w.as("a").Vote(ctx, id, "yes"))
	must(w.as("b").Leave(ctx))
	testenv.Equal(t, "result", must(w.Consensuses(ctx))[0].Result, "yes")
	testenv.Equal(t, "live", must(w.Stats(ctx)).LiveAgents, 1)
}

func TestHandoffFromStartToEnd(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	known := must(swarm.ParseContext(`{"filesModified": ["auth.go"], "nextSteps": ["cover expiry\nand refresh"]}`))
	id := must(w.as("coder").Hand(ctx, swarm.Handoff{To: "tester", Description: "test the login", Context: known})).ID
	testenv.Equal(t, "notice", w.inbox("tester"), "test the login")
	testenv.Equal(t, "pending", len(must(w.Handoffs(ctx, swarm.Pending))), 1)
	testenv.Equal(t, "Markdown", must(w.as("tester").Accept(ctx, id)).Markdown(),
		"## Handoff from coder\n\ntest the login\n\n### Files modified\n\n- auth.go\n\n"+
			"### Next steps\n\n- cover expiry\n  and refresh\n")
	must(w.as("tester").Complete(ctx, id, swarm.Result{"tests": 4}))
	testenv.Equal(t, "report", w.inbox("coder"), "completed: test the login\n"+`{"tests":4}`)

	id = must(w.as("coder").Hand(ctx, swarm.Handoff{To: "tester", Description: "load test"})).ID
	must(w.as("tester").Reject(ctx, id, "no staging server"))
	testenv.Equal(t, "report", w.inbox("coder"), "rejected: load test\nno staging server")

	stats := must(w.Stats(ctx))
	testenv.Equal(t, "metrics", stats.Metrics,
		swarm.Metrics{MessagesSent: 4, MessagesReceived: 3, HandoffsInitiated: 2, HandoffsCompleted: 1})
	testenv.Equal(t, "waiting", [2]int{stats.PendingMessages, stats.PendingHandoffs}, [2]int{1, 0})
}

func TestATaskGoesToWhoeverAcceptsIt(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	must(w.as("lead").Hand(ctx, swarm.Handoff{To: swarm.Everyone, Description: "tidy"}))
	must(w.as("lead").Hand(ctx,
		swarm.Handoff{To: swarm.Everyone, Description: "fix the outage", Priority: swarm.Critical}))
	first := must(w.Tasks(ctx, swarm.Pending))[0]
	testenv.Equal(t, "first", first.Description, "fix the outage")
	testenv.Equal(t, "taker", must(w.as("coder").Accept(ctx, first.ID)).To, "coder")
	testenv.Equal(t, "completed by another",
		errors.Is(errOf(w.as("tester").Complete(ctx, first.ID, nil)), swarm.ErrRefused), true)
	testenv.Equal(t, "status", must(w.as("coder").Complete(ctx, first.ID, nil)).Status, swarm.Completed)
}

func TestPatterns(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	id := must(w.as("coder").BroadcastPattern(ctx, "hash with argon2", "Security", 0.9)).ID
	must(w.as("coder").BroadcastPattern(ctx, "small commits", "", 0.5))
	for range 2 {
		must(w.as("tester").Acknowledge(ctx, id))
	}
	testenv.Equal(t, "all", len(must(w.Patterns(ctx, "", 0))), 2)
	testenv.Equal(t, "good ones", len(must(w.Patterns(ctx, "", 0.9))), 1)
	testenv.Equal(t, "acknowledged", must(w.Patterns(ctx, "security", 0))[0].Acknowledgements, []string{"tester"})
}

func TestMaxAgentsCountsTheLive(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	must(w.Configure(ctx, swarm.Settings{MaxAgents: 2}))
	w.join("a", "b", "a")
	testenv.Equal(t, "a third", errors.Is(errOf(w.as("c").Join(ctx, swarm.Role{})), swarm.ErrRefused), true)
	must(w.as("b").Leave(ctx))
	w.join("c")
}

func TestANameBelongsToTheLastHostThatUsedIt(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	for _, host := range []string{"parent", "child", ""} {
		testenv.Equal(t, "touch", must(w.As("tester", host)).Touch(ctx), nil)
	}
	testenv.Equal(t, "parent", len(must(w.Hosted(ctx, "parent"))), 0)
	testenv.Equal(t, "child", must(w.Hosted(ctx, "child"))[0].Name(), "tester")
}

func TestARefusalSaysWhyAndChangesNothing(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	coder, tester, stranger := w.as("coder"), w.as("tester"), w.as("stranger")
	hand := func() string { return must(coder.Hand(ctx, swarm.Handoff{To: "tester", Description: "test"})).ID }
	pending, accepted, rejected, completed := hand(), hand(), hand(), hand()
	must(tester.Accept(ctx, accepted))
	must(tester.Reject(ctx, rejected, ""))
	must(tester.Accept(ctx, completed))
	must(tester.Complete(ctx, completed, nil))
	vote := must(coder.Propose(ctx, "ship?", []string{"yes", "no"}, time.Minute)).ID
	must(coder.Vote(ctx, vote, "yes"))
	huge := strings.Repeat("x", swarm.MaxText+1)
	before := w.dump()
	w.pass(time.Second)

	for kind, cases := range map[error]map[string]error{
		swarm.ErrInvalid: {
			"the limit is 65536":     errOf(stranger.Send(ctx, swarm.Message{To: "a", Content: huge})),
			"message is empty":       errOf(stranger.Send(ctx, swarm.Message{To: "a", Content: " \n"})),
			"bad agent name":         errOf(stranger.Send(ctx, swarm.Message{To: "a b", Content: "x"})),
			"unknown message type":   errOf(stranger.Send(ctx, swarm.Message{To: "a", Content: "x", Type: "memo"})),
			"unknown priority":       errOf(stranger.Send(ctx, swarm.Message{To: "a", Content: "x", Priority: "soon"})),
			"give a positive number": errOf(stranger.Receive(ctx, swarm.Filter{})),
			"from 0 to 1":            errOf(stranger.BroadcastPattern(ctx, "x", "", math.NaN())),
			"at least two options":   errOf(stranger.Propose(ctx, "q", []string{"a"}, time.Second)),
			"given twice":            errOf(stranger.Propose(ctx, "q", []string{"a", "A "}, time.Second)),
			"option is empty":        errOf(stranger.Propose(ctx, "q", []string{"a", "", "b"}, time.Second)),
			"timeout must be":        errOf(stranger.Propose(ctx, "q", []string{"a", "b"}, 0)),
			"choose from yes, no":    errOf(stranger.Vote(ctx, vote, "maybe")),
			"context is over": errOf(stranger.Hand(ctx,
				swarm.Handoff{To: "a", Description: "x", Context: swarm.Context{Blockers: []string{huge}}})),
			"the JSON has":             errOf(tester.Complete(ctx, accepted, swarm.Result{"log": huge})),
			"unknown topology":         errOf(w.Configure(ctx, swarm.Settings{Topology: "tree"})),
			`"nextStep"`:               errOf(swarm.ParseContext(`{"nextStep": []}`)),
			"text after the object":    errOf(swarm.ParseResult(`{} {}`)),
			"bad JSON: give an object": errOf(swarm.ParseResult(`[1]`)),
		},
		swarm.ErrNotFound: {
			"no consensus": errOf(stranger.Vote(ctx, pending, "yes")),
			"no handoff":   errOf(stranger.Accept(ctx, "' OR 1=1 --")),
			"no pattern":   errOf(stranger.Acknowledge(ctx, vote)),
			"this project": errOf(w.project("web").Handoff(ctx, pending)),
		},
		swarm.ErrRefused: {
			"already voted":                errOf(coder.Vote(ctx, vote, "no")),
			"for tester, not for stranger": errOf(stranger.Accept(ctx, pending)),
			"for tester, not for coder":    errOf(coder.Complete(ctx, accepted, nil)),
			"accept it first":              errOf(tester.Complete(ctx, pending, nil)),
			"already accepted":             errOf(tester.Accept(ctx, accepted)),
			"already rejected":             errOf(tester.Accept(ctx, rejected)),
			"already completed":            errOf(tester.Complete(ctx, completed, nil)),
		},
	} {
		for want, err := range cases {
			if !errors.Is(err, kind) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %v saying %q", err, kind, want)
			}
		}
	}
	testenv.Equal(t, "rows", w.dump(), before)
}

func TestNoSecretIsStored(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	key, word := "ghp_"+strings.Repeat("a1B2c3", 6), "c0rrect-horse"
	text := "use " + key
	m := w.as("coder")
	must(m.Join(ctx, swarm.Role{Type: text, Capabilities: []string{text}}))
	w.send("coder", "tester", text)
	must(m.BroadcastPattern(ctx, text, text, 1))
	must(m.Vote(ctx, must(m.Propose(ctx, text, []string{text, "no"}, time.Minute)).ID, "no"))
	work := swarm.Handoff{To: "coder", Description: text, Context: swarm.Context{Decisions: []string{text}}}
	must(m.Reject(ctx, must(m.Hand(ctx, work)).ID, text))
	id := must(m.Accept(ctx, must(m.Hand(ctx, work)).ID)).ID
	done := must(m.Complete(ctx, id,
		swarm.Result{key: []string{text}, "db": map[string]string{"password": word, "host": `"primary"`}}))
	testenv.Equal(t, "the rest of the result", done.Result["db"].(map[string]any)["host"], `"primary"`)
	testenv.Equal(t, "as a name", errors.Is(errOf(w.As(key, "")), swarm.ErrInvalid), true)

	for _, file := range must(filepath.Glob(filepath.Join(w.db.Dir(), "*"))) {
		if data := string(must(os.ReadFile(file))); strings.Contains(data, key) || strings.Contains(data, word) {
			t.Errorf("%s holds a secret", file)
		}
	}
}

func TestOldRowsExpire(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	must(w.as("coder").Hand(ctx, swarm.Handoff{To: "tester", Description: "test"}))
	w.pass(swarm.Retention)
	testenv.Equal(t, "stats", must(w.Stats(ctx)), swarm.Stats{Settings: swarm.Settings{Topology: swarm.Mesh}})
	must(must(w.project("web").As("newcomer", "")).Join(ctx, swarm.Role{}))
	testenv.Equal(t, "rows left, for the newcomer and its event", len(w.dump()), 2)
}

func TestForget(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	stored := func(text string) bool { return strings.Contains(strings.Join(w.dump(), ""), text) }
	w.send("coder", "tester", "of old")
	w.pass(time.Hour)
	id := must(w.as("coder").Hand(ctx, swarm.Handoff{To: "tester", Description: "by id"})).ID
	w.send("coder", "tester", "of late")
	must(must(w.project("web").As("coder", "")).Send(ctx, swarm.Message{To: "tester", Content: "elsewhere"}))

	testenv.Equal(t, "by id", swarm.ForgetIDs(ctx, w.db, id), nil)
	testenv.Equal(t, "stored", []bool{stored("by id"), stored(id), stored("of old")}, []bool{false, false, true})
	testenv.Equal(t, "by age", swarm.Forget(ctx, w.db, "", w.now), nil)
	testenv.Equal(t, "stored", []bool{stored("of old"), stored("of late")}, []bool{false, true})
	testenv.Equal(t, "by project", swarm.Forget(ctx, w.db, "api", time.Time{}), nil)
	testenv.Equal(t, "stored", []bool{stored("of late"), stored("elsewhere")}, []bool{false, true})
}

func TestTheEventLogIsCapped(t *testing.T) {
	w := newWorld(t)
	must(w.db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO swarm_events SELECT i, 'api', 1 << 60, '{}' FROM n`, swarm.MaxEvents+500))
	w.join("coder")
	testenv.Equal(t, "events",
		must(store.All(t.Context(), w.db, store.Column[int], "SELECT count(*) FROM swarm_events"))[0], swarm.MaxEvents)
}

func FuzzParse(f *testing.F) {
	f.Add(`{"decisions": ["a"], "blockers": null}`)
	f.Add(`{"a": {"b": [1, "c"]}} x`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, err := range []error{errOf(swarm.ParseContext(text)), errOf(swarm.ParseResult(text))} {
			if err != nil && !errors.Is(err, swarm.ErrInvalid) {
				t.Errorf("%q: %v is no refusal", text, err)
			}
		}
	})
}

func BenchmarkSendAndReceive(b *testing.B) {
	w := newWorld(b)
	for i := 0; b.Loop(); i++ {
		w.send("coder", "tester", fmt.Sprint("message ", i))
		w.inbox("tester")
	}
}
