package member

import (
	"math"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// AsOf says when members' referrers and regions are to be taken as they stood.
type AsOf struct {
	// Before is exclusive: a placement counts if it held just before then.
	Before event.Instant
	// FirstBefore lets a member's first, undated placement count though it was
	// received later than Before, if it was received before this.
	FirstBefore event.Instant
	// Position leaves out what was logged after it.
	Position event.Position
}

// Latest is everything that is known, events dated ahead included.
var Latest = AsOf{math.MaxInt64, math.MaxInt64, math.MaxInt64}

// Stamp says from when a placement holds, and where in the log it is. It is packed,
// because nearly every member has one for their referrer and one for their regions.
type Stamp struct {
	At event.Instant
	// logged is the position, then two bits of event.Reach.
	logged int64
}

// StampOf describes an entry at a position.
func StampOf(at event.Instant, reach event.Reach, position event.Position) Stamp {
	return Stamp{at, int64(position)<<2 | int64(reach)}
}

// Reach says how far back the placement holds.
func (s Stamp) Reach() event.Reach { return event.Reach(s.logged & 3) }

// Position is that of the placement's entry.
func (s Stamp) Position() event.Position { return event.Position(s.logged >> 2) }

// HadBegun reports whether the placement was logged and had taken effect.
func (s Stamp) HadBegun(asOf AsOf) bool {
	return s.Position() <= asOf.Position && (s.At < asOf.Before || s.Reach() == event.ForAllTime)
}

// ReachesBack reports whether the placement counts before its time, if it is the first.
func (s Stamp) ReachesBack(asOf AsOf) bool {
	return s.Position() <= asOf.Position && s.Reach() == event.OverHistory && s.At >= asOf.Before && s.At < asOf.FirstBefore
}

// Write encodes s.
func (s Stamp) Write(w *pack.Writer) {
	w.Int(int64(s.At))
	w.Int(s.logged)
}

// ReadStamp decodes what Write wrote.
func ReadStamp(r *pack.Reader) Stamp { return Stamp{event.Instant(r.Int()), r.Int()} }

// Horizon is the latest time and position at which any of some placements changed.
// Nearly every read lies past it, and can take the latest placements as they are.
type Horizon struct {
	at       event.Instant
	position event.Position
}

// Extend notes a change that takes effect at a time.
func (h *Horizon) Extend(at event.Instant, position event.Position) {
	h.at, h.position = max(h.at, at), max(h.position, position)
}

// IsPassed reports whether asOf lies past every change.
func (h Horizon) IsPassed(asOf AsOf) bool { return asOf.Before > h.at && asOf.Position >= h.position }
