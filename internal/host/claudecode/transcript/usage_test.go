package transcript_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/routing"
	"example.com/router/trajectories/turns"
)

// answer returns the fields of a line with one block of an answer.
func answer(id string, block, usage object) object {
	return object{"message": object{"id": id, "model": "claude-opus-4-6", "content": []object{block}, "usage": usage}}
}

func requestsOf(all []turns.Turn) (got []string) {
	for _, turn := range all {
		for _, r := range turn.Requests {
			got = append(got, fmt.Sprintf("%s %d", r.Route.Model, r.Usage.Input))
		}
	}
	return got
}

func TestEveryBilledQuantity(t *testing.T) {
	s := start().Prompt("first").Done().Line("system", object{"subtype": "compact_boundary"})
	s.Line("assistant", answer("m", object{"type": "text"}, object{
		"input_tokens": 30, "output_tokens": 2, "cache_read_input_tokens": 3, "cache_creation_input_tokens": 4,
		"cache_creation":  object{"ephemeral_1h_input_tokens": 1},
		"server_tool_use": object{"web_search_requests": 10},
		"speed":           "fast",
		"inference_geo":   "us",
		"iterations": []object{
			{"type": "message", "input_tokens": 10},
			{"type": "advisor_message", "model": "claude-opus-4-7", "input_tokens": 500},
			{"type": "message", "input_tokens": 20},
		},
	}))
	requests := turnsOf(t, s)[0].Requests
	own, advisor := requests[1], requests[2]
	want := routing.Usage{
		Tokens:      routing.Tokens{Input: 30, Output: 2, CacheRead: 3, CacheWrite: 4},
		HourWrites:  1,
		WebSearches: 10,
		Fast:        true,
		Regional:    true,
	}
	if diff := cmp.Diff(want, own.Usage); diff != "" {
		t.Error(diff)
	}
	if own.Context != 20 || !own.AfterCompaction || requests[0].AfterCompaction {
		t.Errorf("the request after the compaction is %+v", own)
	}
	if !advisor.Advisor || advisor.Route.Model != "claude-opus-4-7" || advisor.Usage.Input != 500 {
		t.Errorf("the advisor's request is %+v", advisor)
	}
}

func TestAGatewaysConstantID(t *testing.T) {
	for _, id := range []string{"relay", "msg_01AAAAAAAAAAAAAAAAAAAAAA", ""} {
		s := start()
		say := func(kind string, input int) {
			s.Line("assistant", answer(id, object{"type": kind}, object{"input_tokens": input}))
		}
		s.Prompt("one")
		say("tool_use", 10)
		s.Line("user", object{"message": object{"content": []object{{"type": "tool_result"}}}})
		say("text", 20)
		s.Prompt("two")
		say("text", 20)

		all := turnsOf(t, s)
		want := []string{"claude-opus-4-6 10", "claude-opus-4-6 20", "claude-opus-4-6 20"}
		if diff := cmp.Diff(want, requestsOf(all)); diff != "" || len(all) != 2 || all[0].ID == all[1].ID {
			t.Errorf("%q gives %d turns: %s", id, len(all), diff)
		}
	}
}

func TestParallelCallsAreOneRequest(t *testing.T) {
	s := start().Prompt("read both")
	for range 2 {
		s.Line("assistant", answer("msg_7", object{"type": "tool_use"}, object{"input_tokens": 10}))
		s.Line("user", object{"message": object{"content": []object{{"type": "tool_result"}}}})
	}
	if got := requestsOf(turnsOf(t, s)); len(got) != 1 {
		t.Errorf("requests %q, want one", got)
	}
}

func TestProgressCountsOnlyWhereTheSubAgentHasNoFile(t *testing.T) {
	folder := t.TempDir()
	s := start().Prompt("look").Call("Task", object{}, "", false)
	for range 2 {
		inner := answer("m", object{"type": "text"}, object{"input_tokens": 77})
		s.Line("progress", object{"data": object{"type": "agent_progress", "agentId": "a1", "message": inner}})
	}
	path := s.Done().Save(t, folder)
	all, _ := read(t, path, turns.Position{})
	want := []string{"claude-opus-5-5 3", "claude-opus-4-6 77", "claude-opus-5-5 3"}
	if diff := cmp.Diff(want, requestsOf(all)); diff != "" || all[0].Steps.Requests != 2 {
		t.Errorf("with no file: %d requests of its own, %s", all[0].Steps.Requests, diff)
	}

	agent := transcripttest.New(s.ID, s.Dir)
	agent.Agent = "a1"
	agent.Prompt("look").Done().Save(t, folder)
	all, _ = read(t, path, turns.Position{})
	if got := requestsOf(all); len(got) != 2 {
		t.Errorf("with a file: %q", got)
	}
}
