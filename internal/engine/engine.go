// Package engine is the one place where the user's config, a session's state and
// the bank meet. A host's adapter calls a [Session] for each event. The command
// line and the MCP server call the [Engine] itself, to decide, record and forget.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/debuglog"
	"example.com/router/internal/host"
	"example.com/router/internal/privacy"
	"example.com/router/internal/session"
	"example.com/router/internal/userpath"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories/project"
)

// An Engine is the router as seen from one folder. Whatever takes time is done
// when it is first asked for. It is safe for concurrent use.
type Engine struct {
	*shared
	Dir string // the working folder

	project func() string
}

// shared is what an engine is in every folder.
type shared struct {
	Host   host.Host
	Log    *slog.Logger // is never given the text of a task
	Getenv func(string) string
	Now    func() time.Time

	// WhenIdle, if set, is called between turns, once the bank has learned from the last.
	WhenIdle func(context.Context) error

	UserHome string // the user's home folder
	Home     string // the router's folder, which holds the bank

	seen func() seen
	gate atomic.Pointer[privacy.Gate]

	mu     sync.Mutex
	config func() (config.Config, error)
	bank   *reasoningbank.Bank
}

// New returns the engine for a host, a working folder and an environment.
func New(h host.Host, dir string, getenv func(string) string) *Engine {
	s := &shared{
		Host:     h,
		Log:      slog.New(slog.DiscardHandler),
		Getenv:   getenv,
		Now:      time.Now,
		UserHome: userpath.Home(getenv),
	}
	e := s.in(dir)
	s.Home = e.Abs(cmp.Or(getenv("ROUTER_HOME"), filepath.Join(h.Dir(), "model-router")))
	if debug := getenv("ROUTER_DEBUG"); debug != "" && debug != "0" {
		s.Log = debuglog.New(s.Home, os.Stderr)
	}
	s.seen = sync.OnceValue(e.readSeen)
	e.ReloadConfig()
	return e
}

func (s *shared) in(dir string) *Engine {
	root := func() string {
		root, _ := project.Root(dir)
		return root
	}
	return &Engine{shared: s, Dir: dir, project: sync.OnceValue(root)}
}

// In returns the engine as seen from another folder. The two share the bank.
func (e *Engine) In(dir string) *Engine { return e.in(e.Abs(dir)) }

// Abs returns the absolute form of a path that a user gave, with ~ expanded.
func (e *Engine) Abs(path string) string { return userpath.Abs(e.UserHome, e.Dir, path) }

// Project returns the root of the repository that holds the working folder, or
// that folder itself outside any.
func (e *Engine) Project() string { return e.project() }

// Place returns the working folder and its project.
func (e *Engine) Place() host.Place { return host.Place{Dir: e.Dir, Root: e.Project()} }

// Excluded reports whether the config keeps the router out of the working folder.
func (e *Engine) Excluded() bool { return e.Gate().Excludes(e.Dir) }

// Sessions returns the store of the sessions' states.
func (e *Engine) Sessions() session.Store { return session.NewStore(e.Home) }

// ConfigPath returns where the user's file is, or would be.
func (e *Engine) ConfigPath() string { return filepath.Join(e.Host.Dir(), config.FileName) }

// ConfigFile returns the user's file, for changing it.
func (e *Engine) ConfigFile() config.File {
	base := func() routing.Policy { return e.seen().update(e.Host.Policy()) }
	return config.File{Path: e.ConfigPath(), Base: base}
}

// Config returns the configuration, or the defaults with an error. Its maps are
// shared: clone one before changing it.
func (e *Engine) Config() (config.Config, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.config()
}

// ReloadConfig makes the next call of Config read the file again.
func (e *Engine) ReloadConfig() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.gate.Store(nil)
	e.config = sync.OnceValues(e.ConfigFile().Load)
}

// Bank returns the user's bank, ready for any use: an upgrade of it is finished,
// and the working folder's project is where it is now.
func (e *Engine) Bank(ctx context.Context) (*reasoningbank.Bank, error) {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return nil, err
	}
	if err := e.prepareBank(ctx, bank); err != nil {
		return nil, err
	}
	return bank, nil
}

// OpenBank opens or creates the bank on the first call, and does no other work,
// so a prompt may call it. A deadline on that first call's ctx limits every later
// wait for a lock.
func (e *Engine) OpenBank(ctx context.Context) (*reasoningbank.Bank, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.bank != nil {
		return e.bank, nil
	}
	c, err := e.config()
	if err != nil {
		return nil, err
	}
	options := c.Bank
	options.Now = e.Now
	options.Catalog = c.Catalog
	if options.Embedder, err = bankEmbedder(c.Embedder, e.Home, e.Getenv, e.Now); err != nil {
		return nil, fmt.Errorf("embedder: %w", err)
	}
	e.bank, err = reasoningbank.Open(ctx, e.Home, options)
	return e.bank, err
}

// HasBank reports whether a bank exists, without creating one.
func (e *Engine) HasBank() bool {
	_, err := os.Stat(filepath.Join(e.Home, store.FileName))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close closes the bank if it is open. A later call of Bank opens it again.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	bank := e.bank
	if bank == nil {
		return nil
	}
	e.bank = nil
	return bank.Close()
}
