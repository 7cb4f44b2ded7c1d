package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/router/internal/session"
	"example.com/router/internal/textio"
)

// sessionLog returns the answer to /route log.
func (e *Engine) sessionLog(ctx context.Context, id string) (string, error) {
	const shown = 30
	log, err := e.SessionLog(ctx, id, shown+1)
	if err != nil {
		return "", err
	}
	if len(log) == 0 {
		return "Nothing has been routed in this session yet.", nil
	}
	var lines []string
	if len(log) > shown {
		log = log[1:]
		lines = append(lines, fmt.Sprintf("The latest %d decisions. router log --session %s --limit 0 has all.", shown, id))
	}
	for _, entry := range log {
		lines = append(lines, entry.Headline(e.Now().Location()))
		for _, detail := range entry.Details() {
			lines = append(lines, "    "+detail)
		}
	}
	return textio.Printable(strings.Join(lines, "\n")), nil
}

// Headline says in one line when the decision was made, for whom, what was sent and
// what that cost.
func (l LogEntry) Headline(zone *time.Location) string {
	clock := "--:--"
	if !l.Time.IsZero() {
		clock = l.Time.In(zone).Format("15:04")
	}
	parts := []string{clock, cmp.Or(l.Agent, "main"), l.Short()}
	switch {
	case l.Phase != "" && l.Guessed:
		parts = append(parts, string(l.Phase)+" (guessed)")
	case l.Phase != "":
		parts = append(parts, string(l.Phase))
	}
	switch {
	case l.Unpriced:
		parts = append(parts, "no known price")
	case l.Cost == nil:
		parts = append(parts, "cost not read yet")
	case l.Estimated:
		parts = append(parts, textio.USD(*l.Cost)+" (estimated price)")
	default:
		parts = append(parts, textio.USD(*l.Cost))
	}
	return textio.OneLine(strings.Join(parts, " · "))
}

// Details returns a line each for the task, the reason and every lesson.
func (l LogEntry) Details() []string {
	const maxTask = 70 // bytes
	var lines []string
	if l.Task != "" {
		lines = append(lines, "task: "+textio.Shorten(textio.OneLine(l.Task), maxTask))
	}
	why := l.Source.String()
	if l.Reason != "" {
		why = fmt.Sprintf("%s (%s)", l.Reason, why)
	}
	if l.Decided != l.Route {
		why += "; the router chose " + l.Decided.Short() + session.ModeNote(l.Mode)
	}
	lines = append(lines, "why: "+textio.OneLine(why))
	for _, lesson := range l.Lessons {
		lines = append(lines, "lesson: "+textio.OneLine(cmp.Or(lesson.Text, lesson.ID+", since forgotten")))
	}
	return lines
}
