// Package community is what the log says at one position, apart from the
// rankings: members, their referrals, profiles and friends, the boards and
// their likes. It also decides which events may be logged next.
//
// Apply is the only way a State changes, and it depends on nothing but the
// entries, so every instance that has read the same log holds the same State.
package community

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/referral"
)

// State is the community at Position.
type State struct {
	Position event.Position
	Members  member.Directory
	Tree     referral.Tree
	Profiles member.Profiles
	Friends  member.Friends
	Hidden   member.Column[bool]
	Erased   member.Column[bool]
	Likes    Likes
	Activity Activity

	// TablesChanged and RebuildAsked are the positions of the latest such entries.
	TablesChanged, RebuildAsked event.Position

	boards   map[board.Slug]*board.Board
	listed   []*board.Board
	volumes  volumes
	receipts receipts
}

// New returns the state of an empty log.
func New() *State {
	s := &State{boards: map[board.Slug]*board.Board{}}
	s.Likes.hidden = &s.Hidden
	return s
}

// Roster gives rankings a live view of s.
func (s *State) Roster() ranking.Roster {
	return ranking.Roster{Names: &s.Members.Names, Tree: &s.Tree, Hidden: &s.Hidden, Profiles: &s.Profiles}
}

// FreezeRoster returns enough of s to build rankings on while s moves on.
func (s *State) FreezeRoster() ranking.Roster {
	return ranking.Roster{Names: s.Members.FreezeNames(), Tree: s.Tree.FreezeReferrers(), Hidden: new(s.Hidden.Clone())}
}

// Expect makes a Batch of entries quicker to apply, by looking their
// members up together.
func (s *State) Expect(entries []event.Event) {
	var found [member.Batch]member.Number
	ids := make([]event.MemberID, 0, member.Batch)
	for i := range entries {
		ids = append(ids, entries[i].User)
	}
	s.Members.FindAll(found[:len(ids)], ids)
}

// Apply takes the next entry of the log, and tells journal what
// rankings need to know of it.
func (s *State) Apply(e *event.Event, journal *Journal) error {
	s.Position++
	if e.Undated {
		s.receipts.note(e.At)
	}
	if e.Undoes != nil {
		s.undo(e.Undoes, journal)
	}
	switch e.Kind {
	case event.Referral:
		if !e.Void {
			m := s.Members.Enrol(e.User)
			s.relink(m, journal, func() { s.Tree.State(m, s.Members.Enrol(e.Other), e.ID) })
		}
	case event.Score, event.Pulled:
		s.score(e, journal)
	case event.Profile:
		if m := s.Members.Enrol(e.User); e.Card != nil {
			s.reprofile(m, journal, func() { s.Profiles.State(m, e) })
		}
	case event.Friendship:
		s.Friends.State(s.Members.Enrol(e.User), s.Members.Enrol(e.Other), e.At, e.ID, e.On)
	case event.Retraction:
	case event.BoardDefined, event.BoardDeleted:
		return s.define(e)
	case event.Hidden:
		s.hide(s.Members.Enrol(e.User), e.On, journal)
	case event.Erased:
		m := s.Members.Enrol(e.User)
		s.hide(m, true, journal)
		s.Erased.Set(m, true)
		s.reprofile(m, journal, func() { s.Profiles.Erase(m) })
	case event.Liked:
		m := s.Members.Enrol(e.Other)
		s.Likes.set(board.Slug(e.Board), e.Data, m, Like{s.Members.Enrol(e.User), e.At}, e.On)
		journal.Liked = append(journal.Liked, m)
	case event.TablesChanged:
		s.TablesChanged = s.Position
	case event.RebuildAsked:
		s.RebuildAsked = s.Position
	}
	return nil
}

// ScoreOf turns a scoring entry into what a ranking takes. count is -1 to take
// it back.
func ScoreOf(e *event.Event, m member.Number, count int32) ranking.Score {
	return ranking.Score{Member: m, Count: count, At: e.At, Amount: e.Amount, Largest: e.Largest, EventID: e.ID}
}

func (s *State) score(e *event.Event, journal *Journal) {
	m := s.Members.Enrol(e.User)
	if e.Void {
		return
	}
	if e.Metric == event.Planting {
		s.Activity.plantedBy(m, slotOf(e.At), &s.Tree)
	}
	s.count(e, m, 1, journal)
}

func (s *State) count(e *event.Event, m member.Number, count int32, journal *Journal) {
	if e.Kind == event.Score {
		s.volumes.add(e.Metric, m, e.Amount.Abs()*event.Amount(count))
	}
	s.Activity.scored(e.Metric, e.At, s.Position)
	journal.scored(e.Metric, ScoreOf(e, m, count))
}

func (s *State) undo(e *event.Event, journal *Journal) {
	m := s.Members.Find(e.User)
	if e.Kind == event.Score {
		s.count(e, m, -1, journal)
		return
	}
	s.relink(m, journal, func() { s.Tree.Withdraw(m, e.ID) })
}

func (s *State) relink(m member.Number, journal *Journal, change func()) {
	from := s.Tree.Referrer(m)
	if change(); s.Tree.Referrer(m) != from {
		s.Activity.moved(m, &s.Tree, s.Position)
		journal.moved(referral.Move{Member: m, From: from})
	}
}

func (s *State) reprofile(m member.Number, journal *Journal, change func()) {
	from := s.Profiles.Place(m)
	journal.Reprofiled = append(journal.Reprofiled, m)
	if change(); s.Profiles.Place(m) != from {
		journal.relocated(m, from)
	}
}

func (s *State) hide(m member.Number, hidden bool, journal *Journal) {
	if s.Hidden.Get(m) != hidden {
		s.Hidden.Set(m, hidden)
		s.Activity.Moderated = s.Position
		journal.toggled(m, !hidden)
		journal.Liked = append(journal.Liked, s.Likes.recountGivenBy(m)...)
	}
}
