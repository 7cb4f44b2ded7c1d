package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/testenv"
)

type object = transcripttest.Object

// The text that must not be kept, and the text that shows that all else is.
const (
	planted = "zebrafinch"
	control = "wagtail"
)

// A playedSession gives the binary a session's events as the plugin would, and
// writes its transcript.
type playedSession struct {
	teamMachine
	random     *rand.Rand
	transcript *transcripttest.Session
	turns      int

	reachesInLater bool

	// forModels holds what the binary has wanted put before a model.
	forModels strings.Builder
}

func (m teamMachine) startSession(id string, seed uint64) *playedSession {
	s := &playedSession{teamMachine: m, random: rand.New(rand.NewPCG(seed, 1)), transcript: transcripttest.New(id, m.dir)}
	s.transcript.Now = time.Now().Add(-time.Minute)
	return s
}

func (s *playedSession) transcripts() string { return filepath.Join(s.home, ".claude", "projects") }

func (s *playedSession) folder() string { return filepath.Join(s.transcripts(), "-played") }

func (s *playedSession) promptID() string { return fmt.Sprint(s.transcript.ID, "-prompt-", s.turns) }

// event raises one of the host's events, with any fields that the plugin adds.
func (s *playedSession) event(name string, e object, added ...object) {
	s.t.Helper()
	event := object{
		"event": name, "e": e, "session": s.transcript.ID, "cwd": s.transcript.Dir, "model": s.transcript.Route.Model,
		"info": object{"transcriptPath": s.transcript.Save(s.t, s.folder()), "promptId": s.promptID()},
	}
	for _, fields := range added {
		maps.Copy(event, fields)
	}
	input, err := json.Marshal(event)
	testenv.Equal(s.t, "encode", err, nil)
	var answer struct{ Questions, Context json.RawMessage }
	testenv.Equal(s.t, "decode", json.Unmarshal([]byte(s.feed(string(input), "hook")), &answer), nil)
	// A second opinion is asked for before a turn can reach anywhere.
	if name != "turn.step" || !s.reachesInLater {
		s.forModels.WriteString(string(answer.Questions) + string(answer.Context))
	}
	if name == "turn.step" && answer.Questions != nil && event["completion"] == nil {
		s.event(name, e, append(added, object{"completion": object{"isAnswered": false}})...)
	}
}

func (s *playedSession) command(args string) {
	s.event("command.run", object{"command": "route", "args": args, "origin": object{"kind": "composer"}})
}

func (s *playedSession) call(tool string, input object, output string, failed bool) {
	e := maps.Clone(input)
	e["tool"] = tool
	s.event("tool.post", e, object{"result": object{"failed": failed, "text": output}})
	s.transcript.Call(tool, input, output, failed)
}

// turn plays a turn that has a word in every field that holds text. Its steps, and
// any others, come in a random order.
func (s *playedSession) turn(word, lead string, others ...func()) {
	s.turns++
	s.reachesInLater = len(others) > 0
	prompt := fmt.Sprintf("%s fix the %s cache", lead, word)
	s.event("prompt.submit", object{"text": prompt, "origin": object{"kind": "composer"}})
	s.transcript.Prompt(prompt, object{"promptId": s.promptID(), "gitBranch": word, "slug": word})
	s.event("turn.step", object{"model": s.transcript.Route.Model, "effort": "medium"}, object{"text": prompt})

	check := "go test ./" + word
	steps := append([]func(){
		func() { s.call("Read", object{"file_path": s.transcript.Dir + "/" + word + ".md"}, word, false) },
		func() { s.call("mcp__notes__find", object{"query": word}, word, false) },
		func() { s.call("Bash", object{"command": "git commit -m " + word}, "[main 1a2b3c4] "+word, false) },
		func() { s.subAgent(word) },
		func() {
			s.call("Bash", object{"command": check, "description": word}, "Exit code 1\n--- FAIL: Test"+word, true)
			file := s.transcript.Dir + "/" + word + ".go"
			s.call("Edit", object{"file_path": file, "old_string": word, "new_string": word + "2"}, word, false)
			s.call("Bash", object{"command": check}, "ok "+word, false)
		},
	}, others...)
	s.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	for _, step := range steps {
		step()
	}
	s.transcript.Reply(object{"type": "text", "text": "The " + word + " cache is mended."})
	s.event("turn.complete", object{"reason": "answer", "answer": word})
	s.event("session.idle", object{})
}

func (s *playedSession) subAgent(word string) {
	task := "look for " + word + " in the code"
	agent := transcripttest.New(s.transcript.ID, s.transcript.Dir)
	agent.Agent = fmt.Sprint("agent", s.turns)
	agent.Now = s.transcript.Now
	s.event("agent.spawn", object{
		"tool_use_id": agent.Agent, "prompt": task, "description": word, "subagentType": "Explore",
		"parentModel": agent.Route.Model, "provider": object{"plugin": "engine"},
	})
	s.event("turn.step", object{"agentId": agent.Agent, "model": agent.Route.Model}, object{"call": agent.Agent})
	agent.Prompt(task, object{"promptId": s.promptID()}).Pass("go vet ./"+word, word).Done().Save(s.t, s.folder())
	s.event("turn.complete", object{"agentId": agent.Agent, "reason": "answer", "answer": word})
	s.transcript.Call("Agent", object{"prompt": task, "subagent_type": "Explore"}, word, false)
}

// in plays a turn with the planted word in another working folder.
func (s *playedSession) in(dir string) {
	s.transcript.Dir = dir
	s.turn(planted, "")
	s.transcript.Dir = s.dir
}

func (m teamMachine) configure(text string) {
	folder := filepath.Join(m.home, ".claude")
	testenv.Equal(m.t, "make the folder", os.MkdirAll(folder, 0o700), nil)
	testenv.Equal(m.t, "write", os.WriteFile(filepath.Join(folder, "model-router.json"), []byte(text), 0o600), nil)
}

const excludeClients = `{"exclude": ["$HOME/clients/*", "~/shop/private"]}`

// waysOfKeepingOut each play a turn with the planted word, of which nothing may last.
var waysOfKeepingOut = map[string]func(s *playedSession){
	"an excluded folder":    func(s *playedSession) { s.in(s.home + "/clients/acme") },
	"an excluded subfolder": func(s *playedSession) { s.in(s.dir + "/private") },
	"a link in an excluded folder": func(s *playedSession) {
		testenv.Equal(s.t, "make", os.Mkdir(s.home+"/beta", 0o700), nil)
		testenv.Equal(s.t, "link", os.Symlink(s.home+"/beta", s.home+"/clients/beta"), nil)
		s.in(s.home + "/beta")
	},
	"a prompt that reaches in": func(s *playedSession) {
		s.turn(planted, "remember that, as in ~/clients/acme, we always")
	},
	"a path that reaches in": func(s *playedSession) {
		s.turn(planted, "", func() { s.call("Read", object{"file_path": s.dir + "/private/a"}, "", false) })
	},
	"a command that reaches in": func(s *playedSession) {
		s.turn(planted, "", func() {
			s.call("Bash", object{"command": "cd .. && cat clients/acme/a"}, "", false)
		})
	},
	"route off": func(s *playedSession) {
		s.command("off")
		s.turn(planted, "remember that we always")
		s.command("on")
	},
	"enabled false": func(s *playedSession) {
		s.configure(`{"enabled": false}`)
		s.turn(planted, "")
		s.configure(excludeClients)
	},
	"forget by text":    func(s *playedSession) { s.shareAndForget("--matching", planted) },
	"forget the folder": func(s *playedSession) { s.shareAndForget("--project", s.home) },
	"forget everything": func(s *playedSession) { s.shareAndForget("--all") },
}

func (s *playedSession) shareAndForget(how ...string) {
	s.turn(planted, "")
	s.run("sync")
	s.turn(planted, "remember that we always")
	s.run(append([]string{"forget"}, how...)...)
	s.forModels.Reset() // it was rightly asked about until now
}

func TestPlantedTextIsFoundNowhere(t *testing.T) {
	server := newTeamServer(t)
	for name, keepOut := range waysOfKeepingOut {
		t.Run(name, func(t *testing.T) {
			server := teamServer{Server: server.Server, t: t, origin: server.origin}
			role := strings.ReplaceAll(name, " ", "_")
			m := server.machine(role)
			for _, folder := range []string{"clients/acme", "shop/private"} {
				testenv.Equal(t, "make", os.MkdirAll(filepath.Join(m.home, folder), 0o700), nil)
			}
			m.configure(excludeClients)
			m.run("sync", "enable", "--project", role, "--text", "--yes", "--since", "2020-01-01")

			s := m.startSession("played", uint64(len(name)))
			s.turn("robin", "")
			keepOut(s)
			s.transcript.Now = time.Now()
			s.turn(control, "no, that is wrong:")
			m.run("pretrain", "--force", "--transcripts", s.transcripts())
			m.run("sync")

			testenv.Equal(t, "files with the planted text", m.filesWith(planted), nil)
			for place, text := range map[string]string{
				"the export": m.run("export"), "the server": server.rowsOf(role), "a request": s.forModels.String(),
			} {
				if i := strings.Index(text, planted); i >= 0 {
					t.Errorf("%s holds the planted text: %.300s", place, text[max(0, i-200):])
				}
				if !strings.Contains(text, control) {
					t.Errorf("%s lacks the turn that came after", place)
				}
			}
		})
	}
}

func TestAnEnabledProjectSyncsWhenASessionEnds(t *testing.T) {
	server := newTeamServer(t)
	m := server.machine("member_a")
	m.run("sync", "enable", "--since", "2020-01-01")
	s := m.startSession("ended", 1)
	s.turn(planted, "")
	s.event("session.end", object{})
	for deadline := time.Now().Add(time.Minute); !strings.Contains(m.run("sync", "status"), "Last synced"); {
		if time.Now().After(deadline) {
			t.Fatalf("no sync has run: %s", m.run("sync", "status"))
		}
		time.Sleep(50 * time.Millisecond)
	}
	m.run("sync", "disable") // it waits for the other process's lock
	rows := server.rowsOf("member_a")
	testenv.Equal(t, "the server has the turn", strings.Contains(rows, "trajectory"), true)
	testenv.Equal(t, "the server has its text", strings.Contains(rows, planted), false)
}
