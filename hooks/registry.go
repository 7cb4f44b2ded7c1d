package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// The defaults of [Options].
const (
	DefaultMaxPerEvent = 50
	DefaultTimeout     = 5 * time.Second
	DefaultAuditSize   = 1000
)

// Options configure a [Registry]. The zero value gives the defaults.
type Options struct {
	MaxPerEvent int           // hooks that one event may have
	Timeout     time.Duration // for a hook that sets none
	AuditSize   int           // results kept for [Registry.Audit]
	NoStats     bool          // keep no statistics
	Logger      *slog.Logger  // gets failures at Warn and other runs at Debug
}

// An ID identifies a registered hook.
type ID int

// An Info describes a registered hook.
type Info struct {
	ID ID
	Hook
	Stats Stats
}

// A Registry holds hooks and runs them. It is safe for concurrent use, from
// inside a handler too.
type Registry struct {
	opts       Options
	background sync.WaitGroup

	mu          sync.Mutex
	lastID      ID
	hooks       []*Info // highest priority first
	subscribers []*func(Result)
	stats       Stats
	audit       []Result // a ring, once it is full
	oldest      int      // in audit
}

// New returns an empty registry.
func New(opts Options) *Registry {
	opts.MaxPerEvent = positiveOr(opts.MaxPerEvent, DefaultMaxPerEvent)
	opts.Timeout = positiveOr(opts.Timeout, DefaultTimeout)
	opts.AuditSize = positiveOr(opts.AuditSize, DefaultAuditSize)
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	return &Registry{opts: opts}
}

func positiveOr[N ~int | ~int64](n, fallback N) N { return cmp.Or(max(n, 0), fallback) }

// Register adds a hook. It needs a name that is new to its event, and a handler.
func (r *Registry) Register(h Hook) (ID, error) {
	h.Priority = positiveOr(h.Priority, Normal)
	h.Timeout = positiveOr(h.Timeout, r.opts.Timeout)

	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.admit(h); err != nil {
		return 0, fmt.Errorf("register hook %q: %w", h.Name, err)
	}
	at := len(r.hooks)
	for at > 0 && r.hooks[at-1].Priority < h.Priority {
		at--
	}
	r.lastID++
	r.hooks = slices.Insert(r.hooks, at, &Info{ID: r.lastID, Hook: h})
	return r.lastID, nil
}

// admit says why h cannot be registered.
func (r *Registry) admit(h Hook) error {
	switch {
	case h.Name == "":
		return errors.New("it has no name")
	case h.Handler == nil:
		return errors.New("it has no handler")
	case !slices.Contains(events, h.Event):
		return fmt.Errorf("unknown event %q", h.Event)
	}
	siblings := 0
	for _, other := range r.hooks {
		if other.Event != h.Event {
			continue
		}
		if other.Name == h.Name {
			return fmt.Errorf("%s has a hook of that name already", h.Event)
		}
		siblings++
	}
	if siblings >= r.opts.MaxPerEvent {
		return fmt.Errorf("%s has %d hooks already, which is the limit", h.Event, siblings)
	}
	return nil
}

// Unregister removes a hook and reports whether it was there.
func (r *Registry) Unregister(id ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := len(r.hooks)
	r.hooks = slices.DeleteFunc(r.hooks, func(h *Info) bool { return h.ID == id })
	return len(r.hooks) < before
}

// Enable lets the hooks of that name run, and reports whether there are any.
func (r *Registry) Enable(name string) bool { return r.setDisabled(name, false) }

// Disable keeps the hooks of that name from running, and reports whether there
// are any. An execution that has begun is not affected.
func (r *Registry) Disable(name string) bool { return r.setDisabled(name, true) }

func (r *Registry) setDisabled(name string, disabled bool) (found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, h := range r.hooks {
		if h.Name == name {
			h.Disabled = disabled
			found = true
		}
	}
	return found
}

// List returns every hook, by event and then in the order in which they run.
func (r *Registry) List() []Info {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := make([]Info, 0, len(r.hooks))
	for _, e := range events {
		for _, h := range r.hooks {
			if h.Event == e {
				list = append(list, *h)
			}
		}
	}
	return list
}

// Listens reports whether any of the events has an enabled hook, so that a
// caller can skip the work of describing an event that nothing would see.
func (r *Registry) Listens(events ...Event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.hooks, func(h *Info) bool {
		return !h.Disabled && slices.Contains(events, h.Event)
	})
}

// Stats counts the runs of all hooks, those since unregistered included.
func (r *Registry) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stats
}

// Audit returns the latest results, oldest first.
func (r *Registry) Audit() []Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.audit[r.oldest:], r.audit[:r.oldest])
}

// Subscribe has fn called with the result of every run, until cancel is called.
// The next hook waits for fn, which may be called from several goroutines at once.
func (r *Registry) Subscribe(fn func(Result)) (cancel func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The slice is replaced and never changed, so publish reads it unlocked.
	r.subscribers = append(slices.Clip(r.subscribers), &fn)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		isThisOne := func(p *func(Result)) bool { return p == &fn }
		r.subscribers = slices.DeleteFunc(slices.Clone(r.subscribers), isThisOne)
	}
}
