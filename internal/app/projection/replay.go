package projection

import (
	"context"
	"math"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// pageChunks is how many chunks are read from the log at a time.
const pageChunks = 256

// Scratch returns a view of the empty log that no one else sees.
func (p *Projector) Scratch() *View { return newView(p.db.Tables(), community.New(), store.Mark{}) }

// ReplayTo moves a scratch view on to a position where a commit ended.
func (v *View) ReplayTo(ctx context.Context, position event.Position) error {
	return v.replay(ctx, position, func(*community.Journal, event.Position) {})
}

// replay applies the log up to a position, or to its end, reading ahead of itself.
// After each chunk it calls took with the position before it.
func (v *View) replay(ctx context.Context, until event.Position, took func(*community.Journal, event.Position)) error {
	group, ctx := supervise.WithContext(ctx)
	chunks, mark := make(chan store.Chunk, pageChunks), v.mark
	group.Go(func() error {
		defer close(chunks)
		for more := true; more && mark.Position < until; {
			page, err := v.tables.Log.After(ctx, mark, int(min(pageChunks, until-mark.Position)))
			if err != nil {
				return err
			}
			for i := 0; i < len(page) && page[i].End.Position <= until; i++ {
				select {
				case chunks <- page[i]:
					mark = page[i].End
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			more = len(page) == pageChunks && mark == page[pageChunks-1].End
		}
		return nil
	})
	group.Go(func() (err error) {
		var events []event.Event
		for chunk := range chunks {
			if events, err = event.Unpack(events[:0], chunk.Data); err != nil {
				return err
			}
			before := v.Position
			journal, err := v.take(events, chunk.End)
			if err != nil {
				return err
			}
			took(journal, before)
		}
		return nil
	})
	return group.Wait()
}

// load builds a view up to about the end of the log, by the bulk path: scores
// are only added up as they pass, and each ranking is sorted once at the end.
func (p *Projector) load(ctx context.Context, v *View) (err error) {
	now := event.InstantOf(p.now())
	v.dropLive(func(l community.Live) bool { return l.Period.End <= now })
	err = v.replay(ctx, math.MaxInt64, func(journal *community.Journal, before event.Position) {
		for _, b := range v.Boards() {
			if b.Version > before {
				// A board that has missed no score needs no second pass.
				period := b.PeriodAt(now)
				if scored := v.Activity.Stretch(b.Feed(), period); period.Current(now) && (scored.Scores == 0 || scored.First > before) {
					v.live[b.Slug] = []community.Live{{Board: b, LeaderboardRanking: ranking.New(b, period, v.Roster())}}
				}
			}
			for _, l := range v.live[b.Slug] {
				l.AddAll(&journal.Change)
			}
		}
	})
	if err != nil {
		return err
	}
	var sorting supervise.Group
	for _, l := range v.AllLive() {
		sorting.Run(l.Rank)
	}
	if err := sorting.Wait(); err != nil {
		return err
	}
	if v.Shelf, err = LoadShelf(ctx, v.tables, v.Shelf); err != nil {
		return err
	}
	v.position.Store(int64(v.Position))
	return v.EnsureOpen(ctx, now)
}
