package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"example.com/router/routing"
)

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
		starts := func(prefix string) bool { return strings.HasPrefix(block.Text, prefix) }
		reminder := starts("<system-reminder>") && !strings.Contains(block.Text, "<task-notification>")
		added := reminder || starts("Base directory for this skill") || starts("Skill /") || starts("<local-command-")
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
		MaxTokens    int                             `json:"max_tokens"`
		Stream       bool
		Tools        []struct{}
		Messages     []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	req := Request{
		Route:    routing.Route{Model: wire.Model, Effort: wire.OutputConfig.Effort},
		Session:  header.Get("X-Claude-Code-Session-Id"),
		Agent:    header.Get("X-Claude-Code-Agent-Id"),
		Body:     string(body),
		aside:    !wire.Stream || wire.MaxTokens == 1,
		streamed: wire.Stream,
		hasTools: len(wire.Tools) > 0,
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
