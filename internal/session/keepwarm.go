package session

import (
	"time"

	"example.com/router/routing"
)

// Under keepWarm, an idle cache is read again just before it would expire, for as
// long as this user's pauses make that cheaper than writing it anew. The host
// sets a timer by [Reply.RefreshIn] and then raises [RefreshDue], refreshes if the
// reply says so, and raises [Refreshed] with the result.

// refreshPays reports whether one more refresh of the idle cache should be made.
func (m *machine) refreshPays(report *CacheReport) bool {
	spec, priced := m.env.Policy.Catalog.Lookup(m.Main.Sent.Model)
	idle := !m.Main.running() && !m.Compacted
	warm := m.cacheAge(report) < m.ttl()
	if !m.env.KeepWarm || !m.steers() || m.RefreshMissed || !priced || !idle || !warm {
		return false
	}
	return m.Refreshes < m.env.Habits.RefreshesAfter(m.Main.Current.Phase, spec, m.ttl())
}

func (m *machine) planRefresh(report *CacheReport) {
	if m.refreshPays(report) {
		m.reply.RefreshIn = max(routing.RefreshInterval(m.ttl())-m.cacheAge(report), time.Second)
	}
}

// A RefreshDue says that the time of [Reply.RefreshIn] has passed.
type RefreshDue struct{ Cache *CacheReport }

func (e RefreshDue) apply(m *machine) {
	m.measure(m.Tokens, e.Cache)
	if m.refreshPays(e.Cache) {
		// It counts now, so that the cap holds even if no result is ever reported.
		m.Refreshes++
		m.reply.Refresh = m.Main.Sent
	}
}

// A Refreshed is the result of a refresh. It has no tokens if the request failed.
type Refreshed struct{ Tokens routing.Tokens }

func (e Refreshed) apply(m *machine) {
	if e.Tokens.CacheRead == 0 || e.Tokens.CacheRead < e.Tokens.Prompt()/2 {
		m.RefreshMissed = true
		m.log("keepWarm has stopped for this session, since a refresh did not read the prompt cache")
		return
	}
	m.Refreshed = m.env.Now
	m.planRefresh(nil)
}
