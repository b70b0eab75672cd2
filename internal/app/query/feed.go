package query

import (
	"context"

	"leaderboard/internal/domain/event"
)

// EventsAfter returns up to limit events that follow a position, in the log's
// order, and the position to go on from. It returns fewer only at the log's end.
func (l *Ledger) EventsAfter(ctx context.Context, after event.Position, limit int) (_ []LoggedEvent, reached event.Position, err error) {
	var events []event.Event
	reached, err = l.eachEntryAfter(ctx, after, func(_ event.Position, e *event.Event) bool {
		if wasSent(e) {
			events = append(events, *e)
		}
		return len(events) < limit
	})
	if err != nil {
		return nil, 0, err
	}
	described, err := l.describe(ctx, events)
	return described, reached, err
}

// eachEntryAfter visits the entries that follow a position until visit returns
// false, and returns the position of the last one, or of the log's end. visit must
// copy an entry to keep it.
func (l *Ledger) eachEntryAfter(ctx context.Context, after event.Position, visit func(event.Position, *event.Event) (more bool)) (event.Position, error) {
	var entries []event.Event
	// A chunk holds from one entry to hundreds, so reads start small and grow.
	for size := 8; ; size = min(2*size, 256) {
		chunks, err := l.Log.From(ctx, after+1, size)
		if err != nil || len(chunks) == 0 {
			return 0, err
		}
		for _, chunk := range chunks {
			entries, err = event.Unpack(entries[:0], chunk.Data)
			if err != nil {
				return 0, err
			}
			for i := range entries {
				position := chunk.First(len(entries)) + event.Position(i)
				if position > after && !visit(position, &entries[i]) {
					return position, nil
				}
			}
		}
		after = chunks[len(chunks)-1].End.Position
		if len(chunks) < size {
			return after, nil
		}
	}
}
