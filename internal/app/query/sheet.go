package query

import (
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// sheet is one period of one board, ready to be read while its view is locked.
type sheet struct {
	projection.Past
	view        *projection.View
	board       *board.Board
	period      Period
	refreshedAt time.Time
}

func (s *sheet) heading(t *ranking.Table) Heading { return s.headingOf(s.IsTeam, t.Len()) }

func (s *sheet) headingOf(isTeam bool, total int) Heading {
	return Heading{
		Board: s.board.Slug, IsTeam: isTeam, Period: s.period, Total: total,
		RefreshedAt: s.refreshedAt, LogPosition: s.view.Position,
	}
}

func (s *sheet) likes() *community.PeriodLikes { return s.view.Likes.In(s.board.Slug, s.period.Key) }

func (s *sheet) table(region Region) *ranking.Table {
	if region.Code == "" {
		return s.All()
	}
	return s.Region(region.Scope, s.view.Profiles.Region(region.Code))
}

// tableFor returns the table in which a member asks to be ranked. It is empty
// when that is their region and they have none.
func (s *sheet) tableFor(q RankQuery, m member.Number) (*ranking.Table, Region) {
	if !q.Regional {
		return s.All(), Region{}
	}
	return s.Region(q.Scope, s.view.Profiles.Place(m)[q.Scope]), Region{q.Scope, q.Scope.Code(s.view.Profiles.Card(m))}
}

// display says how a table is shown to the public: the open period with its
// virtual accounts, a finalized one without those hidden since.
func (s *sheet) display(t *ranking.Table, region Region, withVirtual bool) ranking.Display {
	if s.period.Status == board.Open && withVirtual {
		return ranking.WithGuests(t.Len(), t.Ordering, region.Guests(s.view.Shelf.Guests[s.board.Slug]), t.NoWorse)
	}
	return ranking.Without(t.Len(), s.omitted(t))
}

func (s *sheet) omitted(t *ranking.Table) []int {
	if s.period.Status != board.Finalized {
		return nil
	}
	return s.HiddenPlaces(t, s.view.Activity.Moderated)
}

func (s *sheet) identity(m member.Number, viewer Viewer) Identity {
	return viewer.Sees(s.view.Members.ID(m), s.view.Profiles.Card(m), s.view.Shelf.Refs)
}

// entry shows a line of t. Stored ranks are the whole board's, so only there
// is a previous rank known.
func (s *sheet) entry(t *ranking.Table, e ranking.Entry, viewer Viewer, likes *community.PeriodLikes) Entry {
	shown := Entry{
		Identity: s.identity(e.Member, viewer), Figures: ranking.Figures{Score: e.Score, Qualified: true},
		Rank: e.Rank, Likes: len(likes.Of(e.Member)),
	}
	if s.IsTeam {
		shown.Figures = s.Figures(e.Member)
	}
	if t == s.All() {
		shown.PreviousRank = s.Baseline.PreviousRank(s.view.Members.ID(e.Member), e.Rank)
	}
	return shown
}

func (s *sheet) list(t *ranking.Table, d ranking.Display, w ranking.Window, viewer Viewer) List {
	page, likes := NewPage(d, w, s.view.Shelf.Refs), s.likes()
	entries, members := make([]ranking.Entry, 0, 32), make([]member.Number, 0, 32)
	for e := range t.Entries(d.Places(w)) {
		entries, members = append(entries, e), append(members, e.Member)
	}
	s.view.Members.Fetch(members)
	s.view.Profiles.Fetch(members)
	for _, e := range entries {
		page.Put(e.Place, s.entry(t, e, viewer, likes))
	}
	return List{s.heading(t), page.Entries}
}

func (s *sheet) standing(q RankQuery, viewer Viewer) Standing {
	m := s.view.Members.Find(q.User)
	t, region := s.tableFor(q, m)
	standing := Standing{Heading: s.heading(t)}
	e, ranked := s.Find(t, m)
	position := e.Place + 1
	if ranked && (!viewer.Trusted || s.period.Status == board.Open) {
		position = s.display(t, region, q.WithVirtual).Position(e.Place)
	}
	if !ranked || position == 0 {
		standing.Identity = viewer.Sees(q.User, s.view.Profiles.Card(m), s.view.Shelf.Refs)
		standing.Likes = len(s.likes().Of(m))
		standing.Figures = s.Figures(m)
		return standing
	}
	standing.Entry = s.entry(t, e, viewer, s.likes())
	standing.Position = position
	if better := t.Better(e.Score); better > 0 {
		standing.ToNext = e.Score.GapTo(t.ScoreAt(better - 1))
	}
	return standing
}
