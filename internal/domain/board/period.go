package board

import (
	"math"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Status is how settled a period is.
type Status string

// The statuses, in the order a period takes them.
const (
	Open      Status = "OPEN"
	Closed    Status = "CLOSED"
	Finalized Status = "FINALIZED"
)

// The bounds of the period that has none.
const (
	Always  event.Instant = math.MinInt64
	Forever event.Instant = math.MaxInt64
)

// Period is a span of time that a board ranks; End is exclusive.
type Period struct {
	Key        string
	Start, End event.Instant
	// Opens is when the period becomes the board's current one. That is after
	// Start for a rolling window.
	Opens event.Instant
}

// Contains reports whether an event at that time counts in p.
func (p Period) Contains(at event.Instant) bool { return at >= p.Start && at < p.End }

// Current reports whether p is the open period at that time.
func (p Period) Current(now event.Instant) bool { return now >= p.Opens && now < p.End }

// HasOnePeriod reports whether the board never rolls over.
func (b *Board) HasOnePeriod() bool { return !b.calendar.repeats() }

// PeriodAt returns the period that is current at a time.
func (b *Board) PeriodAt(at event.Instant) Period { return b.calendar.periodAt(at) }

// LatestEnded returns the period that ended last by a time, if one has.
func (b *Board) LatestEnded(now event.Instant) (p Period, ended bool) {
	p = b.PeriodAt(now)
	if !b.HasOnePeriod() {
		p = b.PeriodAt(p.Opens - 1)
	}
	return p, p.End <= now
}

// Resolve returns the period that a caller names by key, by "previous", or by
// nothing for the current one. It refuses a malformed or future key.
func (b *Board) Resolve(name string, now event.Instant) (Period, error) {
	current := b.PeriodAt(now)
	switch {
	case name == "" || name == current.Key:
		return current, nil
	case name == "previous" && !b.HasOnePeriod():
		return b.PeriodAt(current.Opens - 1), nil
	}
	p, exists := b.calendar.periodNamed(name)
	switch {
	case !exists && b.HasOnePeriod():
		return Period{}, invalidPeriod("this board has the one period " + current.Key)
	case !exists:
		return Period{}, invalidPeriod("must be previous, or the key of a period that has begun, such as " + current.Key)
	case p.Opens > now:
		return Period{}, invalidPeriod(name + " has not begun")
	}
	return p, nil
}

// CouldBeKey reports whether a name is worth looking up among the stored periods.
func CouldBeKey(name string) bool { return event.CheckName(name, 32) == nil }

const invalidPeriodCode = "invalid_period"

func invalidPeriod(cause string) error {
	return fault.New(fault.Malformed, invalidPeriodCode, "period: "+cause)
}

// IsInvalidPeriod reports whether err is Resolve's refusal.
func IsInvalidPeriod(err error) bool {
	refusal := fault.From(err)
	return refusal != nil && refusal.Code == invalidPeriodCode
}
