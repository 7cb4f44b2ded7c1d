package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/hooks/guard"
	"example.com/router/internal/engine"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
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

// Risk is the guard's view of a command.
type Risk struct {
	RiskLevel       string   `json:"riskLevel"` // "unknown" if the guard did not run
	ShouldProceed   bool     `json:"shouldProceed"`
	Concerns        []string `json:"concerns"`
	Recommendations []string `json:"recommendations"`
}

const unknownRisk = "unknown"

// History is how the latest runs of exactly one command went in a project.
type History struct {
	Runs int `json:"runs"`
	trajectories.Counts
	LastRun   time.Time `json:"lastRun,omitzero"`
	LastError string    `json:"lastError,omitempty"` // if the last run failed
}

// PreCommand rates a command, without running it. It needs no bank for that, so a
// fault in the bank is only a warning.
func (o *Operations) PreCommand(ctx context.Context, req CommandRequest) (CommandAdvice, error) {
	if err := need("command", req.Command, guard.MaxLength); err != nil {
		return CommandAdvice{}, err
	}
	in := hooks.Input{Event: hooks.PreCommand, Dir: o.engine.Abs(req.WorkingDir), Command: req.Command}
	advice := CommandAdvice{Command: req.Command, Notes: Notes{Warnings: []string{}}}
	advice.Risk = o.rate(ctx, in)
	if !advice.ShouldProceed {
		return advice, nil
	}

	report := o.hooks.Fire(ctx, in)
	advice.Notes = notesOf(report)
	if advice.RiskLevel == unknownRisk {
		advice.warn("the guard did not rate this command")
	}
	if report.Aborted {
		advice.ShouldProceed = false
		advice.Concerns = slices.Insert(advice.Concerns, 0, report.Message)
		return advice, nil
	}

	err := o.runBuiltin(ctx, commandHistory, in, func(ctx context.Context) (err error) {
		advice.History, err = o.historyOf(ctx, o.engine.In(in.Dir), req.Command)
		return err
	})
	if err != nil {
		advice.warn("the hook %s failed: %v", commandHistory, err)
	}
	return advice, nil
}

// rate asks the guard about a command. If the guard is disabled the command may
// proceed, and if it fails the command may not.
func (o *Operations) rate(ctx context.Context, in hooks.Input) Risk {
	risk := Risk{RiskLevel: unknownRisk, ShouldProceed: true, Concerns: []string{}, Recommendations: []string{}}
	err := o.runBuiltin(ctx, hookrun.Guard, in, func(context.Context) error {
		risk = riskOf(guard.Assess(in.Command, o.engine.GuardPlace(in.Dir)))
		if !risk.ShouldProceed {
			return hooks.Abort(risk.Concerns[0])
		}
		return nil
	})
	if hooks.StatusOf(err) == hooks.Failed {
		risk.ShouldProceed = false
		risk.Concerns = append(risk.Concerns, "The guard failed: "+err.Error())
	}
	return risk
}

func riskOf(assessment guard.Assessment) Risk {
	risk := Risk{
		RiskLevel:       assessment.Risk.String(),
		ShouldProceed:   assessment.ShouldProceed(),
		Concerns:        []string{},
		Recommendations: []string{},
	}
	for _, concern := range assessment.Concerns {
		risk.Concerns = append(risk.Concerns, concern.What)
		if concern.Advice != "" && !slices.Contains(risk.Recommendations, concern.Advice) {
			risk.Recommendations = append(risk.Recommendations, concern.Advice)
		}
	}
	return risk
}

// historyOf looks a command up in the project where it would run.
func (o *Operations) historyOf(ctx context.Context, there *engine.Engine, command string) (*History, error) {
	const latest = 10
	if !there.HasBank() {
		return &History{}, nil
	}
	bank, err := there.Bank(ctx)
	if err != nil {
		return nil, err
	}
	runs, err := bank.Repeats(ctx, there.Project(), trajectories.KindCommand, storedStep(command, "").Line, latest)
	if err != nil {
		return nil, err
	}
	runs = o.showable(runs)
	if len(runs) == 0 {
		return &History{}, nil
	}
	history := &History{Runs: len(runs), Counts: trajectories.CountOutcomes(runs), LastRun: runs[0].Time}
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

func (c CommandOutcome) succeeded() bool { return valueOr(c.Success, c.ExitCode == 0) }

// PostCommand records how a command went. Of its output, only the start of a
// failure's is kept.
func (o *Operations) PostCommand(ctx context.Context, req CommandOutcome) (Recorded, error) {
	if err := need("command", req.Command, guard.MaxLength); err != nil {
		return Recorded{}, err
	}
	if req.Time < 0 {
		return Recorded{}, Invalidf("a time of %d ms is negative", req.Time)
	}
	in := hooks.Input{
		Event:      hooks.PostCommand,
		Command:    req.Command,
		Failed:     !req.succeeded(),
		DurationMs: req.Time,
		Output:     strings.TrimSpace(req.Output + "\n" + req.Error),
	}
	if req.ExitCode != 0 || req.succeeded() { // a failure that gives no code has an unknown one
		in.ExitCode = &req.ExitCode
	}
	var stored trajectories.Trajectory
	notes, err := o.after(ctx, recordCommand, in, func(ctx context.Context) (err error) {
		if err := o.engine.MayRecord(); err != nil {
			return err
		}
		// The gate sees all of both, since only parts of them are stored.
		if o.gate.ExcludesCommand(o.engine.Dir, req.Command) || o.gate.ExcludesText(o.engine.Dir, in.Output) {
			return errReachesExcluded
		}
		stored, err = o.storeNew(ctx, req.trajectory())
		return err
	})
	return recorded(stored, req.succeeded(), notes), err
}

func (c CommandOutcome) trajectory() trajectories.Trajectory {
	verdict := stated(c.succeeded(), "")
	if c.ExitCode != 0 {
		verdict.Reason = fmt.Sprint("exit code ", c.ExitCode)
	}
	failure := ""
	if !c.succeeded() {
		failure = cmp.Or(c.Error, c.Output)
	}
	step := storedStep(c.Command, failure)
	step.Outcome = verdict.Outcome
	return trajectories.Trajectory{
		Kind:     trajectories.KindCommand,
		Task:     step.Line,
		Duration: c.Time,
		Verdict:  verdict,
		Steps:    trajectories.Steps{Commands: []trajectories.Command{step}},
	}
}

// storedStep returns what is kept of a command and of what it printed on failing:
// no heredoc, no file that it printed, and only the start of the rest.
func storedStep(line, failure string) trajectories.Command {
	const errorBytes = 300
	line = strings.TrimSpace(line)
	step := judge.Trim(trajectories.Command{Line: line, Check: judge.IsCheck(line), Error: failure})
	// Secrets go first, since half of one may not look like one.
	step.Error = textio.Clip(textio.OneLine(redact.String(step.Error)), errorBytes)
	return step
}
