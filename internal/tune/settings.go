package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/router/internal/config"
	"example.com/router/routing"
)

// The keys of the config that settings differ in.
const (
	keyPrefer   = "prefer"
	keyKeepWarm = "keepWarm"
	keySwitch   = "mainModelSwitch"
)

// The settings that others are measured against.
const (
	defaultSetting  = "default"
	switchSetting   = "switch"
	switchAndWarmth = "switch+keepWarm"
)

// A Setting is one way to set the router up.
type Setting struct {
	Name   string         `json:"name"`
	Config map[string]any `json:"config"` // the keys that it sets

	// HourCache is set if it also needs the host to keep its prompt cache for an hour,
	// which is not the router's to set.
	HourCache bool `json:"hourCache,omitempty"`
}

// Settings returns every setting worth having, from the one that changes least.
func Settings() []Setting {
	type keys = map[string]any
	return []Setting{
		{Name: defaultSetting, Config: keys{}},
		{Name: "keepWarm", Config: keys{keyKeepWarm: true}},
		{Name: "hourCache", Config: keys{}, HourCache: true},
		{Name: "cost", Config: keys{keyPrefer: routing.PreferCost}},
		{Name: switchSetting, Config: keys{keySwitch: true}},
		{Name: switchAndWarmth, Config: keys{keySwitch: true, keyKeepWarm: true}},
		{Name: "switch+hourCache", Config: keys{keySwitch: true}, HourCache: true},
		{Name: "cost+switch+keepWarm", Config: keys{keyPrefer: routing.PreferCost, keySwitch: true, keyKeepWarm: true}},
	}
}

// ParseSetting returns the setting with a name, in any letter case.
func ParseSetting(name string) (Setting, error) {
	var names []string
	for _, s := range Settings() {
		if strings.EqualFold(s.Name, strings.TrimSpace(name)) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Setting{}, fmt.Errorf("unknown setting %q: choose one of %s", name, strings.Join(names, ", "))
}

// risksSuccess reports whether the setting accepts more failures for a lower price. A
// replay cannot see those, so such a setting is never recommended.
func (s Setting) risksSuccess() bool { return s.Config[keyPrefer] == routing.PreferCost }

// resets lists the keys that go back to their defaults unless the setting sets them.
// The user's preference stays, except under the default setting.
func (s Setting) resets() []string {
	if s.Name == defaultSetting {
		return []string{keyKeepWarm, keySwitch, keyPrefer}
	}
	return []string{keyKeepWarm, keySwitch}
}

// over returns a config as [Setting.Apply] would leave it.
func (s Setting) over(c config.Config) config.Config {
	c.KeepWarm = s.Config[keyKeepWarm] == true
	c.MainModelSwitch = s.Config[keySwitch] == true
	if prefer, ok := s.Config[keyPrefer].(routing.Preference); ok {
		c.Prefer = prefer
	} else if s.Name == defaultSetting {
		c.Prefer = routing.PreferBalanced
	}
	return c
}

// inForce reports whether a config already is as the setting would leave it.
func (s Setting) inForce(c config.Config) bool {
	after := s.over(c)
	return !s.HourCache && after.KeepWarm == c.KeepWarm && after.MainModelSwitch == c.MainModelSwitch &&
		after.Prefer == c.Prefer
}

// Apply writes the setting to the config, and keeps the rest of the file.
func (s Setting) Apply(file config.File) error {
	for _, key := range s.resets() {
		if _, sets := s.Config[key]; sets {
			continue
		}
		if err := file.Unset(key); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Config)) {
		if err := file.Set(key, s.Config[key]); err != nil {
			return err
		}
	}
	return nil
}
