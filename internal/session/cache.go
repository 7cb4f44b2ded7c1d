package session

import (
	"cmp"
	"slices"
	"time"

	"example.com/router/routing"
)

// defaultTTL is how long a prompt cache lives unless something says otherwise.
const defaultTTL = 5 * time.Minute

// Cache is what is known of the main loop's prompt cache.
type Cache struct {
	Tokens    int64         `json:"tokens,omitempty"`    // in the context
	Used      time.Time     `json:"used,omitzero"`       // by the latest request
	TTL       time.Duration `json:"ttl,omitempty"`       // if the host or a response has shown it
	Compacted bool          `json:"compacted,omitempty"` // since the latest request, so there is nothing to lose
	Others    []ModelUse    `json:"others,omitempty"`    // the caches of the models that served before

	// EffortChangedOn is the model whose effort the latest turn changed, if any.
	EffortChangedOn routing.Model `json:"effortChangedOn,omitempty"`

	Refreshes     int       `json:"refreshes,omitempty"` // since the latest request
	Refreshed     time.Time `json:"refreshed,omitzero"`
	RefreshMissed bool      `json:"refreshMissed,omitempty"` // so no more are made in this session
}

// A ModelUse is the last request that one model served.
type ModelUse struct {
	Model  routing.Model `json:"model"`
	Tokens int64         `json:"tokens"`
	Used   time.Time     `json:"used"`
}

// A CacheReport is what the host says of the main loop's prompt cache. It is
// believed over what the router has worked out.
type CacheReport struct {
	Expires    time.Time // zero if nothing is cached
	TTL        time.Duration
	Compacted  bool // the conversation has been rewritten since the last response
	EffortMiss bool // the latest miss was caused by a change of effort, and not of model
}

// measure takes in what the host says of the context.
func (m *machine) measure(tokens int64, report *CacheReport) {
	shrank := tokens > 0 && tokens < m.Tokens/2
	m.Compacted = m.Compacted || shrank || report != nil && report.Compacted
	m.Tokens = tokens
	if report == nil {
		return
	}
	m.TTL = cmp.Or(report.TTL, m.TTL)
	if report.EffortMiss {
		m.reply.LostCache = m.env.Policy.Catalog.Canonical(m.EffortChangedOn)
	}
}

func (m *machine) ttl() time.Duration { return cmp.Or(m.TTL, m.env.CacheTTL, defaultTTL) }

// touched returns when the cache was last read, by a request or a refresh.
func (c Cache) touched() time.Time {
	if c.Refreshed.After(c.Used) {
		return c.Refreshed
	}
	return c.Used
}

// cacheAge returns for how long the cache has not been read. It is no less than
// the cache's lifetime if the host says that it is gone.
func (m *machine) cacheAge(report *CacheReport) time.Duration {
	switch {
	case report == nil:
		return m.env.Now.Sub(m.touched())
	case report.Expires.IsZero():
		return m.ttl()
	}
	return max(m.ttl()-report.Expires.Sub(m.env.Now), 0)
}

// cacheAt returns what a change from the route of the last request would lose.
func (m *machine) cacheAt(last routing.Route, report *CacheReport) routing.Cache {
	breaks := m.env.EffortBreaksCache
	model := cmp.Or(last.Model, m.Process.Unrouted.Model)
	cache := routing.Cache{
		Tokens:            m.Tokens,
		TTL:               m.ttl(),
		KeptWarm:          m.env.KeepWarm && !m.RefreshMissed,
		EffortBreaksCache: m.reply.LostCache != "" || breaks != nil && breaks(model),
	}
	if m.Compacted || last.Model == "" {
		return cache
	}
	cache.Route = last
	cache.Age = m.cacheAge(report)
	for _, use := range m.Others {
		age := m.env.Now.Sub(use.Used)
		cache.Others = append(cache.Others, routing.ModelCache{Model: use.Model, Tokens: use.Tokens, Age: age})
	}
	return cache
}

// useCache notes a request on one route, after a request on another.
func (m *machine) useCache(before, now routing.Route) {
	switch {
	case m.Compacted:
		m.Others = nil
		m.EffortChangedOn = ""
	case before.Model != "" && before.Model != now.Model:
		stale := func(use ModelUse) bool { return use.Model == now.Model || use.Model == before.Model }
		left := ModelUse{Model: before.Model, Tokens: m.Tokens, Used: m.touched()}
		m.Others = append(slices.DeleteFunc(slices.Clone(m.Others), stale), left)
		m.EffortChangedOn = ""
	case before.Model != "" && before.Effort != now.Effort:
		m.EffortChangedOn = now.Model
	}
	m.Compacted = false
	m.Used = m.env.Now
	m.Refreshes = 0
}

// endCacheUse notes the end of a turn, from which the cache begins to age.
func (m *machine) endCacheUse(e End) {
	m.TTL = cmp.Or(e.TTL, m.TTL)
	m.measure(cmp.Or(e.Tokens, m.Tokens), e.Cache)
	m.Compacted = false // the turn's own requests have cached whatever it compacted
	m.EffortChangedOn = ""
	m.Used = m.env.Now
	m.planRefresh(e.Cache)
}
