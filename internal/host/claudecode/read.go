package claudecode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"example.com/router/internal/textio"
)

const (
	// MaxEvent is the largest event that is read, in bytes.
	MaxEvent = 64 << 20
	// maxTask is how much of a prompt is routed. The rest of a long paste says
	// no more of the kind of work.
	maxTask = 32 << 10
	// maxLiteral is enough JSON to hold maxTask bytes of text, however it is escaped.
	maxLiteral = len(`\u0000`) * (maxTask + 1)
)

// An event is from the plugin or from a settings hook.
type event struct {
	pluginEvent
	settingsEvent
	Dir string `json:"cwd"`

	uncut []byte // the whole JSON, if its long strings were cut short
}

// readEvent decodes an event. Of a long prompt it decodes only what is routed,
// since decoding takes ten times as long as reading.
func readEvent(r io.Reader) (e event, err error) {
	data, err := readAll(textio.NewReader(r))
	if err != nil {
		return e, fmt.Errorf("read the event: %w", err)
	}
	if len(data) > MaxEvent {
		return e, fmt.Errorf("the event is over the limit of %d bytes", MaxEvent)
	}
	if len(data) > maxLiteral {
		short, cut := cutStrings(data, maxLiteral), event{uncut: data}
		if len(short) < len(data) && json.Unmarshal(short, &cut) == nil && cut.isOfTask() {
			return cut, nil
		}
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return e, fmt.Errorf("read the event: %w", textio.Plain(err))
	}
	return e, nil
}

// readAll is [io.ReadAll] up to one byte past MaxEvent, and never copies a long
// event. The room that it leaves unused is never touched, so it costs nothing.
func readAll(r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, int64(maxLiteral)))
	if err != nil || len(start) < maxLiteral {
		return start, err
	}
	all := bytes.NewBuffer(append(make([]byte, 0, MaxEvent+1+bytes.MinRead), start...))
	_, err = all.ReadFrom(io.LimitReader(r, int64(MaxEvent+1-len(start))))
	return all.Bytes(), err
}

// isOfTask reports whether the event's text is only routed. That of a tool call
// or a command is passed on, and must stay whole.
func (e event) isOfTask() bool {
	return slices.Contains([]string{"prompt.submit", "turn.step", "agent.spawn"}, e.Event) || e.HookEventName == "UserPromptSubmit"
}

// cutStrings returns JSON with each string ended at the first boundary of an
// escape from limit bytes on.
func cutStrings(data []byte, limit int) (cut []byte) {
	for {
		start := bytes.IndexByte(data, '"') + 1
		length := literalLength(data[start:])
		if start == 0 || length < 0 {
			return append(cut, data...)
		}
		kept := 0
		for kept < min(length, limit) {
			kept += characterLength(data[start+kept:])
		}
		cut = append(append(cut, data[:start+min(kept, length)]...), '"')
		data = data[start+length+1:]
	}
}

// literalLength returns how many bytes come before the quote that ends a string,
// or -1 if none does.
func literalLength(s []byte) int {
	for n := 0; ; n++ {
		i := bytes.IndexByte(s[n:], '"')
		if i < 0 {
			return -1
		}
		n += i
		if backslashes := n - len(bytes.TrimRight(s[:n], `\`)); backslashes%2 == 0 {
			return n
		}
	}
}

// characterLength returns the length of the escape that s starts with, or else 1.
func characterLength(s []byte) int {
	switch {
	case bytes.HasPrefix(s, []byte(`\u`)):
		return len(`\u0000`)
	case s[0] == '\\':
		return len(`\n`)
	}
	return 1
}
