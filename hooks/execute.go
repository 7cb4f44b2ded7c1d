package hooks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

// An ExecOption changes one call of [Registry.Execute].
type ExecOption func(*execution)

// ContinueOnError lets the remaining hooks run after one has failed.
func ContinueOnError() ExecOption { return func(e *execution) { e.continueOnError = true } }

// Only leaves out the hooks whose names keep rejects, as if they were disabled.
func Only(keep func(name string) bool) ExecOption { return func(e *execution) { e.keep = keep } }

type execution struct {
	continueOnError bool
	keep            func(string) bool
}

// Execute runs the enabled hooks of in.Event, one at a time, by priority. It
// stops at an abort, at a failure unless [ContinueOnError] is given, and when ctx
// ends, so a deadline on ctx limits the execution as a whole.
//
// If it did not stop, it then starts the background hooks. They outlive ctx, and
// [Registry.Wait] waits for them.
func (r *Registry) Execute(ctx context.Context, in Input, opts ...ExecOption) Report {
	var exec execution
	for _, opt := range opts {
		opt(&exec)
	}
	queue := r.enabled(in.Event)
	report := Report{Data: in.Data}
	for _, h := range queue {
		if exec.keep != nil && !exec.keep(h.Name) {
			continue
		}
		in.Data = report.Data
		if h.Priority == Background {
			r.start(ctx, h, in)
			continue
		}
		res, out := r.run(ctx, h, in)
		report.add(res, out)
		if res.Status == Aborted || res.Status == Failed && (!exec.continueOnError || ctx.Err() != nil) {
			break
		}
	}
	return report
}

// start runs a hook in the background, on its own copy of the input.
func (r *Registry) start(ctx context.Context, h *Info, in Input) {
	r.background.Go(func() { r.run(context.WithoutCancel(ctx), h, in) })
}

// Wait returns when each background hook that has been started has ended or run
// out of time. Call it before the program exits.
func (r *Registry) Wait() { r.background.Wait() }

func (r *Registry) enabled(e Event) []*Info {
	r.mu.Lock()
	defer r.mu.Unlock()
	queue := make([]*Info, 0, len(r.hooks))
	for _, h := range r.hooks {
		if h.Event == e && !h.Disabled {
			queue = append(queue, h)
		}
	}
	return queue
}

// run calls one hook and publishes the result.
func (r *Registry) run(ctx context.Context, h *Info, in Input) (Result, Output) {
	res := Result{ID: h.ID, Hook: h.Name, Event: h.Event, Session: in.Session, Start: time.Now()}
	out, err := r.call(ctx, h, in, res.Start.Add(h.Timeout))
	res.Duration = time.Since(res.Start)
	res.Status = StatusOf(err)
	res.Err = err
	if abort, ok := errors.AsType[abortError](err); ok {
		res.Err = abort // the reason alone, however it was wrapped
	}
	r.publish(ctx, h, res)
	return res, out
}

// call runs the handler on a goroutine of its own, which is what lets it give
// up on a handler that ignores its context.
func (r *Registry) call(ctx context.Context, h *Info, in Input, deadline time.Time) (Output, error) {
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	var (
		out  Output
		err  = errExited
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		defer r.survive(h.Name, &err)
		out, err = h.Handler(limited, in)
	}()
	select {
	case <-done:
		if err == nil || limited.Err() == nil {
			return out, err
		}
	case <-limited.Done():
	}
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	return Output{}, fmt.Errorf("no answer in %v: %w", h.Timeout, context.DeadlineExceeded)
}

// errExited stands unless the handler returns or panics: it called runtime.Goexit.
var errExited = errors.New("the handler ended without returning")

// survive, when deferred, turns a panic into an error.
func (r *Registry) survive(name string, err *error) {
	if v := recover(); v != nil {
		*err = fmt.Errorf("panic: %v", v)
		r.opts.Logger.Error("panic", "hook", name, "value", v, "stack", string(debug.Stack()))
	}
}

// publish gives a result to the statistics, the audit trail, the log and the subscribers.
func (r *Registry) publish(ctx context.Context, h *Info, res Result) {
	r.mu.Lock()
	if !r.opts.NoStats {
		h.Stats.Count(res)
		r.stats.Count(res)
	}
	if len(r.audit) < r.opts.AuditSize {
		r.audit = append(r.audit, res)
	} else {
		r.audit[r.oldest] = res
		r.oldest = (r.oldest + 1) % len(r.audit)
	}
	subscribers := r.subscribers
	r.mu.Unlock()

	level := slog.LevelDebug
	if res.Status == Failed {
		level = slog.LevelWarn
	}
	if log := r.opts.Logger; log.Enabled(ctx, level) {
		log.Log(ctx, level, "hook "+string(res.Status),
			"hook", res.Hook, "event", res.Event, "duration", res.Duration, "error", res.Err)
	}
	for _, fn := range subscribers {
		r.notify(*fn, res)
	}
}

func (r *Registry) notify(subscriber func(Result), res Result) {
	var logged error
	defer r.survive(res.Hook, &logged)
	subscriber(res)
}
