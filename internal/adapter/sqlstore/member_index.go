package sqlstore

import (
	"context"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// IndexBuckets implements store.MemberIndex.
func (db *DB) IndexBuckets(ctx context.Context, numbers []int64) ([]store.IndexBucket, error) {
	return all(ctx, db.session(), func(b *store.IndexBucket) []any {
		return []any{&b.Number, &b.First, &b.End.Position, &b.End.Stamp, &b.Data}
	}, `SELECT bucket, first_position, last_position, stamp, body FROM member_index
		WHERE bucket `+db.dialect.listed("bigint")+` ORDER BY first_position`, list(numbers))
}

// ReplaceSegments implements store.MemberIndex.
func (db *DB) ReplaceSegments(ctx context.Context, from event.Position, buckets []store.IndexBucket) error {
	rows := bulk{table: "member_index", count: len(buckets)}
	rows.numbers("bucket", func(i int) int64 { return buckets[i].Number })
	rows.numbers("first_position", func(i int) int64 { return int64(buckets[i].First) })
	rows.numbers("last_position", func(i int) int64 { return int64(buckets[i].End.Position) })
	rows.numbers("stamp", func(i int) int64 { return buckets[i].End.Stamp })
	rows.blobs("body", func(i int) []byte { return []byte(buckets[i].Data) })
	return db.transact(ctx, func(s session, _ func() error) error {
		if err := s.exec(ctx, `DELETE FROM member_index WHERE first_position >= $1`, int64(from)); err != nil {
			return err
		}
		return s.insert(ctx, rows)
	})
}
