package swarm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/router/store"
)

// Forget deletes all that was said or begun in a project's swarm before a time.
// An empty project is every one, and the zero time is any.
func Forget(ctx context.Context, db *store.DB, project string, before time.Time) error {
	limit := int64(math.MaxInt64)
	if !before.IsZero() {
		limit = before.UnixMilli()
	}
	// A vote keeps only its deadline, which may lie ahead. It began before that, and
	// before its last change.
	const began = `coalesce(
		1000 * unixepoch(coalesce(body ->> 'timestamp', body ->> 'lastSeen'), 'subsec'),
		min(1000 * unixepoch(body ->> 'deadline', 'subsec'), expires - ?3),
		0)`
	_, err := deleteWhere(ctx, db, `?1 IN ('', project) AND `+began+` < ?2`, project, limit, Retention.Milliseconds())
	return err
}

// ForgetIDs deletes the patterns, votes, handoffs and messages with these ids,
// and the messages and events that are about them.
func ForgetIDs(ctx context.Context, db *store.DB, ids ...string) error {
	list, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	_, err = deleteWhere(ctx, db, `EXISTS (SELECT 1 FROM json_each(?1) WHERE value IN
		(body ->> 'subject', body ->> 'id', body ->> 'handoffId', body ->> 'broadcastId', body ->> 'consensusId'))`,
		string(list))
	return err
}

// ForgetText deletes all that holds some text in a project's swarm, and returns
// how many rows that was. An empty project is every one. The case of ASCII
// letters does not matter.
func ForgetText(ctx context.Context, db *store.DB, project, text string) (int, error) {
	if text == "" {
		return 0, refuse(ErrInvalid, "the text to forget is empty")
	}
	// The keys of a handoff's result are its author's words; all other keys are ours.
	return deleteWhere(ctx, db, `?1 IN ('', project) AND EXISTS (SELECT 1 FROM json_tree(body) AS node WHERE
		node.type = 'text' AND instr(lower(node.atom), lower(?2)) OR
		node.path LIKE '$.result%' AND instr(lower(node.key), lower(?2)))`, project, text)
}

// deleteWhere deletes from every table, and counts the rows. It first adds an
// event that nobody sees, which keeps the highest seq from being used again.
func deleteWhere(ctx context.Context, db *store.DB, where string, args ...any) (int, error) {
	var deleted int64
	err := db.Update(ctx, func(tx *store.Tx) error {
		if _, err := tx.Exec("INSERT INTO swarm_events (project, expires, body) VALUES ('', 0, '{}')"); err != nil {
			return err
		}
		for _, table := range tables {
			result, err := tx.Exec("DELETE FROM "+table+" WHERE project != '' AND "+where, args...)
			if err != nil {
				return err
			}
			n, err := result.RowsAffected()
			if err != nil {
				return err
			}
			deleted += n
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return int(deleted), nil
}

// Redact takes the secrets out of all that is stored, by today's rules.
func Redact(ctx context.Context, db *store.DB) error {
	for _, table := range tables {
		bodies, err := store.All(ctx, db, store.Column[string], "SELECT DISTINCT body FROM "+table)
		if err != nil {
			return err
		}
		for _, body := range bodies {
			if err := redactRows(ctx, db, table, body); err != nil {
				return fmt.Errorf("redact %s: %w", table, err)
			}
		}
	}
	return nil
}

// redactRows rewrites the rows of a table that have a body, if it holds a secret.
func redactRows(ctx context.Context, db *store.DB, table, body string) error {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&object); err != nil {
		return err
	}
	before, err := json.Marshal(object)
	if err != nil {
		return err
	}
	after, err := json.Marshal(redactObject(object))
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return db.Update(ctx, func(tx *store.Tx) error {
		_, err := tx.Exec("UPDATE "+table+" SET body = ? WHERE body = ?", string(after), body)
		return err
	})
}

// Projects returns the projects that have anything stored, in order.
func Projects(ctx context.Context, db *store.DB) ([]string, error) {
	var selects []string
	for _, table := range tables {
		selects = append(selects, "SELECT project FROM "+table+" WHERE project != ''")
	}
	return store.All(ctx, db, store.Column[string], strings.Join(selects, " UNION ")+" ORDER BY 1")
}
