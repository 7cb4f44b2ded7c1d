// Package pgtest starts a PostgreSQL server of a test's own, on loopback, so that
// the test may kill it.
package pgtest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/router/internal/testenv"
)

// Admin is the superuser. It needs no password; every other role needs its own.
const Admin = "admin"

// A Server is a running PostgreSQL. It ends with its test.
type Server struct {
	t    testing.TB
	bin  string
	dir  string
	port int
	user account
	cmd  *exec.Cmd
}

// Start makes a new cluster and starts it, or skips the test if it cannot.
func Start(t testing.TB) *Server {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(testenv.Need(t, "initdb", "/usr/lib/postgresql/*/bin"))
	s := &Server{t: t, bin: filepath.Dir(initdb)}
	s.check(err)
	s.dir, err = os.MkdirTemp("", "pgtest") //nolint:usetesting // the server's user could not enter t.TempDir
	s.check(err)
	t.Cleanup(func() { os.RemoveAll(s.dir) })
	s.user = serverAccount(t, s.dir)

	create := s.command("initdb", "--username", Admin, "--encoding", "UTF8", "--no-locale", "--no-sync")
	if out, err := create.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	rules := "host all " + Admin + " 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
	s.check(os.WriteFile(filepath.Join(s.dir, "data", "pg_hba.conf"), []byte(rules), 0o600))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.check(listener.Close())
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	args = append([]string{"-D", filepath.Join(s.dir, "data")}, args...)
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"LC_ALL=C"}
	cmd.SysProcAttr = s.user
	return cmd
}

// Restart starts a killed server again, and waits until it has recovered.
func (s *Server) Restart() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.check(err)
	defer log.Close()
	// A crash of the process loses nothing that fsync would have saved.
	s.cmd = s.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", "", "-c", "fsync=off")
	s.cmd.Stderr = log
	s.check(s.cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := pgx.Connect(s.t.Context(), s.URL(Admin, "", "postgres")); err == nil {
			s.check(conn.Close(s.t.Context()))
			return
		}
	}
	out, _ := os.ReadFile(log.Name())
	s.t.Fatalf("PostgreSQL did not start:\n%s", out)
}

// Kill ends the server and its sessions at once, as a crash would: there is no
// checkpoint, and the next start recovers from the write-ahead log.
func (s *Server) Kill() {
	if s.cmd != nil && s.cmd.Process != nil {
		_ = s.cmd.Process.Signal(crash) // it may have ended already
		_ = s.cmd.Wait()
	}
	s.cmd = nil
}

// URL returns the connection string of a role.
func (s *Server) URL(role, password, database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable&passfile=%s",
		role, password, s.port, database, os.DevNull)
}

// Connect opens a superuser's session, which ends with t.
func (s *Server) Connect(t testing.TB, database string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), s.URL(Admin, "", database))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}
