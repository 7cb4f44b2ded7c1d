package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A LogEntry is one decision of a session, and what came of it.
type LogEntry struct {
	Session string    `json:"session"`
	Time    time.Time `json:"time,omitzero"`
	Agent   string    `json:"agent,omitempty"` // the type of the sub-agent; empty for the main loop
	Task    string    `json:"task,omitempty"`  // its start, once it is in the bank

	Phase         routing.Phase     `json:"phase"`
	Guessed       bool              `json:"guessed"`
	routing.Route                   // that was sent
	Decided       routing.Route     `json:"decided"`
	Unrouted      routing.Route     `json:"unrouted"`
	Source        routing.Sources   `json:"source"`
	Mode          trajectories.Mode `json:"mode,omitempty"`
	Reason        string            `json:"reason"`
	Lessons       []OfferedLesson   `json:"lessons"`

	// Cost is the list price in USD of the requests until the next decision. It is nil
	// until the transcript has been read, and if a model's price is unknown.
	Cost      *float64 `json:"cost"`
	Estimated bool     `json:"estimated,omitempty"` // a model is priced like another of its family
	Unpriced  bool     `json:"unpriced,omitempty"`
}

// An OfferedLesson went to the model with a task. One that has been forgotten has no text.
type OfferedLesson struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// ProjectLog returns the latest decisions in the working folder's project, oldest
// first. With a limit of 0 it returns all that are kept.
func (e *Engine) ProjectLog(ctx context.Context, limit int) ([]LogEntry, error) {
	log := []LogEntry{}
	if e.Excluded() {
		return log, nil
	}
	for id, state := range e.Sessions().Recent() {
		if state.Project != e.Project() {
			continue
		}
		entries, err := e.SessionLog(ctx, id, limit)
		if err != nil {
			return nil, err
		}
		// Sessions come latest first, so once one has nothing to add, the rest have less.
		full := limit > 0 && len(log) == limit
		if full && len(entries) > 0 && entries[len(entries)-1].Time.Before(log[0].Time) {
			break
		}
		log = latestEntries(append(log, entries...), limit)
	}
	return log, nil
}

func latestEntries(log []LogEntry, limit int) []LogEntry {
	slices.SortStableFunc(log, func(a, b LogEntry) int { return a.Time.Compare(b.Time) })
	if limit > 0 && len(log) > limit {
		return log[len(log)-limit:]
	}
	return log
}

// SessionLog is like [Engine.ProjectLog] for one session, in any project.
func (e *Engine) SessionLog(ctx context.Context, id string, limit int) ([]LogEntry, error) {
	journal, err := e.Sessions().Journal(id)
	if err != nil {
		return nil, err
	}
	tasks, prices, err := e.tasksByKey(ctx, id)
	if err != nil {
		return nil, err
	}
	log := []LogEntry{}
	for _, key := range slices.Sorted(maps.Keys(journal)) {
		if journal.Off(key) {
			continue
		}
		entries := make([]LogEntry, len(journal[key]))
		for i, entry := range journal[key] {
			entries[i] = logEntryOf(id, entry)
			if i > 0 {
				entries[i].Lessons = []OfferedLesson{} // they went with the task, once
			}
		}
		for _, task := range tasks[key] {
			addTask(entries, task, prices)
		}
		log = append(log, entries...)
	}
	log = latestEntries(log, limit)
	return log, e.addLessonTexts(ctx, log)
}

func logEntryOf(id string, entry session.Entry) LogEntry {
	logged := LogEntry{
		Session:  id,
		Time:     entry.Time,
		Agent:    entry.Agent,
		Phase:    entry.Phase,
		Guessed:  entry.Guessed,
		Route:    cmp.Or(entry.Sent, entry.Route),
		Decided:  entry.Route,
		Unrouted: entry.Unrouted,
		Source:   entry.Source,
		Mode:     entry.Mode,
		Reason:   entry.Reason,
		Lessons:  []OfferedLesson{},
	}
	for _, lesson := range entry.Lessons {
		logged.Lessons = append(logged.Lessons, OfferedLesson{ID: lesson})
	}
	return logged
}

// tasksByKey returns what the bank holds of a session, by the keys of its journal.
func (e *Engine) tasksByKey(ctx context.Context, id string) (map[string][]reasoningbank.Billed, *ledger.Prices, error) {
	if !e.HasBank() {
		return nil, nil, nil
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return nil, nil, err
	}
	bills, err := bank.SessionBills(ctx, id)
	tasks := map[string][]reasoningbank.Billed{}
	for _, billed := range bills {
		if billed.Task != nil && !e.Gate().ExcludesTrajectory(*billed.Task) {
			tasks[billed.Task.Key] = append(tasks[billed.Task.Key], billed)
		}
	}
	return tasks, bank.Prices(), err
}

// addTask charges each request of a task to the decision that was in force for it.
func addTask(entries []LogEntry, task reasoningbank.Billed, prices *ledger.Prices) {
	const maxText = 200 // bytes
	for i := range entries {
		entries[i].Task = cmp.Or(entries[i].Task, textio.Clip(task.Task.Task, maxText))
		entries[i].Time = cmp.Or(entries[i].Time, task.Time)
		entries[i].Agent = cmp.Or(entries[i].Agent, task.Task.Agent)
		if entries[i].Cost == nil && !entries[i].Unpriced {
			entries[i].Cost = new(0.0)
		}
	}
	for s := range task.Sums() {
		entry := &entries[0]
		for i := range entries {
			if entries[i].Time.Before(s.Time) {
				entry = &entries[i]
			}
		}
		usd, priced := prices.Cost(&s)
		entry.Unpriced = entry.Unpriced || !priced
		entry.Estimated = entry.Estimated || prices.Rates(s.Tariff).Estimated
		if entry.Unpriced {
			entry.Cost = nil
		} else {
			*entry.Cost += usd
		}
	}
}

func (e *Engine) addLessonTexts(ctx context.Context, log []LogEntry) error {
	if !e.HasBank() {
		return nil
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return err
	}
	for _, entry := range log {
		for i, offered := range entry.Lessons {
			lesson, _, err := bank.Lesson(ctx, offered.ID)
			if err != nil {
				return err
			}
			if !e.Gate().ExcludesLesson(lesson) {
				entry.Lessons[i].Text = lesson.Text
			}
		}
	}
	return nil
}
