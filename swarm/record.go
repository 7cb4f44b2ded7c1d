package swarm

import (
	"crypto/rand"
	"strings"
)

// A kind is a sort of row in swarm_records, and the prefix of its ids.
type kind string

const (
	kindPattern   kind = "pattern"
	kindConsensus kind = "consensus"
	kindHandoff   kind = "handoff"
	kindTask      kind = "task"
	kindSettings  kind = "settings"
)

// A Status is the state of a vote, a handoff or a task.
type Status string

// A vote goes from Pending to Resolved or Expired. A handoff goes from Pending
// to Rejected, or through Accepted to Completed.
const (
	Pending   Status = "pending"
	Resolved  Status = "resolved"
	Expired   Status = "expired"
	Accepted  Status = "accepted"
	Rejected  Status = "rejected"
	Completed Status = "completed"
)

// newID returns an id with 60 random bits, short enough for a model to copy.
func newID(prefix kind) string {
	return string(prefix) + "_" + strings.ToLower(rand.Text()[:12])
}

// save stores a record. A new one is ordered by the event just logged.
func (t *tx) save(k kind, id string, status Status, record any) error {
	_, err := t.put(`INSERT INTO swarm_records (project, body, kind, id, seq, status, expires)
		VALUES (?1, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET body = ?3, status = ?7, expires = ?8`,
		record, k, id, t.seq, status, t.after(Retention))
	return err
}

// selectRecords selects the records of the kind ?3.
const selectRecords = "SELECT body FROM swarm_records WHERE " + unexpired + " AND kind = ?3"

func load[T any](v view, k kind, id string) (T, error) {
	var record T
	found, err := query[T](v, selectRecords+" AND id = ?4", k, strings.TrimSpace(id))
	if err != nil {
		return record, err
	}
	if len(found) == 0 {
		return record, refuse(ErrNotFound, "there is no %s %.80q in this project", k, id)
	}
	return found[0], nil
}

// list returns the records of a kind, oldest first. An empty status is any.
func list[T any](v view, k kind, status Status) ([]T, error) {
	return query[T](v, selectRecords+" AND ?4 IN ('', status) ORDER BY seq", k, status)
}
