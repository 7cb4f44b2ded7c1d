package llm_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

var promptsFile = flag.String("prompts", "", "labelled prompts for TestSimulation, as `router eval` reads them")

type labelledPrompt struct {
	Conversation string
	Text         string
	Phase        routing.Phase
}

// A score counts how some prompts were routed.
type score struct{ prompts, right, asked int }

func (s score) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(max(s.prompts, 1)) }
	return fmt.Sprintf("%.1f%% right, %.1f%% asked (%d prompts)", percent(s.right), percent(s.asked), s.prompts)
}

// A simulation plays conversations against a mock that answers by the labels, and
// names another phase one time in ten. It says nothing of how a real model does.
type simulation struct {
	*court
	random        *rand.Rand
	secondOpinion bool
	judge         bool
	played        int
	early, late   *score // the first 200 prompts, and those after the 500th
}

func TestSimulation(t *testing.T) {
	if *promptsFile == "" {
		t.Skip("give labelled prompts with -prompts FILE")
	}
	const orders = 3
	talks := readConversations(t, *promptsFile)
	for name, setup := range map[string]simulation{
		"neither":        {},
		"second opinion": {secondOpinion: true},
		"both":           {secondOpinion: true, judge: true},
	} {
		var early, late score
		t.Run(name, func(t *testing.T) {
			for order := range uint64(orders) {
				s := setup
				s.court = openCourt(t)
				s.random = rand.New(rand.NewPCG(order, 1))
				s.early = &early
				s.late = &late
				for _, i := range s.random.Perm(len(talks)) {
					s.play(talks[i])
				}
			}
			t.Logf("at first: %v; after 500: %v", early, late)
			if limit := early.prompts/5 + orders; early.asked > limit {
				t.Errorf("%d of the first prompts were asked about, want at most %d", early.asked, limit)
			}
		})
	}
}

func readConversations(t *testing.T, path string) (talks [][]labelledPrompt) {
	data, err := os.ReadFile(path)
	testenv.Equal(t, "reading", err, nil)
	byName := map[string][]labelledPrompt{}
	for line := range strings.Lines(string(data)) {
		var p labelledPrompt
		testenv.Equal(t, "decoding", json.Unmarshal([]byte(line), &p), nil)
		byName[p.Conversation] = append(byName[p.Conversation], p)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		talks = append(talks, byName[name])
	}
	return talks
}

// play plays one session. Each prompt is told the true phase of the turn before.
func (s *simulation) play(talk []labelledPrompt) {
	var previous routing.Phase
	for _, p := range talk {
		d, asked := s.decide(p, previous)
		previous = routing.Query{Previous: previous}.Settle(p.Phase)
		s.count(d.Phase != "" && d.Phase == previous, asked != "")

		turn := turnOf(s.played)
		turn.Task = p.Text
		turn.Steps = trajectories.Steps{}
		turn.Cost = 0.5
		turn.Phase = d.Phase
		turn.PhaseSource = trajectories.PhaseGuessed
		if asked != "" && asked != routing.Continue {
			turn.PhaseSource = trajectories.PhaseJudged
		}
		if questions := s.read(turn); s.judge {
			s.answer(questions, s.mock(p))
		} else {
			s.answer(questions, `{"verdict": "unknown"}`)
		}
	}
	_, err := s.bank.Consolidate(s.t.Context())
	testenv.Equal(s.t, "consolidating", err, nil)
}

// decide routes a prompt, and returns the second opinion that it got, if any.
func (s *simulation) decide(p labelledPrompt, previous routing.Phase) (routing.Decision, routing.Phase) {
	policy := testpolicy.New()
	req := routing.Request{Task: p.Text, Project: here, Scope: routing.MainLoop, Previous: previous, Brief: true}
	d, err := routing.Decide(s.t.Context(), policy, s.bank, req)
	testenv.Equal(s.t, "deciding", err, nil)
	if !s.secondOpinion || !routing.OpinionMatters(policy, req, d) {
		return d, ""
	}
	q, err := s.SecondOpinion(s.t.Context(), llm.Doubt{Project: here, Prompt: p.Text, Confidence: d.Confidence})
	testenv.Equal(s.t, "asking", err, nil)
	if q == nil {
		return d, ""
	}
	answer, err := s.SecondOpinionAnswered(s.t.Context(), llm.Reply{ID: q.ID, Text: s.mock(p), Usage: usage})
	testenv.Equal(s.t, "answering", err, nil)
	req.Opinion = answer.Phase
	d, err = routing.Decide(s.t.Context(), policy, s.bank, req)
	testenv.Equal(s.t, "deciding again", err, nil)
	return d, answer.Phase
}

func (s *simulation) mock(p labelledPrompt) string {
	phase := string(p.Phase)
	if s.random.IntN(10) == 0 {
		others := strings.Fields("plan reflect judge implement write explore verify mechanical continue")
		others = slices.DeleteFunc(others, func(other string) bool { return other == phase })
		phase = others[s.random.IntN(len(others))]
	}
	return fmt.Sprintf(`{"verdict": "unknown", "phase": %q}`, phase)
}

func (s *simulation) count(right, asked bool) {
	s.played++
	into := s.early
	if s.played > 500 {
		into = s.late
	} else if s.played > 200 {
		return
	}
	into.prompts++
	if right {
		into.right++
	}
	if asked {
		into.asked++
	}
}
