package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/hooks/guard"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

var (
	commandHistory = builtin[string, History]{
		"command-history", "commands", "Say how a command went before", hooks.PreCommand, historyOf,
	}
	recordCommand = builtin[trajectories.Trajectory, Recorded]{
		"record-command", "commands", "Record how a command went", hooks.PostCommand, store,
	}
)

// A CommandRequest asks about a command that is about to run.
type CommandRequest struct {
	Command    string `json:"command"`
	WorkingDir string `json:"workingDir,omitempty"`
}

// CommandAdvice is what is known of a command before it runs.
type CommandAdvice struct {
	Command string `json:"command"`
	Risk
	History *History `json:"history,omitempty"` // absent if the command was stopped first
	Notes
}

// History is how the latest runs of exactly one command went in a project.
type History struct {
	Runs      int       `json:"runs"`
	Successes int       `json:"successes"`
	Failures  int       `json:"failures"`
	LastRun   time.Time `json:"lastRun,omitzero"`
	LastError string    `json:"lastError,omitempty"` // if the last run failed
}

const historyRuns = 10

// PreCommand rates a command, without running it. It needs no bank for that, so a
// fault in the bank is only a warning.
func (h *Handlers) PreCommand(ctx context.Context, req CommandRequest) (CommandAdvice, error) {
	if err := need("command", req.Command, guard.MaxLength); err != nil {
		return CommandAdvice{}, err
	}
	report := h.Fire(ctx, hooks.Input{Event: hooks.PreCommand, Dir: h.Engine.Abs(req.WorkingDir), Command: req.Command, Payload: req.Command})
	advice := CommandAdvice{Command: req.Command, Notes: notesOf(report)}
	var rated bool
	if advice.Risk, rated = resultOf[Risk](report, guardName); !rated {
		advice.Risk = Risk{"unknown", h.disabled(guardName), []string{}, []string{}}
		advice.warn("the guard did not rate this command")
	}
	if report.Aborted && (advice.ShouldProceed || !rated) {
		advice.ShouldProceed, advice.Concerns = false, append([]string{report.Message}, advice.Concerns...)
	}
	if history, ok := resultOf[History](report, commandHistory.name); ok {
		advice.History = &history
	}
	return advice, nil
}

func historyOf(ctx context.Context, a *engine.Engine, command string) (history History, err error) {
	if !a.HasBank() {
		return history, nil
	}
	bank, err := a.Bank(ctx)
	if err != nil {
		return history, err
	}
	runs, err := bank.Repeats(ctx, a.Project(), trajectories.KindCommand, strings.TrimSpace(command), historyRuns)
	if err != nil || len(runs) == 0 {
		return history, err
	}
	history = History{Runs: len(runs), LastRun: runs[0].Time}
	history.Successes, history.Failures = tally(runs)
	if runs[0].Verdict.Outcome == trajectories.Failure {
		history.LastError = whatWentWrong(runs[0])
	}
	return history, nil
}

// A CommandOutcome says how a command went.
type CommandOutcome struct {
	Command  string `json:"command"`
	Success  *bool  `json:"success,omitempty" jsonschema:"by default, whether exitCode is 0"`
	ExitCode int    `json:"exitCode,omitempty"`
	Output   string `json:"output,omitempty"`
	Error    string `json:"error,omitempty"`
	Time     int64  `json:"time,omitempty" jsonschema:"milliseconds taken"`
}

// PostCommand records how a command went. Of its output, only the start of a
// failure's is kept.
func (h *Handlers) PostCommand(ctx context.Context, req CommandOutcome) (Recorded, error) {
	if err := need("command", req.Command, guard.MaxLength); err != nil {
		return Recorded{}, err
	}
	if req.Time < 0 {
		return Recorded{}, invalidf("a time of %d ms is negative", req.Time)
	}
	succeeded := *cmp.Or(req.Success, new(req.ExitCode == 0))
	t := trajectories.Trajectory{
		Kind: trajectories.KindCommand, Task: strings.TrimSpace(req.Command), Duration: req.Time, Verdict: stated(succeeded, ""),
	}
	if req.ExitCode != 0 {
		t.Verdict.Reason = fmt.Sprint("exit code ", req.ExitCode)
	}
	step := trajectories.Command{Line: t.Task, Check: judge.IsCheck(t.Task), Outcome: t.Verdict.Outcome}
	if !succeeded {
		const kept = 300 // bytes
		step.Error = textio.Clip(textio.OneLine(redact.String(cmp.Or(req.Error, req.Output))), kept)
	}
	t.Steps.Commands = []trajectories.Command{step}
	return record(ctx, h, recordCommand, hooks.Input{Command: req.Command, Failed: !succeeded}, t)
}
