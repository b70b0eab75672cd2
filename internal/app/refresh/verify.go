package refresh

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// Verdict says whether what is served and stored follows from the log.
type Verdict struct {
	OK       bool           `json:"ok"`
	Position event.Position `json:"position"`
	// Boards counts the live rankings compared, and Periods the stored ones.
	Boards  int `json:"boards"`
	Periods int `json:"periods"`
	// Difference names the first one found.
	Difference string `json:"difference,omitempty"`
}

// claim is a ranking that is said to be what the log gave at a position: one
// that is served, or else one that is stored.
type claim struct {
	record ranking.Record
	served *ranking.Standings
}

type difference struct{ error }

func differs(c claim, where, how string) error {
	return difference{fmt.Errorf("%s %s, %s: %s", c.record.Board, c.record.Period.Key, where, how)}
}

// Verify replays the log from its start, and compares each live ranking and
// each stored period with what the log gave at its position.
func (s *Service) Verify(ctx context.Context) (verdict Verdict, err error) {
	err = s.inTurn(ctx, func(ctx context.Context, p *pass) error {
		claims, err := p.storedClaims(ctx)
		if err != nil {
			return err
		}
		verdict = Verdict{Periods: len(claims)}
		p.view.Hold(func() {
			names := p.view.Members.FreezeNames()
			for _, l := range p.view.AllLive() {
				record := ranking.Record{Board: l.Board.Slug, Period: l.Period, Position: p.view.Position}
				claims = append(claims, claim{record, new(l.Standings(names, math.MaxInt))})
			}
			verdict.Position, verdict.Boards = p.view.Position, len(claims)-verdict.Periods
		})
		return p.recompute(ctx, claims, func(c claim, r result) error { return p.compare(ctx, c, r) })
	})
	if found, ok := errors.AsType[difference](err); ok {
		verdict.Difference, err = found.Error(), nil
	}
	verdict.OK = err == nil && verdict.Difference == ""
	return verdict, err
}

func (p *pass) storedClaims(ctx context.Context) (claims []claim, err error) {
	for _, b := range p.view.CurrentBoards() {
		records, err := p.db.Tables().Rankings.Records(ctx, b.Slug, 0, math.MaxInt32)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			claims = append(claims, claim{record: record})
		}
	}
	return claims, nil
}

// recompute replays the log once, stopping at each claim's position.
func (p *pass) recompute(ctx context.Context, claims []claim, use func(claim, result) error) error {
	byPosition := map[event.Position][]claim{}
	for _, c := range claims {
		byPosition[c.record.Position] = append(byPosition[c.record.Position], c)
	}
	format1Until, err := store.Format1Until(ctx, p.db.Tables().Cursors)
	if err != nil {
		return err
	}
	scratch := p.projector.Scratch()
	for _, position := range slices.Sorted(maps.Keys(byPosition)) {
		if err := scratch.ReplayTo(ctx, position); err != nil {
			return err
		}
		claims := byPosition[position]
		jobs := make([]job, len(claims))
		for i, c := range claims {
			b := scratch.Board(c.record.Board)
			if b == nil || scratch.Position != position {
				return differs(c, "as recorded", fmt.Sprintf("the log has no such board at position %d", position))
			}
			period := b.PeriodAt(c.record.Period.Opens)
			jobs[i] = job{Want: projection.Want{Board: b, Period: period}, scores: scratch.Activity.Stretch(b.Feed(), period).Scores}
		}
		err := eachResult(ctx, scratch, jobs, func(_ job, r result) error {
			c := claims[0]
			claims = claims[1:]
			if c.served == nil && r.Ties == board.Earliest && position <= format1Until {
				ids, err := p.storedOrder(ctx, c.record)
				if err != nil {
					return err
				}
				r.Standings = r.WithTiesAsIn(ids)
			}
			return use(c, r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// storedOrder lists a stored period's members as far as they can be read. Format 1
// broke ties under earliest by another rule, so only its scores can be checked
// against the log; a finalized period's digest covers their order.
func (p *pass) storedOrder(ctx context.Context, record ranking.Record) (ids []event.MemberID, err error) {
	rankings := p.db.Tables().Rankings
	revision, _, err := rankings.Revision(ctx, record.Board, record.Period.Key, record.Revision)
	if err != nil && !errors.Is(err, pack.ErrDamaged) {
		return nil, err
	}
	if whole, _, err := p.view.Decode(revision); err == nil {
		for _, line := range whole.Lines {
			ids = append(ids, whole.Names.ID(line.Member))
		}
		return ids, nil
	}
	top, err := rankings.Top(ctx, record.Board, record.Period.Key)
	if err != nil && !errors.Is(err, pack.ErrDamaged) {
		return nil, err
	}
	for _, row := range top {
		ids = append(ids, row.UserID)
	}
	return ids, nil
}

func (p *pass) compare(ctx context.Context, c claim, r result) error {
	if c.served != nil {
		return compareWhole(c, "as served", *c.served, r)
	}
	rankings, record := p.db.Tables().Rankings, c.record
	top, err := rankings.Top(ctx, record.Board, record.Period.Key)
	if errors.Is(err, pack.ErrDamaged) {
		return differs(c, "in leaderboard_rankings", err.Error())
	}
	if err != nil {
		return err
	}
	stored := func(place int) ranking.Row { return top[place] }
	if err := compareLines(c, "in leaderboard_rankings", len(top), stored, min(len(r.Lines), ranking.TopSize), r.Row); err != nil {
		return err
	}
	if record.Count != len(r.Lines) || record.Status == board.Finalized && record.Digest != r.Digest() {
		return differs(c, "as recorded", fmt.Sprintf("count %d and digest %q, but the log gives %d and %q", record.Count, record.Digest, len(r.Lines), r.Digest()))
	}
	if record.Status == board.Open {
		return nil
	}
	revision, _, err := rankings.Revision(ctx, record.Board, record.Period.Key, record.Revision)
	if err != nil && !errors.Is(err, pack.ErrDamaged) {
		return err
	}
	whole, _, err := p.view.Decode(revision)
	if err != nil {
		return differs(c, "in its stored revision", "it is missing or damaged")
	}
	if whole.Unranked != nil && !slices.Equal(whole.Unranked, r.Unranked) {
		return differs(c, "in its stored revision", "the figures of its unranked members are not those that the log gives")
	}
	return compareWhole(c, "in its stored revision", whole, r)
}

// compareWhole goes by members' numbers, which every replay of a log gives alike,
// and reads their ids only to describe a difference.
func compareWhole(c claim, where string, found ranking.Standings, r result) error {
	if found.IsTeam == r.IsTeam && slices.Equal(found.Lines, r.Lines) {
		return nil
	}
	return compareLines(c, where, len(found.Lines), found.Row, len(r.Lines), r.Row)
}

func compareLines(c claim, where string, found int, foundAt func(int) ranking.Row, wanted int, wantedAt func(int) ranking.Row) error {
	line := func(count int, at func(int) ranking.Row, place int) (row ranking.Row) {
		if place < count {
			row = at(place)
		}
		row.PreviousRank, row.Card, row.Likes, row.At, row.Qualified = 0, event.Card{}, 0, 0, false
		return row
	}
	describe := func(row ranking.Row) string {
		if row.UserID == "" {
			return "no one"
		}
		return fmt.Sprintf("%q at position %d with rank %d and score %s (team %s, largest %s)", row.UserID, row.Position, row.Rank, row.Score, row.Total, row.Largest)
	}
	for place := range max(found, wanted) {
		if got, want := line(found, foundAt, place), line(wanted, wantedAt, place); got != want {
			return differs(c, where, fmt.Sprintf("line %d is %s, but the log gives %s", place+1, describe(got), describe(want)))
		}
	}
	return nil
}
