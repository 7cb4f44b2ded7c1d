package session

import (
	"fmt"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// A Verb is a word of /route that stands alone.
type Verb string

// The verbs.
const (
	Show   Verb = "show"
	Why    Verb = "why"
	Clear  Verb = "clear"
	Good   Verb = "good"
	Bad    Verb = "bad"
	Reload Verb = "reload"
)

// A Command is a parsed /route or ROUTER_PIN: a verb, or else what to set.
type Command struct {
	Verb     Verb
	Pin      routing.Override
	Switches Switches
}

// Apply returns a policy under the command's switches.
func (c Command) Apply(p routing.Policy) routing.Policy {
	on := c.Switches.or(Switches{Enabled: &p.Enabled, ModelSwitch: &p.MainModelSwitch})
	p.Enabled, p.MainModelSwitch = *on.Enabled, *on.ModelSwitch
	return p
}

// ParseCommand reads what follows /route. Settings may be combined, as in
// "switch on sonnet high".
func ParseCommand(policy routing.Policy, text string) (Command, error) {
	words := strings.Fields(text)
	switch verb := Verb(strings.ToLower(strings.Join(words, " "))); verb {
	case "":
		return Command{Verb: Show}, nil
	case Show, Why, Clear, Good, Bad, Reload:
		return Command{Verb: verb}, nil
	}

	var c Command
	switches := map[string]**bool{"switch": &c.Switches.ModelSwitch, "verbose": &c.Switches.Verbose, "spinner": &c.Switches.Spinner}
	for i := 0; i < len(words); i++ {
		word := strings.ToLower(words[i])
		if target, ok := switches[word]; ok {
			if i++; i < len(words) {
				*target = onOrOff(strings.ToLower(words[i]))
			}
			if i >= len(words) || *target == nil {
				return Command{}, fmt.Errorf("%s takes on or off", word)
			}
		} else if on := onOrOff(word); on != nil {
			c.Switches.Enabled = on
		} else if err := c.pinWord(policy, words[i]); err != nil {
			return Command{}, err
		}
	}
	return c, nil
}

func onOrOff(word string) *bool {
	if word != "on" && word != "off" {
		return nil
	}
	return new(word == "on")
}

// pinWord adds a phase, a model or an effort to the pin.
func (c *Command) pinWord(policy routing.Policy, word string) (err error) {
	const longestShown = 300 // more than any model id
	word = textio.Clip(word, longestShown)
	route := &c.Pin.Route
	switch key, value, named := strings.Cut(word, "="); {
	case named && strings.EqualFold(key, "model"):
		route.Model, err = policy.ParseModel(value)
		return err
	case named && strings.EqualFold(key, "effort"):
		route.Effort, err = routing.ParseEffort(value)
		return err
	case !named:
		if phase, err := policy.ParsePhase(word); err == nil {
			c.Pin.Phase = phase
			return nil
		}
		if effort, err := routing.ParseEffort(word); err == nil {
			route.Effort = effort
			return nil
		}
		if both, err := policy.ParseRoute(word); err == nil {
			*route = both.Or(*route)
			return nil
		}
	}
	var phases []string
	for _, phase := range policy.PhaseNames() {
		phases = append(phases, string(phase))
	}
	return fmt.Errorf("unknown word %q: give a phase (%s), a model or an effort; on or off; switch, verbose or spinner with on or off; "+
		"or just one of show, why, clear, good, bad and reload", word, strings.Join(phases, ", "))
}
