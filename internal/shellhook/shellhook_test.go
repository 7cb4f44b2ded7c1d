//go:build unix

package shellhook_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/hooks"
	"example.com/router/internal/shellhook"
)

func TestRun(t *testing.T) {
	in := hooks.Input{Event: hooks.PostEdit, File: "a $(echo b).go"}
	tests := []struct {
		line    string
		want    hooks.Output
		wantErr string
	}{
		{line: "cat", want: hooks.Output{Context: `{"event":"PostEdit","filePath":"a $(echo b).go"}`}},
		{line: `echo "$ROUTER_HOOK $ROUTER_EVENT $ROUTER_FILE"`, want: hooks.Output{Context: "lint PostEdit a $(echo b).go"}},
		{line: `echo '{"context":"hi","data":{"n":1}}'`, want: hooks.Output{Context: "hi", Data: map[string]any{"n": 1.0}}},
		{line: `head -c 5000000 /dev/zero | tr '\0' a`, want: hooks.Output{Context: strings.Repeat("a", 16<<10)}},
		{line: "echo not here >&2; exit 2", wantErr: "not here"},
		{line: "exit 2", wantErr: "stopped by the hook lint"},
		{line: "echo broke >&2; exit 1", wantErr: "exit status 1: broke"},
	}
	for _, tt := range tests {
		got, err := shellhook.Run(t.Context(), "lint", tt.line, in)
		gotErr := ""
		if err != nil {
			gotErr = err.Error()
		}
		if diff := cmp.Diff(tt.want, got); diff != "" || gotErr != tt.wantErr {
			t.Errorf("%s: error %q, want %q\n%.500s", tt.line, gotErr, tt.wantErr, diff)
		}
	}
}

// The command's child holds a pipe open, so the pipe ends only if the child does.
func TestCancellingKillsTheCommandsChildren(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := shellhook.Run(ctx, "slow", "(sleep 30; echo survived) > pipe & wait", hooks.Input{Dir: dir})
		ended <- err
	}()
	pipe, err := os.Open(filepath.Join(dir, "pipe"))
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if said, _ := io.ReadAll(pipe); len(said) > 0 || <-ended == nil {
		t.Errorf("the child said %q", said)
	}
}
