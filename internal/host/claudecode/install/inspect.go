package install

import (
	"os"
	"os/exec"
	"time"
)

// A Status describes an installation.
type Status struct {
	Mode       Mode       `json:"mode"`
	PluginID   string     `json:"pluginId,omitempty"` // as Claude Code names it
	Binary     string     `json:"binary"`             // where the copy is, or would be
	Plugin     string     `json:"plugin"`
	Settings   string     `json:"settings"`
	StatusLine StatusLine `json:"statusLine"`
	Problems   []Problem  `json:"problems"`

	// Changed is when the settings or the installed files last changed.
	Changed time.Time `json:"-"`
}

// A Problem keeps an installation from working.
type Problem struct{ What, Fix string }

func (p Problem) String() string { return p.What + ": " + p.Fix }

// MarshalText makes a problem one string in JSON.
func (p Problem) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (s *Status) problem(what, fix string) {
	s.Problems = append(s.Problems, Problem{What: what, Fix: fix})
}

const (
	installAgain      = "run 'router install'"
	installHooksAgain = "run 'router install --settings-hooks'"
	anotherBuild      = "sessions use another build of the router"
)

// Inspect describes what is installed for sessions in a project, or in any if that
// is empty, and how it differs from what the program at executable would install.
// It changes nothing and runs nothing.
func (f Folder) Inspect(executable, project string) Status {
	status := Status{
		Mode:     None,
		Binary:   f.binary(),
		Plugin:   f.plugin(),
		Settings: f.settings(),
		Problems: []Problem{},
		Changed:  lastChange(append(f.settingsFiles(project), f.binary(), bindingOf(f.plugin()))),
	}
	settings, err := f.readSettings(true)
	if err != nil {
		status.problem(err.Error(), "edit "+f.settings())
	}
	status.StatusLine = settings.statusLine()
	hooked := settings.removeHooks() // from this copy alone

	switch id := f.MarketplacePlugin(project); {
	case id != "":
		f.inspectMarketplace(&status, id, executable)
	case f.hasPlugin():
		f.inspectPlugin(&status, project, executable)
	case hooked:
		status.Mode = SettingsHooks
		f.inspectBinary(&status, executable, installHooksAgain)
	default:
		return status
	}
	if hooked && status.Mode != SettingsHooks {
		status.problem("the plugin and the settings hooks are both installed", installAgain)
	}
	if settings.isTrue("disableAllHooks") {
		status.problem("disableAllHooks keeps Claude Code from running the router", "edit "+f.settings())
	}
	return status
}

// inspectMarketplace finds no fault with a second copy in the skills folder, since
// the copies agree among themselves which of them routes.
func (f Folder) inspectMarketplace(status *Status, id, executable string) {
	status.Mode = Marketplace
	status.PluginID = id
	switch onPath, err := exec.LookPath("router"); {
	case err != nil:
		status.problem("the plugin runs router, which is not on PATH", "put "+executable+" in a folder on your PATH")
	case !sameProgram(onPath, executable) && isProgram(onPath):
		status.problem(anotherBuild, "replace "+onPath+" with "+executable)
	}
}

// isProgram tells a binary from the script by which a package manager starts one.
func isProgram(path string) bool {
	const leastSize = 1 << 20
	info, err := os.Stat(path)
	return err == nil && info.Size() > leastSize
}

func (f Folder) inspectPlugin(status *Status, project, executable string) {
	status.Mode = Plugin
	status.PluginID = SkillsID
	if enabled, named := f.Plugins(project)[SkillsID]; named && !enabled {
		status.problem("installed, but disabled in Claude Code", "run 'claude plugin enable "+SkillsID+"'")
	}
	if !f.pluginIsCurrent() {
		status.problem("the plugin is changed or from another version", installAgain)
	}
	f.inspectBinary(status, executable, installAgain)
}

func (f Folder) inspectBinary(status *Status, executable, fix string) {
	if info, err := os.Stat(f.binary()); err != nil || !info.Mode().IsRegular() {
		status.problem(f.binary()+" is missing", fix)
	} else if !sameProgram(f.binary(), executable) {
		status.problem(anotherBuild, fix)
	}
}

func lastChange(paths []string) time.Time {
	var last time.Time
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
