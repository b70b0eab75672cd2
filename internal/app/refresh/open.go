package refresh

import (
	"context"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/rankchange"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// A refresh stores its open periods in transactions of about rowsPerCommit rows, so
// that a write waits for only a few boards however many have changed. Other instances read
// each top back between their writes, and readsPerRow of its entries cost as much as
// writing one.
const (
	rowsPerCommit = 4000
	readsPerRow   = 6
)

// openChange is an open period to store.
type openChange struct {
	plan    *ranking.Plan
	ranking *ranking.LeaderboardRanking
	// news is nil if there is nothing to publish.
	news *rankchange.Period
}

// storeOpen stores the tops of the open periods that changed. It reads only the top of
// each, whatever its size.
func (p *pass) storeOpen(ctx context.Context) error {
	if err := p.Projector.EnsureOpen(ctx, p.at); err != nil {
		return err
	}
	if err := p.takeSnapshot(); err != nil {
		return err
	}
	var changes []openChange
	var rows int
	for _, plan := range p.state.Plans() {
		change, changed := p.changeOf(plan)
		if !changed {
			continue
		}
		cost, err := p.Rankings.KeepRows(ctx, &change.ranking.Stored)
		if err != nil {
			return err
		}
		cost += len(change.ranking.Stored.Top) / readsPerRow
		if len(changes) > 0 && rows+cost > rowsPerCommit || len(changes) == ranking.MaxSavedTogether {
			if err := p.saveOpen(ctx, changes, nil); err != nil {
				return err
			}
			changes, rows = nil, 0
		}
		changes, rows = append(changes, change), rows+cost
	}
	return p.saveOpen(ctx, changes, p.markRefreshed)
}

// saveOpen stores open periods with their events. also, if set, joins the transaction.
func (p *pass) saveOpen(ctx context.Context, changes []openChange, also func(context.Context, store.Tables) error) error {
	events, stored := packNews(changes), make([]*ranking.Stored, len(changes))
	for i, change := range changes {
		stored[i] = &change.ranking.Stored
	}
	p.Projector.ExpectStored(stored)
	defer p.Projector.ExpectStored(nil)
	err := p.commitAndNotify(ctx, func(ctx context.Context, tx *transaction) error {
		for _, change := range changes {
			if err := tx.unchanged(change.plan); err != nil {
				return err
			}
			tx.attachProfiles(change.ranking)
		}
		saved, err := tx.Rankings.SaveOpen(ctx, stored)
		if err != nil {
			return err
		}
		// A clock that was set back may take a finalized period for the open one.
		if len(saved) < len(changes) {
			events = packNews(slices.DeleteFunc(slices.Clone(changes), func(c openChange) bool { return !slices.Contains(saved, &c.ranking.Stored) }))
		}
		if events.Count > 0 {
			if err := tx.Outbox.AddPacked(ctx, events); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(ctx, tx.Tables)
	})
	if err == nil {
		p.Stored += len(changes)
	}
	return err
}

func packNews(changes []openChange) store.Packed {
	var news []*rankchange.Period
	for _, change := range changes {
		if change.news != nil {
			news = append(news, change.news)
		}
	}
	return rankchange.Pack(news)
}

// markRefreshed records the time of the refresh, and prunes the outbox.
func (p *pass) markRefreshed(ctx context.Context, tx store.Tables) error {
	if err := publish.Prune(ctx, tx, p.Destinations, p.RefreshedAt); err != nil {
		return err
	}
	return tx.Cursors.Set(ctx, store.RefreshedCursor, p.RefreshedAt.Format(time.RFC3339Nano))
}

// changeOf compares a board's open period with what is stored. One in which only
// profiles or likes changed gets new rows, with its ranks and record as they were.
func (p *pass) changeOf(plan *ranking.Plan) (change openChange, changed bool) {
	r := p.state.Open(plan, p.at)
	if r == nil {
		return change, false
	}
	stored := p.state.Tables.Stored(plan.Board, r.Period.Key)
	if stored.Status == board.Finalized {
		return change, false
	}
	top := r.Top(stored.Baseline)
	hash := p.profileHash(plan.Slug, r.Period.Key, top)
	if stored.Status == board.Open && stored.Fingerprint == r.Fingerprint() {
		if stored.ProfileHash == hash {
			return change, false
		}
		stored.ProfileHash, top = hash, r.TopAgain(stored.Baseline)
		p.state.AttachProfiles(top, plan.Slug, r.Period.Key)
		return openChange{plan: plan, ranking: r.PrepareSave(stored.Record, top)}, true
	}
	record := p.newRecord(projection.Target{Plan: plan, Period: r.Period}, board.Open)
	record.ProfileHash, record.PreviousPosition = hash, stored.Position
	change = openChange{plan: plan, ranking: r.PrepareSave(record, top)}
	if stored.Status == "" && r.Count() == 0 {
		return change, true // a new, empty period is no news to other services
	}
	subject := publish.Subject{Board: plan.Board, Record: change.ranking.Stored.Record}
	change.news = subject.RankChanges(top, p.moves(r, top, stored.Baseline))
	return change, true
}

// profileHash covers the profiles, likes and metadata of a top's members.
func (p *pass) profileHash(slug board.Slug, key string, top []ranking.Entry) uint64 {
	p.state.AttachProfiles(top, slug, key)
	var w pack.Writer
	for i := range top {
		top[i].Card.Write(&w)
		w.Count(top[i].Likes)
		w.Bytes = append(w.Bytes, top[i].Metadata...)
	}
	return xxhash.Sum64(w.Bytes)
}
