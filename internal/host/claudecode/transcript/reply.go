package transcript

import (
	"bytes"
	"slices"
	"strconv"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/turns"
)

// reply reads one block of an answer.
func (t *translator) reply(e *entry) {
	own := e.sidechain == t.agent.IsSubAgent
	if e.apiError && own {
		t.add(turns.Stop{How: judge.APIError})
	}
	if e.apiError || e.message.model.is("<synthetic>") {
		return
	}
	r := t.billed(e)
	r.Foreign = !own
	if own {
		t.atStart = false
		r.Node = node(e.uuid)
		r.Text = textOf(e.message.blocks)
		for _, b := range e.message.blocks {
			switch {
			case b.kind.is("tool_use"):
				r.Concludes = false
				t.await(b)
			case b.kind.is("text"):
				r.Concludes = !e.message.stop.is("tool_use")
			}
		}
	}
	t.add(r)
}

// progress reads the copy of a sub-agent's answer that some versions keep in the
// parent's file. It counts only if the sub-agent has no file of its own.
func (t *translator) progress(e *entry) {
	agent := e.progress.agent.name()
	hasFile, known := t.hasOwnFile[agent]
	if !known {
		hasFile = hasAgentFile(t.path, t.session, agent)
		t.hasOwnFile[agent] = hasFile
	}
	if hasFile {
		return
	}
	var inner entry
	s := scan(e.progress.line)
	for key := range s.fields() {
		inner.read(s, key)
	}
	if inner.message.usage == nil || inner.message.model.is("<synthetic>") {
		return
	}
	inner.line = e.line
	inner.sidechain = true
	if inner.timestamp == nil {
		inner.timestamp = e.timestamp
	}
	r := t.billed(&inner)
	r.Foreign = true
	t.add(r)
}

// billed returns a reply with the requests that an entry is billed for.
func (t *translator) billed(e *entry) turns.Reply {
	u := readUsage(e.message.usage)
	request := trajectories.Request{
		ID:       t.requestID(e, u.Prompt()),
		Time:     e.time(),
		Route:    routing.Route{Model: routing.Model(e.message.model.name())},
		Usage:    u.Usage,
		Context:  u.Prompt(),
		SubAgent: e.sidechain,
	}
	if effort := routing.Effort(e.effort.text()); effort.Rank() >= 0 {
		request.Route.Effort = effort
	}
	name := firstOf(e.message.id.bare(), e.uuid.bare(), e.data)
	r := turns.Reply{Name: digest(name), Requests: []trajectories.Request{request}}

	// A request may take several passes over the context. The usage sums up those of
	// its own model, and leaves out an advisor's.
	s := scan(u.iterations)
	for range s.elements() {
		pass := readUsage(s.value())
		if pass.kind.is("message") && pass.Prompt() > 0 {
			r.Requests[0].Context = pass.Prompt()
		}
		if !pass.kind.is("advisor_message") {
			continue
		}
		advisor := request
		advisor.ID += uint64(len(r.Requests))
		advisor.Route = routing.Route{Model: routing.Model(pass.model.name())}
		advisor.Usage = pass.Usage
		advisor.Usage.Regional = u.Regional
		advisor.Context = pass.Prompt()
		advisor.Advisor = true
		r.Requests = append(r.Requests, advisor)
	}
	return r
}

// An answer is the latest that had some message id.
type answer struct {
	id      uint64
	context int64
	results int // of tool calls before its latest block
}

// requestID returns the ID of the request that an entry answers.
//
// The API gives a request id and a message id. A gateway may give no request id,
// and the same message id every time. The request is then named for its first
// line, and a line after a tool's result starts another unless it looks like one
// more call of the same answer.
func (t *translator) requestID(e *entry, context int64) uint64 {
	const shortestRandom = 20 // of a message id
	name := e.message.id.bare()
	if request := e.request.bare(); len(request) > 0 {
		return digest(slices.Concat(name, request))
	}
	a, seen := t.answers[string(name)]
	if seen && a.results < t.results {
		isCall := slices.ContainsFunc(e.message.blocks, func(b block) bool { return b.kind.is("tool_use") })
		numbered := bytes.ContainsAny(name, "0123456789")
		seen = len(name) >= shortestRandom || isCall && numbered || e.blockIndex.count() > 0
	}
	grew := a.context > 0 && context > 0 && a.context != context && (a.results < t.results || e.sidechain)
	if !seen || grew || len(name) == 0 || string(e.blockIndex) == "0" && a.results < t.results {
		line := firstOf(e.uuid.bare(), e.timestamp.bare(), strconv.AppendInt(nil, e.offset, 10))
		a.id = digest(slices.Concat(name, line))
	}
	t.answers[string(name)] = answer{id: a.id, context: context, results: t.results}
	return a.id
}

func firstOf(choices ...[]byte) []byte {
	for _, choice := range choices {
		if len(choice) > 0 {
			return choice
		}
	}
	return nil
}

// A usage is what a request, or one pass of it, is billed for.
type usage struct {
	routing.Usage
	iterations value
	kind       value // of a pass
	model      value // of an advisor's pass
}

func readUsage(v value) (u usage) {
	s := scan(v)
	for key := range s.fields() {
		switch string(key) {
		case "input_tokens":
			u.Input = s.value().count()
		case "output_tokens":
			u.Output = s.value().count()
		case "cache_read_input_tokens":
			u.CacheRead = s.value().count()
		case "cache_creation_input_tokens":
			u.CacheWrite = s.value().count()
		case "cache_creation":
			u.HourWrites = s.value().get("ephemeral_1h_input_tokens").count()
		case "server_tool_use":
			u.WebSearches = s.value().get("web_search_requests").count()
		case "speed":
			u.Fast = s.value().is("fast")
		case "inference_geo":
			u.Regional = s.value().is("us")
		case "iterations":
			u.iterations = s.value()
		case "type":
			u.kind = s.value()
		case "model":
			u.model = s.value()
		}
	}
	u.HourWrites = min(u.HourWrites, u.CacheWrite)
	return u
}
