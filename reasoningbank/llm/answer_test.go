package llm_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

func ExampleReadAnswer() {
	answer, ok := llm.ReadAnswer("```json\n{\"verdict\": \"success\", \"phase\": \"implement\"}\n```")
	fmt.Println(answer.Outcome, answer.Phase, ok)
	// Output: success implement true
}

func TestReadAnswer(t *testing.T) {
	for reply, want := range map[string]llm.Answer{
		`Here: {"verdict": " Failure", "phase": "PLAN"} {}`: {Outcome: trajectories.Failure, Phase: routing.Plan},

		`<think>{"verdict": "success"}?</think>{"verdict": "unknown"}`:   {},
		`{"verdict": "success", "phase": "escalate"}`:                    {Outcome: trajectories.Success},
		`{"phase": "continue"}`:                                          {Phase: routing.Continue},
		`{"verdict": "unknown", "lesson": "Close the {\n\u001b first."}`: {Lesson: "Close the { first."},
	} {
		if got, ok := llm.ReadAnswer(reply); !ok || got != want {
			t.Errorf("ReadAnswer(%q) = %+v, %v; want %+v", reply, got, ok, want)
		}
	}
	for _, rubbish := range []string{
		"", "success", `{"verdict": 1}`, `{"verdict": "maybe", "phase": "plan"}`, `{"phase": "lunch"}`,
		`{"verdict": "succ`, `<think>{"verdict": "success"}`, strings.Repeat("{", 1<<20),
	} {
		if got, ok := llm.ReadAnswer(rubbish); ok {
			t.Errorf("ReadAnswer(%.60q) = %+v, want no answer", rubbish, got)
		}
	}
}

func FuzzReadAnswer(f *testing.F) {
	f.Add(`<think></think>{"verdict": "success", "phase": "plan", "lesson": "a\nb"}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if answer, _ := llm.ReadAnswer(reply); strings.ContainsAny(answer.Lesson, "\n\x1b") {
			t.Errorf("the lesson %q is not one printable line", answer.Lesson)
		}
	})
}
