package engine

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"example.com/router/swarm"
)

// A marker is a fact about a session or a sub-agent, kept as an empty file that is
// named after it. Most have no part in a swarm, and one stat tells that without
// opening the bank.
type marker string

const (
	joinedMarker marker = ".joined" // it has acted in a swarm
	sharedMarker marker = ".shared" // a session whose sub-agents can be reached by their type
	untoldMarker marker = ".untold" // a sub-agent that was running before its session shared one
)

const markerDir = "swarm"

var markers = [...]marker{joinedMarker, sharedMarker, untoldMarker}

// SwarmFiles returns a pattern for each kind of file that swarms leave in the
// router's folder.
func SwarmFiles() []string {
	var patterns []string
	for _, m := range markers {
		patterns = append(patterns, markerDir+"/*"+string(m))
	}
	return patterns
}

// MarkJoined notes that the session or sub-agent with an ID has joined a swarm, so
// that its messages are passed on.
func (e *Engine) MarkJoined(id string) error { return e.mark(id, joinedMarker) }

func (e *Engine) markerPath(id string, m marker) string {
	return filepath.Join(e.Home, markerDir, url.QueryEscape(id)+string(m))
}

func (e *Engine) isMarked(id string, m marker) bool {
	_, err := os.Stat(e.markerPath(id, m))
	return err == nil
}

// mark makes or renews a marker. A new one clears out the expired.
func (e *Engine) mark(id string, m marker) error {
	path := e.markerPath(id, m)
	if err := os.Chtimes(path, e.Now(), e.Now()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := e.expireMarkers(); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o600)
}

func (e *Engine) expireMarkers() error {
	dir := filepath.Join(e.Home, markerDir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains(markers[:], marker(filepath.Ext(entry.Name()))) {
			continue
		}
		if info, err := entry.Info(); err == nil && e.Now().Sub(info.ModTime()) > swarm.Retention {
			if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
