package transcript

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/router/routing"
)

// An entry is one line of a transcript. Most of a line is tool output that is
// never looked at, so its parts are decoded only when asked for. Its strings
// point into the line: what is kept must be copied.
type entry struct {
	line
	kind, uuid, timestamp, cwd string
	session, agent, prompt     string // ids
	effort, origin, denial     string
	sidechain, meta, apiError  bool

	message, attachment gjson.Result
}

func parse(l line) *entry {
	e := &entry{line: l}
	for key, value := range gjson.Parse(l.text).ForEach {
		switch key.Str {
		case "type":
			if e.kind = value.Str; e.kind != "user" && e.kind != "assistant" && e.kind != "attachment" {
				return e
			}
		case "uuid":
			e.uuid = value.Str
		case "timestamp":
			e.timestamp = value.Str
		case "cwd":
			e.cwd = value.Str
		case "sessionId":
			e.session = value.Str
		case "agentId":
			e.agent = value.Str
		case "promptId":
			e.prompt = value.Str
		case "effort":
			e.effort = value.Str
		case "origin":
			e.origin = value.Get("kind").Str
		case "toolDenialKind":
			e.denial = value.Str
		case "isSidechain":
			e.sidechain = value.Bool()
		case "isMeta", "isCompactSummary":
			e.meta = e.meta || value.Bool()
		case "isApiErrorMessage":
			e.apiError = value.Bool()
		case "message":
			e.message = value
		case "attachment":
			e.attachment = value
		}
	}
	return e
}

// time returns when the line was written, or the zero time.
func (e *entry) time() time.Time {
	t, _ := time.Parse(time.RFC3339, e.timestamp)
	if t.Year() < 2000 || t.Year() > 2200 {
		return time.Time{}
	}
	return t.UTC()
}

// A message is what the API answered. It comes once for each of its blocks.
type message struct {
	id, model, stop string
	content, usage  gjson.Result
}

func parseMessage(value gjson.Result) (m message) {
	for key, value := range value.ForEach {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "model":
			m.model = value.Str
		case "stop_reason":
			m.stop = value.Str
		case "content":
			m.content = value
		case "usage":
			m.usage = value
		}
	}
	return m
}

// tokens returns what the message was billed for, and how many of its cache
// writes were for an hour.
func (m message) tokens() (t routing.Tokens, hourWrites int64) {
	count := func(value gjson.Result) int64 {
		const absurd = 1e8 // a hundred of the largest window
		if n := value.Int(); n > 0 && n <= absurd {
			return n
		}
		return 0
	}
	for key, value := range m.usage.ForEach {
		switch key.Str {
		case "input_tokens":
			t.Input = count(value)
		case "output_tokens":
			t.Output = count(value)
		case "cache_read_input_tokens":
			t.CacheRead = count(value)
		case "cache_creation_input_tokens":
			t.CacheWrite = count(value)
		case "cache_creation":
			hourWrites = count(value.Get("ephemeral_1h_input_tokens"))
		}
	}
	return t, min(hourWrites, t.CacheWrite)
}

// blocks yields each block of a message's content, after its type.
func blocks(content gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if content.IsArray() {
			content.ForEach(func(_, block gjson.Result) bool { return yield(block.Get("type").Str, block) })
		}
	}
}

// textOf returns the text in content, less what the host or an editor added.
func textOf(content gjson.Result) string {
	if content.Type == gjson.String {
		return typed(content.Str)
	}
	var texts []string
	image := false
	for kind, block := range blocks(content) {
		image = image || kind == "image"
		if kind != "text" {
			continue
		}
		if text := typed(block.Get("text").Str); text != "" {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 && image {
		return "(an image)"
	}
	return strings.Join(texts, "\n")
}

func typed(text string) string {
	for {
		text = strings.TrimSpace(text)
		switch name := tag(text); name {
		case "system-reminder", "ide_opened_file", "ide_selection":
			_, text, _ = strings.Cut(text, "</"+name+">")
		default:
			return text
		}
	}
}

// tag returns the name of the element that text starts with, or "".
func tag(text string) string {
	const longest = 32
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	name, _, _ := strings.Cut(text[1:min(len(text), longest)], ">")
	return name
}

// element returns what the first element of a name holds.
func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return text
}

// keep returns a copy of a name or id from an entry, of bounded length.
func keep(s string) string {
	const longest = 1024
	return strings.Clone(strings.ToValidUTF8(s[:min(len(s), longest)], ""))
}
