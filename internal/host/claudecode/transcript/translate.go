package transcript

import (
	"strings"

	"example.com/router/internal/host/claudecode/typed"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/turns"
)

// A translator turns the entries of one file into happenings.
type translator struct {
	path    string
	atStart bool // nothing of the file has been read yet
	begun   bool // an entry has shown whose file it is

	agent   turns.Agent
	dir     string
	session string

	calls      []pendingCall
	answers    map[string]answer // without a request id, since the last prompt
	results    int               // of tool calls, so far
	hasOwnFile map[string]bool   // by the id of a sub-agent

	out []turns.Happening
}

func newTranslator(path string, atStart bool) *translator {
	return &translator{path: path, atStart: atStart, answers: map[string]answer{}, hasOwnFile: map[string]bool{}}
}

func (t *translator) event(e *entry, what turns.Happening) turns.Event {
	return turns.Event{What: what, Time: e.time(), Dir: t.dir, Session: t.session, Agent: t.agent}
}

// translate returns what an entry records. The result is good until the next call.
func (t *translator) translate(e *entry) []turns.Happening {
	t.out = t.out[:0]
	if e.kind == nil {
		return nil
	}
	t.locate(e)
	switch kind := e.kind; {
	case kind.is("progress"):
		t.progress(e)
	case kind.is("assistant"):
		t.reply(e)
	case e.sidechain != t.agent.IsSubAgent:
		// Early versions kept sub-agents in the main file. Only their usage counts.
	case kind.is("user"):
		t.user(e)
	case kind.is("attachment"):
		t.attachment(e)
	case e.subtype.is("compact_boundary"):
		t.add(turns.Compacted)
	}
	return t.out
}

func (t *translator) add(what turns.Happening) { t.out = append(t.out, what) }

// locate notes the folder, the session and the sub-agent that an entry names.
func (t *translator) locate(e *entry) {
	if e.cwd.isString() && !e.cwd.is(t.dir) {
		t.dir = e.cwd.name()
	}
	if e.session.isString() && !e.session.is(t.session) {
		t.session = e.session.name()
	}
	if !t.begun && e.sidechain {
		t.agent = turns.Agent{IsSubAgent: true, ID: e.agent.name(), Type: agentType(t.path)}
	}
	t.begun = true
}

func (t *translator) user(e *entry) {
	results := t.results
	for _, b := range e.message.blocks {
		if b.kind.is("tool_result") {
			t.result(e, b)
		}
	}
	if t.results == results && !e.meta {
		t.say(e, e.message.blocks)
	}
}

// attachment reads a prompt that was delivered in the middle of a turn.
func (t *translator) attachment(e *entry) {
	a := e.attachment
	mode := a.get("commandMode")
	if a.get("type").is("queued_command") && !a.get("isMeta").isTrue() && (mode.is("") || mode.is("prompt")) {
		e.origin = a.get("origin").get("kind")
		t.say(e, readBlocks(scan(a.get("prompt")), nil))
	}
}

// say reads text in the user's role, little of which a person wrote.
func (t *translator) say(e *entry, blocks []block) {
	text := textOf(blocks)
	m := typed.Read(text)
	fromElsewhere := !e.origin.is("") && !e.origin.is("human") && !t.agent.IsSubAgent
	switch {
	case m.Kind == typed.Nothing && hasImage(blocks):
		t.prompt(e, typed.Message{Text: "(an image)"})
	case m.Kind == typed.Nothing:
	case m.Kind == typed.Interrupt:
		t.add(turns.Stop{How: judge.Interrupted})
	case m.Kind == typed.Output:
		t.add(turns.RanLocally)
	case m.Kind == typed.Notification && t.agent.IsSubAgent && t.atStart:
		t.prompt(e, typed.Message{Text: text}) // a teammate gets its task as a message
	case m.Kind == typed.Notification, m.Kind == typed.Prompt && fromElsewhere:
		t.add(turns.Notified)
	default:
		t.prompt(e, m)
	}
	t.atStart = false
	clear(t.answers)
}

func (t *translator) prompt(e *entry, m typed.Message) {
	t.add(turns.Prompt{
		Text:      m.Text,
		Key:       e.prompt.name(),
		Place:     turns.Place{Offset: e.offset, Mark: digest(e.data)},
		Parent:    node(e.parent),
		IsCommand: m.Kind == typed.Command,
		CutIn:     e.kind.is("attachment"),
	})
}

// node returns the digest of a line's uuid, or 0 for none.
func node(uuid value) uint64 {
	if len(uuid.bare()) == 0 {
		return 0
	}
	return digest(uuid.bare())
}

func textOf(blocks []block) string {
	var texts []string
	for _, b := range blocks {
		if b.kind.is("text") {
			texts = append(texts, b.text.text())
		}
	}
	return strings.Join(texts, "\n")
}

func hasImage(blocks []block) bool {
	for _, b := range blocks {
		if b.kind.is("image") {
			return true
		}
	}
	return false
}
