package community

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
	"leaderboard/internal/domain/referral"
)

// Writer is the only way to change a State. The zero Writer holds the state of an
// empty log.
type Writer struct{ State }

// Snapshot returns the state as it is now, to be read while w goes on. It copies
// almost nothing: w copies each page of memory when it next changes it.
func (w *Writer) Snapshot() *State {
	return &State{
		w.position, w.tablesChanged, w.rebuildAsked,
		w.members.Snapshot(), w.tree.Snapshot(), w.profiles.Snapshot(), w.friends.Snapshot(), w.hidden.Snapshot(), w.erased.Snapshot(),
		w.likes.snapshot(), w.activity.snapshot(), w.boards, w.volumes.snapshot(), w.receipts.snapshot(),
	}
}

// Apply takes the next entries of the log, and returns what they mean for rankings.
// It refuses only an entry that it cannot understand; w is then unusable.
func (w *Writer) Apply(entries []event.Event) (*Journal, error) {
	journal := NewJournal()
	for i := range entries {
		if i%member.Batch == 0 {
			w.prefetch(entries[i:min(len(entries), i+member.Batch)])
		}
		if err := w.apply(&entries[i], journal); err != nil {
			return nil, err
		}
	}
	return journal, nil
}

// prefetch looks some entries' members up together, which makes each quick to find.
func (w *Writer) prefetch(entries []event.Event) {
	var found [member.Batch]member.Number
	ids := make([]event.MemberID, 0, member.Batch)
	for i := range entries {
		ids = append(ids, entries[i].User)
	}
	w.members.FindAll(found[:len(ids)], ids)
}

func (w *Writer) apply(e *event.Event, journal *Journal) error {
	w.position++
	if e.Undated {
		w.receipts.note(e.At)
	}
	if e.Undoes != nil {
		w.undo(e.Undoes, journal)
	}
	switch e.Kind {
	case event.Referral:
		if !e.Void {
			m := w.members.Enrol(e.User)
			from := w.tree.Referrer(m)
			w.tree.Add(m, w.members.Enrol(e.Other), e.ID)
			w.noteMove(m, from, journal)
		}
	case event.Score, event.Pulled:
		m := w.members.Enrol(e.User)
		if !e.Void {
			w.count(e, m, 1, journal)
		}
	case event.Profile:
		m := w.members.Enrol(e.User)
		if e.Card != nil {
			w.profiles.Set(m, e)
			journal.Reprofiled = append(journal.Reprofiled, m)
		}
	case event.Friendship:
		w.friends.Set(w.members.Enrol(e.User), w.members.Enrol(e.Other), e.At, e.ID, e.On)
	case event.Retraction:
	case event.BoardDefined:
		journal.BoardsChanged = true
		return w.boards.define(e, w.position)
	case event.BoardDeleted:
		journal.BoardsChanged = true
		w.boards.replace(board.Slug(e.Board), nil)
		w.likes.forget(board.Slug(e.Board))
	case event.Hidden:
		w.hide(w.members.Enrol(e.User), e.On, journal)
	case event.Erased:
		m := w.members.Enrol(e.User)
		w.hide(m, true, journal)
		w.erased.Set(m, true)
		w.profiles.Erase(m)
		journal.Reprofiled, journal.Erased = append(journal.Reprofiled, m), true
	case event.Liked:
		m := w.members.Enrol(e.Other)
		w.likes.set(likesKey{board.Slug(e.Board), e.Data}, m, Like{w.members.Enrol(e.User), e.At}, e.On, &w.hidden)
		journal.Liked = append(journal.Liked, m)
	case event.TablesChanged:
		w.tablesChanged = w.position
	case event.RebuildAsked:
		w.rebuildAsked = w.position
	}
	return nil
}

// count adds a score, or takes it back when count is -1.
func (w *Writer) count(e *event.Event, m member.Number, count int32, journal *Journal) {
	if e.Kind == event.Score {
		w.volumes.add(e.Metric, m, e.Amount.Abs()*event.Amount(count))
	}
	if e.Metric == event.Planting {
		w.activity.planted(m, slotOf(e.At), &w.tree)
	}
	w.activity.scored(e.Metric, e.At, w.position)
	journal.Scores[e.Metric] = append(journal.Scores[e.Metric], score.EventOf(e, m, count))
}

func (w *Writer) undo(e *event.Event, journal *Journal) {
	m := w.members.Find(e.User)
	if e.Kind == event.Score {
		w.count(e, m, -1, journal)
		return
	}
	from := w.tree.Referrer(m)
	w.tree.Withdraw(m, e.ID)
	w.noteMove(m, from, journal)
}

func (w *Writer) noteMove(m, from member.Number, journal *Journal) {
	if w.tree.Referrer(m) != from {
		w.activity.moved(m, &w.tree, w.position)
		journal.moved(referral.Move{Member: m, From: from})
	}
}

func (w *Writer) hide(m member.Number, hidden bool, journal *Journal) {
	if w.hidden.Get(m) != hidden {
		w.hidden.Set(m, hidden)
		w.activity.moderated = w.position
		journal.toggled(m, !hidden)
		journal.Liked = append(journal.Liked, w.likes.recountGivenBy(m, &w.hidden)...)
	}
}
