package community

import (
	"cmp"
	"time"

	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

const (
	// maxClockSkew is how far an instance's clock may lag the latest receipt and
	// still have its events put after that one. A wider gap means that some clock
	// was wrong, and following it would date events in the future.
	maxClockSkew = event.Instant(time.Minute)
	// receiptsKept is how many distinct milliseconds a generation of receipts holds.
	receiptsKept = 1 << 14
	millisecond  = event.Instant(time.Millisecond)
)

// receipts remembers the times given to recent events that had no occurredAt.
// Each further one is dated at least a nanosecond later than those received with
// it, so that time alone keeps them in the order of receipt.
type receipts struct {
	// latest is the greatest time given, and last the most recently given.
	latest, last event.Instant
	// newer and older hold, by millisecond, the greatest time given before last.
	// A backlog, whose times are long past, is ordered by these.
	newer, older cow.Map[event.Instant, event.Instant]
}

func (r *receipts) note(at event.Instant) {
	if r.last != 0 && r.last/millisecond != at/millisecond {
		if r.newer.Len() == receiptsKept {
			r.newer, r.older = cow.Map[event.Instant, event.Instant]{}, r.newer
		}
		r.newer.Set(r.last/millisecond, r.last)
	}
	r.latest, r.last = max(r.latest, at), at
}

// within returns the greatest time given in at's millisecond, or 0.
func (r *receipts) within(at event.Instant) event.Instant {
	if r.last/millisecond == at/millisecond {
		return r.last
	}
	return max(r.newer.Get(at/millisecond), r.older.Get(at/millisecond))
}

// next dates an event of a batch. r holds the batch's own receipts, and logged
// those before it.
func (r *receipts) next(logged *receipts, c *event.Candidate) event.Instant {
	after := max(r.latest, logged.latest)
	if c.TimeSource == event.Delivered || after-c.At > maxClockSkew {
		after = cmp.Or(r.within(c.At), logged.within(c.At))
	}
	if after == 0 {
		return c.At
	}
	return max(c.At, after+1)
}

func (r *receipts) snapshot() receipts {
	return receipts{r.latest, r.last, r.newer.Snapshot(), r.older.Snapshot()}
}

func (r *receipts) write(w *pack.Writer) {
	w.Count(r.older.Len() + r.newer.Len())
	for _, generation := range []*cow.Map[event.Instant, event.Instant]{&r.older, &r.newer} {
		for _, at := range generation.All() {
			w.Int(int64(at))
		}
	}
	w.Int(int64(r.last))
	w.Int(int64(r.latest))
}

func (r *receipts) read(from *pack.Reader) {
	for range from.Count() + 1 {
		r.note(event.Instant(from.Int()))
	}
	r.latest = event.Instant(from.Int())
}
