package query

import (
	"context"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// Friends ranks the caller and their friends against each other.
func (s *Service) Friends(ctx context.Context, target Target, user event.MemberID, page store.Page) (list List, err error) {
	err = s.readOne(ctx, reading{Target: target}, func(sheet *sheet) error {
		me := sheet.view.Members.Find(user)
		t := sheet.Among(func(yield func(member.Number) bool) {
			if yield(me) {
				sheet.view.Friends.Of(me)(yield)
			}
		})
		list = List{sheet.heading(t), make([]Entry, 0, max(0, min(page.Limit, t.Len()-page.Offset)))}
		likes := sheet.likes()
		for e := range t.Entries(page.Offset, page.Offset+page.Limit) {
			shown := sheet.entry(t, e, Viewer{ID: user}, likes)
			shown.Position, shown.LikedByMe = e.Place+1, likes.Has(e.Member, me)
			if last := len(list.Entries) - 1; last >= 0 && list.Entries[last].Rank == e.Rank {
				shown.GlobalRank = list.Entries[last].GlobalRank
			} else {
				shown.GlobalRank = sheet.RankOf(e.Member)
			}
			list.Entries = append(list.Entries, shown)
		}
		return nil
	})
	return list, err
}

// Team explains a member's team score. Heading.Total counts their direct teams.
type Team struct {
	Heading
	Figures ranking.Figures
	Own     event.Amount
	Directs []Direct
}

// Direct is one direct team. A hidden leader has no identity.
type Direct struct {
	Identity
	Size       event.Amount
	Subtracted bool
}

// Team returns a page of a member's direct teams, largest first.
func (s *Service) Team(ctx context.Context, target Target, user event.MemberID, viewer Viewer, page store.Page) (team Team, err error) {
	err = s.readOne(ctx, reading{Target: target, trusted: viewer.Trusted, teams: true}, func(sheet *sheet) error {
		v := sheet.view
		m := v.Members.Find(user)
		directs, own, ok := sheet.Directs(m)
		if !ok {
			return fault.New(fault.Conflict, "team_unavailable", "board: direct teams are known only for a team board whose figures this service works out")
		}
		team = Team{Heading: sheet.heading(directs), Figures: sheet.Figures(m), Own: own}
		for e := range directs.Entries(page.Offset, page.Offset+page.Limit) {
			direct := Direct{Size: e.Score, Subtracted: e.Place == 0}
			if viewer.Trusted || !v.Hidden.Get(e.Member) {
				direct.Identity = sheet.identity(e.Member, viewer)
			}
			team.Directs = append(team.Directs, direct)
		}
		return nil
	})
	return team, err
}

// Likers is a page of those who like a member. Heading.Total counts them all.
type Likers struct {
	Heading
	LikedByMe bool
	Likers    []Liker
}

// Liker is one like.
type Liker struct {
	Identity
	At time.Time
}

// Likers returns who likes the member behind a ref, oldest like first.
func (s *Service) Likers(ctx context.Context, target Target, ref string, user event.MemberID, page store.Page) (likers Likers, err error) {
	err = s.readOne(ctx, reading{Target: target}, func(sheet *sheet) error {
		v := sheet.view
		m, err := v.Referent(ref, user)
		if err != nil {
			return err
		}
		likes := sheet.likes().Of(m)
		likers = Likers{Heading: sheet.heading(sheet.All()), LikedByMe: sheet.likes().Has(m, v.Members.Find(user))}
		likers.Total = len(likes)
		for _, like := range likes[min(page.Offset, len(likes)):min(page.Offset+page.Limit, len(likes))] {
			likers.Likers = append(likers.Likers, Liker{sheet.identity(like.By, Viewer{ID: user}), like.At.Time()})
		}
		return nil
	})
	return likers, err
}
