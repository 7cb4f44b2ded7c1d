package ops

import (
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
	Total int `json:"total"`
	trajectories.Counts
	SuccessRate float64 `json:"successRate"` // among those with a verdict; 0 if none has one
}

// Patterns counts lessons and notes.
type Patterns struct {
	Total int `json:"total"`
}

// Metrics returns this project's counts.
func (o *Operations) Metrics(ctx context.Context, req MetricsRequest) (Metrics, error) {
	category, err := choose("category", req.Category, "all", "routing", "edits", "commands", "patterns")
	if err != nil {
		return Metrics{}, err
	}
	timeRange, err := choose("time range", req.TimeRange, "all", "hour", "day", "week", "month")
	if err != nil {
		return Metrics{}, err
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return Metrics{}, err
	}
	sums, err := bank.Metrics(ctx, o.engine.Project(), startOf(timeRange, o.engine.Now()))
	if err != nil {
		return Metrics{}, err
	}

	metrics := Metrics{
		Project:      o.engine.Project(),
		Category:     category,
		TimeRange:    timeRange,
		Trajectories: sums.Count,
		Memories:     sums.Memories,
		Tokens:       sums.Tokens,
		Cost:         sums.Cost,
	}
	wanted := func(name string) bool { return category == "all" || category == name }
	if wanted("routing") {
		metrics.Routing = outcomesOf(sums, trajectories.KindTurn, trajectories.KindAgent)
	}
	if wanted("edits") {
		metrics.Edits = outcomesOf(sums, trajectories.KindEdit)
	}
	if wanted("commands") {
		metrics.Commands = outcomesOf(sums, trajectories.KindCommand)
	}
	if wanted("patterns") {
		metrics.Patterns = &Patterns{Total: sums.Memories}
	}
	return metrics, nil
}

// startOf returns when a time range began, or the zero time for "all".
func startOf(timeRange string, now time.Time) time.Time {
	const day = 24 * time.Hour
	lengths := map[string]time.Duration{"hour": time.Hour, "day": day, "week": 7 * day, "month": 30 * day}
	if length, limited := lengths[timeRange]; limited {
		return now.Add(-length)
	}
	return time.Time{}
}

func outcomesOf(sums reasoningbank.Metrics, kinds ...trajectories.Kind) *Outcomes {
	var outcomes Outcomes
	for _, kind := range kinds {
		totals := sums.Kinds[kind]
		outcomes.Total += totals.Count
		outcomes.Successes += totals.Successes
		outcomes.Failures += totals.Failures
	}
	outcomes.SuccessRate = outcomes.Counts.SuccessRate()
	return &outcomes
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
func (o *Operations) Status(ctx context.Context, _ struct{}) (Status, error) {
	settings, err := o.engine.Config()
	if err != nil {
		return Status{}, err
	}
	metrics, err := o.Metrics(ctx, MetricsRequest{})
	if err != nil {
		return Status{}, err
	}
	enabled := slices.DeleteFunc(everyHook(settings), func(hook ListedHook) bool { return !hook.Enabled })
	return Status{
		Project:      metrics.Project,
		Enabled:      settings.Enabled && !o.engine.Excluded(),
		Shadow:       settings.Shadow,
		Prefer:       string(settings.Prefer),
		Guard:        string(settings.Guard),
		Bank:         o.engine.Home,
		Problems:     len(settings.Problems),
		Trajectories: metrics.Trajectories,
		Memories:     metrics.Memories,
		Hooks:        len(enabled),
	}, nil
}
