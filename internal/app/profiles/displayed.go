package profiles

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// displayed lists, once each, the top members of every enabled board, in its
// open period and in the latest that has ended.
func (s *Service) displayed(ctx context.Context, v *projection.View, now event.Instant) (ids []event.MemberID, err error) {
	if err := v.EnsureOpen(ctx, now); err != nil {
		return nil, err
	}
	limit, listed := v.CurrentShelf().Config.DisplayLimit, map[event.MemberID]bool{}
	list := func(id event.MemberID) {
		if !listed[id] {
			ids, listed[id] = append(ids, id), true
		}
	}
	for _, b := range v.CurrentBoards() {
		if !b.Enabled {
			continue
		}
		ended, err := s.endedTop(ctx, v, b, now)
		if err != nil {
			return nil, err
		}
		v.Read(func() {
			if live := v.LiveAt(b, now); live != nil {
				for e := range live.All().Entries(0, limit) {
					list(v.Members.ID(e.Member))
				}
			}
			// A stored period keeps those hidden since, and its list closes up over them.
			for i, shown := 0, 0; i < len(ended) && shown < limit; i++ {
				if !v.Hidden.Get(v.Members.Find(ended[i])) {
					list(ended[i])
					shown++
				}
			}
		})
	}
	return ids, nil
}

// storedTops remembers the stored rows' members until the log says that the
// tables have changed.
type storedTops struct {
	epoch   int64
	notice  event.Position
	members map[periodOf][]event.MemberID
}

type periodOf struct {
	board board.Slug
	key   string
}

// endedTop returns the top of a board's latest ended period, as the refresh
// stored it.
func (s *Service) endedTop(ctx context.Context, v *projection.View, b *board.Board, now event.Instant) ([]event.MemberID, error) {
	period := b.PeriodAt(now)
	if !b.HasOnePeriod() {
		period = b.PeriodAt(period.Opens - 1)
	}
	if period.End > now {
		return nil, nil
	}
	v.Read(func() {
		if s.tops.members == nil || s.tops.epoch != v.Epoch || s.tops.notice != v.TablesChanged {
			s.tops = storedTops{v.Epoch, v.TablesChanged, map[periodOf][]event.MemberID{}}
		}
	})
	key := periodOf{b.Slug, period.Key}
	if ids, known := s.tops.members[key]; known {
		return ids, nil
	}
	rows, err := s.DB.Tables().Rankings.Top(ctx, b.Slug, period.Key)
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
