package config

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

const everyKey = `{
  "$schema": "./model-router.schema.json",
  "enabled": false, "prefer": "quality", "explore": false,
  "mainModelSwitch": true, "verbose": true, "spinner": false,
  "shadow": true, "keepWarm": true, "secondOpinion": false,
  "trial": 0.25, "lessons": false, "guard": "ask", "exclude": ["~/private"],
  "catalog": {"small": {"input": 1, "output": 2, "efforts": ["high", "low"]}, "claude-opus-5-5": {"window": 200000}},
  "models": {"fast": "small"},
  "phases": {"triage": {"model": "fast", "effort": "low"}, "plan": {"effort": "session"}},
  "agents": {"Sorter": "triage"}, "skills": {"deploy": "mechanical"},
  "prompt": [{"pattern": "^wip\\b", "phase": "triage"}],
  "candidates": ["fast", "opus@high"],
  "bank": {"maxTrajectories": 10, "retentionDays": 30, "distillationThreshold": 0.5,
    "retrievalK": 3, "mmrLambda": 1, "namespace": "work"},
  "embedder": {"url": "http://127.0.0.1:1/v1", "model": "m", "keyEnv": "KEY", "timeoutMs": 100},
  "judge": {"url": "http://127.0.0.1:1/v1", "model": "m", "keyEnv": "KEY", "distill": true,
    "dailyTokens": 5000, "timeoutMs": 100},
  "hooks": {"disabled": ["lessons"], "commands": [{"name": "log", "event": "PreTask", "command": "true"}]}
}`

func mustRead(t *testing.T, text string) Config {
	t.Helper()
	c, err := Read(models.Policy(), strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// effective returns each setting as "SOURCE VALUE".
func effective(c Config) map[string]string {
	all := map[string]string{}
	for _, s := range c.Settings() {
		value, _ := json.Marshal(s.Value)
		all[s.Key] = s.Source + " " + string(value)
	}
	return all
}

func TestEntriesAreMergedOverTheDefaults(t *testing.T) {
	c := mustRead(t, everyKey)
	if c.Problems != nil {
		t.Fatal(c.Problems)
	}
	got := effective(c)
	for key, want := range map[string]string{
		"phases.plan.effort":  `file "session"`,
		"phases.judge.model":  `default "opus"`,
		"phases.triage.model": `file "fast"`,
		"models.fast":         `file "small"`,
		"models.haiku":        `default "claude-haiku-5-5"`,
		"agents.Explore":      `default "explore"`,
		"bank.retrievalK":     `file 3`,
		"catalog.small": `file {"input":1,"output":2,"cacheRead":0.1,"cacheWrite":1.25,"cacheWriteHour":2,` +
			`"window":0,"efforts":["low","high"],"effortByMessage":false}`,
	} {
		if got[key] != want {
			t.Errorf("%s is %s, want %s", key, got[key], want)
		}
	}
	if opus := c.Catalog.Specs["claude-opus-5-5"]; opus.Window != 200_000 || opus.Input != 4 || !opus.EffortByMessage {
		t.Errorf("opus is %+v", opus)
	}
	for prompt, want := range map[string]routing.Phase{"WIP ultrathink": "triage", "ultrathink": routing.Escalate} {
		if wish, _ := c.MatchPrompt(prompt); wish.Phase != want {
			t.Errorf("%q declares %q, want %q", prompt, wish.Phase, want)
		}
	}
	if rules := mustRead(t, `{"prompt": []}`).Prompt; len(rules) != 0 {
		t.Errorf("an empty list left %v", rules)
	}
}

func TestABadEntryIsDroppedAndTheRestApplies(t *testing.T) {
	want := effective(mustRead(t, `{"verbose": true}`))
	for entry, named := range map[string]string{
		`"colour": 1`:                 "colour",
		`"phases": []`:                "phases",
		`"bank": 3`:                   "bank",
		`"spinner": "no"`:             "spinner",
		`"enabled": null`:             "enabled",
		`"trial": 2`:                  "trial",
		`"bank": {"retrievalK": 1.5}`: "bank.retrievalK",
		`"phases": {"Bad Name": {"effort": "low"}}`:                                    "phases.Bad Name",
		`"phases": {"plan": {"model": "sonet"}}`:                                       "phases.plan",
		`"phases": {"plan": {"efort": "low"}}`:                                         "phases.plan",
		`"agents": {"x": "nothing"}`:                                                   "agents.x",
		`"candidates": ["opus@extreme"]`:                                               "candidates[0]",
		`"catalog": {"new-1": {"input": 1}}`:                                           "catalog.new-1",
		`"exclude": ["relative"]`:                                                      "exclude[0]",
		`"prompt": [{"pattern": "(", "phase": "plan"}]`:                                "prompt[0]",
		`"prompt": [{"pattern": "` + strings.Repeat("a", 201) + `", "phase": "plan"}]`: "prompt[0]",
	} {
		c := mustRead(t, `{"verbose": true, `+entry+`}`)
		if len(c.Problems) != 1 || !strings.HasPrefix(c.Problems[0], named+" is ignored: ") {
			t.Errorf("%.50s: problems %q", entry, c.Problems)
		}
		if diff := cmp.Diff(want, effective(c)); diff != "" {
			t.Errorf("%.50s (-want +got):\n%s", entry, diff)
		}
	}
	if c := mustRead(t, `[1]`); len(c.Problems) != 1 || !c.Enabled {
		t.Errorf("a list at the top: %q", c.Problems)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := effective(mustRead(t, `{"prefer": "cost", "phases": {"plan": {"model": "opus", "effort": "max"}}}`))
	lines := []string{"\ufeff", `{"Prefer": "COST",`, "", `"PHASES": {"plan": {"Model": " Opus", "effort": "Max"}}}`, ""}
	got := effective(mustRead(t, strings.Join(lines, "\r\n")))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if c := mustRead(t, " \n"); c.Problems != nil {
		t.Errorf("an empty file: %q", c.Problems)
	}
}

func TestAFileThatCannotBeReadIsRefusedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"verbose\": true,\n}":                 "line 3",
		"{\n// a note\n}":                          "line 2",
		`{"verbose": true`:                         "line 1",
		"{" + strings.Repeat(" ", MaxSize-1) + "}": "over the limit of 65536 bytes",
	} {
		c, err := Read(models.Policy(), strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) || c.Verbose {
			t.Errorf("%.30q gave %v, want %q", text, err, want)
		}
	}
	mustRead(t, "{"+strings.Repeat(" ", MaxSize-2)+"}")
}

func TestSchemaMatchesTheKeys(t *testing.T) {
	var schema jsonschema.Schema
	var example map[string]any
	text, err := Schema(models.Policy())
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(everyKey), &example); err != nil {
		t.Fatal(err)
	}
	c := Default(models.Policy())
	var keys []string
	for _, f := range c.file().members() {
		keys = append(keys, f.name)
	}
	slices.Sort(keys)
	for name, got := range map[string][]string{
		"schema":  slices.Sorted(maps.Keys(schema.Properties)),
		"example": slices.Sorted(maps.Keys(example)),
	} {
		if diff := cmp.Diff(keys, got); diff != "" {
			t.Errorf("the %s (-keys +its own):\n%s", name, diff)
		}
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(example)
	}
	if err != nil {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(everyKey)
	f.Add(`{"catalog": {"a": {"input": 0, "output": 0}}, "candidates": ["a"], "phases": {"x": {}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := Read(models.Policy(), strings.NewReader(text))
		req := routing.Request{Task: "a task", Failed: []routing.Route{{Model: models.Haiku}}}
		d, err := routing.Decide(t.Context(), c.Policy, nil, req)
		if err == nil {
			_, err = json.Marshal([]any{d, c.Settings()})
		}
		if err != nil || d.Model == "" {
			t.Errorf("route %q, %v", d.Route, err)
		}
	})
}
