package transcript

import (
	"cmp"
	"strings"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// maxTask is how much of a prompt is kept, in bytes.
const maxTask = 4096

// A session cuts the entries of one file into turns.
//
// A prompt waits until the model answers it, and only then ends the open turn
// and opens its own: until then it may be withdrawn, be joined by another, or
// turn out to be a command that the host runs by itself.
type session struct {
	reader *Reader
	path   string
	dir    string
	from   Position

	begun     bool
	sidechain bool // the file is a sub-agent's

	open    *attempt
	waiting *prompt // typed by a person, or sent to a sub-agent
	command *prompt // a slash command
}

// A prompt is what opens a turn.
type prompt struct {
	start       Position
	task        string
	fingerprint judge.Fingerprint
	says        feedback.Kind // of the turn before
	key, dir    string
	time        time.Time
	cutIn       bool // it was delivered in the middle of a turn
	dropped     bool // it was interrupted or refused before any answer
}

// add takes in an entry, and returns the turn that it ends, if any.
func (s *session) add(e *entry) (Turn, bool) {
	if e.kind != "user" && e.kind != "assistant" && e.kind != "attachment" {
		return Turn{}, false
	}
	if !s.begun {
		s.begun, s.sidechain = true, e.sidechain
	}
	if s.dir == "" {
		s.dir = keep(e.cwd)
	}
	switch {
	case e.kind == "assistant":
		return s.reply(e)
	case e.sidechain != s.sidechain:
		// Early versions kept sub-agents in the main file. Only their usage counts.
	case e.kind == "user":
		s.user(e)
	case e.attachment.Get("type").Str == "queued_command":
		a := e.attachment
		e.origin, e.meta = a.Get("origin.kind").Str, a.Get("isMeta").Bool()
		if mode := a.Get("commandMode").Str; mode == "" || mode == "prompt" {
			s.say(e, textOf(a.Get("prompt")))
		}
	}
	return Turn{}, false
}

func (s *session) user(e *entry) {
	content, results := e.message.Get("content"), false
	for kind, block := range blocks(content) {
		if kind == "tool_result" {
			if results = true; s.open != nil {
				s.open.result(e, block)
			}
		}
	}
	if !results {
		s.say(e, textOf(content))
	}
}

// say takes in text in the user's role, little of which a person wrote.
func (s *session) say(e *entry, text string) {
	switch name := tag(text); {
	case text == "" || e.meta:
	case strings.HasPrefix(text, "[Request interrupted by user"):
		s.stop(judge.Interrupted)
	case name == "command-name" || name == "command-message":
		s.command = s.prompt(e, strings.TrimSpace(element(text, "command-name")+" "+element(text, "command-args")))
	case strings.HasPrefix(name, "local-command-") || strings.HasPrefix(name, "bash-"):
		s.command = nil
	case name == "task-notification" || e.origin != "" && e.origin != "human" && !s.sidechain:
		if s.command = nil; s.open != nil {
			s.open.clock = e.time() // waiting is no part of its duration
		}
	default:
		p := s.prompt(e, text)
		if !s.sidechain {
			p.says = feedback.Read(text)
		}
		s.waiting, s.command = s.waiting.followedBy(p), nil
	}
}

func (s *session) prompt(e *entry, text string) *prompt {
	text = redact.String(text)
	p := &prompt{
		start: Position{Offset: e.offset, Mark: digest(e.text)},
		task:  clip(text), key: keep(e.prompt), dir: keep(e.cwd), time: e.time(), cutIn: e.kind == "attachment",
	}
	if s.sidechain {
		p.key, p.fingerprint = keep(e.agent), judge.FingerprintOf(text)
	}
	return p
}

func clip(task string) string {
	return strings.Clone(strings.ToValidUTF8(textio.Clip(task, maxTask), ""))
}

// followedBy returns what waits for an answer once next comes after p.
func (p *prompt) followedBy(next *prompt) *prompt {
	if p == nil {
		return next
	}
	next.start, next.says = p.start, cmp.Or(p.says, next.says)
	if !p.dropped && p.task != next.task {
		next.task = clip(p.task + "\n" + next.task)
	}
	return next
}

// stop ends whatever the model was asked last.
func (s *session) stop(how judge.Ending) {
	switch {
	case s.waiting != nil:
		s.waiting.dropped = true
	case s.command == nil && s.open != nil:
		s.open.stop(how)
	}
	s.command = nil
}

// reply takes in one block of an answer.
func (s *session) reply(e *entry) (closed Turn, ok bool) {
	m := parseMessage(e.message)
	own := e.sidechain == s.sidechain
	if m.model == "<synthetic>" || e.apiError {
		if e.apiError && own {
			s.stop(judge.APIError)
		}
		return Turn{}, false
	}
	id := digest(cmp.Or(m.id, e.uuid, e.text))
	if s.open == nil && id == s.from.Before {
		return Turn{}, false
	}
	if s.open == nil || own && id != s.open.last() && (s.waiting != nil || s.command != nil) {
		closed, ok = s.close()
		s.begin(e, id, closed)
	}
	s.open.bill(e, m, id, s.reader.Catalog)
	if own {
		s.open.act(e, m)
	}
	return closed, ok
}

// begin opens the turn whose first reply is e, after the turn before, if any.
func (s *session) begin(e *entry, id uint64, before Turn) {
	p := cmp.Or(s.waiting, s.command)
	switch {
	case p == nil:
		p = &prompt{start: s.from, task: Unprompted, key: keep(e.agent), time: e.time()}
	case s.waiting != nil && s.command != nil:
		p = p.followedBy(s.command)
	}
	switch {
	case s.open == nil:
		p.start = s.from
	case before.Verdict.Sign == trajectories.SignCorrection:
		p.start.Retries, p.start.Failed = before.ID, judge.FailedAfter(before.Trajectory)
	case s.open.Ending == judge.APIError:
		p.start.Retries, p.start.Failed = before.Retries, before.Failed
	}
	if s.open != nil {
		p.start.Dir, p.start.Before = s.dir, s.open.last()
	}
	s.open, s.waiting, s.command = newAttempt(s, e, p, id), nil, nil
}

// close returns the open turn as it stands.
func (s *session) close() (Turn, bool) {
	if s.open == nil {
		return Turn{}, false
	}
	if s.waiting != nil {
		s.open.Next = s.waiting.says
	}
	return s.open.turn(), true
}
