package community

import (
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/market"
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
		w.members.Snapshot(), w.tree.Snapshot(), w.profiles.Snapshot(), w.friends.Snapshot(), w.hidden.Snapshot(), w.erased.Snapshot(), w.voided.Snapshot(),
		w.likes.snapshot(), w.leagues.Snapshot(), w.activity.snapshot(), w.boards.snapshot(), w.volumes.snapshot(), w.receipts.snapshot(),
		w.groups.Snapshot(), w.metadata.snapshot(), w.posts.snapshot(), w.markets.Snapshot(),
	}
}

// Apply takes the next entries of the log, and returns what they mean for rankings.
// It refuses only an entry that it cannot understand; w is then unusable.
func (w *Writer) Apply(entries []event.Event) (*Journal, error) {
	journal := NewJournal()
	journal.expected = len(entries)
	var users, others [member.Batch]member.Number
	for i := range entries {
		if i%member.Batch == 0 {
			w.findMembers(&users, &others, entries[i:min(len(entries), i+member.Batch)])
		}
		if err := w.apply(&entries[i], users[i%member.Batch], others[i%member.Batch], journal); err != nil {
			return nil, err
		}
	}
	if market.ConcernsAny(entries) {
		w.applyToMarkets(entries)
	}
	return journal, nil
}

// findMembers looks up the User and the Other of a Batch of entries together, and reads
// what applying those will change, so that the cache misses overlap.
func (w *Writer) findMembers(users, others *[member.Batch]member.Number, entries []event.Event) {
	ids, hasOthers := make([]event.MemberID, 0, member.Batch), false
	for i := range entries {
		ids, hasOthers = append(ids, entries[i].User), hasOthers || entries[i].Other != ""
	}
	w.members.FindAll(users[:len(ids)], ids)
	clear(others[:len(ids)])
	if hasOthers {
		for i := range entries {
			ids[i] = entries[i].Other
		}
		w.members.FindAll(others[:len(ids)], ids)
	}
	w.activity.teamSince.Prefetch(users[:len(ids)])
	if volumes := w.volumes.byMetric[entries[0].Metric]; volumes != nil {
		volumes.Prefetch(users[:len(ids)])
	}
}

// enrol returns an id's number. found is that number if it is known already, or 0.
func (w *Writer) enrol(id event.MemberID, found member.Number) member.Number {
	if found != 0 {
		return found
	}
	return w.members.Enrol(id)
}

// apply takes the numbers of e's User and Other as enrol does.
func (w *Writer) apply(e *event.Event, user, other member.Number, journal *Journal) error {
	w.position++
	if e.Undated {
		w.receipts.note(e.At)
	}
	switch {
	case e.Undoes != nil && e.Undoes.IsScore():
		w.count(e.Undoes, w.members.Find(e.Undoes.User), -1, journal)
	case e.Undoes != nil && e.Undoes.Kind == event.Membership:
		w.retractMembership(e.Undoes, journal)
	case e.Undoes != nil && e.Undoes.Kind == event.Post:
		w.posts.retract(e.Undoes.ID)
	case market.Concerns(e.Undoes): // see applyToMarkets
	case e.Undoes != nil && (e.Kind != event.Referral || e.Undoes.User != e.User):
		w.relink(w.members.Find(e.Undoes.User), &event.Event{Kind: event.Retraction, Undoes: e.Undoes}, 0, journal)
	}
	switch e.Kind {
	case event.Referral:
		if e.Void {
			w.relink(w.members.Find(e.User), e, 0, journal)
		} else {
			w.relink(w.enrol(e.User, user), e, w.enrol(e.Other, other), journal)
		}
	case event.Score, event.Pulled, event.Trade, event.Realized:
		m := w.enrol(e.User, user)
		if !e.Void {
			w.count(e, m, 1, journal)
		}
		if object := e.Metadata(); object != "" {
			w.metadata.keep(m, e.ID, object, w.position)
		}
	case event.Profile:
		m := w.enrol(e.User, user)
		if e.Card != nil {
			w.setProfile(m, e, journal)
		}
	case event.Membership:
		w.join(e, journal)
	case event.Group:
		w.groups.Describe(e)
	case event.Friendship:
		w.friends.Set(w.enrol(e.User, user), w.enrol(e.Other, other), e.At, e.ID, e.On)
	case event.Post:
		w.post(e)
	case event.PostLiked:
		w.likePost(e)
	case event.Retraction:
	case event.BoardDefined:
		journal.BoardsChanged = true
		return w.defineBoard(e)
	case event.BoardDeleted:
		journal.BoardsChanged = true
		w.boards.replace(board.Slug(e.Board), nil)
		w.likes.forget(board.Slug(e.Board))
		w.leagues.Delete(board.Slug(e.Board))
	case event.LeagueSettled:
		journal.LeagueSettled = true
		return w.settleLeague(e)
	case event.LeagueImported:
		return w.importLeague(e, journal)
	case event.Hidden:
		m := w.enrol(e.User, user)
		w.hide(m, e.On, journal)
		w.void(m, e.On && e.Void, journal)
	case event.Erased:
		m := w.enrol(e.User, user)
		w.hide(m, true, journal)
		w.erased.Set(m, true)
		w.metadata.moderate(m, w.position)
		w.erasePersonal(m, e.On)
		journal.Reprofiled, journal.Erased = append(journal.Reprofiled, m), true
	case event.Liked:
		w.like(e, journal)
	case event.TablesChanged:
		w.tablesChanged = w.position
	case event.RebuildAsked:
		w.rebuildAsked = w.position
	}
	return nil
}

// count adds a score, or takes it back when count is -1.
func (w *Writer) count(e *event.Event, m member.Number, count int32, journal *Journal) {
	if e.Kind == event.Score || e.Kind == event.Trade { // profits count by their market.ProfitBound
		w.volumes.add(e.Metric, m, e.Amount.Abs()*event.Amount(count))
	}
	if e.IsScore() {
		w.activity.scoredInTeam(m, slotOf(e.At), &w.tree)
	}
	w.activity.scored(e, count, w.position)
	journal.scored(e.Metric, score.EventOf(e, m, count))
}

func (w *Writer) like(e *event.Event, journal *Journal) {
	key, m := likesKey{board.Slug(e.Board), e.Data}, w.members.Enrol(e.Other)
	isFirst := w.likes.periods.Get(key) == nil
	w.likes.set(key, m, Like{w.members.Enrol(e.User), e.At, w.position}, e.On, &w.hidden)
	if isFirst {
		w.dropPastLikes(key.board, e.At)
	}
	journal.Liked = append(journal.Liked, m)
}

// relink applies an entry to a member's links.
func (w *Writer) relink(m member.Number, e *event.Event, referrer member.Number, journal *Journal) {
	before := w.tree.Links(m)
	after := before.After(e, referrer)
	if !slices.Equal(before, after) {
		w.tree.Set(m, after, w.position)
		w.activity.moved(m, before, after, &w.tree, w.position)
		journal.moved(referral.Move{Member: m, Before: before})
	}
}

func (w *Writer) void(m member.Number, voided bool, journal *Journal) {
	if w.voided.Get(m) != voided {
		w.voided.Set(m, voided)
		w.activity.moderated = w.position
		w.activity.changed(m, OfVoiding, board.Always, false, w.position)
		journal.Revoided.Set(m, true)
	}
}

func (w *Writer) hide(m member.Number, hidden bool, journal *Journal) {
	if w.hidden.Get(m) != hidden {
		w.hidden.Set(m, hidden)
		w.activity.moderated = w.position
		w.activity.changed(m, OfHiding, board.Always, false, w.position)
		w.metadata.moderate(m, w.position)
		journal.toggled(m, !hidden)
		journal.Liked = append(journal.Liked, w.likes.recountGivenBy(m, &w.hidden)...)
		w.posts.likes.recountGivenBy(m, &w.hidden)
	}
}
