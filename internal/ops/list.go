package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/config"
)

// A ListRequest selects hooks.
type ListRequest struct {
	Category        string `json:"category,omitempty"`
	IncludeDisabled bool   `json:"includeDisabled,omitempty"`
}

// HookList is some hooks.
type HookList struct {
	Total int          `json:"total"`
	Hooks []ListedHook `json:"hooks"`
	Notes
}

// A ListedHook is a hook and its runs, in every process and project.
type ListedHook struct {
	Name        string         `json:"name"`
	Event       hooks.Event    `json:"event"`
	Priority    hooks.Priority `json:"priority"`
	Enabled     bool           `json:"enabled"`
	Category    string         `json:"category"`
	Description string         `json:"description"`
	InSessions  bool           `json:"inSessions"` // it runs on a Claude Code session's own events

	Runs     int        `json:"runs"`
	Failures int        `json:"failures"`
	Aborts   int        `json:"aborts"`
	LastRun  *time.Time `json:"lastRun"` // null if it has never run
}

// everyHook returns the hooks of sessions and of operations, by event and priority.
func (h *Handlers) everyHook() []ListedHook {
	var all []ListedHook
	for i, door := range []*Handlers{ForSession(h.Engine), ForOperations(h.Engine)} {
		for _, hook := range door.registry.List() {
			if !slices.ContainsFunc(all, func(l ListedHook) bool { return l.Name == hook.Name && l.Event == hook.Event }) {
				all = append(all, ListedHook{
					Name: hook.Name, Event: hook.Event, Priority: hook.Priority, Enabled: !hook.Disabled,
					Category: hook.Category, Description: hook.Description, InSessions: i == 0,
				})
			}
		}
	}
	events := hooks.Events()
	slices.SortStableFunc(all, func(a, b ListedHook) int {
		return cmp.Or(slices.Index(events, a.Event)-slices.Index(events, b.Event), cmp.Compare(b.Priority, a.Priority))
	})
	return all
}

// List returns hooks, and how often they have run.
func (h *Handlers) List(_ context.Context, req ListRequest) (HookList, error) {
	_, configErr := h.Engine.Config()
	_, counts, err := h.trail().Read()
	if err := cmp.Or(configErr, err); err != nil {
		return HookList{}, err
	}
	all := h.everyHook()
	categories := []string{"all", categoryUser}
	for _, hook := range all {
		if !slices.Contains(categories, hook.Category) {
			categories = append(categories, hook.Category)
		}
	}
	category, err := choose("category", req.Category, categories...)
	if err != nil {
		return HookList{}, err
	}
	listed := []ListedHook{}
	for _, hook := range all {
		if category != "all" && category != hook.Category || !hook.Enabled && !req.IncludeDisabled {
			continue
		}
		if stats := counts[hook.Event][hook.Name]; stats.Runs > 0 {
			hook.Runs, hook.Failures, hook.Aborts, hook.LastRun = stats.Runs, stats.Failures, stats.Aborts, &stats.LastRun
		}
		listed = append(listed, hook)
	}
	list := HookList{len(listed), listed, Notes{Warnings: []string{}}}
	for _, name := range h.config.Hooks.Disabled {
		if !hasHook(all, name) {
			list.warn("hooks.disabled in the config names %s, and there is no such hook", name)
		}
	}
	return list, nil
}

func hasHook(all []ListedHook, name string) bool {
	return slices.ContainsFunc(all, func(l ListedHook) bool { return l.Name == name })
}

// SetEnabled enables or disables the hooks of a name, in the user's config.
func (h *Handlers) SetEnabled(name string, enabled bool) error {
	if _, err := h.Engine.Config(); err != nil {
		return err
	}
	name = strings.ToLower(name)
	if !h.disabled(name) && !hasHook(h.everyHook(), name) {
		return fmt.Errorf("there is no hook called %q: router hooks list shows them", name)
	}
	if h.disabled(name) != enabled {
		return nil
	}
	disabled := slices.DeleteFunc(append([]string{}, h.config.Hooks.Disabled...), func(other string) bool { return other == name })
	if !enabled {
		disabled = append(disabled, name)
	}
	return config.SaveDisabledHooks(h.Engine.ConfigPath(), disabled)
}

// Audit returns the latest entries of the audit trail, oldest first.
func (h *Handlers) Audit(limit int) ([]audit.Entry, error) {
	if limit < 1 {
		return nil, invalidf("a limit of %d is not positive", limit)
	}
	entries, _, err := h.trail().Read()
	return entries[max(0, len(entries)-limit):], err
}
