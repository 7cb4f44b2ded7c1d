package hooks_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/router/hooks"
	"example.com/router/internal/testenv"
)

var edit = hooks.Input{Event: hooks.PreEdit}

// does returns a handler that calls fn and adds its own context.
func does(fn func() error) hooks.Handler {
	return func(context.Context, hooks.Input) (hooks.Output, error) {
		return hooks.Output{Context: "said"}, fn()
	}
}

func succeed() error { return nil }

func add(t rapid.TB, r *hooks.Registry, name string, priority hooks.Priority, fn func() error) hooks.ID {
	t.Helper()
	id, err := r.Register(hooks.Hook{Name: name, Event: hooks.PreEdit, Priority: priority, Handler: does(fn)})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func names(results []hooks.Result) string {
	var all []string
	for _, res := range results {
		all = append(all, res.Hook)
	}
	return strings.Join(all, " ")
}

func TestHooksRunByPriorityAndThenByAge(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r := hooks.New(hooks.Options{})
		priorities := rapid.SliceOfN(rapid.IntRange(2, 6), 0, 20).Draw(t, "priorities")
		var want []int
		for i, p := range priorities {
			id := add(t, r, fmt.Sprint(i), hooks.Priority(p), succeed)
			switch rapid.SampledFrom([]string{"keep", "disable", "toggle", "unregister"}).Draw(t, "then") {
			case "disable":
				r.Disable(fmt.Sprint(i))
			case "unregister":
				r.Unregister(id)
			case "toggle":
				r.Disable(fmt.Sprint(i))
				r.Enable(fmt.Sprint(i))
				fallthrough
			default:
				want = append(want, i)
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(priorities[b], priorities[a]) })
		if got := "[" + names(r.Execute(context.Background(), edit).Results) + "]"; got != fmt.Sprint(want) {
			t.Errorf("ran %s, want %v", got, want)
		}
		if r.Listens(hooks.PreEdit) != (len(want) > 0) || r.Listens(hooks.PostEdit) {
			t.Error("Listens disagrees with what ran")
		}
	})
}

func TestEachWayToEnd(t *testing.T) {
	tests := []struct {
		name    string
		fn      func() error
		status  hooks.Status
		message string
	}{
		{"error", func() error { return errors.New("broke") }, hooks.Failed, "broke"},
		{"panic", func() error { panic("oops") }, hooks.Failed, "panic: oops"},
		{"exit", func() error { runtime.Goexit(); return nil }, hooks.Failed, "without returning"},
		{"hang", func() error { time.Sleep(time.Minute); return nil }, hooks.Failed, "no answer in 5s"},
		{"abort", func() error { return fmt.Errorf("wrapped: %w", hooks.Abort("no")) }, hooks.Aborted, "no"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				defer time.Sleep(time.Hour) // for the handler that was left behind
				var log bytes.Buffer
				r := hooks.New(hooks.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
				add(t, r, "first", hooks.High, tt.fn)
				add(t, r, "second", hooks.Low, succeed)

				got := r.Execute(t.Context(), edit)
				res, failed := got.Results[0], tt.status == hooks.Failed
				if names(got.Results) != "first" || res.Status != tt.status || !strings.Contains(res.Err.Error(), tt.message) {
					t.Errorf("got %+v", got)
				}
				if got.Aborted == failed || (got.Err() != nil) != failed {
					t.Errorf("got aborted %t and the error %v, for the status %s", got.Aborted, got.Err(), tt.status)
				}
				if (len(got.Context) == 0) != failed {
					t.Errorf("got the context %q, for the status %s", got.Context, tt.status)
				}
				if (log.Len() > 0) != failed {
					t.Errorf("got the log %q, for the status %s", &log, tt.status)
				}
				if res.Duration > hooks.DefaultTimeout {
					t.Errorf("took %v", res.Duration)
				}
				if went := r.Execute(t.Context(), edit, hooks.ContinueOnError()); (len(went.Results) == 2) != failed {
					t.Errorf("with ContinueOnError, ran %s", names(went.Results))
				}
			})
		})
	}
}

func TestDeadlineLimitsTheWholeExecution(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour)
		r := hooks.New(hooks.Options{})
		for _, name := range []string{"a", "b", "c"} {
			add(t, r, name, 0, func() error { time.Sleep(2 * time.Second); return nil })
		}
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		got := r.Execute(ctx, edit, hooks.ContinueOnError())
		if names(got.Results) != "a b" || !errors.Is(got.Err(), context.DeadlineExceeded) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestBackgroundNeverDelaysTheAnswer(t *testing.T) {
	r := hooks.New(hooks.Options{})
	release := make(chan struct{})
	add(t, r, "slow", hooks.Background, func() error { <-release; return hooks.Abort("too late") })
	ctx, cancel := context.WithCancel(t.Context())
	got := r.Execute(ctx, edit)
	cancel()
	close(release)
	r.Wait()
	if got.Aborted || len(got.Results) > 0 || r.Stats().Aborts != 1 {
		t.Errorf("got %+v and then %+v", got, r.Stats())
	}
}

func TestRegisterRefuses(t *testing.T) {
	r := hooks.New(hooks.Options{MaxPerEvent: 1})
	add(t, r, "taken", 0, succeed)
	for want, h := range map[string]hooks.Hook{
		"no name":       {Event: hooks.PostEdit, Handler: does(succeed)},
		"no handler":    {Name: "x", Event: hooks.PostEdit},
		"unknown event": {Name: "x", Event: "Lunch", Handler: does(succeed)},
		"that name":     {Name: "taken", Event: hooks.PreEdit, Handler: does(succeed)},
		"the limit":     {Name: "x", Event: hooks.PreEdit, Handler: does(succeed)},
	} {
		if _, err := r.Register(h); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAuditKeepsTheLatest(t *testing.T) {
	r := hooks.New(hooks.Options{AuditSize: 3, NoStats: true})
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		add(t, r, name, 0, succeed)
	}
	r.Execute(t.Context(), edit)
	if got := names(r.Audit()); got != "c d e" || r.Stats().Runs != 0 {
		t.Errorf("kept %q with %+v", got, r.Stats())
	}
}

func TestSubscribers(t *testing.T) {
	r := hooks.New(hooks.Options{})
	add(t, r, "a", 0, succeed)
	var seen []hooks.Result
	r.Subscribe(func(hooks.Result) { panic("a bad subscriber") })
	cancel := r.Subscribe(func(res hooks.Result) { seen = append(seen, res) })
	r.Execute(t.Context(), edit)
	cancel()
	r.Execute(t.Context(), edit)
	if names(seen) != "a" {
		t.Errorf("saw %q", names(seen))
	}
}

func TestConcurrentUse(t *testing.T) {
	r := hooks.New(hooks.Options{})
	add(t, r, "steady", 0, func() error { r.List(); return nil })
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			for range 100 {
				id := add(t, r, fmt.Sprint(i), hooks.Background, succeed)
				r.Execute(t.Context(), edit)
				r.Unregister(id)
			}
		})
	}
	wg.Wait()
	r.Wait()
	if list := r.List(); len(list) != 1 || list[0].Stats.Runs != 800 {
		t.Errorf("got %+v", list)
	}
}

func TestParse(t *testing.T) {
	if e, err := hooks.ParseEvent("pre-tool-use"); e != hooks.PreToolUse {
		t.Errorf("got %q, %v", e, err)
	}
	for _, p := range []hooks.Priority{hooks.Critical, hooks.Background, 75} {
		if got, err := hooks.ParsePriority(strings.ToUpper(p.String())); got != p {
			t.Errorf("%v came back as %v, %v", p, got, err)
		}
	}
	_, eventErr := hooks.ParseEvent("lunch")
	_, priorityErr := hooks.ParsePriority("-1")
	if eventErr == nil || priorityErr == nil {
		t.Errorf("got %v and %v", eventErr, priorityErr)
	}
}
