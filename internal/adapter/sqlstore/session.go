package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/klauspost/compress/zstd"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// querier is a pool or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// session runs statements, inside one transaction or outside any.
type session struct {
	reads, writes querier
	dialect       dialect
	// patience bounds each statement, so that a database that has stopped
	// answering gives an error and not a hang.
	patience time.Duration
}

const (
	// usualPatience outlasts the wait for a stalled holder of the lock.
	usualPatience = 15 * time.Second
	bulkPatience  = 10 * time.Minute
)

// forBytes allows for the time that a statement's data takes to travel.
func (s session) forBytes(size int) session {
	s.patience += time.Duration(size>>20) * 200 * time.Millisecond
	return s
}

// patiently is for a read whose size is not known beforehand.
func (s session) patiently() session {
	s.patience = bulkPatience
	return s
}

func (s session) tables() store.Tables {
	return store.Tables{
		Log: eventLog{s}, Checkpoints: checkpoints{s}, Config: configs{s}, Accounts: accounts{s}, Rankings: rankings{s},
		Outbox: outbox{s}, Audit: audit{s}, Rejected: rejected{s}, Cursors: cursors{s}, Leases: leases{s}, Chains: chains{s},
	}
}

func (s session) exec(ctx context.Context, query string, args ...any) error {
	_, err := s.changed(ctx, query, args...)
	return err
}

// changed reports whether a statement changed any row.
func (s session) changed(ctx context.Context, query string, args ...any) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	result, err := s.writes.ExecContext(ctx, query, args...)
	if err != nil {
		return false, unreachable(err)
	}
	rows, err := result.RowsAffected()
	return rows > 0, unreachable(err)
}

func (s session) insert(ctx context.Context, rows bulk) error {
	if rows.count == 0 {
		return nil
	}
	return unreachable(s.dialect.insert(ctx, s.forBytes(rows.count*256), rows))
}

// all returns a query's rows; fields says where in a T each column goes.
func all[T any](ctx context.Context, s session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	rows, err := s.reads.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unreachable(err)
	}
	defer rows.Close()
	found := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
		found = append(found, row)
	}
	return found, unreachable(rows.Err())
}

// first returns the first of rows, if there is one.
func first[T any](rows []T, err error) (row T, found bool, _ error) {
	if len(rows) == 0 {
		return row, false, err
	}
	return rows[0], true, err
}

// scalar returns a query's one value, or zero when it gives no row.
func scalar[T int | int64 | string](ctx context.Context, s session, query string, args ...any) (T, error) {
	value, _, err := first(all(ctx, s, func(value *T) []any { return []any{value} }, query, args...))
	return value, err
}

// list is values as a JSON array, the parameter for dialect.listed.
func list[T ~string | int64](values []T) string {
	encoded, _ := json.Marshal(append([]T{}, values...)) // cannot fail
	return string(encoded)
}

// bulk is rows to insert, given column by column.
type bulk struct {
	table   string
	count   int
	columns []column
	// onConflict is the clause that ends the statement, if any.
	onConflict string
}

// column holds its values in whichever of the slices is not nil.
type column struct {
	name    string
	numbers []int64
	texts   []string
	blobs   [][]byte
	// cast is the Postgres type of a column that is given as text and is not.
	cast string
	// nullable stores 0 or the empty string as NULL.
	nullable bool
}

func values[T int64 | string | []byte](count int, at func(i int) T) []T {
	made := make([]T, count)
	for i := range made {
		made[i] = at(i)
	}
	return made
}

func (b *bulk) numbers(name string, at func(i int) int64) *column {
	return b.add(column{name: name, numbers: values(b.count, at)})
}

func (b *bulk) texts(name string, at func(i int) string) *column {
	return b.add(column{name: name, texts: values(b.count, at)})
}

func (b *bulk) blobs(name string, at func(i int) []byte) {
	b.add(column{name: name, blobs: values(b.count, func(i int) []byte {
		if blob := at(i); blob != nil {
			return blob
		}
		return []byte{} // nil would be NULL
	})})
}

func (b *bulk) add(c column) *column {
	b.columns = append(b.columns, c)
	return &b.columns[len(b.columns)-1]
}

// orNull wraps the SQL for one of c's values.
func (c *column) orNull(value string) string {
	switch {
	case !c.nullable:
		return value
	case c.numbers != nil:
		return "NULLIF(" + value + ", 0)"
	}
	return "NULLIF(" + value + ", '')"
}

// timeText is how a time is passed. It sorts as it should where it stays text.
func timeText(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// parsed scans a column through its text.
type parsed func(text string) error

func (p parsed) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	return p(text.String)
}

func timeInto(t *time.Time) parsed {
	return func(text string) error {
		at, err := time.Parse(time.RFC3339, text)
		*t = at.UTC()
		return err
	}
}

func amountInto(a *event.Amount) parsed {
	return func(text string) (err error) {
		*a, err = event.ParseAmount(text)
		return err
	}
}

// bits stores a hash in a signed column.
type bits uint64

func (b bits) Value() (driver.Value, error) { return int64(b), nil }

func (b *bits) Scan(value any) error {
	var signed sql.NullInt64
	err := signed.Scan(value)
	*b = bits(signed.Int64)
	return err
}

// A zstd frame carries a checksum, so damage shows when it is read.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	decompressor, _ = zstd.NewReader(nil)
)

func compress(data []byte) []byte { return compressor.EncodeAll(data, nil) }

func decompress(data []byte) ([]byte, error) {
	data, err := decompressor.DecodeAll(data, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", pack.ErrDamaged, err)
	}
	return data, nil
}
