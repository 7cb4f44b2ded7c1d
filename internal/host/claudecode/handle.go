package claudecode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/typed"
	"example.com/router/internal/textio"
)

// MaxEvent is the largest event that is read, in bytes.
const MaxEvent = 64 << 20

// An event is from the plugin or from a settings hook.
type event struct {
	pluginEvent
	settingsEvent
	Dir string `json:"cwd"`
}

// Handle reads one event and returns the answer, to be written as JSON. It fails
// only if it cannot read the event. Any other fault is in the answer, which then
// changes only what the router is sure of.
func (h Host) Handle(ctx context.Context, e *engine.Engine, r io.Reader) (any, error) {
	event, err := readEvent(r)
	if err != nil {
		return nil, fmt.Errorf("read the event: %w", err)
	}
	e = e.In(event.Dir)
	switch {
	case event.Event != "" && event.Session != "":
		return h.answerPlugin(ctx, e, event.pluginEvent), nil
	case event.HookEventName != "" && event.SessionID != "":
		return h.answerSettingsHook(ctx, e, event.settingsEvent), nil
	}
	return nil, errors.New("read the event: it has no hook_event_name or no session_id")
}

func readEvent(r io.Reader) (e event, err error) {
	data, err := io.ReadAll(io.LimitReader(textio.NewReader(r), MaxEvent+1))
	if err != nil {
		return e, err
	}
	if len(data) > MaxEvent {
		return e, fmt.Errorf("it is over the limit of %d bytes", MaxEvent)
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return e, textio.Plain(err)
	}
	return e, nil
}

// raisesEffort reports whether the host by itself raises the effort of a prompt's
// turn, which it does for one word, unless it runs headless.
func (h Host) raisesEffort(prompt string) bool {
	return h.getenv("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli" && typed.MentionsUltrathink(prompt)
}
