package e2e

import (
	"cmp"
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
	refused  []routing.Model
	context  int
	requests []Request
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

// Requests returns, in order, the requests whose prompt contains cue.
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

	a.mu.Lock()
	a.requests = append(a.requests, req)
	context, refused, reply := a.context, slices.Contains(a.refused, req.Model), a.reply(req)
	a.mu.Unlock()

	if refused {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintf(w, `{"type":"error","error":{"type":"not_found_error","message":"model: %s"}}`, req.Model)
		return
	}
	stream(w, req.Model, context, reply)
}

func (a *API) reply(req Request) Reply {
	var best string
	for cue := range a.scripts {
		if len(cue) > len(best) && strings.Contains(req.Prompt, cue) {
			best = cue
		}
	}
	if script := a.scripts[best]; req.Step < len(script) {
		return script[req.Step]
	}
	return nil
}

// stream writes one response as server-sent events.
func stream(w http.ResponseWriter, model routing.Model, context int, reply Reply) {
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
		"usage": Input{"input_tokens": 100, "output_tokens": 1, "cache_read_input_tokens": context, "cache_creation_input_tokens": 0},
	}})
	stop := "tool_use"
	for i, call := range reply {
		block(i, Input{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, i), "name": call.Tool, "input": Input{}},
			Input{"type": "input_json_delta", "partial_json": encode(call.Input)})
	}
	if len(reply) == 0 {
		stop = "end_turn"
		block(0, Input{"type": "text", "text": ""}, Input{"type": "text_delta", "text": "done"})
	}
	send("message_delta", Input{"delta": Input{"stop_reason": stop}, "usage": Input{"output_tokens": 50}})
	send("message_stop", Input{})
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script holds what JSON cannot
	}
	return string(text)
}

// content is a message's or a tool result's blocks, which may be one string.
type content []struct {
	Type    string
	Text    string
	Content content
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, `[{"type":"text","text":%s}]`, data)
	}
	type blocks content
	return json.Unmarshal(data, (*blocks)(c))
}

// prompt returns the text that a person or a parent agent wrote.
func (c content) prompt() string {
	var text strings.Builder
	for _, block := range c {
		added := strings.HasPrefix(block.Text, "<system-reminder>") && !strings.Contains(block.Text, "<task-notification>") ||
			strings.HasPrefix(block.Text, "Base directory for this skill") || strings.HasPrefix(block.Text, "Skill /") ||
			strings.HasPrefix(block.Text, "<local-command-")
		if !added {
			text.WriteString(block.Text)
		}
	}
	return text.String()
}

func parseRequest(header http.Header, body []byte) (Request, error) {
	var wire struct {
		Model        routing.Model
		OutputConfig struct{ Effort routing.Effort } `json:"output_config"`
		Messages     []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	req := Request{
		Route:   routing.Route{Model: wire.Model, Effort: wire.OutputConfig.Effort},
		Session: header.Get("X-Claude-Code-Session-Id"), Agent: header.Get("X-Claude-Code-Agent-Id"), Body: string(body),
	}
	for _, message := range wire.Messages {
		switch message.Role {
		case "assistant":
			req.Step, req.Results = req.Step+1, nil
		case "user":
			prompt := message.Content.prompt()
			if req.Prompt = cmp.Or(prompt, req.Prompt); prompt != "" {
				req.Step = 0
			}
			for _, block := range message.Content {
				if block.Type == "tool_result" {
					req.Results = append(req.Results, block.Content.prompt())
				}
			}
		}
	}
	return req, nil
}
