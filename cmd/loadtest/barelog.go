package main

import (
	"context"
	"errors"
)

// bareAppendLoad is the floor for batches: a table in the service's database that
// takes durable appends, without duplicates, over one connection. It starts each
// turn with at least as many rows as the service has events.
func (s *bench) bareAppendLoad(ctx context.Context) (*load, error) {
	catchUp := func() (err error) {
		for err == nil && s.bareLogRows < s.community.events.Load() {
			err = s.appendBare(ctx)
		}
		return err
	}
	open := func(context.Context) (call, finish func() error, err error) {
		return func() error { return s.appendBare(ctx) }, func() error { return nil }, catchUp()
	}
	_, err := s.db.Exec(ctx, `CREATE TABLE IF NOT EXISTS bare_log (position bigint PRIMARY KEY, id text COLLATE "C" UNIQUE, body bytea)`)
	return &load{name: "bare append", workers: 1, units: batchSize, open: open}, errors.Join(err, catchUp(), s.vacuum(ctx))
}

func (s *bench) appendBare(ctx context.Context) error {
	positions, ids := make([]int64, batchSize), make([]string, batchSize)
	for i := range batchSize {
		s.bareLogRows++
		positions[i], ids[i] = int64(s.bareLogRows), string(appendEventID(nil, s.bareLogRows, s.IDs))
	}
	tag, err := s.db.Exec(ctx, `INSERT INTO bare_log
		SELECT position, id, $3 FROM unnest($1::bigint[], $2::text[]) AS batch (position, id)
		ON CONFLICT (id) DO NOTHING`, positions, ids, make([]byte, 40))
	if err == nil && tag.RowsAffected() != batchSize {
		return wrongReply(tag.String())
	}
	return err
}
