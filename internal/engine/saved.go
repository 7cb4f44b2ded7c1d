package engine

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

func (u *user) readSettings() (settings HostSettings) {
	if f, err := os.Open(filepath.Join(u.ClaudeDir, "settings.json")); err == nil {
		defer f.Close()
		// The file is the host's, and so is complaining about it.
		_ = json.NewDecoder(textio.NewReader(f)).Decode(&settings)
	}
	return settings
}

// SavedRoute returns the model and effort that a new session would start with,
// by the user's Claude Code settings: opus at medium if they say nothing.
func (u *user) SavedRoute() routing.Route {
	settings := u.SavedSettings()
	c, _ := u.Config()
	name, _, _ := strings.Cut(cmp.Or(u.Getenv("ANTHROPIC_MODEL"), settings.Model), "[") // as in "opus[1m]"
	model, err := c.ParseModel(name)
	if err != nil {
		model = models.Opus // which "default", "best" and "opusplan" all start on
	}
	model = u.Provider(c.Policy, settings, "").Policy.Resolve(model)
	return routing.Route{Model: model, Effort: cmp.Or(cmp.Or(u.SavedEfforts(settings, model)...), routing.Medium)}
}
