package localserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a throwaway Postgres server.
type Postgres struct {
	*Process
	addr     string
	password string
}

// StartPostgres starts an empty server with stock settings, changed by any
// given as "name=value". The caller must Close it. The error is a
// *MissingError when Postgres is not installed.
func StartPostgres(ctx context.Context, settings ...string) (*Postgres, error) {
	return startPostgres(ctx, rand.Text(), settings, (*Postgres).initialize)
}

// StartStandby starts a copy of the server that follows it and can be read. The
// caller must Close it.
func (pg *Postgres) StartStandby(ctx context.Context) (*Postgres, error) {
	return startPostgres(ctx, pg.password, []string{"fsync=off", "wal_retrieve_retry_interval=50ms"}, func(standby *Postgres) error {
		return standby.runTool("pg_basebackup", "--pgdata=data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--dbname="+pg.url("postgres"))
	})
}

// Promote makes a standby take writes.
func (pg *Postgres) Promote(ctx context.Context) error { return pg.exec(ctx, "SELECT pg_promote()") }

// Addr is the server's HOST:PORT.
func (pg *Postgres) Addr() string { return pg.addr }

// startPostgres has makeData fill the folder "data".
func startPostgres(ctx context.Context, password string, settings []string, makeData func(*Postgres) error) (*Postgres, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	owner, err := unprivilegedUser()
	if err != nil {
		return nil, err
	}
	args := []string{"-D", "data", "-h", addr.IP.String(), "-p", strconv.Itoa(addr.Port), "-k", ""}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	pg := &Postgres{addr: addr.String(), password: password}
	pg.Process, err = NewProcess(Spec{
		Path: "postgres", Args: args, Env: []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")},
		Ready: func(ctx context.Context) error { return pg.exec(ctx, "SELECT 1") },
		// SIGQUIT skips the checkpoint, so the next start recovers as after a
		// crash; unlike SIGKILL it also ends the backends and frees shared memory.
		user: owner, stop: syscall.SIGINT, abort: syscall.SIGQUIT,
	})
	if err != nil {
		return nil, err
	}
	err = pg.writeFile("password", password)
	if err == nil {
		err = makeData(pg)
	}
	if err == nil {
		err = pg.Start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, pg.Close())
	}
	return pg, nil
}

func (pg *Postgres) initialize() error {
	return pg.runTool("initdb", "--pgdata=data", "--username=postgres", "--auth=password",
		"--pwfile=password", "--encoding=UTF8", "--no-locale", "--no-sync")
}

// unprivilegedUser names the user to run as, because Postgres refuses root.
// It is nil when the current user will do.
func unprivilegedUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	credential := new(syscall.Credential)
	_, err = fmt.Sscan(nobody.Uid+" "+nobody.Gid, &credential.Uid, &credential.Gid)
	return credential, err
}

// CreateDatabase makes an empty database and returns its URL. It is safe for
// concurrent use.
func (pg *Postgres) CreateDatabase(ctx context.Context) (string, error) {
	name := "db_" + strings.ToLower(rand.Text())
	return pg.url(name), pg.exec(ctx, "CREATE DATABASE "+name)
}

// DropDatabase removes a database that CreateDatabase made, and ends its
// sessions. It is safe for concurrent use.
func (pg *Postgres) DropDatabase(ctx context.Context, url string) error {
	return pg.exec(ctx, "DROP DATABASE "+databaseName(url)+" WITH (FORCE)")
}

// Backup copies a database that is in use into a new one, with pg_dump and
// pg_restore, and returns the copy's URL.
func (pg *Postgres) Backup(ctx context.Context, url string) (string, error) {
	backup, err := pg.CreateDatabase(ctx)
	if err == nil {
		err = pg.runTool("pg_dump", "--format=custom", "--compress=0", "--no-sync", "--file=backup", url)
	}
	if err != nil {
		return "", err
	}
	return backup, pg.runTool("pg_restore", "--single-transaction", "--dbname="+backup, "backup")
}

// Swap ends the sessions of two databases and has each take the other's URL.
func (pg *Postgres) Swap(ctx context.Context, first, second string) error {
	named := strings.NewReplacer("$a", databaseName(first), "$b", databaseName(second)).Replace
	return pg.exec(ctx,
		named(`ALTER DATABASE $a ALLOW_CONNECTIONS false; ALTER DATABASE $b ALLOW_CONNECTIONS false`),
		named(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname IN ('$a', '$b')`),
		named(`ALTER DATABASE $a RENAME TO swapping; ALTER DATABASE $b RENAME TO $a; ALTER DATABASE swapping RENAME TO $b`),
		named(`ALTER DATABASE $a ALLOW_CONNECTIONS true; ALTER DATABASE $b ALLOW_CONNECTIONS true`))
}

func (pg *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://postgres:%s@%s/%s?sslmode=disable", pg.password, pg.addr, database)
}

// databaseName reads a URL that CreateDatabase made, whose name needs no quoting.
func databaseName(url string) string {
	withoutQuery, _, _ := strings.Cut(url, "?")
	return path.Base(withoutQuery)
}

func (pg *Postgres) exec(ctx context.Context, statements ...string) error {
	return Exec(ctx, pg.url("postgres"), statements...)
}

// Exec runs statements one by one on a new connection, until one fails.
func Exec(ctx context.Context, url string, statements ...string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
