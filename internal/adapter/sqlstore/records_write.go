package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"leaderboard/internal/domain/ranking"
)

func recordsOf(periods []*ranking.Stored) (records []*ranking.Record) {
	for _, stored := range periods {
		records = append(records, &stored.Record)
	}
	return records
}

// ofPeriods is ofPeriod for one or more, with its arguments.
func ofPeriods(records []*ranking.Record) (where string, args []any) {
	var tests []string
	for _, r := range records {
		args = append(args, r.Board.Type(), r.Period.Key)
		tests = append(tests, fmt.Sprintf(`leaderboard_type = $%d AND period_key = $%d`, len(args)-1, len(args)))
	}
	return ` WHERE (` + strings.Join(tests, ` OR `) + `)`, args
}

// periodRows starts some rows, each of which belongs to the period of a record.
func periodRows(table string, count int, of func(i int) *ranking.Record) bulk {
	rows := bulk{table: table, count: count}
	rows.texts("leaderboard_type", func(i int) string { return of(i).Board.Type() })
	rows.texts("period_key", func(i int) string { return of(i).Period.Key })
	return rows
}

func (s rankings) writeRecords(ctx context.Context, r ...*ranking.Record) error {
	which, args := ofPeriods(r)
	if err := s.exec(ctx, `DELETE FROM leaderboard_periods`+which, args...); err != nil {
		return err
	}
	rows := periodRows("leaderboard_periods", len(r), func(i int) *ranking.Record { return r[i] })
	rows.numbers("start_at", func(i int) int64 { return int64(r[i].Period.Start) })
	rows.numbers("end_at", func(i int) int64 { return int64(r[i].Period.End) })
	rows.numbers("opens_at", func(i int) int64 { return int64(r[i].Period.Opens) })
	rows.texts("status", func(i int) string { return string(r[i].Status) })
	rows.numbers("revision", func(i int) int64 { return int64(r[i].Revision) })
	rows.flags("outdated", func(i int) bool { return r[i].Outdated }).cast = "integer::boolean"
	rows.numbers("outdated_causes", func(i int) int64 { return int64(r[i].Causes) })
	rows.numbers("board_version", func(i int) int64 { return int64(r[i].Version) })
	rows.numbers("log_position", func(i int) int64 { return int64(r[i].Position) })
	rows.numbers("previous_position", func(i int) int64 { return int64(r[i].PreviousPosition) })
	rows.numbers("checked_position", func(i int) int64 { return int64(r[i].Checked) })
	rows.numbers("total_count", func(i int) int64 { return int64(r[i].Count) })
	rows.numbers("fingerprint", func(i int) int64 { return int64(r[i].Fingerprint) })
	rows.numbers("unranked_fingerprint", func(i int) int64 { return int64(r[i].DetailsFingerprint) })
	rows.numbers("looks", func(i int) int64 { return int64(r[i].ProfileHash) })
	rows.texts("digest", func(i int) string { return r[i].Digest })
	rows.texts("calculated_at", func(i int) string { return timeText(r[i].CalculatedAt) }).cast = "timestamptz"
	rows.texts("prizes", func(i int) string { return prizesText(r[i].Prizes) })
	rows.texts("prize_total", func(i int) string { return cmp.Or(string(r[i].PrizeTotal), "0") })
	return s.insert(ctx, rows)
}
