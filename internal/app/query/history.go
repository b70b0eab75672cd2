package query

import (
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// History finds the rankings of ended periods: in memory, else as stored, else
// by working them out from the log.
type History struct {
	projector *projection.Projector
	stored    ranking.Reader
	revisions Revisions
	// observe is told whether each ranking was found in memory.
	observe func(hit bool)
	// records remembers what is stored, until the log says that has changed.
	records *lru.Cache[recordKey, ranking.Record]
}

type recordKey struct {
	epoch  int64
	notice event.Position
	board  board.Slug
	period string
}

// NewHistory returns a History.
func NewHistory(projector *projection.Projector, stored ranking.Reader, revisions Revisions, observe func(hit bool)) *History {
	records, _ := lru.New[recordKey, ranking.Record](4096) // fails only for a size below 1
	return &History{projector: projector, stored: stored, revisions: revisions, observe: observe, records: records}
}

// errOpen says that the period asked for is the open one.
var errOpen = errors.New("the period is open")

// record returns the zero Record for a period that is not stored.
func (h *History) record(ctx context.Context, key recordKey) (ranking.Record, error) {
	record, known := h.records.Get(key)
	if couldBeKey := event.CheckName(key.period, 32) == nil; known || !couldBeKey {
		return record, nil
	}
	record, _, err := h.stored.Record(ctx, key.board, key.period)
	if err == nil {
		h.records.Add(key, record)
	}
	return record, err
}

// origin is a sheet that may still lack its ranking, and where that is to be had.
type origin struct {
	*sheet
	record  ranking.Record
	key     projection.PastKey
	content projection.PastContent
	load    func(context.Context) (*projection.Past, error)
}

func (h *History) sheet(ctx context.Context, v *projection.View, b *board.Board, r reading, now event.Instant) (*sheet, error) {
	o, err := h.locate(ctx, v, b, r, now)
	if err != nil {
		return nil, err
	}
	if h.observe(o.LeaderboardRanking != nil); o.LeaderboardRanking == nil {
		past, err := v.Past.Load(ctx, o.key, o.content, o.load)
		if err != nil {
			return nil, err
		}
		o.Past = *past
	}
	return o.sheet, nil
}

// locate fills in the ranking if it is in memory.
func (h *History) locate(ctx context.Context, v *projection.View, b *board.Board, r reading, now event.Instant) (o origin, err error) {
	// A key that no longer fits the board may still name a finalized period.
	period, invalid := b.Resolve(r.Period, now)
	key := recordKey{epoch: v.Epoch, board: b.Slug, period: period.Key}
	if invalid != nil {
		key.period = r.Period
	}
	var moderated, scored, changed event.Position
	var latest projection.Stored
	var live *ranking.LeaderboardRanking
	v.Read(func() {
		key.notice, latest = v.TablesChanged, v.Shelf.Stored(b, key.period)
		if invalid == nil && !period.Current(now) {
			moderated, scored, changed = v.Activity.Moderated, v.Activity.Stretch(b.Feed(), period).Last, v.Activity.Changed(b, period)
			live = v.Live(b, period)
		}
	})
	if period.Current(now) && latest.Status != board.Finalized {
		if r.revision != 0 {
			return o, noRevision(r.revision)
		}
		return o, errOpen
	}
	record, err := h.record(ctx, key)
	final := record.Status == board.Finalized
	switch {
	case err != nil:
		return o, err
	case invalid != nil && !final:
		return o, invalid
	case r.revision > record.Revision:
		return o, noRevision(r.revision)
	}

	o.sheet = &sheet{view: v, board: b, period: Period{Period: period, Status: board.Closed}, refreshedAt: record.CalculatedAt}
	if o.key = (projection.PastKey{Board: b.Slug, Period: key.period}); final {
		o.period = PeriodOf(record)
	}
	if r.revision != 0 && r.revision != record.Revision {
		record.Revision, record.Position = r.revision, 0
		o.period.Revision, o.period.Outdated, o.key.Form = r.revision, true, projection.PastForm(r.revision)
	}
	o.record, o.content = record, projection.PastContent{Board: b.Created, Position: record.Position, Revision: record.Revision}
	switch current := record.Version == b.Version; {
	case !r.teams && (final || record.Status == board.Closed && current && record.Checked >= moderated):
		o.load = h.loaded(v, record)
	case final && (record.Outdated || !current || record.Checked < scored):
		o.key.Form, o.load = projection.AsReplayed, h.replayed(v, record)
	case live != nil:
		o.Past = projection.Past{LeaderboardRanking: live, Baseline: latest.Baseline}
		return o, nil
	default:
		o.key.Form, o.content = projection.AsComputed, projection.PastContent{Board: b.Version, Position: changed}
		o.load = h.computed(v, projection.Want{Board: b, Period: period}, latest.Baseline)
	}
	o.key.Teams = r.teams
	if past := v.Past.Peek(o.key, o.content); past != nil {
		o.Past = *past
	}
	return o, nil
}

func noRevision(number int) error {
	return fault.New(fault.NotFound, "revision_not_found", fmt.Sprintf("revision: the period has no revision %d", number))
}

func (h *History) computed(v *projection.View, want projection.Want, baseline ranking.Baseline) func(context.Context) (*projection.Past, error) {
	return func(ctx context.Context) (*projection.Past, error) {
		r, err := v.BuildPast(ctx, want)
		return &projection.Past{LeaderboardRanking: r, Baseline: baseline}, err
	}
}

// replayed finds the direct teams behind final standings that the log has since
// moved on from. A revision does not hold them.
func (h *History) replayed(v *projection.View, record ranking.Record) func(context.Context) (*projection.Past, error) {
	return func(ctx context.Context) (*projection.Past, error) {
		then := h.projector.Scratch()
		if err := then.ReplayTo(ctx, record.Position); err != nil {
			return nil, err
		}
		b, err := then.Named(record.Board)
		if err != nil {
			return nil, err
		}
		r, err := then.BuildPast(ctx, projection.Want{Board: b, Period: record.Period})
		if err != nil {
			return nil, err
		}
		roster := v.Roster()
		roster.Tree = new(then.Tree)
		r.Rebind(roster)
		return &projection.Past{LeaderboardRanking: r, TreeMembers: then.Members.Len()}, nil
	}
}

func (h *History) loaded(v *projection.View, record ranking.Record) func(context.Context) (*projection.Past, error) {
	return func(ctx context.Context) (*projection.Past, error) {
		revision, err := h.revisions.Load(ctx, record)
		if err == nil {
			err = h.projector.Await(ctx, revision.Position)
		}
		if err != nil {
			return nil, err
		}
		standings, top, err := v.Decode(revision)
		if err != nil {
			return nil, fmt.Errorf("stored period %s of %s: %w", record.Period.Key, record.Board, err)
		}
		roster := v.Roster()
		frozen := roster
		frozen.Names = standings.Names
		r := standings.Ranking(record.Period, frozen)
		r.Rebind(roster)
		return &projection.Past{LeaderboardRanking: r, Baseline: ranking.NewBaseline(top), Digest: revision.Digest}, nil
	}
}
