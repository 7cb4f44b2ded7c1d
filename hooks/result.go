package hooks

import (
	"errors"
	"fmt"
	"maps"
	"time"
)

// A Status says how one run of a hook ended.
type Status string

// The statuses.
const (
	Succeeded Status = "succeeded"
	Failed    Status = "failed" // it returned an error, panicked or ran out of time
	Aborted   Status = "aborted"
)

// StatusOf returns the status of a run whose handler returned err.
func StatusOf(err error) Status {
	if err == nil {
		return Succeeded
	}
	if _, aborted := errors.AsType[abortError](err); aborted {
		return Aborted
	}
	return Failed
}

// A Result is one run of one hook. It holds nothing of the input.
type Result struct {
	ID       ID
	Hook     string // its name
	Event    Event
	Session  string
	Status   Status
	Err      error // why it failed or aborted
	Start    time.Time
	Duration time.Duration
}

// A Report is the answer to an event.
type Report struct {
	Results []Result // in the order run, without those in the background
	Outputs []Output // of each of those; empty for one that failed

	Aborted bool   // a hook stopped the operation
	Message string // its reason

	Context []string       // what the hooks added, in order
	Data    map[string]any // the input's data and theirs; a later hook's key wins
}

// Err joins the errors of the hooks that failed. An abort is not a failure.
func (r Report) Err() error {
	var errs []error
	for _, res := range r.Results {
		if res.Status == Failed {
			errs = append(errs, fmt.Errorf("hook %s: %w", res.Hook, res.Err))
		}
	}
	return errors.Join(errs...)
}

// add takes in one run. The output of a failed run is dropped.
func (r *Report) add(res Result, out Output) {
	if res.Status == Failed {
		out = Output{}
	}
	r.Results = append(r.Results, res)
	r.Outputs = append(r.Outputs, out)
	if res.Status == Aborted {
		r.Aborted = true
		r.Message = res.Err.Error()
	}
	if out.Context != "" {
		r.Context = append(r.Context, out.Context)
	}
	if len(out.Data) > 0 {
		// A copy, because a handler that was left behind may still read the old map.
		merged := make(map[string]any, len(r.Data)+len(out.Data))
		maps.Copy(merged, r.Data)
		maps.Copy(merged, out.Data)
		r.Data = merged
	}
}

// Stats counts runs.
type Stats struct {
	Runs     int           `json:"runs"`
	Failures int           `json:"failures"`
	Aborts   int           `json:"aborts"`
	Total    time.Duration `json:"totalNs"` // spent in those runs
	LastRun  time.Time     `json:"lastRun,omitzero"`
}

// Count adds one run.
func (s *Stats) Count(res Result) {
	s.Runs++
	s.Total += res.Duration
	if res.Start.After(s.LastRun) {
		s.LastRun = res.Start
	}
	switch res.Status {
	case Failed:
		s.Failures++
	case Aborted:
		s.Aborts++
	}
}
