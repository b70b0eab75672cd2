package profiles

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// displayed lists, once each, the top members of every enabled board of members, in its
// open period and in the latest that has ended. It goes no further down a ranking than a
// refresh stores.
func (s *Service) displayed(ctx context.Context, now event.Instant) (ids []event.MemberID, err error) {
	if err := s.Projector.EnsureOpen(ctx, now); err != nil {
		return nil, err
	}
	plans, err := projection.Get(s.Projector, func(state *projection.Snapshot) ([]*ranking.Plan, error) {
		if s.tops.epoch != state.Epoch || s.tops.tablesChanged != state.TablesChanged() {
			s.tops = storedTops{state.Epoch, state.TablesChanged(), map[periodID][]row{}}
		}
		return state.Plans(), nil
	})
	if err != nil {
		return nil, err
	}
	listed := map[event.MemberID]bool{}
	list := func(id event.MemberID) {
		if !listed[id] {
			ids, listed[id] = append(ids, id), true
		}
	}
	for _, plan := range plans {
		if !plan.Enabled || !plan.Layout.RanksMembers() {
			continue
		}
		ended, err := s.endedTop(ctx, plan.Board, now)
		if err != nil {
			return nil, err
		}
		err = s.Projector.Read(func(state *projection.Snapshot) error {
			if open := state.Open(plan, now); open != nil {
				eachShown(state, rowsOf(open.Top(nil)), list)
			}
			eachShown(state, ended, list)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// row is a member in the top of the ranking with a key.
type row struct {
	key    string
	member event.MemberID
}

func rowsOf(top []ranking.Entry) []row {
	rows := make([]row, len(top))
	for i := range top {
		rows[i] = row{top[i].Key, top[i].UserID}
	}
	return rows
}

// eachShown calls use with the members of a top that its rankings' lists show. A stored
// period keeps those hidden since, and its lists skip them.
func eachShown(state *projection.Snapshot, top []row, use func(event.MemberID)) {
	shown := map[string]int{}
	for _, r := range top {
		if shown[r.key] < state.Tables.Config.DisplayLimit && !state.IsHidden(state.Find(r.member)) {
			use(r.member)
			shown[r.key]++
		}
	}
}

// storedTops remembers the stored rows' members until the log says that the
// tables have changed.
type storedTops struct {
	epoch         int64
	tablesChanged event.Position
	members       map[periodID][]row
}

type periodID struct {
	board board.Slug
	key   string
}

// endedTop returns the top of a board's latest ended period, as the refresh
// stored it.
func (s *Service) endedTop(ctx context.Context, b *board.Board, now event.Instant) ([]row, error) {
	period, ended := b.LatestEnded(now)
	if !ended {
		return nil, nil
	}
	key := periodID{b.Slug, period.Key}
	if rows, known := s.tops.members[key]; known {
		return rows, nil
	}
	top, err := s.Tops.Top(ctx, b.Slug, period.Key)
	if err != nil {
		return nil, err
	}
	s.tops.members[key] = rowsOf(top)
	return s.tops.members[key], nil
}
