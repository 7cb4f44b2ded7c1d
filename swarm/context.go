package swarm

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories/redact"
)

// A Context is what the receiver of a handoff needs to know.
type Context struct {
	FilesModified []string `json:"filesModified,omitempty"`
	PatternsUsed  []string `json:"patternsUsed,omitempty"`
	Decisions     []string `json:"decisions,omitempty"`
	Blockers      []string `json:"blockers,omitempty"`
	NextSteps     []string `json:"nextSteps,omitempty"`
}

type section struct {
	title string
	items *[]string
}

func (c *Context) sections() []section {
	return []section{
		{"Files modified", &c.FilesModified},
		{"Patterns used", &c.PatternsUsed},
		{"Decisions", &c.Decisions},
		{"Blockers", &c.Blockers},
		{"Next steps", &c.NextSteps},
	}
}

// ParseContext reads a context from JSON. An unknown key is refused, since what
// it holds would not reach the receiver.
func ParseContext(text string) (Context, error) {
	return parseObject[Context](text,
		"an object with lists of strings under filesModified, patternsUsed, decisions, blockers or nextSteps")
}

func (c Context) clean() (Context, error) {
	size := 0
	for _, s := range c.sections() {
		var clean []string
		for _, item := range *s.items {
			size += len(item) + 1
			if size > MaxText {
				return Context{}, refuse(ErrInvalid, "the handoff's context is over the limit of %d bytes", MaxText)
			}
			clean = append(clean, redact.String(item))
		}
		*s.items = clean
	}
	return c, nil
}

// Markdown returns the work and its context, for the agent that takes it on.
func (h Handoff) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## Handoff from %s\n\n%s\n", h.From, h.Description)
	for _, s := range h.Context.sections() {
		if len(*s.items) > 0 {
			fmt.Fprintf(&b, "\n### %s\n\n", s.title)
		}
		for _, item := range *s.items {
			fmt.Fprintf(&b, "- %s\n", strings.ReplaceAll(item, "\n", "\n  "))
		}
	}
	return b.String()
}

// A Result is what came of a handoff: any JSON object.
type Result map[string]any

// ParseResult reads a result from JSON.
func ParseResult(text string) (Result, error) {
	return parseObject[Result](text, `an object, such as {"success": true}`)
}

// clean returns the result as it may be stored, and the same as JSON.
func (r Result) clean() (Result, string, error) {
	if len(r) == 0 {
		return nil, "", nil
	}
	// The round trip leaves only the types that redactJSON knows.
	raw, err := json.Marshal(r)
	if err != nil {
		return nil, "", refuse(ErrInvalid, "the result cannot be written as JSON: %v", err)
	}
	if r, err = ParseResult(string(raw)); err != nil {
		return nil, "", err
	}
	r = redactObject(r)
	raw, err = json.Marshal(r)
	return r, string(raw), err
}

func redactObject(object map[string]any) map[string]any {
	clean := make(map[string]any, len(object))
	for key, value := range object {
		clean[redact.String(key)] = redactJSON(key, value)
	}
	return clean
}

// redactJSON shows each string to the redactor along with its key, which may be
// all that marks it as a secret.
func redactJSON(key string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		return redactObject(v)
	case []any:
		for i := range v {
			v[i] = redactJSON(key, v[i])
		}
	case string:
		lead := `"` + redact.String(key) + `": "`
		v = redact.String(v) // by itself too, since the quotes hide where its lines start and end
		return strings.TrimSuffix(strings.TrimPrefix(redact.String(lead+v+`"`), lead), `"`)
	}
	return value
}

// parseObject reads one JSON object. Blank text is an empty one.
func parseObject[T any](text, want string) (T, error) {
	var object, zero T
	if len(text) > MaxText {
		return zero, refuse(ErrInvalid, "the JSON has %d bytes: the limit is %d", len(text), MaxText)
	}
	if text = strings.TrimSpace(text); text == "" {
		return zero, nil
	}
	if text[0] != '{' {
		return zero, refuse(ErrInvalid, "bad JSON: give %s", want)
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.DisallowUnknownFields()
	dec.UseNumber()
	if err := dec.Decode(&object); err != nil {
		return zero, refuse(ErrInvalid, "bad JSON (%v): give %s", textio.Plain(err), want)
	}
	if _, err := dec.Token(); err != io.EOF {
		return zero, refuse(ErrInvalid, "bad JSON (text after the object): give %s", want)
	}
	return object, nil
}
