// Package install puts the router into a user's Claude Code, and takes it out.
//
// The plugin goes into the skills folder, from which Claude Code loads it with
// no change to any setting. If the user has it from a marketplace, that copy is
// left to do the work. Only settings hooks and the status line touch
// settings.json, and removing them restores it byte for byte.
package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// A Mode is how Claude Code reaches the router.
type Mode string

// The modes.
const (
	None          Mode = "none"
	Plugin        Mode = "plugin"      // in the skills folder
	Marketplace   Mode = "marketplace" // the same plugin, which Claude Code itself installed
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
type Folder struct {
	dir     string
	windows bool
}

// In returns the folder at dir. It touches no file.
func In(dir string) Folder { return Folder{dir: dir, windows: runtime.GOOS == "windows"} }

func (f Folder) path(parts ...string) string { return filepath.Join(f.dir, filepath.Join(parts...)) }

func (f Folder) settings() string { return f.path("settings.json") }

// DefaultHome returns the folder that the router has to itself.
func (f Folder) DefaultHome() string { return f.path(PluginName) }

// Options say what to install.
type Options struct {
	Executable string // is copied, since it may be a temporary build
	Mode       Mode   // Plugin or SettingsHooks
	StatusLine bool   // add the router's, unless the user has their own
}

// Install installs one mode and removes the other. Installing again upgrades. If a
// marketplace has given the user the plugin, it adds no second copy.
func (f Folder) Install(options Options) error {
	mode, err := f.modeFor(options.Mode)
	if err != nil {
		return err
	}
	settings, err := f.readSettings(mode == SettingsHooks || options.StatusLine)
	if err != nil {
		return err
	}
	settings.removeHooks()
	if mode == SettingsHooks {
		if err := settings.addHooks(f.hookCommand()); err != nil {
			return fmt.Errorf("%s: %w", f.settings(), err)
		}
	}
	if options.StatusLine {
		settings.addStatusLine(f.statusLineCommand())
	}

	if mode != Marketplace || options.StatusLine || settings.statusLine() == OurStatusLine {
		if err := f.copyBinary(options.Executable); err != nil {
			return fmt.Errorf("copy the binary: %w", err)
		}
	}
	if err := f.writeSettings(settings); err != nil {
		return err
	}
	if mode == Plugin {
		return f.writePlugin()
	}
	return f.removePlugin()
}

// modeFor returns the mode to install when one is asked for, or why none can be.
func (f Folder) modeFor(wanted Mode) (Mode, error) {
	id := f.MarketplacePlugin("")
	switch {
	case id != "" && wanted == SettingsHooks:
		return None, fmt.Errorf("the plugin %s would route too: run 'claude plugin disable %[1]s' first", id)
	case id != "":
		return Marketplace, nil
	}
	if _, err := os.Lstat(f.plugin()); err == nil && !f.hasPlugin() && wanted == Plugin {
		return None, fmt.Errorf("%s is not the router's: move it away and install again", f.plugin())
	}
	return wanted, nil
}

// Uninstall removes all that Install added, and returns the mode that it found. It
// leaves the bank, the config, and a plugin that came from a marketplace.
func (f Folder) Uninstall() (Mode, error) {
	settings, err := f.readSettings(false)
	if err != nil {
		return None, err
	}
	found := None
	if settings.removeHooks() {
		found = SettingsHooks
	}
	if f.hasPlugin() {
		found = Plugin
	}
	settings.removeStatusLine()
	if err := f.writeSettings(settings); err != nil {
		return None, err
	}
	if err := f.removePlugin(); err != nil {
		return None, err
	}
	return found, f.removeBinary()
}
