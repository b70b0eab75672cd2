package refresh

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// opened is the new top of an open period.
type opened struct {
	publish.About
	top   []ranking.Row
	moves []publish.Move
	// quiet marks rows that are no news to other services.
	quiet bool
}

// storeOpen stores the tops of the open periods that changed, all in one
// transaction. It reads a thousand lines of each, whatever its size.
func (p *pass) storeOpen(ctx context.Context) error {
	if err := p.view.EnsureOpen(ctx, p.at); err != nil {
		return err
	}
	var changed []opened
	p.view.Hold(func() {
		for _, b := range p.view.Boards() {
			if live := p.view.LiveAt(b, p.at); live != nil {
				changed = append(changed, p.newTop(b, live)...)
			}
		}
	})
	err := p.commit(ctx, func(ctx context.Context, tx store.Tables) error {
		for _, o := range changed {
			if err := p.saveOpen(ctx, tx, o); err != nil {
				return err
			}
		}
		if err := p.prune(ctx, tx); err != nil {
			return err
		}
		return tx.Cursors.Set(ctx, store.RefreshedCursor, p.RefreshedAt.Format(time.RFC3339Nano))
	})
	if err == nil {
		p.Stored += len(changed)
	}
	return err
}

// newTop returns nothing for a period that is as it was stored. One in which only
// profiles or likes changed gets new rows, with its ranks and record as they were.
func (p *pass) newTop(b *board.Board, live *ranking.LeaderboardRanking) []opened {
	v, stored := p.view, p.view.Shelf.Stored(b, live.Period.Key)
	if stored.Status == board.Finalized {
		return nil
	}
	o := opened{top: live.Standings(&v.Members.Names, ranking.TopSize).Top(stored.Baseline), quiet: stored.Status == "" && live.All().Len() == 0}
	looks := p.dress(b.Slug, live.Period.Key, o.top)
	if stored.Status == board.Open && stored.Fingerprint == live.Fingerprint() {
		if stored.Looks == looks {
			return nil
		}
		for i := range o.top {
			o.top[i].PreviousRank = stored.Baseline[o.top[i].UserID].PreviousRank
		}
		stored.Looks = looks
		return []opened{{About: publish.About{Board: b, Record: stored.Record}, top: o.top, quiet: true}}
	}
	o.About = publish.About{Board: b, Record: ranking.Record{
		Board: b.Slug, Period: live.Period, Status: board.Open, Version: b.Version, Position: v.Position, Checked: v.Position,
		Count: live.All().Len(), Fingerprint: live.Fingerprint(), Looks: looks, CalculatedAt: p.RefreshedAt,
	}}
	inTop := make(map[event.MemberID]bool, len(o.top))
	for _, row := range o.top {
		if inTop[row.UserID] = true; row.Rank != row.PreviousRank {
			o.moves = append(o.moves, publish.Move{UserID: row.UserID, From: row.PreviousRank, To: row.Rank})
		}
	}
	entered := len(o.moves)
	for id, was := range stored.Baseline {
		if inTop[id] {
			continue
		}
		if now, _ := live.Find(live.All(), v.Members.Find(id)); now.Rank != was.Rank {
			o.moves = append(o.moves, publish.Move{UserID: id, From: was.Rank, To: now.Rank})
		}
	}
	slices.SortFunc(o.moves[entered:], func(a, b publish.Move) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.UserID, b.UserID))
	})
	return []opened{o}
}

func (p *pass) saveOpen(ctx context.Context, tx store.Tables, o opened) error {
	if err := p.unchanged(o.Board); err != nil {
		return err
	}
	if err := tx.Rankings.SaveRecord(ctx, o.Record); err != nil {
		return err
	}
	if err := p.saveTop(ctx, tx, o.Record, o.top); err != nil || o.quiet {
		return err
	}
	events := []store.Published{o.Refreshed(o.top)}
	for _, move := range o.moves {
		events = append(events, o.RankChanged(move))
	}
	return tx.Outbox.Add(ctx, events)
}

// saveTop takes members' snapshots inside the commit, where no erasure can slip
// in between.
func (p *pass) saveTop(ctx context.Context, tx store.Tables, record ranking.Record, top []ranking.Row) error {
	p.dress(record.Board, record.Period.Key, top)
	return tx.Rankings.SaveTop(ctx, record, top)
}

// dress gives rows their members' profiles and likes, and returns a hash of those.
func (p *pass) dress(slug board.Slug, key string, top []ranking.Row) uint64 {
	var looks pack.Writer
	likes := p.view.Likes.In(slug, key)
	for i := range top {
		m := p.view.Members.Find(top[i].UserID)
		top[i].Card, top[i].Likes = p.view.Profiles.Card(m), len(likes.Of(m))
		top[i].Card.Write(&looks)
		looks.Count(top[i].Likes)
	}
	return xxhash.Sum64(looks.Bytes)
}

// prune keeps what Kafka has yet to take, also when only another instance is
// set up to relay it.
func (p *pass) prune(ctx context.Context, tx store.Tables) error {
	upTo, started, err := store.Relayed(ctx, tx.Cursors)
	if err != nil {
		return err
	}
	if !started && !p.options.Relayed {
		if upTo, err = tx.Outbox.Last(ctx); err != nil {
			return err
		}
	}
	return tx.Outbox.Prune(ctx, p.RefreshedAt.Add(-Retention), upTo)
}
