// Package debuglog writes the trace that ROUTER_DEBUG=1 asks for. A bug report
// can carry it, so nothing that is logged may hold the text of a task.
package debuglog

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
)

// FileName is the name of the trace in the router's folder.
const FileName = "debug.log"

// maxSize is the size in bytes at which the trace starts again.
const maxSize = 8 << 20

// New returns a logger that writes to stderr, and to the trace in a folder, since
// nobody sees the standard error of a session's hooks.
func New(dir string, stderr io.Writer) *slog.Logger {
	both := io.MultiWriter(stderr, file(filepath.Join(dir, FileName)))
	return slog.New(slog.NewTextHandler(both, &slog.HandlerOptions{Level: slog.LevelDebug})).With("pid", os.Getpid())
}

// A file is the path of the trace. Each line is one appending write, so that many
// processes can share it.
type file string

func (path file) Write(line []byte) (int, error) {
	if err := os.MkdirAll(filepath.Dir(string(path)), 0o700); err != nil {
		return 0, err
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(string(path)); err == nil && info.Size() > maxSize {
		flags |= os.O_TRUNC
	}
	f, err := os.OpenFile(string(path), flags, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return f.Write(line)
}
