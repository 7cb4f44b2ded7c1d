package transcript

import (
	"bytes"
	"time"
)

// An entry is one line of a transcript. Its parts point into the line, and are
// decoded only when they are asked for.
type entry struct {
	line
	kind    value
	subtype value

	uuid      value
	parent    value
	timestamp value
	cwd       value
	session   value
	agent     value
	prompt    value
	request   value

	effort     value
	origin     value
	denial     value
	blockIndex value

	sidechain bool
	meta      bool // the host wrote it in the user's role
	apiError  bool

	message    message
	attachment value
	progress   progress
}

// A progress is a copy of a line of a sub-agent's.
type progress struct {
	agent value
	line  value
}

// A message is what went to the API or came from it. An answer comes in one line
// for each of its blocks.
type message struct {
	id     value
	model  value
	stop   value
	usage  value
	blocks []block
}

// A block is a part of a message.
type block struct {
	kind    value
	text    value
	id      value // of the tool call that it is, or that it answers
	tool    value
	input   value
	content value
	failed  bool
}

// parse reads a line into e, and reports whether it is a whole object. It stops
// early at a line that says nothing of turns or their cost.
func (e *entry) parse(l line) bool {
	*e = entry{line: l, message: message{blocks: e.message.blocks[:0]}}
	if l.data[0] != '{' || l.data[len(l.data)-1] != '}' {
		return false
	}
	s := scanner{data: l.data}
	for key := range s.fields() {
		e.read(&s, key)
		if string(key) == "type" && !e.matters() {
			e.kind = nil
			return true
		}
	}
	return !s.torn && s.peek() == 0
}

func (e *entry) matters() bool {
	switch string(e.kind.bare()) {
	case "user", "assistant":
		return true
	case "attachment":
		return bytes.Contains(e.data, []byte("queued_command"))
	case "system":
		return bytes.Contains(e.data, []byte("compact_boundary"))
	case "progress":
		return bytes.Contains(e.data, []byte(`usage"`))
	}
	return false
}

func (e *entry) read(s *scanner, key []byte) {
	switch string(key) {
	case "type":
		e.kind = s.value()
	case "subtype":
		e.subtype = s.value()
	case "uuid":
		e.uuid = s.value()
	case "parentUuid":
		e.parent = s.value()
	case "timestamp":
		e.timestamp = s.value()
	case "cwd":
		e.cwd = s.value()
	case "sessionId":
		e.session = s.value()
	case "agentId":
		e.agent = s.value()
	case "promptId":
		e.prompt = s.value()
	case "requestId":
		e.request = s.value()
	case "effort":
		e.effort = s.value()
	case "origin":
		e.origin = s.value().get("kind")
	case "toolDenialKind":
		e.denial = s.value()
	case "apiBlockIndex":
		e.blockIndex = s.value()
	case "isSidechain":
		e.sidechain = s.value().isTrue()
	case "isMeta", "isCompactSummary":
		e.meta = s.value().isTrue() || e.meta
	case "isApiErrorMessage":
		e.apiError = s.value().isTrue()
	case "message":
		e.message.read(s)
	case "attachment":
		e.attachment = s.value()
	case "data":
		e.progress.read(s)
	}
}

func (p *progress) read(s *scanner) {
	for key := range s.fields() {
		switch string(key) {
		case "agentId":
			p.agent = s.value()
		case "message":
			p.line = s.value()
		}
	}
}

func (m *message) read(s *scanner) {
	for key := range s.fields() {
		switch string(key) {
		case "id":
			m.id = s.value()
		case "model":
			m.model = s.value()
		case "stop_reason":
			m.stop = s.value()
		case "usage":
			m.usage = s.value()
		case "content":
			m.blocks = readBlocks(s, m.blocks)
		}
	}
}

// readBlocks adds the blocks of some content, which may be a bare string.
func readBlocks(s *scanner, blocks []block) []block {
	if s.peek() == '"' {
		return append(blocks, block{kind: value(`"text"`), text: s.value()})
	}
	for range s.elements() {
		var b block
		for key := range s.fields() {
			switch string(key) {
			case "type":
				b.kind = s.value()
			case "text":
				b.text = s.value()
			case "id", "tool_use_id":
				b.id = s.value()
			case "name":
				b.tool = s.value()
			case "input":
				b.input = s.value()
			case "content":
				b.content = s.value()
			case "is_error":
				b.failed = s.value().isTrue()
			}
		}
		if b.kind != nil {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// time returns when the line was written, or the zero time.
func (e *entry) time() time.Time {
	var t time.Time
	if t.UnmarshalText(e.timestamp.bare()) != nil || t.Year() < 2000 || t.Year() > 2200 {
		return time.Time{}
	}
	return t.UTC()
}
