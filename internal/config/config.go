// Package config reads the user's file, model-router.json.
//
// The file is merged over the defaults entry by entry. A bad entry is dropped
// and named, and the rest applies. Only a file that cannot be read at all is an
// error, since it may hold pins that nobody can see.
package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
)

const (
	// FileName is the name of the file in the host's folder.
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

	// OwnAliases holds the aliases that the user has defined, as they were written.
	OwnAliases map[routing.Model]routing.Model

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

	written map[string]bool // the path of each entry that the file set, as in "bank.retrievalK"
	dropped []string        // the path of each entry of Problems
}

// Default returns the configuration of a user with no file. It takes over the
// maps of base, which is the host's policy.
func Default(base routing.Policy) Config {
	return Config{
		Policy:        base,
		OwnAliases:    map[routing.Model]routing.Model{},
		Spinner:       true,
		Lessons:       true,
		HostJudge:     true,
		SecondOpinion: true,
		Guard:         GuardOff,
		Bank:          reasoningbank.Options{}.WithDefaults(),
		written:       map[string]bool{},
	}
}

// Load reads the file, which need not exist. With an error it returns the defaults.
func (f File) Load() (Config, error) {
	r, err := os.Open(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(f.Base()), nil
	} else if err != nil {
		return Default(f.Base()), fmt.Errorf("config: %w", err)
	}
	defer r.Close()
	c, err := Read(f.Base(), r)
	if err != nil {
		return c, fmt.Errorf("config %s: %w", f.Path, err)
	}
	return c, nil
}

// Read is like [File.Load] for the file's content.
func Read(base routing.Policy, r io.Reader) (Config, error) {
	c := Default(base)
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
	entry{config: &c, raw: whole}.apply(c.file())
	if countExcludes(whole) > 1 {
		entry{config: &c, path: excludeKey}.drop(errors.New("it is written more than once"))
	}
	return c, nil
}

// locate adds the line to a syntax error, and the usual causes.
func locate(data []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
	const causes = "JSON takes straight double quotes, and no comments or trailing commas"
	return fmt.Errorf("line %d: %w (%s)", line, textio.Plain(err), causes)
}
