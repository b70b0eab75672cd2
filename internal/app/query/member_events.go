package query

import (
	"cmp"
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

// MemberEventsQuery selects a page of a member's events. A zero Kind or Metric is any.
type MemberEventsQuery struct {
	Member   event.MemberID
	Kind     event.Kind
	Metric   string
	From, To Bound
	// Before is where the page before this one said to go on, or 0.
	Before event.Position
	Limit  int
}

// MemberEvents returns what was sent about a member, the last to arrive first. next
// is the following page's Before, or 0 if there is none.
func (l *Ledger) MemberEvents(ctx context.Context, q MemberEventsQuery) (_ []LoggedEvent, next event.Position, err error) {
	span, err := l.Span(q.From, q.To)
	if err != nil {
		return nil, 0, err
	}
	var events []event.Event
	var lookupErr error
	anyEntry := false
	err = l.Members.Each(ctx, q.Member, cmp.Or(q.Before, math.MaxInt64), func(position event.Position, e *event.Event) bool {
		anyEntry = true
		if !wasSent(e) || q.Kind != 0 && e.Kind != q.Kind || !span.Holds(e.At) {
			return true
		}
		metric := e.Metric
		if q.Metric != "" && e.MetricAssumed {
			var latest LoggedEvent
			latest, lookupErr = l.Event(ctx, e.ID)
			metric = latest.Metric
		}
		if q.Metric != "" && metric != q.Metric {
			return lookupErr == nil
		}
		if len(events) == q.Limit {
			next = position + 1
			return false
		}
		events = append(events, *e)
		return true
	})
	if err == nil && !anyEntry {
		_, err = l.Member(q.Member)
	}
	if err := cmp.Or(err, lookupErr); err != nil {
		return nil, 0, err
	}
	described, err := l.describe(ctx, events)
	return described, next, err
}
