package reasoningbank_test

import (
	"fmt"
	"reflect"
	"testing"

	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A phaseBank is a bank that is taught and asked about phases.
type phaseBank struct {
	*reasoningbank.Bank
	t *testing.T
}

func newPhaseBank(t *testing.T) phaseBank {
	t.Helper()
	bank, err := reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := bank.Close(); err != nil {
			t.Error(err)
		}
	})
	return phaseBank{Bank: bank, t: t}
}

// teach records a task n times and returns the IDs.
func (b phaseBank) teach(
	n int, kind trajectories.Kind, task string, phase routing.Phase, source trajectories.PhaseSource,
) []string {
	b.t.Helper()
	var ids []string
	var all []trajectories.Trajectory
	for range n {
		id := reasoningbank.NewID()
		ids = append(ids, id)
		all = append(all, trajectories.Trajectory{
			ID: id, Kind: kind, Project: "/p", Task: task, Phase: phase, PhaseSource: source,
		})
	}
	if _, err := b.Record(b.t.Context(), all...); err != nil {
		b.t.Fatal(err)
	}
	return ids
}

func (b phaseBank) consolidate() {
	b.t.Helper()
	if _, err := b.Consolidate(b.t.Context()); err != nil {
		b.t.Fatal(err)
	}
}

func (b phaseBank) guess(task string) routing.Guess {
	b.t.Helper()
	query := routing.Query{Task: task, Project: "/p", Catalog: testpolicy.New().Catalog}
	s, err := b.Suggest(b.t.Context(), query)
	if err != nil {
		b.t.Fatal(err)
	}
	return s.Guess
}

func (b phaseBank) expect(task string, want routing.Phase) {
	b.t.Helper()
	if got := b.guess(task); got.Phase != want {
		b.t.Errorf("%q: got %+v, want %s", task, got, want)
	}
}

func TestOneRecordTeachesAPhase(t *testing.T) {
	for _, c := range []struct {
		task, paraphrase string
		phase            routing.Phase
	}{
		{"fix the flaky completion test", "repair the intermittent completion tests", routing.Reflect},
		{"migrate the billing service to gRPC", "port our billing service over to grpc", routing.Plan},
		{"regenerate the protobuf stubs for the gateway", "the gateway's protobuf stubs need regenerating", routing.Verify},
		{"update the vendor price list", "please update vendor prices list", routing.Mechanical},
		{"rotate the signing keys for the gateway", "rotate gateway signing keys please", "security"},
		{"frobnicate zorblax quux", "frobnicate the zorblax", routing.Judge},
		{"修复登录页面的超时问题", "登录页面超时了，请修复", routing.Plan},
	} {
		b := newPhaseBank(t)
		b.teach(1, trajectories.KindTurn, c.task, c.phase, trajectories.PhaseRecorded)
		for range 2 { // before a refit and after one
			b.expect(c.task, c.phase)
			b.expect(c.paraphrase, c.phase)
			b.expect("add a dark mode to the settings page", routing.Implement)
			b.consolidate()
		}
	}
}

func TestASharedSubjectIsNotASharedPhase(t *testing.T) {
	b := newPhaseBank(t)
	b.teach(20, trajectories.KindTurn, "fix the flaky completion test", routing.Implement, trajectories.PhaseRecorded)
	b.consolidate()
	b.expect("why is the completion test flaky?", routing.Reflect)
}

func TestRepeatsOfAPhaseCountOnce(t *testing.T) {
	once := newPhaseBank(t)
	often := newPhaseBank(t)
	once.teach(1, trajectories.KindTurn, "fix the flaky completion test", routing.Plan, trajectories.PhaseRecorded)
	often.teach(50, trajectories.KindTurn, "fix the flaky completion test", routing.Plan, trajectories.PhaseRecorded)
	once.consolidate()
	often.consolidate()
	for _, task := range []string{"fix the completion script", "fix the upload"} {
		if a, b := once.guess(task), often.guess(task); !reflect.DeepEqual(a, b) {
			t.Errorf("%q: %+v after one record, %+v after fifty", task, a, b)
		}
	}
}

func TestWhichPhasesVote(t *testing.T) {
	const task = "why does the nightly export hang?"
	for name, teach := range map[string]func(phaseBank){
		"the router's guesses": func(b phaseBank) {
			b.teach(5, trajectories.KindTurn, task, routing.Write, trajectories.PhaseGuessed)
		},
		"hindsight against plain words": func(b phaseBank) {
			b.teach(5, trajectories.KindTurn, task, routing.Mechanical, trajectories.PhaseHindsight)
		},
		"hindsight against the user": func(b phaseBank) {
			b.teach(1, trajectories.KindTurn, task, routing.Reflect, trajectories.PhaseRecorded)
			b.teach(20, trajectories.KindTurn, task, routing.Implement, trajectories.PhaseHindsight)
		},
		"an escalation": func(b phaseBank) {
			b.teach(5, trajectories.KindTurn, task, routing.Escalate, trajectories.PhaseDeclared)
		},
		"commits": func(b phaseBank) {
			for i := range 30 {
				message := fmt.Sprint(task, i)
				b.teach(1, trajectories.KindCommit, message, routing.Implement, trajectories.PhaseRecorded)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newPhaseBank(t)
			teach(b)
			b.consolidate()
			b.expect(task, routing.Reflect)
		})
	}
}

// Hindsight names turns that edit, and never those that only reason.
func TestHindsightDoesNotCrowdOutReflection(t *testing.T) {
	const question = "the upload test fails on large files"
	b := newPhaseBank(t)
	before := b.guess(question)
	for i := range 60 {
		task := fmt.Sprintf("the widget%d looks odd in panel%d, it needs a margin", i, i)
		b.teach(1, trajectories.KindTurn, task, routing.Implement, trajectories.PhaseHindsight)
	}
	b.consolidate()
	if after := b.guess(question); after.Phase != routing.Reflect || after.Confidence < before.Confidence-0.05 {
		t.Errorf("before: %+v; after: %+v", before, after)
	}
}

func TestAssentKeepsCarryingOn(t *testing.T) {
	b := newPhaseBank(t)
	b.teach(20, trajectories.KindTurn, "yes, go on", routing.Implement, trajectories.PhaseRecorded)
	b.consolidate()
	b.expect("yes, go on", routing.Continue)
}

func TestAHabitCarriesToOtherSubjects(t *testing.T) {
	b := newPhaseBank(t)
	const unseen = "groom the telemetry uploader"
	before := b.guess(unseen)
	for _, subject := range []string{
		"cart page", "invoice mailer", "search index", "login form", "csv importer", "admin sidebar",
		"payment gateway", "image resizer", "audit trail", "session store", "plugin loader", "tax tables",
	} {
		b.teach(1, trajectories.KindTurn, "groom the "+subject, routing.Judge, trajectories.PhaseRecorded)
	}
	b.consolidate()
	if after := b.guess(unseen); before.Phase == routing.Judge || after.Phase != routing.Judge {
		t.Errorf("before: %+v; after: %+v; want a change to judge", before, after)
	}
}

func TestForgettingUnlearnsAPhase(t *testing.T) {
	const task = "rotate the signing keys"
	b := newPhaseBank(t)
	before := b.guess(task)
	ids := b.teach(2, trajectories.KindTurn, task, "security", trajectories.PhaseRecorded)
	b.consolidate()
	if _, err := b.Forget(t.Context(), ids...); err != nil {
		t.Fatal(err)
	}
	if after := b.guess(task); !reflect.DeepEqual(after, before) {
		t.Errorf("got %+v, want %+v as before", after, before)
	}
}
