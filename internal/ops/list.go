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
	Category        string `json:"category,omitempty" jsonschema:"such as routing or user, or an event such as pre-edit"`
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
	InSessions  bool           `json:"inSessions"` // it runs on a session's own events

	Runs     int        `json:"runs"`
	Failures int        `json:"failures"`
	Aborts   int        `json:"aborts"`
	LastRun  *time.Time `json:"lastRun"` // null if it has never run
}

const categoryUser = "user"

// everyHook returns the built-in hooks and the user's, by event and priority.
func everyHook(settings config.Config) []ListedHook {
	var all []ListedHook
	for _, hook := range builtins(settings.Guard != config.GuardOff) {
		for _, event := range hook.events {
			all = append(all, ListedHook{
				Name:        hook.name,
				Event:       event,
				Priority:    hook.priority,
				Category:    hook.category,
				Description: hook.description,
				InSessions:  hook.inSessions,
			})
		}
	}
	for _, command := range settings.Hooks.Commands {
		all = append(all, ListedHook{
			Name:        command.Name,
			Event:       command.Event,
			Priority:    cmp.Or(command.Priority, hooks.Normal),
			Category:    categoryUser,
			Description: "Your own command",
			InSessions:  true,
		})
	}
	for i, hook := range all {
		all[i].Enabled = !slices.Contains(settings.Hooks.Disabled, hook.Name)
	}
	events := hooks.Events()
	slices.SortStableFunc(all, func(a, b ListedHook) int {
		byEvent := cmp.Compare(slices.Index(events, a.Event), slices.Index(events, b.Event))
		return cmp.Or(byEvent, cmp.Compare(b.Priority, a.Priority))
	})
	return all
}

// List returns hooks, and how often they have run.
func (o *Operations) List(_ context.Context, req ListRequest) (HookList, error) {
	settings, err := o.engine.Config()
	if err != nil {
		return HookList{}, err
	}
	_, counts, err := audit.In(o.engine.Home).Read()
	if err != nil {
		return HookList{}, err
	}
	all := everyHook(settings)
	inCategory, err := categoryFilter(req.Category, all)
	if err != nil {
		return HookList{}, err
	}

	list := HookList{Hooks: []ListedHook{}, Notes: Notes{Warnings: []string{}}}
	for _, hook := range all {
		if !inCategory(hook) || !hook.Enabled && !req.IncludeDisabled {
			continue
		}
		if stats := counts[hook.Event][hook.Name]; stats.Runs > 0 {
			hook.Runs = stats.Runs
			hook.Failures = stats.Failures
			hook.Aborts = stats.Aborts
			hook.LastRun = &stats.LastRun
		}
		list.Hooks = append(list.Hooks, hook)
	}
	list.Total = len(list.Hooks)
	for _, name := range settings.Hooks.Disabled {
		if !hasHook(all, name) {
			list.warn("hooks.disabled in the config names %s, and there is no such hook", name)
		}
	}
	return list, nil
}

// categoryFilter reads a category. As in claude-flow, that may also be an event
// such as pre-edit, or a category's name in the singular.
func categoryFilter(name string, all []ListedHook) (func(ListedHook) bool, error) {
	if event, err := hooks.ParseEvent(name); err == nil {
		return func(hook ListedHook) bool { return hook.Event == event }, nil
	}
	categories := []string{"all", categoryUser}
	for _, hook := range all {
		if !slices.Contains(categories, hook.Category) {
			categories = append(categories, hook.Category)
		}
	}
	if plural := strings.ToLower(strings.TrimSpace(name)) + "s"; slices.Contains(categories, plural) {
		name = plural
	}
	category, err := choose("category", name, categories...)
	if err != nil {
		return nil, fmt.Errorf("%w, or name an event such as pre-edit", err)
	}
	return func(hook ListedHook) bool { return category == "all" || hook.Category == category }, nil
}

func hasHook(all []ListedHook, name string) bool {
	return slices.ContainsFunc(all, func(hook ListedHook) bool { return hook.Name == name })
}

// SetEnabled enables or disables the hooks of a name, in the user's config.
func (o *Operations) SetEnabled(name string, enabled bool) error {
	settings, err := o.engine.Config()
	if err != nil {
		return err
	}
	name = strings.ToLower(name)
	wasEnabled := !o.hooks.Disabled(name)
	if wasEnabled && !hasHook(everyHook(settings), name) {
		return fmt.Errorf("there is no hook called %q: router hooks list shows them", name)
	}
	if wasEnabled == enabled {
		return nil
	}
	disabled := []string{}
	for _, other := range settings.Hooks.Disabled {
		if other != name {
			disabled = append(disabled, other)
		}
	}
	if !enabled {
		disabled = append(disabled, name)
	}
	return o.engine.ConfigFile().Set("hooks.disabled", disabled)
}

// Audit returns the latest entries of the audit trail, oldest first.
func (o *Operations) Audit(limit int) ([]audit.Entry, error) {
	if limit < 1 {
		return nil, Invalidf("a limit of %d is not positive", limit)
	}
	entries, _, err := audit.In(o.engine.Home).Read()
	return entries[max(0, len(entries)-limit):], err
}
