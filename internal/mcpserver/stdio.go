package mcpserver

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"example.com/router/internal/textio"
)

// grace is how long calls may go on after the client has closed its end.
const grace = 2 * time.Second

// A stdio stands between the client's streams and the SDK, which ends the session
// at a line that it cannot read, and at the end of input drops the answers that
// are still to come. With it a bad line gets an error, and a script that pipes its
// requests in gets every answer.
type stdio struct {
	out io.Writer

	mu       sync.Mutex // guards open and out
	open     map[jsonrpc.ID]bool
	answered chan struct{} // has a value if open has shrunk since it was last read
}

func newStdio(out io.Writer) *stdio {
	return &stdio{out: out, open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
}

// forward copies the client's messages to the SDK.
func (s *stdio) forward(from io.Reader, to io.Writer) error {
	for line, err := range textio.Lines(from) {
		if err == nil {
			err = s.admit(line.Data, to)
		}
		if err != nil {
			return err
		}
	}
	for deadline := time.After(grace); s.busy(); {
		select {
		case <-s.answered:
		case <-deadline:
			return nil
		}
	}
	return nil
}

func (s *stdio) admit(line []byte, to io.Writer) error {
	msg, err := jsonrpc.DecodeMessage(line)
	if !json.Valid(line) {
		return s.refuse(jsonrpc.CodeParseError, "the line is not JSON")
	} else if err != nil {
		return s.refuse(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
	}
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() {
		s.mu.Lock()
		s.open[req.ID] = true
		s.mu.Unlock()
	}
	_, err = fmt.Fprintf(to, "%s\n", line)
	return err
}

func (s *stdio) refuse(code int, message string) error {
	_, err := fmt.Fprintf(s, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

func (s *stdio) busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open) > 0
}

// Write sends one message to the client.
func (s *stdio) Write(line []byte) (int, error) {
	msg, _ := jsonrpc.DecodeMessage(line)
	s.mu.Lock()
	defer s.mu.Unlock()
	if res, ok := msg.(*jsonrpc.Response); ok {
		delete(s.open, res.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return s.out.Write(line)
}

// Close leaves the client's stream open: it is the caller's.
func (*stdio) Close() error { return nil }
