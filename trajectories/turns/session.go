package turns

import (
	"cmp"
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// maxTask is how much of a prompt is kept, in bytes.
const maxTask = 4096

// A session cuts the events of one transcript into turns.
//
// A prompt waits until the model answers it, and only then ends the open turn
// and opens its own: until then it may be withdrawn, be joined by another, or
// turn out to be a command that the host runs by itself.
type session struct {
	reader *Reader
	dir    string // where it began
	from   Position

	window  []*draft // the turns that are not yet settled; the last is open
	waiting *opening // typed by a person, or sent to a sub-agent
	command *opening

	compacted bool // since the last request
	notified  bool // likewise
}

// An opening is the prompt, or the prompts, that will open a turn.
type opening struct {
	Event
	Prompt
	task        string
	typed       string // all of them, even those that were withdrawn
	fingerprint judge.Fingerprint
	private     bool
	dropped     bool // it was interrupted or refused before any answer
}

func (s *session) open() *draft {
	if len(s.window) == 0 {
		return nil
	}
	return s.window[len(s.window)-1]
}

// add takes in an event, and returns the turn that it settles, if any.
func (s *session) add(e Event) (Turn, bool) {
	s.dir = cmp.Or(s.dir, e.Dir)
	switch what := e.What.(type) {
	case Prompt:
		s.prompt(e, what)
	case Reply:
		return s.reply(e, what)
	case Call:
		if open := s.open(); open != nil {
			open.call(e, what, s.reader.Screen)
		}
	case Stop:
		s.stop(what.How)
	case Signal:
		s.signal(e, what)
	}
	return Turn{}, false
}

func (s *session) prompt(e Event, p Prompt) {
	next := &opening{Event: e, Prompt: p, task: taskOf(p.Text), private: excludes(s.reader.Screen, e.Dir, p.Text)}
	if e.Agent.IsSubAgent {
		next.fingerprint = judge.FingerprintOf(p.Text)
	} else if !p.IsCommand {
		next.typed = next.task
	}
	if p.IsCommand {
		s.command = next
		return
	}
	s.waiting = s.waiting.followedBy(next)
	s.command = nil
}

// taskOf returns the start of a prompt, redacted. Redaction sees a little more than
// is kept, in whole words, so that no secret is cut in two.
func taskOf(prompt string) string {
	const seen = maxTask + 512
	if len(prompt) > seen {
		if gap := strings.IndexAny(prompt[seen:], " \n"); gap >= 0 {
			prompt = prompt[:seen+gap]
		}
	}
	return strings.Clone(clip(redact.String(prompt)))
}

func clip(task string) string { return strings.ToValidUTF8(textio.Clip(task, maxTask), "") }

// followedBy returns what waits for an answer once next comes after o. Either may be nil.
func (o *opening) followedBy(next *opening) *opening {
	if o == nil || next == nil {
		return cmp.Or(o, next)
	}
	joined := *next
	joined.Place = o.Place
	joined.private = o.private || next.private
	if o.typed != next.typed {
		joined.typed = clip(strings.TrimSpace(o.typed + "\n" + next.typed))
	}
	if !o.dropped {
		joined.Parent = o.Parent
	}
	if !o.dropped && o.task != next.task {
		joined.task = clip(o.task + "\n" + next.task)
	}
	return &joined
}

// stop ends whatever the model was asked last.
func (s *session) stop(how judge.Ending) {
	switch open := s.open(); {
	case s.waiting != nil:
		s.waiting.dropped = true
	case s.command == nil && open != nil:
		open.stop(how)
	}
	s.command = nil
}

func (s *session) signal(e Event, what Signal) {
	switch what {
	case RanLocally:
		s.command = nil
	case Notified:
		s.command = nil
		s.notified = true
		if open := s.open(); open != nil {
			open.clock = e.Time // waiting is no part of its duration
		}
	case Compacted:
		s.compacted = true
	case Damaged:
		s.reader.Skipped++
	}
}

// reply takes in one part of an answer.
func (s *session) reply(e Event, r Reply) (settled Turn, ok bool) {
	open := s.open()
	id := r.Requests[0].ID
	if open == nil && (id == s.from.LastRequest || r.Foreign && s.from.Offset > 0) {
		return Turn{}, false // it is the end of the turn before
	}
	isNew := open == nil || !r.Foreign && id != open.lastRequest
	switch {
	case open == nil, isNew && (s.waiting != nil || s.command != nil):
		settled, ok = s.begin(e, r)
		open = s.open()
	case isNew && s.notified:
		open.absorb(r)
	}
	open.bill(r, s.compacted, s.reader.Catalog)
	if !r.Foreign {
		open.say(e, r, s.reader.Screen)
		s.compacted = s.compacted && !isNew
		s.notified = s.notified && !isNew
	}
	return settled, ok
}

// begin opens the turn whose first reply is r, and settles the oldest if the
// window is full.
func (s *session) begin(e Event, r Reply) (settled Turn, ok bool) {
	o := cmp.Or(s.waiting.followedBy(s.command), &opening{Event: e, task: Unprompted})
	d := &draft{Attempt: judge.Begin(o.task, o.typed), start: s.from, parent: o.Parent}
	if latest := s.open(); latest == nil {
		d.Resume(s.from.Background)
	} else {
		d.start = s.startAfter(latest, d, o)
	}
	d.describe(o, r, s.reader.checkoutAt(s.dir))
	s.window = append(s.window, d)
	s.waiting, s.command = nil, nil
	if len(s.window) <= Hindsight {
		return Turn{}, false
	}
	settled = s.sumUp(0, s.window[1].start)
	s.window[1].Follows = nil // so that it can be freed
	s.window = slices.Delete(s.window, 0, 1)
	return settled, true
}

// startAfter links a new turn to those before it, and returns its position.
func (s *session) startAfter(latest, d *draft, o *opening) Position {
	start := Position{
		Place:       o.Place,
		Dir:         s.dir,
		LastRequest: latest.lastRequest,
		LastName:    latest.lastName,
		Key:         latest.turn.PromptKey,
		Phase:       latest.phase(),
		Private:     latest.turn.Private,
		Compacted:   s.compacted,
	}
	before := s.answeredBy(o.Parent)
	if before != nil {
		d.Follows = before.Attempt
	}
	start.Background = d.After(latest.Attempt)
	switch {
	case !start.Background.Retry:
	case before.Ending == judge.APIError:
		start.Retries = before.start.Retries
		start.Failed = before.start.Failed
	default:
		start.Retries = before.turn.ID
		start.Failed = judge.AddFailed(before.start.Failed, before.route())
	}
	return start
}

// answeredBy returns the turn that a prompt with some parent was typed after, or
// nil if a rewind has gone back beyond the window.
func (s *session) answeredBy(parent uint64) *draft {
	if parent == 0 {
		return s.open()
	}
	for _, d := range slices.Backward(s.window) {
		if slices.Contains(d.nodes, parent) {
			return d
		}
		if d.parent != parent {
			continue
		}
		// The prompt takes the place of this turn's.
		if i := slices.IndexFunc(s.window, func(b *draft) bool { return b.Attempt == d.Follows }); i >= 0 {
			return s.window[i]
		}
		return nil
	}
	return s.open()
}

// sumUp judges a turn of the window by what is known so far.
func (s *session) sumUp(i int, resume Position) Turn {
	d := s.window[i]
	var later []*judge.Attempt
	var next *draft
	for _, other := range s.window[i+1:] {
		later = append(later, other.Attempt)
		if other.Follows == d.Attempt {
			next = other
		}
	}
	// A prompt that has no answer yet already says what it thinks of the turn before.
	if o := s.waiting; o != nil && s.answeredBy(o.Parent) == d {
		unanswered := judge.Begin(o.task, o.typed)
		unanswered.Follows = d.Attempt
		later = append(later, unanswered)
	}
	t := d.sumUp(later)
	t.Resume = resume
	if s.reader.Live {
		const keptOfAnswer = 1500
		t.Recap = d.Recap()
		t.Answer = ending(redact.String(d.answer), keptOfAnswer)
		if next != nil && !next.turn.Private {
			t.NextID = next.turn.ID
			t.NextPrompt = next.turn.Task
		}
	}
	return t
}

// ending returns at most the last n bytes of a text.
func ending(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }

// excludes reports whether a folder is excluded, or a text written there names one.
func excludes(screen Screen, dir, text string) bool {
	return screen != nil && (dir != "" && screen.Excludes(dir) || screen.ExcludesText(dir, text))
}
