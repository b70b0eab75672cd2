package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// A bareLog is the floor for batches: a table in the service's database that
// takes durable appends, without duplicates, over one connection.
type bareLog struct {
	db    *pgx.Conn
	order string
	rows  uint64
}

func (l *bareLog) append(ctx context.Context) error {
	positions, ids := make([]int64, batchSize), make([]string, batchSize)
	for i := range batchSize {
		l.rows++
		positions[i], ids[i] = int64(l.rows), string(appendEventID(nil, l.rows, l.order))
	}
	tag, err := l.db.Exec(ctx, `INSERT INTO bare_log
		SELECT position, id, $3 FROM unnest($1::bigint[], $2::text[]) AS batch (position, id)
		ON CONFLICT (id) DO NOTHING`, positions, ids, make([]byte, 40))
	if err == nil && tag.RowsAffected() != batchSize {
		return wrongReply(tag.String())
	}
	return err
}

// bareAppendLoad starts each turn with at least as many rows as the service has events.
func (s *bench) bareAppendLoad(ctx context.Context) (*load, error) {
	if s.appendLog == nil {
		db, err := pgx.Connect(ctx, s.DatabaseURL)
		if err != nil {
			return nil, err
		}
		s.OnClose(func() error { return db.Close(context.Background()) })
		const table = `CREATE TABLE bare_log (position bigint PRIMARY KEY, id text COLLATE "C" UNIQUE, body bytea)`
		if _, err := db.Exec(ctx, table); err != nil {
			return nil, err
		}
		s.appendLog = &bareLog{db: db, order: s.IDs}
	}
	catchUp := func() (err error) {
		for err == nil && s.appendLog.rows < s.community.events.Load() {
			err = s.appendLog.append(ctx)
		}
		return err
	}
	open := func(context.Context) (call, finish func() error, err error) {
		return func() error { return s.appendLog.append(ctx) }, func() error { return nil }, catchUp()
	}
	return &load{name: "bare append", workers: 1, units: batchSize, open: open}, errors.Join(catchUp(), s.vacuum(ctx))
}
