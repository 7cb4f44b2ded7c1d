package session

import (
	"errors"
	"fmt"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// A Verb is a word of /route that is no setting.
type Verb string

// The verbs. Only the last two take anything after them.
const (
	Show     Verb = "show"
	Why      Verb = "why"
	Help     Verb = "help"
	Log      Verb = "log"
	Clear    Verb = "clear"
	Good     Verb = "good"
	Bad      Verb = "bad"
	Reload   Verb = "reload"
	Remember Verb = "remember"
	Lessons  Verb = "lessons"
)

func (v Verb) readOnly() bool { return v == Show || v == Why || v == Help || v == Log }

// A Command is a parsed /route or ROUTER_PIN: a verb, or else what to set.
type Command struct {
	Verb     Verb
	Args     string // what follows the verb
	Pin      routing.Override
	Switches Switches
}

// ParseCommand reads what follows /route. Settings may be combined, as in
// "switch on sonnet high".
func ParseCommand(policy routing.Policy, text string) (Command, error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return Command{Verb: Show}, nil
	}
	switch verb := Verb(strings.ToLower(words[0])); verb {
	case Remember, Lessons:
		args := strings.TrimPrefix(strings.TrimSpace(text), words[0])
		return Command{Verb: verb, Args: strings.TrimSpace(args)}, nil
	case Show, Why, Help, Log, Clear, Good, Bad, Reload:
		if len(words) == 1 {
			return Command{Verb: verb}, nil
		}
		return Command{}, errors.New("give just one of show, why, log, help, clear, good, bad and reload")
	}
	return parseSettings(policy, words)
}

func parseSettings(policy routing.Policy, words []string) (Command, error) {
	var c Command
	switches := map[string]**bool{
		"switch":  &c.Switches.ModelSwitch,
		"verbose": &c.Switches.Verbose,
		"spinner": &c.Switches.Spinner,
	}
	for i := 0; i < len(words); i++ {
		word := strings.ToLower(words[i])
		if target, ok := switches[word]; ok {
			i++
			if i == len(words) || onOrOff(strings.ToLower(words[i])) == nil {
				return Command{}, fmt.Errorf("%s takes on or off", word)
			}
			*target = onOrOff(strings.ToLower(words[i]))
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
	const advice = "unknown word %q: give a phase (%s), a model or an effort, or see /route help"
	return fmt.Errorf(advice, word, phaseList(policy))
}

func phaseList(policy routing.Policy) string {
	var phases []string
	for _, phase := range policy.PhaseNames() {
		phases = append(phases, string(phase))
	}
	return strings.Join(phases, ", ")
}
