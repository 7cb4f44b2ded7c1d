package estimate

import (
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Memory counts trajectories by the same rules as a bank, without storing them.
// It looks up no close tasks. The zero value holds none.
type Memory struct {
	shared   Pool
	projects map[string]*projectMemory
}

type projectMemory struct {
	local   Pool
	tallies map[string]*Tally
}

// Add counts a trajectory, if it says anything of its route.
func (m *Memory) Add(t *trajectories.Trajectory) {
	attempt, ok := AttemptOf(t)
	if !ok {
		return
	}
	project, task := m.project(t.Project), TaskOf(t)
	if project.tallies[task] == nil {
		project.tallies[task] = &Tally{}
	}
	Pools{Shared: &m.shared, Local: &project.local}.Add(project.tallies[task], attempt)
}

// Estimate is [Pools.Estimate] for the query's project.
func (m *Memory) Estimate(q routing.Query, phase routing.Phase) ([]routing.Estimate, routing.Support) {
	return Pools{Shared: &m.shared, Local: &m.project(q.Project).local}.Estimate(q, phase, nil)
}

func (m *Memory) project(name string) *projectMemory {
	if m.projects == nil {
		m.projects = map[string]*projectMemory{}
	}
	if m.projects[name] == nil {
		m.projects[name] = &projectMemory{tallies: map[string]*Tally{}}
	}
	return m.projects[name]
}
