package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

type rankings struct{ session }

const (
	recordColumns = `leaderboard_type, period_key, start_at, end_at, opens_at, status, revision, outdated,
		board_version, log_position, checked_position, total_count, fingerprint, unranked_fingerprint, looks, digest, calculated_at,
		prizes, prize_total, outdated_causes, previous_position`
	ofPeriod = ` WHERE leaderboard_type = $1 AND period_key = $2`
)

func recordFields(r *ranking.Record) []any {
	slug := parsed(func(text string) error { r.Board = board.SlugOf(text); return nil })
	return []any{
		slug, &r.Period.Key, &r.Period.Start, &r.Period.End, &r.Period.Opens, &r.Status, &r.Revision, &r.Outdated,
		&r.Version, &r.Position, &r.Checked, &r.Count, (*bits)(&r.Fingerprint), (*bits)(&r.DetailsFingerprint), (*bits)(&r.ProfileHash), &r.Digest, timeInto(&r.CalculatedAt),
		prizesInto(&r.Prizes), &r.PrizeTotal, &r.Causes, &r.PreviousPosition,
	}
}

func (s rankings) Newest(ctx context.Context) ([]ranking.Record, error) {
	return all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods WHERE status = 'OPEN'
		OR (leaderboard_type, end_at) IN (SELECT leaderboard_type, max(end_at) FROM leaderboard_periods GROUP BY leaderboard_type)
		OR (leaderboard_type, end_at) IN (SELECT leaderboard_type, max(end_at) FROM leaderboard_periods WHERE status = 'FINALIZED' GROUP BY leaderboard_type)`)
}

func (s rankings) Records(ctx context.Context, slug board.Slug, offset, limit int) ([]ranking.Record, error) {
	return all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods
		WHERE leaderboard_type = $1 ORDER BY end_at DESC, period_key LIMIT $2 OFFSET $3`, slug.Type(), limit, offset)
}

func (s rankings) RecordsAfter(ctx context.Context, slug board.Slug, last board.Period, limit int) ([]ranking.Record, error) {
	return all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods
		WHERE leaderboard_type = $1 AND (end_at < $2 OR end_at = $2 AND period_key > $3)
		ORDER BY end_at DESC, period_key LIMIT $4`, slug.Type(), last.End, last.Key, limit)
}

func (s rankings) RecordsEndingAfter(ctx context.Context, slug board.Slug, after event.Instant) ([]ranking.Record, error) {
	return all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods
		WHERE leaderboard_type = $1 AND end_at > $2 ORDER BY end_at DESC, period_key`, slug.Type(), after)
}

func (s rankings) Record(ctx context.Context, slug board.Slug, key string) (ranking.Record, bool, error) {
	return first(all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods`+ofPeriod, slug.Type(), key))
}

func (s rankings) Find(ctx context.Context, record ranking.Record, members *member.Directory) (*ranking.LeaderboardRanking, error) {
	revision, found, err := s.Revision(ctx, record.Board, record.Period.Key, record.Revision)
	if err != nil || !found {
		return nil, cmp.Or(err, pack.ErrDamaged)
	}
	return revision.Decode(record, members)
}

func (s rankings) Save(ctx context.Context, r *ranking.LeaderboardRanking) error {
	record := r.Stored.Record
	present, _, err := s.Record(ctx, record.Board, record.Period.Key)
	_, exists, digestErr := s.publishedDigest(ctx, record)
	if err := cmp.Or(err, digestErr); err != nil {
		return err
	}
	if exists || !present.MayBecome(record) || present.Status == board.Finalized && present.Revision == record.Revision {
		return refuseFinal(record)
	}
	return s.write(ctx, &r.Stored)
}

func (s rankings) Repair(ctx context.Context, r *ranking.LeaderboardRanking) error {
	record := r.Stored.Record
	present, _, err := s.Record(ctx, record.Board, record.Period.Key)
	published, _, digestErr := s.publishedDigest(ctx, record)
	if err := cmp.Or(err, digestErr); err != nil {
		return err
	}
	if record.Revision < present.Revision && record.Revision > 0 && record.Digest == published {
		return s.saveRevision(ctx, record, r.Stored.Revision)
	}
	// Either copy of the digest may be the damaged part.
	asPublished := record.Status == board.Finalized && record.Revision == present.Revision && (record.Digest == present.Digest || record.Digest == published)
	if present.Status == board.Finalized && !asPublished {
		return refuseFinal(record)
	}
	return s.write(ctx, &r.Stored)
}

// publishedDigest returns the digest that is stored with a record's revision. A
// draft has none.
func (s rankings) publishedDigest(ctx context.Context, r ranking.Record) (digest string, found bool, err error) {
	if r.Revision == 0 {
		return "", false, nil
	}
	return first(all(ctx, s.session, func(digest *string) []any { return []any{digest} },
		`SELECT digest FROM leaderboard_revisions`+ofPeriod+` AND revision = $3`, r.Board.Type(), r.Period.Key, r.Revision))
}

func refuseFinal(r ranking.Record) error {
	return fmt.Errorf("%s %s: %w", r.Board, r.Period.Key, ranking.ErrFinal)
}

func (s rankings) SaveOpen(ctx context.Context, periods []*ranking.Stored) (saved []*ranking.Stored, err error) {
	if len(periods) == 0 {
		return nil, nil
	}
	which, args := ofPeriods(recordsOf(periods))
	final, err := all(ctx, s.session, recordFields, `SELECT `+recordColumns+` FROM leaderboard_periods`+which+` AND status = 'FINALIZED'`, args...)
	if err != nil {
		return nil, err
	}
	saved = slices.DeleteFunc(slices.Clone(periods), func(open *ranking.Stored) bool {
		return slices.ContainsFunc(final, func(r ranking.Record) bool {
			return r.Board == open.Record.Board && r.Period.Key == open.Record.Period.Key
		})
	})
	if len(saved) == 0 {
		return nil, nil
	}
	return saved, s.writeTops(ctx, saved...)
}

func (s rankings) write(ctx context.Context, stored *ranking.Stored) error {
	if err := s.writeTops(ctx, stored); err != nil || stored.Revision.Data == nil {
		return err
	}
	return s.saveRevision(ctx, stored.Record, stored.Revision)
}

func (s rankings) SaveRecord(ctx context.Context, r ranking.Record) error {
	present, _, err := s.Record(ctx, r.Board, r.Period.Key)
	if err != nil {
		return err
	}
	if !present.MayBecome(r) || present.Status == board.Finalized && present.Revision != r.Revision {
		return refuseFinal(r)
	}
	return s.writeRecords(ctx, &r)
}

func (s rankings) Delete(ctx context.Context, slug board.Slug, key string) error {
	present, _, err := s.Record(ctx, slug, key)
	if err != nil {
		return err
	}
	if present.Status == board.Finalized {
		return refuseFinal(present)
	}
	for _, table := range []string{"leaderboard_periods", "ranking_runs", "leaderboard_revisions"} {
		if err := s.exec(ctx, `DELETE FROM `+table+` WHERE leaderboard_type = $1 AND $2 IN ('', period_key)`, slug.Type(), key); err != nil {
			return err
		}
	}
	return s.exec(ctx, `DELETE FROM ranking_rows WHERE `+everyRow+` AND leaderboard_type = $1 AND $2 IN ('', period_key)`, slug.Type(), key)
}
