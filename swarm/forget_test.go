package swarm_test

import (
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/swarm"
)

func TestForgetTextReachesEveryCopyInOneProject(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	w.send("lead", "coder", "this stays")
	must(w.as("lead").BroadcastPattern(ctx, `ask "Kestrel" <first>`, "", 1))
	must(must(w.project("web").As("lead", "")).Send(ctx, swarm.Message{To: "x", Content: `"kestrel" <first>`}))

	testenv.Equal(t, "projects", must(swarm.Projects(ctx, w.db)), []string{"api", "web"})
	deleted := must(swarm.ForgetText(ctx, w.db, "api", `"kestrel" <first>`))
	testenv.Equal(t, "the pattern and its message", deleted, 2)
	testenv.Equal(t, "the inbox", w.inbox("coder"), "this stays")
	testenv.Equal(t, "copies left, in the other project", strings.Count(strings.Join(w.dump(), ""), "estrel"), 1)
	testenv.Equal(t, "a key of ours", must(swarm.ForgetText(ctx, w.db, "", "timestamp")), 0)
}

func TestRedactAppliesTodaysRulesToStoredRows(t *testing.T) {
	w := newWorld(t)
	w.send("lead", "coder", "run PLACEHOLDER")
	must(w.db.ExecContext(t.Context(), `UPDATE swarm_messages SET body = replace(body, 'PLACEHOLDER', 'DB_PW=tiger')`))
	testenv.Equal(t, "error", swarm.Redact(t.Context(), w.db), nil)
	testenv.Equal(t, "the inbox", w.inbox("coder"), "run DB_PW=[REDACTED]")
}

func TestForgetByAgeReachesAVoteThatIsStillOpen(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	must(w.as("lead").Propose(ctx, "old question", []string{"a", "b"}, time.Hour))
	w.pass(time.Millisecond * 10)
	limit := w.now
	w.pass(time.Millisecond * 10)
	must(w.as("lead").Propose(ctx, "new question", []string{"a", "b"}, time.Hour))

	testenv.Equal(t, "error", swarm.Forget(ctx, w.db, "api", limit), nil)
	stored := strings.Join(w.dump(), "")
	testenv.Equal(t, "copies of the old", strings.Count(stored, "old question"), 0)
	testenv.Equal(t, "copies of the new", strings.Count(stored, "new question"), 2)
}
