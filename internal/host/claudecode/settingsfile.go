package claudecode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"example.com/router/internal/host"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// settings are those of Claude Code's settings that bear on routes.
type settings struct {
	Model           string
	EffortLevel     routing.Effort
	MaxEffortLevel  routing.Effort
	ModelSettings   map[routing.Model]struct{ EffortLevel routing.Effort }
	AvailableModels []routing.Model
	ModelOverrides  map[routing.Model]routing.Model
	PromptCacheTTL  string
}

// UnmarshalJSON reads what it can, over what s already holds.
func (s *settings) UnmarshalJSON(data []byte) error {
	type plain settings
	_ = json.Unmarshal(data, (*plain)(s)) // a value of the wrong type is the host's to complain of
	return nil
}

// readSettings lays a settings file over what into holds. One that cannot be read
// changes nothing.
func readSettings(path string, into any) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	_ = json.NewDecoder(textio.NewReader(f)).Decode(into) // a file that is not JSON is the host's to complain of
}

func (h Host) userSettings() (s settings) {
	readSettings(filepath.Join(h.dir, "settings.json"), &s)
	return s
}

// savedSettings merges the files that a session at a place would read.
func (h Host) savedSettings(at host.Place) settings {
	s := h.userSettings()
	readSettings(filepath.Join(at.Root, folderName, "settings.json"), &s)
	readSettings(filepath.Join(at.Root, folderName, "settings.local.json"), &s)
	readSettings(managedSettingsPath(), &s)
	return s
}

func managedSettingsPath() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	}
	return "/etc/claude-code/managed-settings.json"
}
