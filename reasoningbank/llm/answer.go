package llm

import (
	"encoding/json"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// An Answer is what a model said. A part that it left out, or got wrong, is empty.
type Answer struct {
	Outcome trajectories.Outcome
	Phase   routing.Phase
	Lesson  string
}

// ReadAnswer reads the last JSON object of a reply that holds a verdict or a phase.
// Models often wrap it in thinking or a code fence. It returns false for rubbish.
func ReadAnswer(reply string) (Answer, bool) {
	const searched = 8 << 10 // bytes, at the end
	reply = tail(reply, searched)
	if _, after, thought := strings.Cut(reply, "</think>"); thought {
		reply = after
	} else if strings.Contains(reply, "<think>") {
		return Answer{}, false // it was cut off before it had made up its mind
	}
	for end := len(reply); ; {
		end = strings.LastIndexByte(reply[:end], '{')
		if end < 0 {
			return Answer{}, false
		}
		if a, ok := readObject(reply[end:]); ok {
			return a, true
		}
	}
}

func readObject(text string) (a Answer, ok bool) {
	const maxLesson = 300 // bytes
	var said struct{ Verdict, Phase, Lesson string }
	if json.NewDecoder(strings.NewReader(text)).Decode(&said) != nil {
		return Answer{}, false
	}
	for _, p := range phaseMeanings {
		if strings.EqualFold(strings.TrimSpace(said.Phase), string(p.phase)) {
			a.Phase = p.phase
		}
	}
	if lesson := textio.OneLine(said.Lesson); len(lesson) <= maxLesson {
		a.Lesson = lesson
	}
	if said.Verdict == "" {
		return a, a.Phase != ""
	}
	outcome, err := trajectories.ParseOutcome(said.Verdict)
	a.Outcome = outcome
	return a, err == nil || strings.EqualFold(strings.TrimSpace(said.Verdict), "unknown")
}
