package community

import (
	"time"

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
	newer, older map[event.Instant]event.Instant
}

func (r *receipts) note(at event.Instant) {
	if r.last != 0 && r.last/millisecond != at/millisecond {
		if r.newer == nil || len(r.newer) == receiptsKept {
			r.newer, r.older = map[event.Instant]event.Instant{}, r.newer
		}
		r.newer[r.last/millisecond] = r.last
	}
	r.latest, r.last = max(r.latest, at), at
}

// within returns the greatest time given in at's millisecond, or 0.
func (r *receipts) within(at event.Instant) event.Instant {
	if r.last/millisecond == at/millisecond {
		return r.last
	}
	return max(r.newer[at/millisecond], r.older[at/millisecond])
}

// next dates an event of a batch. r holds the batch's own receipts, and logged
// those before it.
func (r *receipts) next(logged *receipts, c *event.Candidate) event.Instant {
	after := max(r.latest, logged.latest)
	if c.TimeSource == event.Delivered || after-c.At > maxClockSkew {
		if after = r.within(c.At); after == 0 {
			after = logged.within(c.At)
		}
	}
	at := c.At
	if after != 0 {
		at = max(at, after+1)
	}
	r.note(at)
	return at
}

func (r *receipts) write(w *pack.Writer) {
	w.Count(len(r.older) + len(r.newer))
	for _, generation := range []map[event.Instant]event.Instant{r.older, r.newer} {
		for _, at := range generation {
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
