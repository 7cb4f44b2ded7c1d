package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

func verdictOf(script ...string) trajectories.Verdict {
	all := play(script...)
	return all[0].Verdict(all[1:])
}

func TestTheStrongerVerdictSurvives(t *testing.T) {
	ascending := []trajectories.Verdict{
		verdictOf("commit this / +git commit"),
		{Outcome: failure, By: trajectories.ByModel, Trust: 0.5},
		judge.Committed(),
		verdictOf("sort it / a.go", "that didn't work"),
		judge.Reverted("3f9c2ab"),
		trajectories.Stated(success, ""),
	}
	for i, weak := range ascending {
		for _, strong := range ascending[i:] {
			if judge.Revise(weak, strong) != strong || judge.Revise(strong, weak) != strong {
				t.Errorf("%+v does not outweigh %+v", strong, weak)
			}
		}
	}
	passed, silence, opinion := verdictOf("sort it / pass"), verdictOf("sort it"), ascending[1]
	for name, c := range map[string]struct{ old, fresh, want trajectories.Verdict }{
		"a turn that went on":        {old: passed, fresh: silence, want: silence},
		"an opinion after a check":   {old: passed, fresh: opinion, want: passed},
		"a check after an opinion":   {old: opinion, fresh: passed, want: passed},
		"silence after an opinion":   {old: opinion, fresh: silence, want: opinion},
		"a failure of the old rules": {old: outdated(trajectories.SignCorrection), fresh: silence, want: silence},
	} {
		if got := judge.Revise(c.old, c.fresh); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestRereadKeepsWhatATranscriptLacks(t *testing.T) {
	was := trajectories.Trajectory{
		Mode:        trajectories.ModeRouted,
		Chance:      0.5,
		Offered:     []string{"lesson"},
		Phase:       routing.Reflect,
		PhaseSource: trajectories.PhaseJudged,
	}
	now := trajectories.Trajectory{Phase: routing.Implement, PhaseSource: trajectories.PhaseHindsight}
	if diff := cmp.Diff(was, judge.Reread(was, now)); diff != "" {
		t.Error(diff)
	}
}

func outdated(sign trajectories.Sign) trajectories.Verdict {
	return trajectories.Verdict{Outcome: failure, By: trajectories.ByEvidence, Sign: sign, Reason: "old"}
}

func TestUpgradeOfVerdicts(t *testing.T) {
	red := trajectories.Command{Line: "go test", Check: true, Outcome: failure, Error: "--- FAIL: TestOld", Edits: 1}
	green := trajectories.Command{Line: "go test", Check: true, Outcome: success}
	for name, c := range map[string]struct {
		task     string
		verdict  trajectories.Verdict
		commands []trajectories.Command
		want     trajectories.Outcome
	}{
		"a red suite":     {verdict: outdated(trajectories.SignChecks), commands: []trajectories.Command{red}},
		"an interruption": {verdict: outdated(trajectories.SignInterrupt)},
		"a correction":    {verdict: outdated(trajectories.SignCorrection)},
		"a break": {
			verdict: outdated(trajectories.SignChecks), commands: []trajectories.Command{green, red}, want: failure,
		},
		"a test that it was to mend": {
			task: "fix the tests", verdict: outdated(trajectories.SignChecks), commands: []trajectories.Command{red},
			want: failure,
		},
		"a revert":             {verdict: outdated(trajectories.SignRevert), want: failure},
		"the user's rating":    {verdict: trajectories.Stated(failure, ""), want: failure},
		"a failure of today's": {verdict: verdictOf("sort it / a.go", "that didn't work"), want: failure},
	} {
		old := trajectories.Trajectory{Kind: trajectories.KindTurn, Task: c.task, Verdict: c.verdict}
		old.Steps = trajectories.Steps{Edits: 1, Commands: c.commands}
		got := judge.Upgrade(old)
		if got.Verdict.Outcome != c.want {
			t.Errorf("%s: got %+v, want %v", name, got.Verdict, c.want)
		}
		if diff := cmp.Diff(got, judge.Upgrade(got)); diff != "" {
			t.Errorf("%s, upgraded twice: %s", name, diff)
		}
	}
}

func TestUpgradeDropsTheContentsOfFiles(t *testing.T) {
	const content = "marked"
	const heredoc = "cat > a.go <<EOF\n" + content + "\nEOF\ngo test"
	for _, kind := range []trajectories.Kind{trajectories.KindTurn, trajectories.KindCommand} {
		old := trajectories.Trajectory{Kind: kind, Verdict: verdictOf("sort it / pass")}
		old.Steps.Commands = []trajectories.Command{
			{Line: "cat notes", Outcome: failure, Error: content},
			{Line: heredoc[:25], Check: true},
			{Line: heredoc, Check: true, Outcome: success},
		}
		if kind == trajectories.KindTurn {
			old.Verdict.Reason = "`" + heredoc + "` passed at the end"
		} else {
			old.Task = heredoc
		}
		got := judge.Upgrade(old)
		if text := fmt.Sprint(got); strings.Contains(text, content) || !strings.Contains(text, "go test") {
			t.Errorf("%s: %+v", kind, got)
		}
	}
}
