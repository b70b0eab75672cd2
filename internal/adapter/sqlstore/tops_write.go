package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"strconv"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// One newcomer changes the rank of everyone below, so a top is not stored with its
// present ranks. ranking_rows holds entries as they were written, ranking_runs says which
// of those are in the top and how far they have moved, and the view leaderboard_rankings
// joins the two. A row that leaves the top stays until the period's are all replaced.

const (
	// everyRow is always true. It lets a query use the index of ranking_rows.
	everyRow     = `appended IN (0, 1)`
	rowsOfPeriod = ` FROM ranking_rows` + ofPeriod + ` AND ` + everyRow
	// slack is the unused rows, and the runs, that even the shortest top may have.
	slack = 8
)

// rowContent is the part of a row that a run cannot change.
type rowContent struct {
	key, snapshot         string
	userID                event.MemberID
	score, total, largest event.Amount
	likes                 int
}

func (s rankings) KeepRows(ctx context.Context, stored *ranking.Stored) (toWrite int, err error) {
	var row ranking.Row
	var c rowContent
	fields := []any{&row.ID, &row.Position, &row.Rank, &row.PreviousRank,
		&c.key, &c.snapshot, (*string)(&c.userID), amountInto(&c.score), amountInto(&c.total), amountInto(&c.largest), &c.likes}
	top, byContent, count := stored.Top, make(map[rowContent]ranking.Row, len(stored.Top)), 0
	err = s.each(ctx, func(rows *sql.Rows) error {
		err := rows.Scan(fields...)
		byContent[c], count = row, count+1
		return err
	}, `SELECT ranking_id, display_position, rank_position, coalesce(previous_rank, 0), ranking_key, user_snapshot, user_id,
		effective_score, total_team_planting, max_direct_team_planting, like_count`+rowsOfPeriod, stored.Record.Board.Type(), stored.Record.Period.Key)
	if errors.Is(err, pack.ErrDamaged) {
		return len(top), nil // replacing the rows repairs them
	}
	if err != nil || count == 0 {
		return len(top), err
	}
	kept, added := make([]ranking.Row, len(top)), 0
	for i := range top {
		e := &top[i]
		row, found := byContent[rowContent{e.Key, snapshotText(e), e.UserID, e.Score, e.Total, e.Largest, e.Likes}]
		// A run can change a previous rank, but not take it away.
		if found && (e.PreviousRank != 0 || row.PreviousRank == 0) {
			kept[i] = row
		} else {
			added++
		}
	}
	runs, unused := len(runsOf(stored, kept)), count+added-len(top)
	if added == len(top) || unused > len(top)/2+slack || runs > len(top)/4+slack {
		return len(top), nil
	}
	stored.Kept = kept
	return added + runs, nil
}

// run is a row of ranking_runs.
type run struct {
	of          *ranking.Record
	first, last int64
	movement
}

// movement is how a row's ranks differ from those that it was written with.
type movement struct {
	positionShift, rankShift int
	// previousOffset is a number, or empty for null.
	previousOffset string
}

// runsOf returns the runs for the entries of a top that keep their rows.
func runsOf(stored *ranking.Stored, kept []ranking.Row) (runs []run) {
	for i, row := range kept {
		if row.ID == 0 {
			continue
		}
		e := &stored.Top[i]
		moved := movement{positionShift: e.Position - row.Position, rankShift: e.Rank - row.Rank}
		if e.PreviousRank != 0 {
			moved.previousOffset = strconv.Itoa(e.PreviousRank - e.Rank)
		}
		if last := len(runs) - 1; last >= 0 && runs[last].last+1 == row.ID && runs[last].movement == moved {
			runs[last].last++
		} else {
			runs = append(runs, run{&stored.Record, row.ID, row.ID, moved})
		}
	}
	return runs
}

// addedRow is an entry that gets a row of its own.
type addedRow struct {
	*ranking.Entry
	of *ranking.Stored
}

// writeTops stores the records and the tops of one or more periods. Those that keep
// their rows share all its statements.
func (s rankings) writeTops(ctx context.Context, periods ...*ranking.Stored) error {
	records := recordsOf(periods)
	if err := s.writeRecords(ctx, records...); err != nil {
		return err
	}
	for _, stored := range periods {
		if stored.Kept != nil {
			continue
		}
		if err := s.exec(ctx, `DELETE`+rowsOfPeriod, stored.Record.Board.Type(), stored.Record.Period.Key); err != nil {
			return err
		}
	}
	last, err := scalar[int64](ctx, s.session, `SELECT coalesce(max(ranking_id), 0) FROM ranking_rows`)
	if err != nil {
		return err
	}
	added, runs := layOut(periods, last+1)
	if err := s.insert(ctx, rankingRows(added, last+1)); err != nil {
		return err
	}
	which, args := ofPeriods(records)
	if err := s.exec(ctx, `DELETE FROM ranking_runs`+which, args...); err != nil {
		return err
	}
	return s.insert(ctx, rankingRuns(runs))
}

// layOut returns the rows to add, which are numbered from firstID, and all the periods' runs.
func layOut(periods []*ranking.Stored, firstID int64) (added []addedRow, runs []run) {
	for _, stored := range periods {
		before := len(added)
		for i := range stored.Top {
			if stored.Kept == nil || stored.Kept[i].ID == 0 {
				added = append(added, addedRow{&stored.Top[i], stored})
			}
		}
		runs = append(runs, runsOf(stored, stored.Kept)...)
		if len(added) > before {
			runs = append(runs, run{of: &stored.Record, first: firstID + int64(before), last: firstID + int64(len(added)) - 1})
		}
	}
	return added, runs
}

func rankingRows(entries []addedRow, firstID int64) bulk {
	rows := periodRows("ranking_rows", len(entries), func(i int) *ranking.Record { return &entries[i].of.Record })
	rows.numbers("ranking_id", func(i int) int64 { return firstID + int64(i) })
	rows.flags("appended", func(i int) bool { return entries[i].of.Kept != nil })
	rows.texts("ranking_key", func(i int) string { return entries[i].Key })
	rows.texts("user_id", func(i int) string { return string(entries[i].UserID) })
	rows.numbers("rank_position", func(i int) int64 { return int64(entries[i].Rank) })
	rows.numbers("display_position", func(i int) int64 { return int64(entries[i].Position) })
	rows.numbers("previous_rank", func(i int) int64 { return int64(entries[i].PreviousRank) }).nullable = true
	rows.numbers("like_count", func(i int) int64 { return int64(entries[i].Likes) })
	rows.texts("total_team_planting", func(i int) string { return entries[i].Total.String() }).cast = "numeric"
	rows.texts("max_direct_team_planting", func(i int) string { return entries[i].Largest.String() }).cast = "numeric"
	rows.texts("effective_score", func(i int) string { return entries[i].Score.String() }).cast = "numeric"
	rows.texts("user_snapshot", func(i int) string { return snapshotText(entries[i].Entry) }).cast = "json"
	return rows
}

func rankingRuns(runs []run) bulk {
	rows := periodRows("ranking_runs", len(runs), func(i int) *ranking.Record { return runs[i].of })
	rows.numbers("first_id", func(i int) int64 { return runs[i].first })
	rows.numbers("last_id", func(i int) int64 { return runs[i].last })
	rows.numbers("position_shift", func(i int) int64 { return int64(runs[i].positionShift) })
	rows.numbers("rank_shift", func(i int) int64 { return int64(runs[i].rankShift) })
	offsets := rows.texts("previous_offset", func(i int) string { return runs[i].previousOffset })
	offsets.cast, offsets.nullable = "bigint", true
	bound := func(name string, at func(board.Period) event.Instant) {
		c := rows.texts(name, func(i int) string {
			if period := runs[i].of.Period; period.End != board.Forever {
				return timeText(at(period).Time())
			}
			return ""
		})
		c.cast, c.nullable = "timestamptz", true
	}
	bound("period_start_at", func(p board.Period) event.Instant { return p.Start })
	bound("period_end_at", func(p board.Period) event.Instant { return p.End - 1e6 })
	rows.texts("calculated_at", func(i int) string { return timeText(runs[i].of.CalculatedAt) }).cast = "timestamptz"
	return rows
}
