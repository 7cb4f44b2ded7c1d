package session

import (
	"strings"
	"testing"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

func TestTheHostsReportOfTheCacheIsBelieved(t *testing.T) {
	for name, c := range map[string]struct {
		report   func(now time.Time) *CacheReport
		pause    time.Duration
		wantGone bool
	}{
		"no report, and the hour has not passed": {
			report: func(time.Time) *CacheReport { return nil },
			pause:  10 * time.Minute,
		},
		"it has fallen back to five minutes": {
			report:   func(time.Time) *CacheReport { return &CacheReport{TTL: 5 * time.Minute} },
			pause:    10 * time.Minute,
			wantGone: true,
		},
		"something else has kept it warm": {
			report: func(now time.Time) *CacheReport { return &CacheReport{TTL: time.Hour, Expires: now.Add(time.Minute)} },
			pause:  2 * time.Hour,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlayer()
			p.EffortBreaksCache = func(routing.Model) bool { return true }
			p.tokens = 80_000
			p.request("implement it")
			p.play(End{Ending: judge.Answered, TTL: time.Hour})
			p.Now = p.Now.Add(c.pause)
			p.cache = c.report(p.Now)
			m := &machine{State: p.State, env: p.Env}
			m.measure(p.tokens, p.cache)
			got := m.cacheAt(p.Main.Sent, p.cache)
			want(t, "the cache is gone", got.Age >= got.TTL, c.wantGone)
		})
	}
}

func TestAReportedMissIsBlamedOnlyAfterAChangeOfEffort(t *testing.T) {
	p := newPlayer()
	p.tokens = 80_000
	miss := End{Ending: judge.Answered, Cache: &CacheReport{TTL: defaultTTL, EffortMiss: true}}
	p.turn("implement it")
	p.request("implement more")
	want(t, "with no change", p.play(miss).LostCache, "")
	p.request("mechanical work")
	want(t, "after a change", p.play(miss).LostCache, opus)
}

func TestRefreshesStopAtTheirCapAndAfterAMiss(t *testing.T) {
	hit := Refreshed{Tokens: routing.Tokens{Input: 5, CacheRead: 80_000}}
	p := newPlayer()
	p.tokens = 80_000
	p.request("mechanical work")
	want(t, "without keepWarm", p.play(End{Ending: judge.Answered}).RefreshIn, 0)

	p.KeepWarm = true
	p.request("mechanical work")
	want(t, "while a turn runs", p.play(RefreshDue{}).Refresh, routing.Route{})
	refreshes := 0
	for wait := p.play(End{Ending: judge.Answered}).RefreshIn; wait > 0; wait = p.play(hit).RefreshIn {
		p.Now = p.Now.Add(wait)
		want(t, "the route", p.play(RefreshDue{}).Refresh, routing.Route{Model: opus, Effort: routing.Low})
		refreshes++
		if refreshes > routing.MaxRefreshes {
			t.Fatal("there is no end to the refreshes")
		}
	}
	want(t, "some were made", refreshes > 0, true)

	p.turn("mechanical work")
	p.Now = p.Now.Add(time.Hour)
	want(t, "after the machine has slept", p.play(RefreshDue{}).Refresh, routing.Route{})

	p.turn("mechanical work")
	p.play(RefreshDue{})
	want(t, "after a miss", p.play(Refreshed{Tokens: routing.Tokens{CacheWrite: 80_000}}).RefreshIn, 0)
	p.request("mechanical work")
	want(t, "in a later turn", p.play(End{Ending: judge.Answered}).RefreshIn, 0)
}

func TestALimitThatWillRunOutIsShownAndToldOnce(t *testing.T) {
	p := newPlayer()
	p.Env.Limits = []Limit{
		{Name: "5h", Used: 0.75, Window: 5 * time.Hour, Resets: p.Now.Add(3 * time.Hour)},
		{Name: "week", Used: 0.1, Window: 7 * 24 * time.Hour, Resets: p.Now.Add(24 * time.Hour)},
	}
	var told []string
	for range 3 {
		reply := p.play(Request{First: true, Text: "plan it", Unrouted: p.host})
		want(t, "a guessed plan", reply.Rewrite.Or(p.host).Effort, routing.Medium)
		told = append(told, reply.Log...)
		p.play(End{Ending: judge.Answered})
	}
	want(t, "lines told", len(told), 1)
	if shown := p.route(""); !strings.Contains(shown, "limits: 5h 75%, runs out in 40m · week 10%") {
		t.Errorf("/route shows:\n%s", shown)
	}
	p.route("max")
	want(t, "a pin", p.turn("plan it").Effort, routing.Max)
}

func TestASkillWithNoFileDeclaresWhatTheHostSends(t *testing.T) {
	p := newPlayer()
	p.request("mechanical work")
	p.play(Skill{Name: "built-in"})
	p.host.Effort = routing.Max
	want(t, "after the skill", p.request("").Effort, routing.Max)
	p.play(End{Ending: judge.Answered})
	p.host.Effort = routing.Medium
	want(t, "the next turn", p.turn("mechanical work").Effort, routing.Low)
}

func TestAResumedSessionGoesBackUnlessTheUserChoseThatModel(t *testing.T) {
	for name, c := range map[string]struct {
		before Event
		launch Launch
		want   routing.Model
	}{
		"resumed":      {before: Boundary{}, want: opus},
		"with --model": {before: Boundary{}, launch: Launch{Model: true}, want: haiku},
		"after /model": {before: ModelChoice{}, want: haiku},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlayer()
			p.route("switch on haiku")
			p.turn("mechanical work")
			p.route("clear")
			p.route("off")
			p.play(Boundary{})
			p.play(c.before)
			p.host.Model = haiku
			for range 2 {
				reply := p.play(Request{First: true, Text: "plan it", Unrouted: p.host, Launch: c.launch})
				want(t, "the model", reply.Rewrite.Or(p.host).Model, c.want)
			}
		})
	}
}

func TestNothingOfATaskIsKeptWhileRoutingIsOff(t *testing.T) {
	p := newPlayer()
	p.Keep = func(task string) (string, bool) { return task, true }
	p.turn("implement it")
	want(t, "while it is on", p.Last().Task, "implement it")
	p.route("off")
	p.turn("implement more")
	want(t, "the task", p.Last().Task, "")
	want(t, "the journal", p.journal["implement more"], []Entry{{Key: "implement more", Off: true}})
}
