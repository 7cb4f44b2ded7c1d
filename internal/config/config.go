// Package config reads the user's file, model-router.json.
//
// The file is merged over the defaults entry by entry. A bad entry is dropped
// and named, and the rest applies. Only a file that cannot be read at all is an
// error, since it may hold wishes that nobody can see.
package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
)

const (
	// FileName is the name of the file in Claude Code's folder.
	FileName = "model-router.json"
	// MaxSize is the largest file that is read, in bytes.
	MaxSize = 64 << 10
)

// A Guard says what a session does about a critical command.
type Guard string

// The settings of the guard.
const (
	GuardOff  Guard = "off"
	GuardAsk  Guard = "ask"
	GuardDeny Guard = "deny"
)

// Config is the effective configuration.
type Config struct {
	routing.Policy

	Verbose  bool
	Spinner  bool
	Shadow   bool    // decide and record, but change nothing
	Trial    float64 // the share of sessions left unrouted for comparison
	Lessons  bool    // offer close lessons to the model
	KeepWarm bool    // refresh an idle prompt cache where that pays
	Guard    Guard
	Hooks    Hooks
	Bank     reasoningbank.Options
	Embedder Embedder
	Judge    llm.Options // none if URL is empty

	HostJudge     bool // the host's smallest model judges turns, unless Judge names an endpoint
	SecondOpinion bool // and is asked about a prompt whose phase is unsure

	// Exclude holds folders as the user wrote them. If ExcludeUnreadable is set, a
	// part of the list could not be read, and no folder is known to be safe.
	Exclude           []string
	ExcludeUnreadable bool

	// Problems names each entry that was dropped, and why.
	Problems []string
	// written holds the path of each entry that the file set, as in "bank.retrievalK".
	written map[string]bool
}

// Default returns the configuration of a user with no file.
func Default() Config {
	return Config{
		Policy: models.Policy(), Spinner: true, Lessons: true, HostJudge: true, SecondOpinion: true, Guard: GuardOff,
		Bank: reasoningbank.Options{}.WithDefaults(), written: map[string]bool{},
	}
}

// Load reads the file at path, which need not exist. With an error it returns
// the defaults.
func Load(path string) (Config, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	} else if err != nil {
		return Default(), fmt.Errorf("config: %w", err)
	}
	defer f.Close()
	c, err := Read(f)
	if err != nil {
		return c, fmt.Errorf("config %s: %w", path, err)
	}
	return c, nil
}

// Read is like [Load] for the file's content.
func Read(r io.Reader) (Config, error) {
	c := Default()
	limited := &io.LimitedReader{R: r, N: MaxSize + 1}
	data, err := io.ReadAll(textio.NewReader(limited))
	switch {
	case err != nil:
		return c, err
	case limited.N == 0:
		return c, fmt.Errorf("the file is over the limit of %d bytes", MaxSize)
	case len(bytes.TrimSpace(data)) == 0:
		return c, nil
	}
	var whole json.RawMessage
	if err := json.Unmarshal(data, &whole); err != nil {
		return c, locate(data, err)
	}
	entry{&c, "", whole}.fields(c.keys())
	return c, nil
}

// locate adds the line to a syntax error, and the usual causes.
func locate(data []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Errorf("line %d: %w (JSON takes straight double quotes, and no comments or trailing commas)", line, textio.Plain(err))
}
