package teamsync

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A log is the records of one source in one project, in the order of their seqs.
type log struct {
	Project string
	Source  string
	Head    int64 // the last seq that it has used
	Rows    int64
}

// gaps counts the seqs that no record has any more. It changes only when a record
// is replaced or deleted.
func (l log) gaps() int64 { return l.Head - l.Rows }

// logs returns the logs of a project, or of all if that is empty. One whose names
// this router could not have written is left out.
func (s *Server) logs(ctx context.Context, project string) ([]log, error) {
	const mostLogs = 10_000
	logs, err := ask[log](ctx, s, `
		SELECT project, source, head,
			(SELECT count(*) FROM router.records r WHERE r.project = s.project AND r.source = s.source)
		FROM router.sources s
		WHERE $1 IN ('', project) AND length(project) <= $2 AND length(source) <= $2
		ORDER BY pushed DESC LIMIT $3`, project, maxName, mostLogs)
	if err != nil {
		return nil, failed("read", err)
	}
	return slices.DeleteFunc(logs, func(l log) bool {
		return checkName("project", l.Project) != nil || checkName("source", l.Source) != nil
	}), nil
}

// ids returns the IDs in a log, those of erased records included.
func (s *Server) ids(ctx context.Context, project, source string) (map[string]bool, error) {
	rows, err := ask[struct{ ID string }](ctx, s,
		"SELECT left(id, 64) FROM router.records WHERE project = $1 AND source = $2", project, source)
	if err != nil {
		return nil, failed("read", err)
	}
	ids := make(map[string]bool, len(rows))
	for _, row := range rows {
		ids[row.ID] = true
	}
	return ids, nil
}

// An entry is a record at its place in a log.
type entry struct {
	Seq    int64
	ID     string
	Kind   Kind
	Writer string // the bank that sent it, after sealPrefix if it is sealed
	Body   []byte // empty if it is over the limit
}

// sealPrefix marks a record that was erased, whole or of its text. Only another
// erasure replaces it.
const sealPrefix = "erased:"

func sealed(writer string) string { return sealPrefix + strings.TrimPrefix(writer, sealPrefix) }

// erased returns the entry that takes the place of e for good.
func (e entry) erased() entry { return entry{ID: e.ID, Kind: KindForgotten, Writer: sealed(e.Writer)} }

// write adds entries to a log and returns its new head, which is above to.Head.
// It is one statement, so it happens whole or not at all. The lock on the source's
// row is held until the commit, so each log commits in the order of its seqs, even
// if two machines write to it.
func (s *Server) write(ctx context.Context, to log, entries []entry) (int64, error) {
	var ids, kinds, writers, bodies []string
	for _, e := range entries {
		ids = append(ids, e.ID)
		kinds = append(kinds, string(e.Kind))
		writers = append(writers, e.Writer)
		bodies = append(bodies, s.encode(e.Body))
	}
	found, err := ask[struct{ Head int64 }](ctx, s, `
		WITH log AS (
			INSERT INTO router.sources AS s (project, source, head) VALUES ($1, $2, $3::bigint + $4::bigint)
			ON CONFLICT (project, source) DO UPDATE SET head = greatest(s.head, $3) + $4, pushed = now()
			RETURNING head
		), added AS (
			INSERT INTO router.records AS stored (project, source, id, seq, writer, kind, body)
			SELECT $1, $2, r.id, log.head - $4 + r.n, r.writer, r.kind, nullif(r.body, '')::json
			FROM log, unnest($5::text[], $6::text[], $7::text[], $8::text[])
				WITH ORDINALITY AS r (id, kind, writer, body, n)
			ON CONFLICT (project, source, id) DO UPDATE
			SET seq = excluded.seq, writer = excluded.writer, kind = excluded.kind, body = excluded.body
			WHERE NOT starts_with(stored.writer, $9) OR stored.kind != 'forgotten' AND starts_with(excluded.writer, $9)
		)
		SELECT head FROM log`, to.Project, to.Source, to.Head, len(entries), ids, kinds, writers, bodies, sealPrefix)
	if err != nil {
		return 0, failed("write to", err)
	}
	if len(found) == 0 {
		return 0, errors.New("the team bank did not take the records")
	}
	return found[0].Head, nil
}

// encode returns JSON as the database can hold it. In any encoding but UTF-8 that
// means in ASCII, with escapes for all other characters.
func (s *Server) encode(body []byte) string {
	if s.conn.PgConn().ParameterStatus("server_encoding") == "UTF8" {
		return string(body)
	}
	var ascii []byte
	for _, r := range string(body) {
		if r < utf8.RuneSelf {
			ascii = append(ascii, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return string(ascii)
}

// A query picks entries of a log.
type query struct {
	kinds     []Kind
	after     int64  // a seq
	notWriter string // a bank that need not fetch back what it sent
}

// A page is the entries that a query picks up to a seq.
type page struct {
	entries []entry
	reached int64
}

// read yields what a query picks in a log, as far as its head. It ends after an error.
func (s *Server) read(ctx context.Context, from log, q query) iter.Seq2[page, error] {
	var kinds []string
	for _, kind := range q.kinds {
		kinds = append(kinds, string(kind))
	}
	return func(yield func(page, error) bool) {
		for after := q.after; after < from.Head; {
			entries, err := ask[entry](ctx, s, `
				SELECT seq, left(id, 64), kind, left(writer, 64),
					CASE WHEN octet_length(body::text) <= $6 THEN body::text END
				FROM router.records
				WHERE project = $1 AND source = $2 AND seq > $3 AND seq <= $4 AND kind = ANY ($5::text[])
					AND ($8 = '' OR writer NOT IN ($8, $9))
				ORDER BY seq LIMIT $7`,
				from.Project, from.Source, after, from.Head, kinds, maxBody, batchSize, q.notWriter, sealed(q.notWriter))
			if err != nil {
				yield(page{}, failed("read", err))
				return
			}
			after = from.Head
			if len(entries) == batchSize {
				after = entries[batchSize-1].Seq
			}
			if !yield(page{entries: entries, reached: after}, nil) {
				return
			}
		}
	}
}
