package session

import (
	"strings"
	"testing"

	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/routing"
)

func TestParseCommand(t *testing.T) {
	pin := func(model routing.Model, effort routing.Effort) routing.Override {
		return routing.Override{Route: routing.Route{Model: model, Effort: effort}}
	}
	for text, c := range map[string]Command{
		" ":                          {Verb: Show},
		"WHY":                        {Verb: Why},
		"Plan":                       {Pin: routing.Override{Phase: routing.Plan}},
		"model=Sonnet effort=LOW":    {Pin: pin("sonnet", routing.Low)},
		"max\topus":                  {Pin: pin("opus", routing.Max)},
		"opus@high":                  {Pin: pin("opus", routing.High)},
		"model=Team/Model-1":         {Pin: pin("Team/Model-1", "")},
		"claude-opus-4-5@20251101":   {Pin: pin("claude-opus-4-5@20251101", "")},
		"off":                        {Switches: Switches{Enabled: new(false)}},
		"Remember  use -O2, not -o2": {Verb: Remember, Args: "use -O2, not -o2"},
		"switch on haiku spinner off": {
			Pin:      pin("haiku", ""),
			Switches: Switches{ModelSwitch: new(true), Spinner: new(false)},
		},
	} {
		got, err := ParseCommand(testpolicy.New(), text)
		want(t, text, err, nil)
		want(t, text, got, c)
	}
	for text, cause := range map[string]string{
		"sonet": "mechanical, orchestrate", "model=sonet": "haiku, opus or sonnet", "effort=": "low, medium",
		"switch": "on or off", "verbose maybe": "on or off", "clear plan": "just one of", "speed=high": "unknown word",
	} {
		if _, err := ParseCommand(testpolicy.New(), text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", text, err, cause)
		}
	}
}

func FuzzRouteCommand(f *testing.F) {
	seeds := []string{"", "why", "plan", "model=opus effort=low", "switch on a/b@max", "verbose", "\x1b[2J", "clear"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, args string) {
		p := newPlayer()
		p.route("high")
		p.turn("implement it")
		before := p.State
		p.play(RouteCommand{Args: args})
		want(t, "the state after a command that is not the user's", p.State, before)

		text := p.route(args)
		if c, _ := ParseCommand(p.Policy, args); c.Verb == Log || c.Verb == Remember || c.Verb == Lessons {
			return // the engine answers those
		}
		if text == "" || len(text) > 4096 || strings.Contains(text, "\x1b") {
			t.Errorf("the answer is %q", text)
		}
		if _, err := ParseCommand(p.Policy, args); err != nil {
			want(t, "the state after a mistake", p.State, before)
		}
		if route := p.turn("implement it"); route.Model == "" || route.Effort.Rank() < 0 {
			t.Errorf("the next turn goes on %q", route)
		}
	})
}
