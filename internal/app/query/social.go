package query

import (
	"context"
	"slices"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/score"
)

// Friends ranks the caller and their friends against each other.
func (s *Service) Friends(ctx context.Context, target Target, user event.MemberID, page store.Page) (list List, err error) {
	err = s.readOne(ctx, &selection{Target: target, viewer: Viewer{ID: user}}, func(v *periodView) error {
		me := v.state.Find(user)
		circle := slices.DeleteFunc(slices.AppendSeq([]member.Number{me}, v.state.Friends(me)), v.state.IsHidden)
		t := v.Ranking.Among(slices.Values(circle))
		list = v.list(t, ranking.Without(t.Len(), nil), ranking.Window{From: page.Offset, To: page.Offset + page.Limit})
		for i := range list.Entries {
			e := &list.Entries[i]
			e.LikedByMe = v.likes().Has(e.Member, me)
			if i > 0 && list.Entries[i-1].Rank == e.Rank {
				e.GlobalRank = list.Entries[i-1].GlobalRank
			} else {
				e.GlobalRank = v.Ranking.RankOf(e.Member)
			}
		}
		return nil
	})
	return list, err
}

// Team explains a member's team score. Heading.Total counts their direct teams.
type Team struct {
	Heading
	Figures score.Figures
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
	err = s.readOne(ctx, &selection{Target: target, viewer: viewer, teams: true}, func(v *periodView) error {
		m := v.state.Find(user)
		teams, ok := v.Ranking.Teams(v.state.Roster(), m)
		if !ok {
			return fault.New(fault.Conflict, "team_unavailable", "board: direct teams are known only for a team board whose figures this service works out")
		}
		team = Team{Heading: v.heading(teams.Directs), Figures: v.Ranking.Figures(m), Own: teams.Own}
		for e := range teams.Directs.Items(page.Offset, page.Offset+page.Limit) {
			direct := Direct{Size: e.Score, Subtracted: e.Place == 0}
			if viewer.Trusted || !v.state.IsHidden(e.Member) {
				direct.Identity = v.identity(e.Member)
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
	err = s.readOne(ctx, &selection{Target: target, viewer: Viewer{ID: user}}, func(v *periodView) error {
		m, err := v.state.MemberByRef(ref, user)
		if err != nil {
			return err
		}
		likes := v.likes().Of(m)
		likers = Likers{Heading: v.heading(v.Ranking.All()), LikedByMe: v.likes().Has(m, v.state.Find(user))}
		likers.Total = len(likes)
		for _, like := range likes[min(page.Offset, len(likes)):min(page.Offset+page.Limit, len(likes))] {
			likers.Likers = append(likers.Likers, Liker{v.identity(like.By), like.At.Time()})
		}
		return nil
	})
	return likers, err
}
