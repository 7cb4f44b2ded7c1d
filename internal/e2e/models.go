package e2e

import (
	"sync"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

// hostModels holds what the host under test means by each alias. Tests name no
// model, so that they hold on any version of it.
var hostModels struct {
	sync.Mutex
	ids map[routing.Model]routing.Model
}

// Model returns the id that the host sends for an alias, which it finds out by
// running the host once without the router.
func (h *Host) Model(alias routing.Model) routing.Model {
	h.t.Helper()
	hostModels.Lock()
	defer hostModels.Unlock()
	if hostModels.ids == nil {
		hostModels.ids = map[routing.Model]routing.Model{}
	}
	if hostModels.ids[alias] == "" {
		bare := New(h.t)
		bare.Claude("hello", "--model", string(alias))
		hostModels.ids[alias] = bare.API.Requests("hello")[0].Model
	}
	return hostModels.ids[alias]
}

// Short returns the model behind an alias as the router shows it.
func (h *Host) Short(alias routing.Model) string { return routing.Route{Model: h.Model(alias)}.Short() }

// Named writes a route with the host's alias for its model, as in "opus@high". A
// model that has none is written as the router shows it.
func (h *Host) Named(route routing.Route) string {
	h.t.Helper()
	if name, ok := models.ParseName(route.Model); ok {
		for _, alias := range models.Aliases() {
			if name.Family == string(alias) && route.Model == h.Model(alias) {
				route.Model = alias
			}
		}
	}
	return route.Short()
}
