package mirror

import (
	"cmp"
	"context"
	"slices"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// callerEntry is the caller's entry, with only its figures, and the ranking that it is read from.
type callerEntry struct {
	*published
	entry ranking.Entry
}

// asMember runs read with the caller's entry on each board asked for.
func (r *Reader) asMember(ctx context.Context, q query.RankQuery, read func(*view, []callerEntry) error) error {
	if q.Within != nil || !q.At.IsZero() {
		return query.ErrNotOnReader
	}
	return r.consistently(ctx, func(v *view) error {
		boards, err := v.boards(q.Target, v.now)
		if err == nil && q.Board != "" {
			err = q.FitsKeys(boards[0].Heading.Layout, true)
		}
		if err != nil {
			return err
		}
		boards = slices.DeleteFunc(boards, func(b *published) bool { return q.FitsKeys(b.Heading.Layout, true) != nil })
		placements, err := v.placements(ctx, boards, q.User)
		if err != nil {
			return err
		}
		callers := make([]callerEntry, len(boards))
		err = v.resolve(ctx, func() {
			for i, b := range boards {
				callers[i] = v.callerEntry(b, q, placements[i])
			}
		})
		if err != nil {
			return err
		}
		return read(v, callers)
	})
}

// placements reads where a member stands on each board that goes by that.
func (v *view) placements(ctx context.Context, boards []*published, id event.MemberID) ([]query.Placement, error) {
	placements := make([]query.Placement, len(boards))
	return placements, v.resolve(ctx, func() {
		for i, b := range boards {
			if b.Placements.Name != "" {
				placements[i] = decodePlacement(v.row(&b.Placements, string(id)))
			}
		}
	})
}

// keyToList returns the key that a list names, or else its caller's own.
func (v *view) keyToList(ctx context.Context, b *published, q query.ListQuery) (string, error) {
	if q.Key != "" || q.User == "" {
		return q.Key, nil
	}
	placements, err := v.placements(ctx, []*published{b}, q.User)
	return placements[0].Key, err
}

func (v *view) callerEntry(b *published, q query.RankQuery, placed query.Placement) callerEntry {
	layout, entrant := b.Heading.Layout, q.User
	if !layout.RanksMembers() {
		entrant = event.MemberID(placed.Group)
	}
	o := callerEntry{published: v.under(b, cmp.Or(q.Key, placed.Key))}
	_, details := splitOrderedRow(v.row(&b.Rows, rowID(&o.Heading, o.Heading.Key, string(entrant))))
	o.decodeDetails(&o.entry, entrant, details)
	if layout.IsSplit() && layout.RanksMembers() {
		o.entry.Likes = placed.Likes
		o.entry.Qualified = o.entry.Qualified && (!layout.HasOwnKeys() || o.Heading.Key == placed.Key)
	}
	if b.League != nil {
		o.Heading.OwnTier = cmp.Or(placed.Tier, b.League.Tiers[0])
	}
	return o
}

// attachCard is for an entry that has no card in a page: one that is unranked, or a group's.
func (v *view) attachCard(b *published, e *ranking.Entry) {
	if !e.NotMember {
		e.Card = decodeCard(v.row(&v.Profiles, string(e.UserID)))
	} else if b.Groups.Name != "" {
		e.SetGroup(decodeGroup(v.row(&b.Groups, string(e.UserID))))
	}
}
