package profiles

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// displayed lists, once each, the top members of every enabled board, in its
// open period and in the latest that has ended.
func (s *Service) displayed(ctx context.Context, now event.Instant) (ids []event.MemberID, err error) {
	if err := s.Projector.EnsureOpen(ctx, now); err != nil {
		return nil, err
	}
	plans, err := projection.Get(s.Projector, func(state *projection.Snapshot) ([]*ranking.Plan, error) {
		if s.tops.epoch != state.Epoch || s.tops.tablesChanged != state.TablesChanged() {
			s.tops = storedTops{state.Epoch, state.TablesChanged(), map[periodOf][]event.MemberID{}}
		}
		return state.Plans(), nil
	})
	listed := map[event.MemberID]bool{}
	list := func(id event.MemberID) {
		if !listed[id] {
			ids, listed[id] = append(ids, id), true
		}
	}
	for _, plan := range plans {
		if !plan.Enabled {
			continue
		}
		ended, err := s.endedTop(ctx, plan.Board, now)
		if err != nil {
			return nil, err
		}
		err = s.Projector.Read(func(state *projection.Snapshot) error {
			limit := state.Tables.Config.DisplayLimit
			if open := state.Open(plan, now); open != nil {
				for item := range open.All().Items(0, limit) {
					list(state.ID(item.Member))
				}
			}
			// A stored period keeps those hidden since, and its list skips them.
			for i, shown := 0, 0; i < len(ended) && shown < limit; i++ {
				if !state.IsHidden(state.Find(ended[i])) {
					list(ended[i])
					shown++
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, err
}

// storedTops remembers the stored rows' members until the log says that the
// tables have changed.
type storedTops struct {
	epoch         int64
	tablesChanged event.Position
	members       map[periodOf][]event.MemberID
}

type periodOf struct {
	board board.Slug
	key   string
}

// endedTop returns the top of a board's latest ended period, as the refresh
// stored it.
func (s *Service) endedTop(ctx context.Context, b *board.Board, now event.Instant) ([]event.MemberID, error) {
	period, ended := b.LatestEnded(now)
	if !ended {
		return nil, nil
	}
	key := periodOf{b.Slug, period.Key}
	if ids, known := s.tops.members[key]; known {
		return ids, nil
	}
	rows, err := s.Tops.Top(ctx, b.Slug, period.Key)
	if err != nil {
		return nil, err
	}
	ids := make([]event.MemberID, len(rows))
	for i, row := range rows {
		ids[i] = row.UserID
	}
	s.tops.members[key] = ids
	return ids, nil
}
