package sqlstore

import (
	"context"
	"database/sql/driver"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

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
	hooks, keepOpen := new(poolHooks), config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, refusal *pgconn.PgError) bool {
		if refusal.Code == readOnlyTransaction {
			hooks.retireAll()
		}
		if refusal.SeverityUnlocalized == "FATAL" {
			hooks.lostAt.Store(new(time.Now()))
		}
		return keepOpen(conn, refusal)
	}
	pool := stdlib.OpenDB(*config,
		stdlib.OptionBeforeConnect(hooks.beforeConnect), stdlib.OptionAfterConnect(hooks.afterConnect),
		stdlib.OptionShouldPing(hooks.shouldPing), stdlib.OptionResetSession(hooks.beforeReuse))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return &DB{reads: pool, writes: pool, dialect: postgres{}, folder: "postgres"}, nil
}

const (
	// retireEvery keeps a database that stays read-only from a flood of new connections.
	retireEvery = 250 * time.Millisecond
	openedAtKey = "openedAt"
)

// poolHooks fit a pool's connections to whatever its address leads to. They return
// driver.ErrBadConn to have the pool use another connection.
type poolHooks struct {
	// behindPooler is set once the address is found to be a pooler's, such as PgBouncer's.
	behindPooler atomic.Bool
	// Connections opened before retiredAt are not used again.
	retiredAt atomic.Pointer[time.Time]
	// lostAt is when the server was last found to have ended a connection.
	lostAt atomic.Pointer[time.Time]
}

// beforeConnect turns off named prepared statements behind a pooler, which may give
// each transaction another session. Elsewhere they stay on: without them each
// statement is planned afresh, which doubles the time of a small append.
func (h *poolHooks) beforeConnect(_ context.Context, config *pgx.ConnConfig) error {
	if h.behindPooler.Load() && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return nil
}

// afterConnect knows a pooler by the process id that it makes up for its client.
func (h *poolHooks) afterConnect(ctx context.Context, conn *pgx.Conn) error {
	conn.PgConn().CustomData()[openedAtKey] = time.Now()
	if conn.Config().DefaultQueryExecMode != pgx.QueryExecModeCacheStatement {
		return nil
	}
	var pid uint32
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid)
	if err == nil && pid != conn.PgConn().PID() {
		h.behindPooler.Store(true)
		return driver.ErrBadConn
	}
	return err
}

// retireAll follows a write that was refused as read-only. A session stays on its
// standby, or stays read-only, after the address has gone back to a primary.
func (h *poolHooks) retireAll() {
	if last := h.retiredAt.Load(); last == nil || time.Since(*last) >= retireEvery {
		h.retiredAt.Store(new(time.Now()))
	}
}

// shouldPing checks a connection that has been idle for a second, or since another was
// lost. A server tends to end them all at once, and each would otherwise fail a request.
func (h *poolHooks) shouldPing(_ context.Context, conn stdlib.ShouldPingParams) bool {
	lostAt := h.lostAt.Load()
	return conn.IdleDuration > time.Second || lostAt != nil && conn.IdleDuration >= time.Since(*lostAt)
}

func (h *poolHooks) beforeReuse(_ context.Context, conn *pgx.Conn) error {
	openedAt, _ := conn.PgConn().CustomData()[openedAtKey].(time.Time)
	if retiredAt := h.retiredAt.Load(); retiredAt != nil && openedAt.Before(*retiredAt) {
		return driver.ErrBadConn
	}
	return nil
}
