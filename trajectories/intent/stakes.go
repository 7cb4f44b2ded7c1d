package intent

import (
	"cmp"
	"slices"
)

// The reasons for which stakes are high.
const (
	outage       = "an outage"
	damage       = "ongoing damage"
	thought      = "a request for careful thought"
	saidCritical = "work that is called critical"
)

// Stakes returns why a text states that the stakes are high, such as "an outage", or
// "" if it does not. Words that are quoted, denied, supposed or told of the past
// state nothing.
func Stakes(text string) string { return Prompt{clauses: clauses(text)}.Stakes() }

// Stakes is like the function [Stakes].
func (p Prompt) Stakes() string {
	for i, c := range p.clauses {
		if i > 0 && introducesQuotation(p.clauses[i-1]) {
			continue
		}
		signs := readSigns(c)
		if reason := cmp.Or(statedHarm(signs), statedDemand(signs)); reason != "" {
			return reason
		}
	}
	return ""
}

// introducesQuotation reports whether a clause is like "commit with the message:".
func introducesQuotation(c clause) bool {
	switch c.words[len(c.words)-1] {
	case "message", "text", "title", "say", "saying", "says", "read", "reads", "to":
		return c.form == request
	}
	return false
}

// statedHarm looks for something broken or lost together with something live. The worse
// the harm, the less it takes to show that it is live: "the site is down" is enough, and
// "the site is broken" is not, unless it is broken "for everyone".
func statedHarm(signs []sign) string {
	const (
		enough = 4 // points
		reach  = 9 // words
	)
	for _, harm := range signs {
		points, reason := severity(harm)
		if points == 0 || !harm.current() {
			continue
		}
		var counted []role
		for _, s := range signs {
			near := max(s.at-harm.at, harm.at-s.at) <= reach
			if near && s.current() && !slices.Contains(counted, s.role) {
				points += exposure(s)
				counted = append(counted, s.role)
			}
		}
		if points >= enough {
			return reason
		}
	}
	return ""
}

// severity returns the points for the harm that a sign tells of, if any.
func severity(s sign) (points int, reason string) {
	if s.denied {
		switch s.role {
		case entering:
			return 3, outage
		case working:
			return 1, outage
		}
		return 0, ""
	}
	switch s.role {
	case incident:
		return 4, outage
	case down:
		return 3, outage
	case broken:
		return 1, outage
	case breach:
		return 3, damage
	case loss:
		return 2, damage
	case mishap:
		return 1, damage
	}
	return 0, ""
}

// exposure returns the points for how far a sign shows that a harm reaches real people.
func exposure(s sign) int {
	switch s.role {
	case live, customers:
		return 3
	case service, everyone:
		return 2
	case system, users, asset, many, ongoing, ours:
		return 1
	}
	return 0
}

// A demand is a way to ask for care, or to call the work critical: a word of one role,
// with a word of another soon after it.
type demand struct {
	first   role
	denied  bool // whether the first word must be denied, as in "don't rush"
	claimed bool // whether it must be claimed: "it is urgent", but not "mark it as urgent"
	second  role // or "" if the first is enough
	within  int  // words
	reason  string
}

var demands = []demand{
	{first: care, reason: thought},
	{first: thinking, second: depth, within: 4, reason: thought},
	{first: thinking, second: throughout, within: 3, reason: thought},
	{first: depth, second: thinking, within: 2, reason: thought},
	{first: digging, second: depth, within: 3, reason: thought},
	{first: depth, second: digging, within: 1, reason: thought},
	{first: utmost, second: thinking, within: 2, reason: thought},
	{first: utmost, second: digging, within: 1, reason: thought},
	{first: utmost, second: pains, within: 2, reason: thought},
	{first: utmost, second: certainty, within: 1, reason: thought},
	{first: haste, denied: true, reason: thought},

	{first: urgency, claimed: true, reason: saidCritical},
	{first: peril, claimed: true, reason: saidCritical},
	{first: theWork, claimed: true, second: gravity, within: 4, reason: saidCritical},
	{first: utmost, second: concern, within: 1, reason: saidCritical},
	{first: blunder, denied: true, reason: saidCritical},
}

// statedDemand looks for one of the demands.
func statedDemand(signs []sign) string {
	for i, first := range signs {
		if first.told {
			continue
		}
		for _, d := range demands {
			if d.first != first.role || d.denied != first.denied || d.claimed && !first.claimed {
				continue
			}
			completes := func(s sign) bool { return s.role == d.second && s.at-first.at <= d.within && !s.denied }
			if d.second == "" || slices.ContainsFunc(signs[i+1:], completes) {
				return d.reason
			}
		}
	}
	return ""
}
