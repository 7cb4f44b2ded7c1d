package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

func short(model routing.Model) string { return routing.Route{Model: model}.Short() }

// newestWith returns the newest model of a family that has some property.
func newestWith(family routing.Model, has func(routing.Spec) bool) routing.Model {
	catalog := models.Catalog()
	maps.DeleteFunc(catalog.Specs, func(_ routing.Model, spec routing.Spec) bool { return !has(spec) })
	return catalog.Newest(string(family))
}

// olderOpus returns one that takes every effort, and loses its cache on a change.
func olderOpus() routing.Model {
	return newestWith(models.Opus, func(spec routing.Spec) bool { return !spec.EffortByMessage })
}

func modelWithoutEfforts() routing.Model {
	return newestWith(models.Haiku, func(spec routing.Spec) bool { return len(spec.Efforts) == 0 })
}

// laterOpus returns one that does not exist yet.
func laterOpus(h *Host) routing.Model {
	name, _ := models.ParseName(h.Model(models.Opus))
	return routing.Model(fmt.Sprintf("claude-opus-%d-1", name.Version.Major+2))
}

// Prompts of one ordinary stretch of work.
const (
	design = "design the new sync architecture and weigh the options before we write any code"
	review = "review this diff for security problems"
	change = "add a --until flag to the export command"
)

// converse runs prompts as one conversation.
func (h *Host) converse(prompts []string, flags ...string) {
	h.t.Helper()
	h.Claude(prompts[0], flags...)
	for _, prompt := range prompts[1:] {
		h.Claude(prompt, append(flags, "--continue")...)
	}
}

// spent returns the list price of all that the router has recorded.
func (h *Host) spent() float64 {
	h.t.Helper()
	var metrics struct{ Cost float64 }
	if err := json.Unmarshal([]byte(h.Router("metrics", "--json")), &metrics); err != nil {
		h.t.Fatal(err)
	}
	return metrics.Cost
}

func TestOneRoteTurnHoldsNothingAfterIt(t *testing.T) {
	onBothMachines(t, func(_ *testing.T, h *Host) {
		h.API.SetContext(32_000)
		h.converse([]string{rote, design, review, change})
		h.Want("", efforts("opus", "low high high medium")...)
	})
}

func TestNeverStuckWhereAChangeOfEffortLosesTheCache(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.SetContext(32_000)
	h.Write(h.Path("settings.json"), `{"effortLevel": "medium"}`)
	h.converse([]string{rote, design, review, change}, "--model", string(olderOpus()))
	for _, req := range h.API.Requests("")[1:] {
		if req.Effort.Rank() < routing.Medium.Rank() {
			t.Errorf("%q went on %s, below the user's medium", req.Prompt, req.Route)
		}
	}
}

func TestTheWayBackIsNeverHeldUp(t *testing.T) {
	t.Parallel()
	for name, model := range map[string]routing.Model{"by message": models.Opus, "with a cache to lose": olderOpus()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			h.API.SetContext(120_000)
			h.converse([]string{"ultrathink", rote}, "--model", string(model))
			own, _ := models.Catalog().Lookup(h.API.Requests(rote)[0].Model)
			if got := h.API.Requests(rote)[0].Effort; got.Rank() > own.DefaultEffort.Rank() {
				t.Errorf("the commit went at %s, want %s or less", got, own.DefaultEffort)
			}
		})
	}
}

func TestAModelThatDoesNotExistYet(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	later := laterOpus(h)
	h.API.Script(rote, Agent("Plan", "weigh the options"), Agent("Explore", "find the parser"))
	h.Claude(rote, "--model", string(later))
	h.Want(rote, efforts(short(later), "low low low")...)
	h.Want("weigh the options", short(later)+"@xhigh")
	h.Want("find the parser", "sonnet@medium")

	// It is priced as the newest Opus, and is what "opus" means from now on.
	var want float64
	usage := routing.Usage{Tokens: routing.Tokens{Input: 100, Output: 50, CacheRead: 2000}}
	for _, req := range h.API.Requests("") {
		price, _ := models.Catalog().Price(req.Model, usage)
		want += price
	}
	if got := h.spent(); want == 0 || math.Abs(got-want) > 1e-6 {
		t.Errorf("the session cost $%v, want $%v", got, want)
	}
	contains(t, h.Router("route", "--agent", "Plan", "weigh it"), string(later))

	h.Claude("push the branch", "--model", string(later), "--effort", "max")
	h.Want("push the branch", short(later)+"@max")
}

func TestPricesAloneLeaveAModelRoutedAsItsFamily(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	later := laterOpus(h)
	h.Configure(encode(Input{"catalog": Input{string(later): Input{"input": 4, "output": 20}}}))
	h.Claude(rote, "--model", string(later))
	h.Want(rote, short(later)+"@low")
}

func TestAModelOfNoFamilyKeepsItsPinsAndGetsNoGuess(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.Script(rote, Agent("Explore", "find the parser"))
	h.Claude(rote, "--model", "team-large-2")
	h.Want("", efforts("large-2", "high high high")...)

	h.Env = append(h.Env, "ROUTER_PIN=low")
	h.Claude(design, "--model", "team-large-2")
	h.Want(design, "large-2@low")
}

func TestAGatewaysSpellingIsNoLicenceForOtherIDs(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	name, _ := models.ParseName(h.Model(models.Sonnet))
	dotted := routing.Model(fmt.Sprintf("claude-sonnet-%d.%d", name.Version.Major, name.Version.Minor))
	h.API.Script("delegate", Agent("general-purpose", rote))
	h.Claude("delegate", "--model", string(dotted))
	for _, req := range append(h.API.Requests(""), h.API.Aside("")...) {
		if req.Model != dotted {
			t.Errorf("%.40q went to %s", req.Prompt, req.Model)
		}
	}
}

func TestAnAliasWithAWindowCanBePinned(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Env = append(h.Env, "ROUTER_PIN=switch on sonnet[1m] high")
	h.Claude(rote)
	h.Want(rote, "sonnet@high")
	contains(t, h.Router("route", "--model", "opus[1m]", "a task"), "opus")
}

func TestAResumedSessionIsBackOnTheUsersModel(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{"routed": `{"mainModelSwitch": true}`, "off": `{"enabled": false}`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			h.Env = append(h.Env, "ROUTER_PIN=switch on haiku low")
			h.Claude(rote)
			h.Want(rote, "haiku@low")

			h.Env = h.Env[:len(h.Env)-1]
			h.Configure(config)
			h.API.Script(design, Agent("general-purpose", "yes"))
			h.Claude(design, "--continue")
			h.Claude(review, "--continue")
			for _, req := range h.API.Requests("")[1:] {
				if !strings.HasPrefix(h.Named(req.Route), "opus@") {
					t.Errorf("%.40q went on %s", req.Prompt, req.Route)
				}
			}
		})
	}
}
