package install

import (
	"fmt"
	"os"
)

// A Status describes an installation.
type Status struct {
	Mode       Mode       `json:"mode"`
	Binary     string     `json:"binary"` // where the copy is, or would be
	Plugin     string     `json:"plugin"`
	Settings   string     `json:"settings"`
	StatusLine StatusLine `json:"statusLine"`

	// Problems says what keeps the installation from working, and what to do.
	Problems []string `json:"problems"`
}

// Inspect describes what is installed, and how it differs from what the program
// at executable would install. It changes nothing.
func (f Folder) Inspect(executable string) Status {
	status := Status{Mode: None, Binary: f.binary(), Plugin: f.plugin(), Settings: f.settings(), Problems: []string{}}
	problem := func(format string, args ...any) {
		status.Problems = append(status.Problems, fmt.Sprintf(format, args...))
	}

	s, err := f.readSettings(true)
	if err != nil {
		problem("%v", err)
	}
	status.StatusLine = s.statusLine()
	hooked, again := s.removeHooks(), "run 'router install'"
	switch {
	case f.hasPlugin():
		status.Mode = Plugin
		if hooked {
			problem("the plugin and the settings hooks are both installed: %s", again)
		}
		if !f.pluginIsCurrent() {
			problem("the plugin is changed or from another version: %s", again)
		}
	case hooked:
		status.Mode, again = SettingsHooks, "run 'router install --settings-hooks'"
	default:
		return status
	}

	if info, err := os.Stat(f.binary()); err != nil || !info.Mode().IsRegular() {
		problem("%s is missing: %s", f.binary(), again)
	} else if program, err := os.ReadFile(executable); err == nil && !holds(f.binary(), program) {
		problem("sessions use another build of the router: %s", again)
	}
	if s.isTrue("disableAllHooks") {
		problem("disableAllHooks in %s keeps Claude Code from running the router", f.settings())
	}
	return status
}

func (f Folder) pluginIsCurrent() bool {
	files, err := f.pluginFiles()
	for path, data := range files {
		if !holds(path, data) {
			return false
		}
	}
	return err == nil
}
