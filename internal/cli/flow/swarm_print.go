package flow

import (
	"fmt"
	"strings"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
	"example.com/router/swarm"
)

func recipient(to string) string {
	if to == swarm.Everyone {
		return "everyone"
	}
	return to
}

// printRows prints a table with a row for each item, or says that there are none.
func printRows[T any](p *ui.Page, what string, items []T, row func(T) []string, header ...string) {
	if len(items) == 0 {
		p.Printf("No %s.", what)
		return
	}
	var table ui.Table
	table.Row(ui.Faint, header...)
	for _, item := range items {
		table.Row(ui.Plain, row(item)...)
	}
	p.Table(&table)
}

func printSent(p *ui.Page, m swarm.Message) {
	p.Printf("Sent %s from %s to %s.", m.ID, m.From, recipient(m.To))
}

// printMessages indents what was said, so that it cannot pose as another message.
func printMessages(p *ui.Page, list ops.SwarmMessages) {
	if list.Count == 0 {
		p.Printf("No messages.")
	}
	for _, m := range list.Messages {
		sent := textio.LocalTime(m.Timestamp)
		p.Heading(strings.TrimSpace(fmt.Sprintf("%s from %s (%s) %s %s", m.Type, m.From, m.Priority, sent, m.Subject)))
		p.Printf("  %s", strings.ReplaceAll(m.Content, "\n", "\n  "))
	}
}

func printOffered(p *ui.Page, pattern swarm.Pattern) {
	p.Printf("Offered %s in %s.", pattern.ID, pattern.Domain)
}

func printPatterns(p *ui.Page, list ops.SwarmPatterns) {
	if list.Count == 0 {
		p.Printf("No patterns.")
	}
	for _, pattern := range list.Patterns {
		p.Heading(fmt.Sprintf("%s from %s (%s, quality %g)", pattern.ID, pattern.From, pattern.Domain, pattern.Quality))
		p.Printf("  %s", textio.OneLine(pattern.Strategy))
		if len(pattern.Acknowledgements) > 0 {
			p.Text(ui.Faint, "  Acknowledged by %s.", strings.Join(pattern.Acknowledgements, ", "))
		}
	}
}

func printImported(p *ui.Page, imported ops.ImportedPattern) {
	p.Printf("Imported as lesson %s: %s", imported.Lesson.ID, imported.Lesson.Text)
}

func printConsensus(p *ui.Page, c swarm.Consensus) {
	p.Heading(c.ID + ": " + textio.OneLine(c.Question))
	table := ui.Table{Right: "r"}
	for _, option := range c.Options {
		table.Row(ui.Plain, textio.Count(c.Votes[option]), option)
	}
	p.Table(&table)
	switch c.Status {
	case swarm.Pending:
		p.Printf("Pending until %s. Vote with: router swarm vote %s OPTION", textio.LocalTime(c.Deadline), c.ID)
	case swarm.Expired:
		p.Printf("Expired with no votes.")
	default:
		p.Printf("Resolved: %s (confidence %s, participation %s).",
			c.Outcome(), textio.Percent(c.Confidence), textio.Percent(c.Participation))
	}
}

func printCast(p *ui.Page, cast ops.CastVote) {
	if cast.Status == swarm.Pending {
		p.Printf("Vote accepted. %s of live agents have voted.", textio.Percent(cast.Participation))
		return
	}
	p.Printf("Vote accepted.")
	printConsensus(p, cast.Consensus)
}

func printVotes(p *ui.Page, votes ops.SwarmVotes) {
	if votes.Count == 0 {
		p.Printf("No votes.")
	}
	for _, c := range votes.Requests {
		printConsensus(p, c)
	}
}

func printHandoff(p *ui.Page, h swarm.Handoff) {
	p.Printf("%s from %s to %s is %s.", h.ID, h.From, recipient(h.To), h.Status)
}

func printAccepted(p *ui.Page, a ops.AcceptedHandoff) {
	p.Printf("%s\n### Route\n\n%s\n", a.Markdown, a.Route.Route)
	p.Printf(`When done: router swarm complete-handoff %s '{"success": true}' --as %s`, a.ID, a.To)
	p.Printf(`Add "model" and "effort" to that JSON to say what did the work.`)
}

func printWork(p *ui.Page, what string, work []swarm.Handoff) {
	printRows(p, what, work, func(h swarm.Handoff) []string {
		return []string{h.ID, h.From, recipient(h.To), string(h.Status), h.Description}
	}, "id", "from", "to", "status", "description")
}

func printSwarmSettings(p *ui.Page, s swarm.Settings) {
	limit := "any number of agents"
	if s.MaxAgents > 0 {
		limit = "at most " + textio.Plural(s.MaxAgents, "live agent")
	}
	p.Printf("A %s swarm of %s.", s.Topology, limit)
}

func printSwarmAgents(p *ui.Page, list ops.SwarmAgents) {
	printRows(p, "agents", list.Agents, func(a swarm.Agent) []string {
		state := "away"
		if a.Live {
			state = "live"
		}
		return []string{a.Name, state, textio.LocalTime(a.LastSeen), a.Type, strings.Join(a.Capabilities, ", ")}
	}, "name", "state", "last seen", "type", "capabilities")
}

func printSwarmStats(p *ui.Page, s swarm.Stats) {
	printSwarmSettings(p, s.Settings)
	var table ui.Table
	row := func(what, format string, counts ...any) { table.Row(ui.Plain, what, fmt.Sprintf(format, counts...)) }
	m := s.Metrics
	row("agents", "%d known, %d live", s.Agents, s.LiveAgents)
	row("messages", "%d sent, %d received, %d pending", m.MessagesSent, m.MessagesReceived, s.PendingMessages)
	row("patterns", "%d broadcast", m.PatternsBroadcast)
	row("votes", "%d opened, %d resolved, %d pending", m.ConsensusInitiated, m.ConsensusResolved, s.PendingConsensus)
	row("handoffs", "%d offered, %d completed, %d pending", m.HandoffsInitiated, m.HandoffsCompleted, s.PendingHandoffs)
	row("tasks", "%d offered, %d completed, %d pending", m.TasksCreated, m.TasksCompleted, s.PendingTasks)
	p.Table(&table)
}

func printEvents(p *ui.Page, events ...swarm.Event) {
	if len(events) == 0 {
		p.Printf("No events.")
	}
	for _, e := range events {
		what := textio.OneLine(e.Agent + " " + e.Subject + " " + e.Detail)
		p.Printf("%s  %-20s  %s", textio.LocalTime(e.Timestamp), e.Type, what)
	}
}
