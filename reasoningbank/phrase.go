package reasoningbank

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A phrase is exact text to look for in records, in any letter case.
type phrase struct {
	lower   string
	encoded []byte // as it would stand in a body, in lower case
}

func newPhrase(s string) phrase {
	encoded, _ := json.Marshal(s) // a string always encodes
	return phrase{lower: strings.ToLower(s), encoded: bytes.ToLower(encoded[1 : len(encoded)-1])}
}

// in reports whether the body of a record holds the phrase. Every record holds the empty one.
func (p phrase) in(body []byte) bool {
	if p.lower == "" {
		return true
	}
	// Few bodies get past the first test, and only those are decoded.
	return bytes.Contains(bytes.ToLower(body), p.encoded) &&
		slices.ContainsFunc(textsIn(body), func(s string) bool { return strings.Contains(s, p.lower) })
}

// textsIn returns the free texts in the body of a record, in lower case.
func textsIn(body []byte) []string {
	var record any
	if json.Unmarshal(body, &record) != nil {
		return []string{strings.ToLower(string(body))} // in a damaged body, anything may be text
	}
	return appendTexts(nil, record)
}

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		texts = append(texts, strings.ToLower(value))
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	case map[string]any:
		for key, item := range value {
			if !isLabel(key) {
				texts = appendTexts(texts, item)
			}
		}
	}
	return texts
}

// isLabel reports whether a key of a record holds the bank's own words, such as
// "success", or a name that it files the record under. Any other may hold a user's
// text, so a new field is searched unless it is listed here.
func isLabel(key string) bool {
	switch key {
	case "id", "kind", "project", "time", "session", "origin", "retries", "fingerprint", "offered", "support", "against",
		"phase", "phaseSource", "route", "source", "mode", "unrouted", "proposed", "failed", "outcome", "by", "sign":
		return true
	}
	return false
}

// TrajectoriesHolding returns the trajectories that a filter selects and that hold
// some exact text in any field and letter case, newest first. It reads them all.
func (b *Bank) TrajectoriesHolding(ctx context.Context, f Filter, text string) ([]trajectories.Trajectory, error) {
	where, args := f.where("session", f.Session)
	return holding[trajectories.Trajectory](ctx, b.db, newPhrase(text), f.Limit, selectTrajectories+where, args)
}

// LessonsHolding is like [Bank.TrajectoriesHolding] for lessons.
func (b *Bank) LessonsHolding(ctx context.Context, f Filter, text string) ([]trajectories.Lesson, error) {
	where, args := f.where("namespace", f.Namespace)
	return holding[trajectories.Lesson](ctx, b.db, newPhrase(text), f.Limit, selectLessons+where, args)
}

var errEnough = errors.New("enough were found")

// holding returns the newest records of a query that hold a phrase, up to a limit unless that is 0.
func holding[T any](ctx context.Context, q store.Querier, p phrase, limit int, query string, args []any) ([]T, error) {
	found := []T{}
	err := store.Each(ctx, q, func(rows *sql.Rows) error {
		var r row[T]
		if err := r.scan(rows); err != nil || !p.in([]byte(r.body)) {
			return err
		}
		if err := r.decode(); err != nil {
			return err
		}
		found = append(found, r.value)
		if len(found) == limit {
			return errEnough
		}
		return nil
	}, query+newestFirst, args...)
	if errors.Is(err, errEnough) {
		return found, nil
	}
	return found, err
}
