// Package shellhook runs a user's shell command as a hook.
//
// The command gets the event as JSON on its standard input. As with Claude Code's
// own hooks, exit code 0 is success, 2 aborts the operation with what the command
// wrote to standard error, and any other is a failure. What it prints is context,
// or a JSON object with "context" and "data".
package shellhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/detach"
	"example.com/router/internal/textio"
)

// EnvName holds the hook's name in the environment of its command. A router that
// finds it set runs no command hooks, so a hook can call the router without
// setting itself off.
const EnvName = "ROUTER_HOOK"

const (
	abortCode = 2
	maxOutput = 16 << 10 // bytes kept of each stream

	// linger is how long to go on reading after the command has ended, in case
	// something that it started still holds its output open.
	linger = 100 * time.Millisecond
)

// Run runs a command line for an event, in the event's folder. When ctx ends, the
// command is killed with all that it has started.
//
// Nothing from the event is ever put into the line: a file's name reaches the
// command only as data.
func Run(ctx context.Context, name, line string, in hooks.Input) (hooks.Output, error) {
	event, err := json.Marshal(in)
	if err != nil {
		return hooks.Output{}, err
	}
	var stdout, stderr head
	cmd := Shell(ctx, line)
	cmd.Dir = in.Dir
	cmd.WaitDelay = linger
	cmd.Stdin = bytes.NewReader(event)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), EnvName+"="+name, "ROUTER_EVENT="+string(in.Event), "ROUTER_FILE="+in.File)

	err = cmd.Run()
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output(stdout.String()), nil
	case exit != nil && exit.ExitCode() == abortCode:
		return hooks.Output{}, hooks.Abort(cmp.Or(stderr.String(), "stopped by the hook "+name))
	case stderr.String() != "":
		return hooks.Output{}, fmt.Errorf("%w: %s", err, stderr.String())
	}
	return hooks.Output{}, err
}

func output(printed string) hooks.Output {
	var out hooks.Output
	if json.Unmarshal([]byte(printed), &out) != nil || out.Context == "" && out.Data == nil {
		return hooks.Output{Context: printed}
	}
	return out
}

// A head keeps the start of a stream, and drops the rest.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), maxOutput-len(h.kept))]...)
	return len(p), nil
}

func (h *head) String() string { return strings.TrimSpace(textio.Printable(string(h.kept))) }

// Detach starts this program again with args and the event on its standard
// input, as a process that outlives this one.
func Detach(in hooks.Input, args ...string) error {
	cmd, err := detach.Command(args...)
	if err != nil {
		return err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := detach.Start(cmd); err != nil {
		return err
	}
	defer stdin.Close()
	return json.NewEncoder(stdin).Encode(in)
}

// Receive reads the event that [Detach] sent.
func Receive(stdin io.Reader) (in hooks.Input, err error) {
	err = json.NewDecoder(stdin).Decode(&in)
	return in, err
}
