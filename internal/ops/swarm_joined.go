package ops

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"example.com/router/swarm"
)

// A session or sub-agent that has joined a swarm has an empty file named after
// it. All the others are ruled out by one stat, without opening the bank.

func (s Swarm) marker(host string) string {
	return filepath.Join(s.Engine.Home, "swarm", url.QueryEscape(host)+".joined")
}

func (s Swarm) hasJoined(host string) bool {
	_, err := os.Stat(s.marker(host))
	return err == nil
}

// markJoined makes or renews a host's marker. A new one clears out the expired.
func (s Swarm) markJoined(host string) error {
	path, now := s.marker(host), s.Engine.Now()
	if err := os.Chtimes(path, now, now); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	markers, _ := os.ReadDir(dir) // what is not cleared now is cleared next time
	for _, marker := range markers {
		if info, err := marker.Info(); err == nil && now.Sub(info.ModTime()) > swarm.Retention {
			_ = os.Remove(filepath.Join(dir, marker.Name()))
		}
	}
	return os.WriteFile(path, nil, 0o600)
}
