package audit_test

import (
	"testing"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
)

func TestForgetKeepsTheRunsWithoutTheirMessages(t *testing.T) {
	trail := audit.In(t.TempDir())
	if err := trail.Forget(); err != nil {
		t.Fatalf("with no trail: %v", err)
	}
	run := audit.Entry{Hook: "mine", Event: hooks.PreTask, Message: "a task"}
	if err := trail.Append(run, audit.Entry{Level: "info", Message: "a notice"}, run); err != nil {
		t.Fatal(err)
	}
	if err := trail.Forget(); err != nil {
		t.Fatal(err)
	}
	entries, _, err := trail.Read()
	if run.Message = ""; err != nil || len(entries) != 2 || entries[0] != run || entries[1] != run {
		t.Errorf("Read() = %+v, %v", entries, err)
	}
}
