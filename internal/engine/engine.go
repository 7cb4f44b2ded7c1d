// Package engine joins the user's folders, config and bank for one run of the
// program. Everything that costs time is done when it is first asked for.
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
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/privacy"
	"example.com/router/reasoningbank"
	"example.com/router/store"
	"example.com/router/trajectories/project"
)

// An Engine is the router as seen from one folder. It is safe for concurrent use.
type Engine struct {
	*user
	Dir string // the working folder

	project func() string
}

// user is what all the folders of one user share.
type user struct {
	Host   host.Host
	Log    *slog.Logger
	Getenv func(string) string
	Now    func() time.Time

	UserHome  string // the user's home folder
	ClaudeDir string // Claude Code's folder
	Home      string // the router's folder, which holds the bank

	mu     sync.Mutex
	config func() (config.Config, error)
	bank   *reasoningbank.Bank
	gate   atomic.Pointer[privacy.Gate]

	// SavedSettings returns the user's own Claude Code settings.
	SavedSettings func() HostSettings
}

// New returns the app for a working folder and an environment.
func New(dir string, getenv func(string) string) (*Engine, error) {
	u := &user{Log: slog.New(slog.DiscardHandler), Getenv: getenv, Now: time.Now, UserHome: getenv("HOME")}
	if runtime.GOOS == "windows" {
		u.UserHome = getenv("USERPROFILE")
	}
	if u.UserHome == "" && getenv("CLAUDE_CONFIG_DIR") == "" {
		return nil, errors.New("no home folder: set HOME or CLAUDE_CONFIG_DIR")
	}
	a := u.in(dir)
	u.ClaudeDir = a.Abs(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(u.UserHome, ".claude")))
	u.Home = a.Abs(cmp.Or(getenv("ROUTER_HOME"), filepath.Join(u.ClaudeDir, "model-router")))
	u.SavedSettings = sync.OnceValue(u.readSettings)
	u.ReloadConfig()
	return a, nil
}

func (u *user) in(dir string) *Engine {
	return &Engine{user: u, Dir: dir, project: sync.OnceValue(func() string {
		root, _ := project.Root(dir)
		return root
	})}
}

// In returns the app as seen from another folder. The two share the bank.
func (a *Engine) In(dir string) *Engine { return a.in(a.Abs(dir)) }

// Abs returns the absolute form of a path that a user gave, with ~ expanded.
func (a *Engine) Abs(path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(a.UserHome, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.Dir, path)
}

// Project returns the root of the repository that holds the working folder, or
// that folder itself outside any.
func (a *Engine) Project() string { return a.project() }

// Excluded reports whether the config keeps the router out of the working folder.
func (a *Engine) Excluded() bool { return a.Gate().Excludes(a.Dir) }

// ErrExcluded is the reason for recording nothing in an excluded folder.
var ErrExcluded = privacy.ErrExcluded

// ConfigPath returns where the user's file is, or would be.
func (u *user) ConfigPath() string { return filepath.Join(u.ClaudeDir, config.FileName) }

// ConfigFile returns the user's file, for changing it.
func (u *user) ConfigFile() config.File {
	return config.File{Path: u.ConfigPath(), Base: models.Policy}
}

// Config returns the configuration, or the defaults with an error. Its maps are
// shared: clone one before changing it.
func (u *user) Config() (config.Config, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.config()
}

// ReloadConfig makes the next call of Config read the file again.
func (u *user) ReloadConfig() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.gate.Store(nil)
	u.config = sync.OnceValues(func() (config.Config, error) { return u.ConfigFile().Load() })
}

// Bank returns the user's bank, which it opens or creates on the first call. A
// deadline on that call's ctx limits every later wait for a lock.
func (u *user) Bank(ctx context.Context) (*reasoningbank.Bank, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.bank != nil {
		return u.bank, nil
	}
	c, err := u.config()
	if err != nil {
		return nil, err
	}
	c.Bank.Now = u.Now
	if c.Bank.Embedder, err = u.embedder(c); err != nil {
		return nil, fmt.Errorf("embedder: %w", err)
	}
	u.bank, err = reasoningbank.Open(ctx, u.Home, c.Bank)
	return u.bank, err
}

// HasBank reports whether a bank exists, without creating one.
func (u *user) HasBank() bool {
	_, err := os.Stat(filepath.Join(u.Home, store.FileName))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close closes the bank if it is open. A later call of Bank opens it again.
func (u *user) Close() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	bank := u.bank
	if u.bank = nil; bank == nil {
		return nil
	}
	return bank.Close()
}
