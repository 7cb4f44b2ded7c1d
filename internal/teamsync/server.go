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
		return identity{}, fmt.Errorf("the team bank has format %d and this router knows format %d: upgrade it",
			found[0].Format, format)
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
