package teamsync

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/router/internal/textio"
)

// EnvURL is the variable that holds the connection string.
const EnvURL = "ROUTER_TEAM_URL"

// How long the server may take to connect, and to answer one statement.
const (
	connectTimeout   = 10 * time.Second
	statementTimeout = time.Minute
)

// Connect opens the team bank that the environment names: by [EnvURL], or by
// PostgreSQL's own variables and files. If it names none, no default is tried.
// No error from this package quotes the connection string.
func Connect(ctx context.Context, getenv func(string) string) (*Server, error) {
	if cmp.Or(getenv(EnvURL), getenv("PGSERVICE"), getenv("PGHOST")) == "" {
		return nil, fmt.Errorf("no team bank is named: set %s, PGSERVICE or PGHOST", EnvURL)
	}
	config, err := pgx.ParseConfig(getenv(EnvURL))
	if err != nil {
		return nil, fmt.Errorf("the connection settings cannot be read: "+
			"check %s, the PG variables and the files that they name", EnvURL)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	// One round trip for each statement, and nothing prepared for a pooler to lose.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the team bank: %w", connectCause(err))
	}
	return &Server{conn: conn}, nil
}

// connectCause keeps the cause of a failure to connect, and drops the account of
// it, which is made of pieces of the connection string.
func connectCause(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return cmp.Or(serverFault(refusal.Code), fmt.Errorf("the server refused with SQLSTATE %.5q", refusal.Code))
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the host name was not found")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate could not be verified")
	}
	for _, cause := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, cause) {
			return cause
		}
	}
	return errors.New("no session could be agreed: check the address and sslmode")
}

// errNoSchema is the answer of a database that is not yet a team bank.
var errNoSchema = errors.New("the database has no team bank: its owner makes one with `router sync setup`")

// errNoGrant is the answer to a role that may not do what it tried.
var errNoGrant = errors.New("the role lacks a grant: `router sync setup --help` lists them")

// serverFault words the errors that a user can act on, by SQLSTATE.
func serverFault(code string) error {
	switch code {
	case "28000", "28P01":
		return errors.New("the role or its password was refused")
	case "3D000":
		return errors.New("the database does not exist")
	case "3F000", "42P01":
		return errNoSchema
	case "42501":
		return errNoGrant
	case "53300":
		return errors.New("the server has no connection to spare")
	case "57P03":
		return errors.New("the server is starting or stopping")
	}
	return nil
}

// failed words the failure of a statement, if it did fail.
func failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = cmp.Or(serverFault(fault.Code), errors.New(textio.OneLine(fault.Message)))
	} else if fault, ok := errors.AsType[*net.OpError](err); ok {
		err = fault.Err // without the addresses
	}
	return fmt.Errorf("%s the team bank: %w", doing, err)
}
