// Package install puts the router into a user's Claude Code, and takes it out.
//
// The plugin goes into the skills folder, from which Claude Code loads it with
// no change to any setting. Only settings hooks and the status line touch
// settings.json, and removing them restores it byte for byte.
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/router/internal/atomicfile"
	modelrouter "example.com/router/mods/model-router"
)

// A Mode is how Claude Code reaches the router.
type Mode string

// The modes.
const (
	None          Mode = "none"
	Plugin        Mode = "plugin"
	SettingsHooks Mode = "settings-hooks"
)

// A StatusLine says whose status line Claude Code shows.
type StatusLine string

// The status lines.
const (
	NoStatusLine   StatusLine = "none"
	OurStatusLine  StatusLine = "router"
	UserStatusLine StatusLine = "own"
)

// A Folder is Claude Code's folder, such as ~/.claude.
type Folder string

func (f Folder) path(parts ...string) string {
	return filepath.Join(append([]string{string(f)}, parts...)...)
}

func (f Folder) plugin() string   { return f.path("skills", "model-router") }
func (f Folder) settings() string { return f.path("settings.json") }

// bin holds the binary and the receipt. It does not follow ROUTER_HOME, so that
// an installation is found whatever the environment.
func (f Folder) bin() string { return f.path("model-router", "bin") }

func (f Folder) binary() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(f.bin(), "router.exe")
	}
	return filepath.Join(f.bin(), "router")
}

// Options say what to install.
type Options struct {
	Executable string // is copied, since it may be a temporary build
	Mode       Mode
	StatusLine bool // add the router's, unless the user has their own
}

// Install installs one mode and removes the other. Installing again upgrades.
func (f Folder) Install(o Options) error {
	if _, err := os.Lstat(f.plugin()); err == nil && !f.hasPlugin() && o.Mode == Plugin {
		return fmt.Errorf("%s is not the router's: move it away and install again", f.plugin())
	}
	s, err := f.readSettings(o.Mode == SettingsHooks || o.StatusLine)
	if err != nil {
		return err
	}
	s.removeHooks()
	if o.Mode == SettingsHooks {
		err = s.addHooks(f.command(hookArgs))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.settings(), err)
	}
	if o.StatusLine {
		s.addStatusLine(f.command(statusLineArgs))
	}

	program, err := os.ReadFile(o.Executable)
	if err == nil {
		err = write(f.binary(), program, 0o700)
	}
	if err != nil {
		return fmt.Errorf("copy the binary: %w", err)
	}
	if err := f.writeSettings(s); err != nil {
		return err
	}
	if o.Mode == Plugin {
		return f.writePlugin()
	}
	return f.removePlugin()
}

// Uninstall removes all that Install added. It leaves the bank and the config.
func (f Folder) Uninstall() error {
	s, err := f.readSettings(false)
	if err != nil {
		return err
	}
	s.removeHooks()
	s.removeStatusLine()
	if err := errors.Join(f.writeSettings(s), f.removePlugin()); err != nil {
		return err
	}
	if err := os.RemoveAll(f.bin()); err != nil {
		return err
	}
	removeIfEmpty(filepath.Dir(f.bin()))
	return nil
}

// Purge deletes all that the router has recorded in its home. A home that the
// user chose may hold other things too, so there only the names given go.
func (f Folder) Purge(home string, names ...string) (err error) {
	if home == filepath.Dir(f.bin()) {
		return os.RemoveAll(home)
	}
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(home, name)))
	}
	removeIfEmpty(home)
	return err
}

// command returns the shell line that runs the installed binary. On Windows too
// the host's shell is a POSIX one.
func (f Folder) command(args string) string {
	return "'" + strings.ReplaceAll(filepath.ToSlash(f.binary()), "'", `'\''`) + "' " + args
}

// pluginFiles returns the plugin's files by path, bound to the installed binary.
func (f Folder) pluginFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(modelrouter.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.Join(f.plugin(), name)], err = fs.ReadFile(modelrouter.Files, name)
		}
		return err
	})
	quoted, quoteErr := json.Marshal(f.binary())
	files[f.binding()] = bytes.Replace(files[f.binding()], []byte(`"router"`), quoted, 1)
	return files, errors.Join(err, quoteErr)
}

// binding is the plugin's file that names the binary.
func (f Folder) binding() string { return filepath.Join(f.plugin(), "hooks", "binary.ts") }

func (f Folder) hasPlugin() bool {
	_, err := os.Stat(f.binding())
	return err == nil
}

func (f Folder) writePlugin() error {
	files, err := f.pluginFiles()
	// The binding comes first, since it marks the folder as the router's.
	err = errors.Join(err, write(f.binding(), files[f.binding()], 0o600))
	for path, data := range files {
		if err == nil {
			err = write(path, data, 0o600)
		}
	}
	if err != nil {
		return fmt.Errorf("write the plugin: %w", err)
	}
	return nil
}

func (f Folder) removePlugin() error {
	if !f.hasPlugin() {
		return nil
	}
	defer removeIfEmpty(filepath.Dir(f.plugin()))
	return os.RemoveAll(f.plugin())
}

// write replaces a file unless it is already so, which spares running sessions
// a reload.
func write(path string, data []byte, perm fs.FileMode) error {
	if holds(path, data) {
		return os.Chmod(path, perm)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data, perm)
}

func holds(path string, data []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, data)
}

// removeIfEmpty removes an empty folder, but not a link to one.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // it fails if anything is left
	}
}
