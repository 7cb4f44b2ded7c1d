package teamsync

import (
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

//go:embed schema.sql
var schema string

// format is the version of schema.sql.
const format = 1

// A Server is one connection to a team bank.
type Server struct {
	conn    *pgx.Conn
	queries int
}

// Grants is what the owner runs for each member, whose role is "member" here. One who only
// receives needs just the first two.
const Grants = `GRANT USAGE ON SCHEMA router TO member;
GRANT SELECT ON ALL TABLES IN SCHEMA router TO member;
GRANT INSERT, UPDATE ON router.sources, router.records TO member;`

// Close ends the connection.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return s.conn.Close(ctx)
}

// ask runs one statement, and returns each row as the fields of a T, in order.
func ask[T any](ctx context.Context, s *Server, stmt string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	s.queries++
	rows, err := s.conn.Query(ctx, stmt, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// An identity says which team bank this is, and who is connected to it.
type identity struct {
	Team   string
	Format int
	Role   string
}

func (s *Server) identify(ctx context.Context) (identity, error) {
	found, err := ask[identity](ctx, s, "SELECT id::text, format, current_user::text FROM router.team LIMIT 1")
	switch {
	case err != nil:
		return identity{}, failed("read", err)
	case len(found) == 0:
		return identity{}, errors.New("the team bank is damaged: router.team is empty")
	case found[0].Format != format:
		return identity{}, fmt.Errorf("the team bank has format %d and this router knows format %d: upgrade it", found[0].Format, format)
	}
	return found[0], nil
}

// Setup makes the team bank's tables, unless they are there, and reports whether
// it did. The role that makes them owns them.
func (s *Server) Setup(ctx context.Context) (created bool, err error) {
	if _, err := s.identify(ctx); !errors.Is(err, errNoSchema) {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	// The statements are one transaction. Of two that race, one fails and finds
	// the work done.
	if _, err := s.conn.PgConn().Exec(ctx, schema).ReadAll(); err != nil {
		if _, again := s.identify(ctx); again != nil {
			return false, failed("set up", err)
		}
		return false, nil
	}
	return true, nil
}

// maxSources is the most sources of one project that are read.
const maxSources = 10_000

// heads returns the last seq of each source of a project. A source whose name
// this router could not have written is left out.
func (s *Server) heads(ctx context.Context, project string) (map[string]int64, error) {
	found, err := ask[struct {
		Source string
		Head   int64
	}](ctx, s, "SELECT source, head FROM router.sources WHERE project = $1 AND length(source) <= $2 ORDER BY pushed DESC LIMIT $3",
		project, maxName, maxSources)
	heads := make(map[string]int64, len(found))
	for _, row := range found {
		if checkName("source", row.Source) == nil {
			heads[row.Source] = row.Head
		}
	}
	return heads, failed("read", err)
}

// push adds records to the link's log and returns its new head, which is above
// any that the link has seen. It is one statement, so it happens whole or not at
// all. The lock on the source's row is held until the commit, so each log commits
// in the order of its seqs, even if two machines write to it.
func (s *Server) push(ctx context.Context, l *link, records []Record) (int64, error) {
	ids, kinds, bodies := make([]string, len(records)), make([]string, len(records)), make([]string, len(records))
	for i, r := range records {
		ids[i], kinds[i], bodies[i] = r.ID, string(r.Kind), string(r.Body)
	}
	found, err := ask[struct{ Head int64 }](ctx, s, `
		WITH log AS (
			INSERT INTO router.sources AS s (project, source, head) VALUES ($1, $2, $3::bigint + $4::bigint)
			ON CONFLICT (project, source) DO UPDATE SET head = greatest(s.head, $3) + $4, pushed = now()
			RETURNING head
		), added AS (
			INSERT INTO router.records (project, source, id, seq, writer, kind, body)
			SELECT $1, $2, r.id, log.head - $4 + r.n, $8, r.kind, nullif(r.body, '')::json
			FROM log, unnest($5::text[], $6::text[], $7::text[]) WITH ORDINALITY AS r (id, kind, body, n)
			ON CONFLICT (project, source, id) DO UPDATE
			SET seq = excluded.seq, writer = excluded.writer, kind = excluded.kind, body = excluded.body
		)
		SELECT head FROM log`, l.Project, l.Source, l.Head, len(records), ids, kinds, bodies, l.Writer)
	if err != nil {
		return 0, failed("write to", err)
	}
	if len(found) == 0 {
		return 0, errors.New("the team bank did not take the records")
	}
	return found[0].Head, nil
}

// An entry is a record at its place in a source's log.
type entry struct {
	Seq  int64
	ID   string
	Kind Kind
	Body []byte // empty if it is over the limit
}

// page returns the next entries in (after, upTo] that are of a kind or forgotten,
// and that another bank wrote.
func (s *Server) page(ctx context.Context, l *link, source string, kind Kind, after, upTo int64) ([]entry, error) {
	entries, err := ask[entry](ctx, s, `
		SELECT seq, left(id, 64), kind, CASE WHEN octet_length(body::text) <= $6 THEN convert_to(body::text, 'UTF8') END
		FROM router.records
		WHERE project = $1 AND source = $2 AND seq > $3 AND seq <= $4 AND kind IN ($5, 'forgotten') AND writer != $8
		ORDER BY seq LIMIT $7`, l.Project, source, after, upTo, string(kind), maxBody, batchSize, l.Writer)
	return entries, failed("read", err)
}
