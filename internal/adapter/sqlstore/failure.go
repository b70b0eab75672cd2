package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"leaderboard/internal/app/store"
)

// unreachable marks a driver's error as store.ErrUnreachable, and also as
// store.ErrStatementFailed unless the connection is to blame.
func unreachable(err error) error {
	switch {
	case err == nil || errors.Is(err, store.ErrUnreachable):
		return err
	case connectionFailed(err):
		return fmt.Errorf("%w: %w", store.ErrUnreachable, err)
	}
	return fmt.Errorf("%w: %w", store.ErrStatementFailed, err)
}

// connectionErrors say that a connection or transaction ended before the answer.
var connectionErrors = []error{
	context.Canceled, context.DeadlineExceeded, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone,
	io.EOF, io.ErrUnexpectedEOF, pgconn.ErrConnClosed,
}

func connectionFailed(err error) bool {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	// Class 08 is a broken connection, and 57P a server that is stopping or starting.
	state := sqlState(err)
	return connecting || network || strings.HasPrefix(state, "08") || strings.HasPrefix(state, "57P") ||
		slices.ContainsFunc(connectionErrors, func(known error) bool { return errors.Is(err, known) })
}
