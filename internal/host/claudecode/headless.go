package claudecode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/rehearse"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// Headless is `claude -p` on the user's own login. It implements [rehearse.Agent].
type Headless struct{ host Host }

// Headless returns the agent that makes a rehearsal's attempts.
func (h Host) Headless() Headless { return Headless{host: h} }

const program = "claude"

// Ready returns why no attempt could be made, or nil.
func (Headless) Ready() error {
	if _, err := exec.LookPath(program); err != nil {
		return errors.New("claude is not on PATH: attempts are made by Claude Code, so install it first")
	}
	return nil
}

// steering are the variables that would move an attempt off its route, or tell the
// host that it runs inside another session.
var steering = []string{
	"ANTHROPIC_MODEL", "CLAUDE_CODE_EFFORT_LEVEL", "CLAUDE_CODE_SUBAGENT_MODEL", "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
	"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PROJECT_DIR", "ROUTER_PIN",
}

// Command implements [rehearse.Agent]. No settings file is read but its own, so no
// hook, plugin, MCP server or permission of the user's or the repository's applies.
func (a Headless) Command(ctx context.Context, job rehearse.Job) (*exec.Cmd, error) {
	settings, err := json.Marshal(a.settingsFor(job))
	if err != nil {
		return nil, err
	}
	settingsPath := filepath.Join(job.Scratch, "settings.json")
	if err := os.WriteFile(settingsPath, settings, 0o600); err != nil {
		return nil, err
	}
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence",
		"--setting-sources", "", "--settings", settingsPath, "--strict-mcp-config",
		"--permission-mode", "acceptEdits", "--tools", "Read,Edit,Write,Glob,Grep,Bash",
		"--max-budget-usd", strconv.FormatFloat(job.Budget, 'f', 4, 64),
		"--model", string(job.Route.Model),
	}
	if job.Route.Effort != "" {
		args = append(args, "--effort", string(job.Route.Effort))
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = job.Dir
	cmd.Stdin = strings.NewReader(job.Prompt)
	cmd.Env = slices.DeleteFunc(slices.Clone(job.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(steering, name)
	})
	cmd.Env = append(cmd.Env,
		"CLAUDE_CODE_MAX_OUTPUT_TOKENS="+strconv.Itoa(job.MaxOutput),
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"CLAUDE_CODE_TMPDIR="+job.Scratch,
		"GOCACHE="+job.Cache, // the sandbox allows no write to the usual one
		"ROUTER_PIN=off",     // for a plugin that an organisation has made everyone load
	)
	return cmd, nil
}

// settingsFor returns the settings of one attempt: the limits of its job, and those of
// the user's own that it takes to reach their provider.
func (a Headless) settingsFor(job rehearse.Job) map[string]any {
	settings := a.loginSettings()
	rule := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(job.Check)
	var denied []string
	for _, folder := range job.Forbidden {
		denied = append(denied, "Read(/"+filepath.ToSlash(folder)+"/**)")
	}
	settings["permissions"] = map[string]any{"allow": []string{"Bash(" + rule + ")"}, "deny": denied}
	settings["disableAllHooks"] = true
	settings["sandbox"] = map[string]any{
		"enabled":                  true,
		"failIfUnavailable":        false,
		"autoAllowBashIfSandboxed": false,
		"allowUnsandboxedCommands": false,
		"filesystem":               map[string]any{"allowWrite": []string{job.Cache}, "denyRead": job.Forbidden},
	}
	return settings
}

func (a Headless) loginSettings() map[string]any {
	var all map[string]any
	readSettings(filepath.Join(a.host.dir, "settings.json"), &all)
	kept := map[string]any{}
	for _, key := range []string{"env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "modelOverrides"} {
		if value, set := all[key]; set {
			kept[key] = value
		}
	}
	if env, ok := kept["env"].(map[string]any); ok {
		for _, name := range steering {
			delete(env, name)
		}
	}
	return kept
}

// A streamLine is one line of the output format stream-json.
type streamLine struct {
	Type    string
	Subtype string
	Model   routing.Model // at the start
	Error   word          // on a reply that stands for a failed request
	Message struct {
		ID    string
		Model routing.Model
		Usage tokenUsage
	}

	// Of the result.
	IsError    bool    `json:"is_error"`
	Cost       float64 `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64 }
}

// Read implements [rehearse.Agent].
func (Headless) Read(data []byte, work *rehearse.Work) {
	var line streamLine
	if json.Unmarshal(data, &line) != nil {
		return // it is of a kind that has nothing for us
	}
	switch {
	case line.Type == "system" && line.Subtype == "init" && work.Meant == "":
		work.Meant = line.Model
	case line.Type == "system" && line.Subtype == "api_retry":
		work.Retrying = true
	case line.Type == "assistant" && line.Error != "":
		work.Err = apiError(string(line.Error))
	case line.Type == "assistant":
		if work.Requests == nil {
			work.Requests = map[string]routing.Usage{}
		}
		work.Model = line.Message.Model
		work.Requests[line.Message.ID] = line.Message.Usage.billed()
		work.Retrying = false
		work.Err = nil
	case line.Type == "result":
		readResult(line, work)
	}
}

func apiError(kind string) error {
	switch kind {
	case "authentication_failed":
		return fmt.Errorf("%w to Claude Code: run claude, and then /login", rehearse.ErrNoLogin)
	case "rate_limit", "billing_error":
		return rehearse.ErrRateLimit
	}
	return errors.New("the API failed: " + textio.OneLine(kind))
}

func readResult(line streamLine, work *rehearse.Work) {
	work.Ended = true
	work.Cost = line.Cost
	for _, used := range line.ModelUsage {
		work.Tokens = work.Tokens.Add(routing.Tokens{
			Input:      used.InputTokens,
			Output:     used.OutputTokens,
			CacheRead:  used.CacheReadInputTokens,
			CacheWrite: used.CacheCreationInputTokens,
		})
	}
	switch {
	case line.Subtype == "error_max_budget_usd":
		work.Err = rehearse.ErrBudget
	case line.IsError && work.Err == nil:
		work.Err = errors.New("the agent failed: " + cmp.Or(line.Subtype, "for no given reason"))
	}
}
