package claudecode

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/session"
	"example.com/router/internal/textio"
)

// StatusInput is what Claude Code tells a status line.
type StatusInput struct {
	Session string
	Dir     string
	Model   string // as the host shows it
	Limits  []session.Limit
}

// ReadStatusInput reads a status line's input. With an error it returns whatever
// it could read, which is still worth showing.
func ReadStatusInput(r io.Reader) (StatusInput, error) {
	const maxInput = 1 << 20
	var wire struct {
		Session string `json:"session_id"`
		Dir     string `json:"cwd"`
		Model   struct {
			Name string `json:"display_name"`
		} `json:"model"`
		Limits map[string]struct {
			Percent *float64 `json:"used_percentage"`
			Resets  int64    `json:"resets_at"` // in Unix seconds
		} `json:"rate_limits"`
	}
	err := json.NewDecoder(textio.NewReader(io.LimitReader(r, maxInput))).Decode(&wire)
	in := StatusInput{Session: wire.Session, Dir: wire.Dir, Model: wire.Model.Name}
	for _, kind := range slices.Sorted(maps.Keys(wire.Limits)) {
		limit := wire.Limits[kind]
		if limit.Percent == nil {
			continue
		}
		var resets time.Time
		if limit.Resets > 0 {
			resets = time.Unix(limit.Resets, 0)
		}
		in.Limits = append(in.Limits, limitOf(kind, *limit.Percent, resets))
	}
	return in, err
}
