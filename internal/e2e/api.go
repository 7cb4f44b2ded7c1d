package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/router/routing"
)

// An API is a mock of the Messages API on loopback. It plays scripts, answers
// "done" where there is none, and records what it is sent.
type API struct {
	URL string

	mu       sync.Mutex
	scripts  map[string][]Reply
	scripted routing.Model // the only one that follows scripts, if any
	refused  []routing.Model
	context  int
	requests []Request
	aside    []Request
	answer   func(Request) (text string, ok bool)
	writes   int
}

// A Reply is the tool calls of one scripted response.
type Reply []Call

// A Call is one use of a tool.
type Call struct {
	Tool  string
	Input Input
}

// Input is the arguments of a tool.
type Input = map[string]any

// Use returns a reply that calls one tool.
func Use(tool string, input Input) Reply { return Reply{{tool, input}} }

// Bash returns a reply that runs a shell command.
func Bash(command string) Reply { return Use("Bash", Input{"command": command}) }

// Skill returns a reply that loads a skill.
func Skill(name, args string) Reply { return Use("Skill", Input{"skill": name, "args": args}) }

// Agent returns a reply that starts a sub-agent and waits for it. More holds
// further parameters as names and values in turn.
func Agent(kind, prompt string, more ...any) Reply {
	input := Input{"subagent_type": kind, "prompt": prompt, "description": "a task", "run_in_background": false}
	for pair := range slices.Chunk(more, 2) {
		input[fmt.Sprint(pair[0])] = pair[1]
	}
	return Use("Agent", input)
}

// A Request is one request for a message.
type Request struct {
	routing.Route
	Session string
	Agent   string   // the id of the sub-agent; empty for the main loop
	Prompt  string   // the latest prompt in the conversation
	Step    int      // how many replies that prompt has had
	Results []string // of the tool calls in the reply before
	Body    string

	aside    bool // a plugin has made it by itself
	streamed bool
	hasTools bool
	refused  bool
}

// NewAPI starts a mock that stops with the test.
func NewAPI(t testing.TB) *API {
	api := &API{scripts: map[string][]Reply{}, context: 2000}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", api.serve)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"input_tokens":1}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	api.URL = server.URL
	return api
}

// Script sets the replies to any prompt that contains cue. If several cues
// match, the longest wins.
func (a *API) Script(cue string, replies ...Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts[cue] = replies
}

// Limit keeps the scripts to one model. Any other answers "done" at once.
func (a *API) Limit(model routing.Model) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripted = model
}

// Refuse makes the API answer that a model does not exist.
func (a *API) Refuse(model routing.Model) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refused = append(a.refused, model)
}

// SetContext sets how many cached tokens each response reports.
func (a *API) SetContext(tokens int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.context = tokens
}

// SetCacheWrites sets how many tokens each response reports as newly cached.
func (a *API) SetCacheWrites(tokens int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.writes = tokens
}

// AnswerAside sets the answer to each request of [API.Aside], or refuses it. The
// function may block. Without one, the answer is an empty JSON object.
func (a *API) AnswerAside(answer func(Request) (text string, ok bool)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.answer = answer
}

// Aside returns the requests that a plugin has made by itself and whose body
// contains cue: questions for the judge, and refreshes of the prompt cache.
func (a *API) Aside(cue string) []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.aside), func(r Request) bool { return !strings.Contains(r.Body, cue) })
}

// Requests returns, in order, the requests of turns and sub-agents whose prompt
// contains cue. One that the host itself repeats after a refusal is listed once.
func (a *API) Requests(cue string) []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.requests), func(r Request) bool { return !strings.Contains(r.Prompt, cue) })
}

func (a *API) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var req Request
	if err == nil {
		req, err = parseRequest(r.Header, body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	if req.aside && !a.refuses(req.Model) {
		a.serveAside(w, req)
		return
	}

	req.refused = a.refuses(req.Model)
	a.mu.Lock()
	a.record(req)
	usage, reply := a.usage(), a.reply(req)
	a.mu.Unlock()
	if req.refused {
		refuse(w, req.Model)
		return
	}
	stream(w, req.Model, usage, reply)
}

func (a *API) refuses(model routing.Model) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.refused, model)
}

// record leaves out the request for a session's title, which has no tools.
func (a *API) record(req Request) {
	repeats := func(other Request) bool {
		return other.refused && other.Route == req.Route && other.Agent == req.Agent && other.Prompt == req.Prompt
	}
	if req.hasTools && !slices.ContainsFunc(a.requests, repeats) {
		a.requests = append(a.requests, req)
	}
}

// replyTokens is the size of each reply. The mock gives it at the reply's start too: a
// busy host may write its transcript before the end, and never correct the count.
const replyTokens = 50

func (a *API) usage() Input {
	return Input{
		"input_tokens":                100,
		"output_tokens":               replyTokens,
		"cache_read_input_tokens":     a.context,
		"cache_creation_input_tokens": a.writes,
	}
}

func refuse(w http.ResponseWriter, model routing.Model) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusNotFound)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"not_found_error","message":"model: %s"}}`, model)
}

func (a *API) serveAside(w http.ResponseWriter, req Request) {
	a.mu.Lock()
	a.aside = append(a.aside, req)
	answer, usage := a.answer, a.usage()
	a.mu.Unlock()
	if !req.hasTools {
		usage = Input{"input_tokens": 500, "output_tokens": 20}
	}

	text, ok := "{}", true
	if answer != nil {
		text, ok = answer(req)
	}
	if !ok {
		refuse(w, req.Model)
		return
	}
	if req.streamed {
		stream(w, req.Model, usage, nil)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(Input{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": req.Model,
		"content": []Input{{"type": "text", "text": text}}, "stop_reason": "end_turn", "usage": usage,
	}))
}

func (a *API) reply(req Request) Reply {
	var best string
	for cue := range a.scripts {
		if len(cue) > len(best) && strings.Contains(req.Prompt, cue) {
			best = cue
		}
	}
	if script := a.scripts[best]; req.Step < len(script) && (a.scripted == "" || a.scripted == req.Model) {
		return script[req.Step]
	}
	return nil
}

// stream writes one response as server-sent events.
func stream(w http.ResponseWriter, model routing.Model, usage Input, reply Reply) {
	id := rand.Text()
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event Input) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	block := func(index int, start, delta Input) {
		send("content_block_start", Input{"index": index, "content_block": start})
		send("content_block_delta", Input{"index": index, "delta": delta})
		send("content_block_stop", Input{"index": index})
	}

	send("message_start", Input{"message": Input{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []any{},
		"usage": usage,
	}})
	stop := "tool_use"
	for i, call := range reply {
		start := Input{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, i), "name": call.Tool, "input": Input{}}
		block(i, start, Input{"type": "input_json_delta", "partial_json": encode(call.Input)})
	}
	if len(reply) == 0 {
		stop = "end_turn"
		block(0, Input{"type": "text", "text": ""}, Input{"type": "text_delta", "text": "done"})
	}
	send("message_delta", Input{"delta": Input{"stop_reason": stop}, "usage": Input{"output_tokens": replyTokens}})
	send("message_stop", Input{})
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script holds what JSON cannot
	}
	return string(text)
}
