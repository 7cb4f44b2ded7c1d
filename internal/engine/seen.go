package engine

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/router/internal/atomicfile"
	"example.com/router/routing"
)

// SeenFile is the name of the file, in the router's folder, that holds what
// sessions have shown of the host's models. Losing it loses nothing for long.
const SeenFile = "models.json"

// lostCacheMemory is how long one miss of the prompt cache is held against a model.
// The cause may be the provider's or the host's version, and either may change.
const lostCacheMemory = 14 * 24 * time.Hour

// seen is what corrects the built-in table of models.
type seen struct {
	Newer     []routing.Model             `json:"newer,omitempty"`     // than any listed one of their family
	LostCache map[routing.Model]time.Time `json:"lostCache,omitempty"` // on a change of effort, and when
}

func (e *Engine) readSeen() seen {
	var s seen
	data, err := os.ReadFile(filepath.Join(e.Home, SeenFile))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.Log.Warn("the models that were seen cannot be read", "error", err)
	}
	return s
}

// update makes each alias of a policy stand for the newest model of its family.
func (s seen) update(policy routing.Policy) routing.Policy {
	for _, model := range s.Newer {
		for alias, id := range policy.Models {
			if policy.Catalog.Older(id, model) {
				policy.Models[alias] = model
			}
		}
	}
	return policy
}

// NoteModels takes note of models that are known to exist, since the host has named
// them or they have answered. Outside a session, an alias stands for the newest.
func (e *Engine) NoteModels(models ...routing.Model) error {
	c, err := e.Config()
	if err != nil {
		return err
	}
	s := e.seen()
	newer := slices.Clone(s.Newer)
	for _, model := range models {
		id := c.Catalog.Canonical(model)
		if spec, _ := c.Catalog.Lookup(id); spec.Estimated && !slices.Contains(newer, id) {
			newer = append(newer, id)
		}
	}
	if len(newer) == len(s.Newer) {
		return nil
	}
	s.Newer = newer
	return e.writeSeen(s)
}

// noteLostCache takes note that a model lost its cache on a change of effort.
func (e *Engine) noteLostCache(model routing.Model) error {
	s := e.seen()
	lost := map[routing.Model]time.Time{}
	maps.Copy(lost, s.LostCache)
	lost[model] = e.Now()
	s.LostCache = lost
	return e.writeSeen(s)
}

func (e *Engine) losesCache(model routing.Model) bool {
	when, lost := e.seen().LostCache[model]
	return lost && e.Now().Sub(when) < lostCacheMemory
}

func (e *Engine) writeSeen(s seen) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(e.Home, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(e.Home, SeenFile), data, 0o600)
}
