package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A MetricsRequest asks for this project's counts.
type MetricsRequest struct {
	Category  string `json:"category,omitempty" enum:"all,routing,edits,commands,patterns"`
	TimeRange string `json:"timeRange,omitempty" enum:"all,hour,day,week,month"`
}

// Metrics counts what a project has recorded. Only the categories that were asked
// for are set.
type Metrics struct {
	Project   string `json:"project"`
	Category  string `json:"category"`
	TimeRange string `json:"timeRange"`

	// These count every category, and commits too.
	Trajectories int                   `json:"trajectories"`
	Memories     int                   `json:"memories"`
	Tokens       routing.Tokens        `json:"tokens"`
	Cost         reasoningbank.NanoUSD `json:"cost"` // list price

	Routing  *Outcomes `json:"routing,omitempty"` // turns and sub-agents
	Edits    *Outcomes `json:"edits,omitempty"`
	Commands *Outcomes `json:"commands,omitempty"`
	Patterns *Patterns `json:"patterns,omitempty"`
}

// Outcomes counts trajectories by their verdict.
type Outcomes struct {
	Total       int     `json:"total"`
	Successes   int     `json:"successes"`
	Failures    int     `json:"failures"`
	SuccessRate float64 `json:"successRate"` // among those with a verdict; 0 if none has one
}

// Patterns counts lessons and notes.
type Patterns struct {
	Total int `json:"total"`
}

// Metrics returns this project's counts.
func (h *Handlers) Metrics(ctx context.Context, req MetricsRequest) (Metrics, error) {
	category, err := choose("category", req.Category, "all", "routing", "edits", "commands", "patterns")
	timeRange, rangeErr := choose("time range", req.TimeRange, "all", "hour", "day", "week", "month")
	if err := cmp.Or(err, rangeErr); err != nil {
		return Metrics{}, err
	}
	bank, err := h.Engine.Bank(ctx)
	if err != nil {
		return Metrics{}, err
	}
	var since time.Time
	if hours, ok := map[string]time.Duration{"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24}[timeRange]; ok {
		since = h.Engine.Now().Add(-hours * time.Hour)
	}
	sums, err := bank.Metrics(ctx, h.Engine.Project(), since)
	if err != nil {
		return Metrics{}, err
	}

	wanted := func(name string) bool { return category == "all" || category == name }
	outcomes := func(name string, kinds ...trajectories.Kind) *Outcomes {
		if !wanted(name) {
			return nil
		}
		var o Outcomes
		for _, kind := range kinds {
			t := sums.Kinds[kind]
			o.Total, o.Successes, o.Failures = o.Total+t.Count, o.Successes+t.Successes, o.Failures+t.Failures
		}
		o.SuccessRate = float64(o.Successes) / float64(max(o.Successes+o.Failures, 1))
		return &o
	}
	m := Metrics{
		Project: h.Engine.Project(), Category: category, TimeRange: timeRange,
		Trajectories: sums.Count, Memories: sums.Memories, Tokens: sums.Tokens, Cost: sums.Cost,
		Routing:  outcomes("routing", trajectories.KindTurn, trajectories.KindAgent),
		Edits:    outcomes("edits", trajectories.KindEdit),
		Commands: outcomes("commands", trajectories.KindCommand),
	}
	if wanted("patterns") {
		m.Patterns = &Patterns{sums.Memories}
	}
	return m, nil
}

// Status is the state of the router in this project.
type Status struct {
	Project  string `json:"project"`
	Enabled  bool   `json:"enabled"` // false if the config turns routing off, or excludes the project
	Shadow   bool   `json:"shadow"`
	Prefer   string `json:"prefer"`
	Guard    string `json:"guard"`
	Bank     string `json:"bank"` // its folder
	Problems int    `json:"configProblems"`

	Trajectories int `json:"trajectories"`
	Memories     int `json:"memories"`
	Hooks        int `json:"hooks"` // enabled
}

// Status reports the settings in force and the size of what has been learned.
func (h *Handlers) Status(ctx context.Context, _ struct{}) (Status, error) {
	m, err := h.Metrics(ctx, MetricsRequest{})
	enabled := slices.DeleteFunc(h.everyHook(), func(hook ListedHook) bool { return !hook.Enabled })
	c := h.config
	return Status{
		Project: m.Project, Enabled: c.Enabled && !h.Engine.Excluded(), Shadow: c.Shadow, Prefer: string(c.Prefer),
		Guard: string(c.Guard), Bank: h.Engine.Home, Problems: len(c.Problems),
		Trajectories: m.Trajectories, Memories: m.Memories, Hooks: len(enabled),
	}, err
}
