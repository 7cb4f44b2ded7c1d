package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

const (
	repairIt = "run 'router doctor --repair'"
	// recent is how far back models and failures are looked for.
	recent = 7 * 24 * time.Hour
)

func (e *exam) config(context.Context) {
	c, err := e.Config()
	edit := "edit " + e.ConfigPath()
	for _, problem := range c.Problems {
		e.note(Warning, edit, "%s", problem)
	}
	switch {
	case err != nil:
		e.note(Problem, edit, "nothing is routed: %v", err)
	case !c.Enabled:
		e.note(Warning, edit, "enabled is false, so nothing is routed")
	case c.Shadow:
		e.ok("shadow mode: the router decides and records, and changes nothing")
	case e.Excluded():
		e.ok("this folder is excluded, so nothing is routed or recorded here")
	case len(c.Problems) == 0:
		e.ok("no problems")
	}
}

func (e *exam) bank(ctx context.Context) {
	if _, err := e.Config(); err != nil {
		e.note(Warning, "mend the config first", "not checked")
		return
	}
	if !e.HasBank() {
		e.note(Warning, "run 'router pretrain' in a repository", "nothing has been learned yet")
		return
	}
	health, m, err := checkBank(ctx, e.Engine)
	if err != nil {
		e.note(Problem, e.fixFor(err), "%v", err)
		return
	}
	e.ok("sound, with %s and %s", textio.Plural(m.Count, "record"), textio.Plural(m.Memories, "lesson"))

	e.check = "index"
	unsound := map[reasoningbank.VectorState]int{}
	for _, file := range health.Vectors {
		if file.State != reasoningbank.VectorsSound {
			unsound[file.State]++
		}
	}
	for _, state := range slices.Sorted(maps.Keys(unsound)) {
		e.note(Warning, repairIt, "%s: %s; no data is lost", textio.Plural(unsound[state], "vector file"), state)
	}
	if len(unsound) == 0 {
		e.ok("%s, all sound", textio.Plural(len(health.Vectors), "vector file"))
	}
}

func (e *exam) fixFor(err error) string {
	switch {
	case errors.Is(err, store.ErrDamaged):
		return repairIt + ", which keeps the damaged file and saves what it can"
	case errors.Is(err, store.ErrNewer):
		return "install the newer router again"
	case errors.Is(err, store.ErrBusy):
		return "wait for the other router process, or stop it"
	case errors.Is(err, store.ErrFull):
		return "free some space"
	}
	return "make sure that " + e.Home + " can be read and written, and that 'router embedder' works"
}

// embedder tries one that the user has set up. The bank works on without it, so
// nothing else would tell them.
func (e *exam) embedder(ctx context.Context) {
	switch status, err := e.CheckEmbedder(ctx); {
	case status.Kind == engine.EmbedderBuiltin:
	case err != nil:
		e.note(Problem, "mend it, or take embedder out of "+e.ConfigPath(), "%v", err)
	case status.TooSlow():
		e.note(Warning, "raise embedder.timeoutMs, or use a nearer endpoint", "it took %.0f ms, so prompts go without it", status.LatencyMs)
	default:
		e.ok("%s, %.0f ms for a prompt", status.Kind, status.LatencyMs)
	}
}

// models looks through the latest work for models that have no price.
func (e *exam) models(ctx context.Context) {
	const latest = 2000
	if !e.HasBank() {
		return
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return // the bank's own check has said so
	}
	c, _ := e.Config()
	work, err := bank.Trajectories(ctx, reasoningbank.Filter{Kind: "turn", Limit: latest})
	agents, agentsErr := bank.Trajectories(ctx, reasoningbank.Filter{Kind: "agent", Limit: latest})
	if err != nil || agentsErr != nil {
		return
	}
	unknown := map[string]bool{}
	for _, t := range append(work, agents...) {
		if _, known := c.Catalog.Lookup(t.Route.Model); !known && t.Route.Model != "" {
			unknown[string(t.Route.Model)] = true
		}
	}
	if len(unknown) == 0 {
		e.ok("every model that was seen has a price")
		return
	}
	e.note(Warning, "add their prices under catalog in "+e.ConfigPath(),
		"seen, but not in the catalogue: %s", strings.Join(slices.Sorted(maps.Keys(unknown)), ", "))
}

func (e *exam) hooks(context.Context) {
	entries, _, err := audit.In(e.Home).Read()
	if err != nil {
		e.note(Warning, "make sure that "+e.Home+" can be read", "%v", err)
		return
	}
	failures := map[string][]audit.Entry{}
	for _, entry := range entries {
		if entry.Status == hooks.Failed && e.Now().Sub(entry.Time) < recent {
			failures[entry.Hook] = append(failures[entry.Hook], entry)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		last := failures[name][len(failures[name])-1]
		e.note(Warning, "if it goes on, mend that cause or run 'router hooks disable "+name+"'", "%s had %s this week, the last at %s: %s",
			name, textio.Plural(len(failures[name]), "failure"), last.Time.Local().Format(time.DateTime), last.Message)
	}
	if len(failures) == 0 {
		e.ok("none has failed this week")
	}
}
