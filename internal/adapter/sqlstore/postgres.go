package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"leaderboard/internal/app/store"
)

// writeLock is the advisory lock's key.
const writeLock = "1818583396"

// OpenPostgres prepares a pool of up to size connections. It does not connect.
func OpenPostgres(url string, size int) (*DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's message may repeat the password.
		return nil, errors.New("the database URL is not one that Postgres accepts")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return &DB{reads: pool, writes: pool, dialect: postgres{}, folder: "postgres"}, nil
}

// Refused reports whether the server answered and turned the client away, as for
// a wrong password or database name. Trying again will not help.
func Refused(err error) bool {
	code := sqlState(err)
	return strings.HasPrefix(code, "28") || code == "3D000"
}

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

type postgres struct{}

func (postgres) migrator() (goose.Dialect, []goose.ProviderOption, error) {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	return goose.DialectPostgres, []goose.ProviderOption{goose.WithSessionLocker(locker)}, err
}

// lock takes the advisory lock, and guards against a holder that has stalled. The
// server ends one that is idle between statements. Its timeout misses one that
// stops halfway through sending a statement, so a waiter terminates that one.
// Sequential scans are off because a look-up by id keeps the plan that it got
// while the table was small.
func (postgres) lock(ctx context.Context, tx *sql.Tx, pool *sql.DB) error {
	evict := time.AfterFunc(12*time.Second, func() {
		_, _ = pool.ExecContext(ctx, `SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'advisory' AND objid = `+writeLock+` AND granted AND datname = current_database()
			AND wait_event_type = 'Client' AND state_change < now() - interval '10 seconds'`)
	})
	defer evict.Stop()
	_, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10s';
		SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SELECT pg_advisory_xact_lock(`+writeLock+`)`)
	return err
}

// unnested is the statement that inserts rows from arrays, which it adds to args.
func unnested(rows bulk, args []any) (string, []any) {
	var names, selected, arrays []string
	for i := range rows.columns {
		c, kind := &rows.columns[i], "bytea"
		switch {
		case c.numbers != nil:
			args, kind = append(args, c.numbers), "bigint"
		case c.texts != nil:
			args, kind = append(args, c.texts), "text"
		default:
			args = append(args, c.blobs)
		}
		value := c.orNull("given." + c.name)
		if c.cast != "" {
			value += "::" + c.cast
		}
		names, selected, arrays = append(names, c.name), append(selected, value), append(arrays, fmt.Sprintf("unnest($%d::%s[]) AS %s", len(args), kind, c.name))
	}
	return "INSERT INTO " + rows.table + " (" + strings.Join(names, ", ") + ") SELECT " + strings.Join(selected, ", ") +
		" FROM (SELECT " + strings.Join(arrays, ", ") + ") AS given ", args
}

func (postgres) insert(ctx context.Context, s session, rows bulk) error {
	statement, args := unnested(rows, nil)
	return s.exec(ctx, statement+rows.onConflict, args...)
}

// tryAppend is one statement, and so one round trip. Its snapshot is taken before
// its lock; a commit in between is caught by the log's primary key.
func (postgres) tryAppend(ctx context.Context, db *DB, stamp int64, chunks, index bulk) error {
	addChunks, args := unnested(chunks, []any{stamp})
	addIndex, args := unnested(index, args)
	appended, err := db.session().changed(ctx, `WITH guard AS (SELECT pg_try_advisory_xact_lock(`+writeLock+`) AND (`+lastStamp+`) = $1 AS passed),
		indexed AS (`+addIndex+`WHERE (SELECT passed FROM guard)) `+addChunks+`WHERE (SELECT passed FROM guard)`, args...)
	if err == nil && !appended {
		return store.ErrContended
	}
	return err
}

func (postgres) listed(sqlType string) string {
	return "= ANY(ARRAY(SELECT json_array_elements_text($1::text::json)::" + sqlType + "))"
}

func (postgres) clock() string { return "(extract(epoch FROM clock_timestamp()) * 1000)::bigint" }
