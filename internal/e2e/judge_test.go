package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Words that only the judge's question has, and only a second opinion's.
const (
	judgeCue   = "one turn of a coding agent"
	opinionCue = "has just typed"
)

// unsurePrompt is one whose phase the shipped model cannot tell.
const unsurePrompt = "thoughts on caching here"

func (h *Host) judgeSays(text string) {
	h.API.AnswerAside(func(Request) (string, bool) { return text, true })
}

func TestTheJudgeNeedsNoSetUp(t *testing.T) {
	t.Parallel()
	const task = "add a retry flag to the upload command"
	key := "sk-ant-api03-" + strings.Repeat("Zq7x", 12)
	h := Installed(t)
	h.judgeSays("```json\n" + `{"verdict": "success", "phase": "write"}` + "\n```")
	h.Claude(task)
	asked := h.API.Aside(judgeCue)
	testenv.Equal(t, "questions", len(asked), 1)
	testenv.Equal(t, "model", asked[0].Model, h.Model(models.Haiku))
	contains(t, asked[0].Body, task, `\"endOfAnswer\":\"done\"`)
	got := h.recorded(task)
	testenv.Equal(t, "judge", got.Verdict.By, trajectories.ByModel)
	testenv.Equal(t, "outcome", got.Verdict.Outcome, trajectories.Success)
	testenv.Equal(t, "phase", got.Phase, routing.Write)

	h.judgeSays(`{"verdict": "failure", "phase": "implement"}`)
	h.Claude("add a download command that uses "+key, "--continue")
	testenv.Equal(t, "questions with the next prompt", len(h.API.Aside(`\"nextPrompt\":\"add a download`)), 1)
	testenv.Equal(t, "questions with the key", len(h.API.Aside(key)), 0)
	testenv.Equal(t, "outcome by the next prompt", h.recorded(task).Verdict.Outcome, trajectories.Failure)
	contains(t, strings.ToLower(h.Router("report")), "judge")
}

func TestTheJudgeYieldsToAPassingCheck(t *testing.T) {
	t.Parallel()
	const task = "add a retry flag to the upload command"
	h := Installed(t)
	h.Write(filepath.Join(h.Project, "Makefile"), "test:\n\ttrue\n")
	edit := Use("Write", Input{"file_path": filepath.Join(h.Project, "upload.go"), "content": "package upload\n"})
	h.API.Script(task, edit, Bash("make test"))
	h.judgeSays(`{"verdict": "failure", "phase": "implement"}`)
	h.Claude(task)
	testenv.Equal(t, "questions with the check", len(h.API.Aside("make test")), 1)
	testenv.Equal(t, "outcome", h.recorded(task).Verdict.Outcome, trajectories.Success)
	contains(t, h.Router("doctor", "--json"), "0 of 1 turn")
}

func TestWhatStopsTheJudge(t *testing.T) {
	t.Parallel()
	for config, wantJudge := range map[string]int{
		`{"judge": false}`:         0,
		`{"enabled": false}`:       0,
		`{"shadow": true}`:         0,
		`{"exclude": ["PROJECT"]}`: 0,
		`{"secondOpinion": false}`: 1,
	} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			h.Configure(strings.Replace(config, `"PROJECT"`, encode(h.Project), 1))
			h.Claude(unsurePrompt)
			testenv.Equal(t, "second opinions", len(h.API.Aside(opinionCue)), 0)
			testenv.Equal(t, "questions for the judge", len(h.API.Aside(judgeCue)), wantJudge)
		})
	}
}

func TestARefusedJudgeBacksOff(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.AnswerAside(func(Request) (string, bool) { return "", false })
	h.Claude("add a retry flag to the upload command")
	asked := len(h.API.Aside(judgeCue))
	h.Claude(rote)
	h.Want(rote, "opus@low")
	if now := len(h.API.Aside(judgeCue)); asked == 0 || now != asked {
		t.Errorf("it was asked %d times and then %d, want some and then no more", asked, now)
	}
}

func TestASecondOpinionChangesTheRoute(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.judgeSays(`{"verdict": "unknown", "phase": "plan"}`)
	h.Claude(unsurePrompt)
	testenv.Equal(t, "second opinions", len(h.API.Aside(opinionCue)), 1)
	h.Want(unsurePrompt, "opus@high")
	testenv.Equal(t, "guessed by", h.last().GuessedBy, routing.BySecondOpinion)
	testenv.Equal(t, "the label's source", h.recorded(unsurePrompt).PhaseSource, trajectories.PhaseJudged)
}

func TestASilentSecondOpinionLeavesTheLocalGuess(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.API.AnswerAside(func(req Request) (string, bool) {
		if strings.Contains(req.Body, opinionCue) {
			<-t.Context().Done()
		}
		return `{"verdict": "unknown", "phase": "plan"}`, true
	})
	h.Claude(unsurePrompt)
	testenv.Equal(t, "second opinions", len(h.API.Aside(opinionCue)), 1)
	testenv.Equal(t, "guessed by", h.last().GuessedBy, routing.ByLocalModel)
}

func TestADraftReachesAPromptOnlyOnceAccepted(t *testing.T) {
	t.Parallel()
	const task = "add a retry flag to the upload command"
	const lesson = "Upload retry flags need the fake clock, as retries sleep."
	h := Installed(t)
	h.judgeSays(`{"verdict": "success", "phase": "implement", "lesson": "` + lesson + `"}`)
	h.Configure(`{"secondOpinion": false}`)
	h.Claude(task)
	h.Claude("that didn't work, the upload retry test still fails", "--continue")
	offered := func(prompt string) bool {
		h.Claude(prompt)
		return strings.Contains(h.lastRequest(prompt).Body, lesson)
	}
	testenv.Equal(t, "offered as a draft", offered("give upload retry flags a fake clock"), false)

	var review struct{ Waiting []trajectories.Lesson }
	testenv.Equal(t, "decoding", json.Unmarshal([]byte(h.Router("memory", "review", "--json")), &review), nil)
	testenv.Equal(t, "drafts", len(review.Waiting), 1)
	h.Router("memory", "review", "--accept", review.Waiting[0].ID)
	testenv.Equal(t, "offered once accepted", offered("give upload retry flags a fake clock too"), true)
}

func TestWhatTheUserSaysToRememberReachesASubAgent(t *testing.T) {
	t.Parallel()
	const note, errand = "never use go-git for checkout", "find how the resume command does its checkout with go-git"
	h := Installed(t)
	h.Claude(note + ", remember that")
	h.API.Script("delegate", Agent("Explore", errand))
	h.Claude("delegate")
	contains(t, h.lastRequest(errand).Body, "- "+note)
}

func TestRememberingAndReviewingInATerminal(t *testing.T) {
	t.Parallel()
	const note = "staging deploys from the release branch"
	h := Installed(t)
	h.judgeSays(`{"verdict": "success", "phase": "implement"}`)
	term := h.Terminal()
	term.Say("/route remember "+note, "noted for this project")
	term.Say("/route lessons", "offered when a task is close")
	term.Ask("deploy the release branch to staging")
	contains(t, h.lastRequest("deploy the release").Body, "- "+note)
	h.Eventually(func() bool { return len(h.API.Aside(judgeCue)) > 0 }, term.Screen)
}
