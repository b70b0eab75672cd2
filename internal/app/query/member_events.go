package query

import (
	"context"
	"math"

	"leaderboard/internal/domain/event"
)

// eachEventOf visits the log's entries that concern a member, last first, until
// visit returns false. visit must copy an entry to keep it.
//
// The entries are as they were logged: the member's own events, hidings and pulled
// figures, friendships that name them, and whatever cancels one of their events.
// So some have no id or are another member's replacement, and a replacement whose
// metric became known later comes twice, the later entry undoing the earlier.
func (l *Ledger) eachEventOf(ctx context.Context, id event.MemberID, visit func(position event.Position, e *event.Event) (more bool)) error {
	return l.Members.Each(ctx, id, math.MaxInt64, visit)
}
