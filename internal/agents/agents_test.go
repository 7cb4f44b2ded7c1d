package agents

import (
	"testing"

	"example.com/router/routing"
)

func TestRecommend(t *testing.T) {
	own := []Agent{
		{Name: "schema-keeper", Description: "Use this agent for database migrations, SQL queries and indexes."},
		{Name: "code-reviewer", Description: "Use proactively after code changes."},
		{Name: "stylist", Description: "CSS layout and responsive design."},
	}
	twice := func(agent string, succeeded bool) []Outcome {
		return []Outcome{{agent, 0.9, succeeded}, {agent, 0.8, succeeded}}
	}
	tests := []struct {
		task  string
		phase routing.Phase
		own   []Agent
		past  []Outcome
		want  string
	}{
		{"", "", nil, nil, "coder"},
		{"add a retry to the uploader", routing.Implement, nil, nil, "coder"},
		{"write unit tests for the parser", routing.Implement, nil, nil, "tester"},
		{"why does the login test flake?", routing.Reflect, nil, nil, "debugger"},
		{"review the login form for security holes", routing.Judge, nil, nil, "security-auditor"},
		{"update the README", routing.Write, nil, nil, "documenter"},
		{"where is the cache cleared?", routing.Explore, nil, nil, "researcher"},
		{"how should we split this service?", routing.Plan, nil, nil, "planner"},

		{"add a migration with an index on orders", routing.Implement, own, nil, "schema-keeper"},
		{"look over my diff", routing.Judge, own, nil, "code-reviewer"},
		{"use new code to add a retry", routing.Implement, own, nil, "coder"},
		{"add a migration with an index on orders", routing.Implement, own, twice("schema-keeper", false), "coder"},
		{"the footer is off by a pixel", "", own, twice("stylist", true), "stylist"},
		{"the footer is off by a pixel", "", own, twice("deleted-since", true), "coder"},
	}
	for _, tt := range tests {
		if got := Recommend(tt.task, tt.phase, tt.own, tt.past); got[0].Agent != tt.want {
			t.Errorf("%q: got %+v, want %s first", tt.task, got, tt.want)
		}
	}
}
