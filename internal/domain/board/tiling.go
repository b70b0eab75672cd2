package board

import (
	"slices"
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// maxZoneShift is more than any two zones differ. A period that opens that long
// after the finalized ones cannot have the key of one.
const maxZoneShift = event.Instant(48 * time.Hour)

// Tiling says where a new window, schedule or zone takes over from a board's finalized
// periods, so that no time is paid twice or left out. It is decided when the
// definition is logged, and is part of that entry.
type Tiling struct {
	// From is the end of the last finalized period.
	From event.Instant `json:"from"`
	// FirstKey names the period that is shortened or lengthened to begin at From.
	FirstKey string `json:"firstKey"`
}

// Succession is a calendar that a board had, and how the next one took over.
type Succession struct {
	// Replaced holds the rules of that time. Only their window, schedule and zone are used.
	Replaced Rules
	Tiling
}

// sameCalendar reports whether b and other rules divide time into the same periods.
func (b *Board) sameCalendar(r Rules) bool {
	return b.Window == r.Window && b.Days == r.Days && b.Schedule == r.Schedule && b.StartAt.Equal(r.StartAt) && b.EndAt.Equal(r.EndAt) &&
		(b.TimeZone == r.TimeZone || b.HasOnePeriod())
}

// TilingFor decides how next rules take over from b, which has those finalized
// periods. It returns nil if there is nothing to take over from, and refuses a
// season that would lie wholly in finalized time.
func (b *Board) TilingFor(next Rules, finalized []Period) (*Tiling, error) {
	from, keys := Always, map[string]bool{}
	for _, p := range finalized {
		from, keys[p.Key] = max(from, p.End), true
	}
	if len(finalized) == 0 || b.sameCalendar(next) || next.Window == Season && keys[string(Season)] {
		return nil, nil
	}
	if next.Window == Cron { // its keys are start times, so no finalized period has one
		return &Tiling{From: from, FirstKey: cronKey(from)}, nil
	}
	c, err := calendarOf(&next)
	if err != nil {
		return nil, err
	}
	taken := func(key string) bool {
		earlier, exists := b.calendar.periodNamed(key)
		return keys[key] || exists && earlier.End <= from
	}
	first := c.periodAt(from)
	for p := first; c.repeats() && p.Opens < from+maxZoneShift; p = c.periodAt(p.End) {
		if taken(p.Key) {
			first = c.periodAt(p.End)
		}
	}
	if first.End <= from {
		until := from.Time().UTC().Format(time.RFC3339)
		return nil, fault.Invalid("endAt", "must be after "+until+", until when the board's periods are finalized").Breaking("after_final", until)
	}
	return &Tiling{From: from, FirstKey: first.Key}, nil
}

// Succeed makes b, which has just been defined, keep previous's periods up to t.From.
func (b *Board) Succeed(previous *Board, t Tiling) error {
	next := Succession{previous.Rules, t}
	b.Since, b.Successions = previous.Since, slices.Clone(previous.Successions)
	if last := len(b.Successions) - 1; last >= 0 && b.Successions[last].From == t.From {
		// No period of previous's own calendar was finalized, so none is kept.
		next.Replaced, b.Successions = b.Successions[last].Replaced, b.Successions[:last]
	} else if previous.HasOnePeriod() {
		// A single period cannot stand for the time before it.
		next.Replaced = Rules{Window: Day, TimeZone: previous.TimeZone}
	}
	b.Successions = append(b.Successions, next)
	return b.Restore()
}

// Over returns b as it scores one of its periods: with the zone and the rolling
// days that the period had, if they have since been replaced.
func (b *Board) Over(p Period) *Board {
	i := slices.IndexFunc(b.Successions, func(s Succession) bool { return p.End <= s.From })
	if i < 0 {
		return b
	}
	then, r := *b, b.Successions[i].Replaced
	then.TimeZone = r.TimeZone
	then.zone, _ = StoredZone(r.TimeZone) // Restore has loaded it before
	if r.Window != b.Window || r.Days != b.Days {
		then.Window, then.Days, then.Aggregate, then.Weights, then.EveryDay = r.Window, r.Days, r.Aggregate, r.Weights, r.EveryDay
	}
	return &then
}

// tiledCalendar returns the calendar of rules that followed those successions.
func tiledCalendar(r *Rules, successions []Succession) (calendar, error) {
	later, err := calendarOf(r)
	if err != nil || len(successions) == 0 {
		return later, err
	}
	last := &successions[len(successions)-1]
	earlier, err := tiledCalendar(&last.Replaced, successions[:len(successions)-1])
	first, _ := later.periodNamed(last.FirstKey)
	switch {
	case r.Window == Cron:
		first = Period{Key: last.FirstKey, Start: last.From, End: later.periodAt(last.From).End}
	case !later.repeats():
		first.Start = max(first.Start, last.From)
	case first.Start == first.Opens:
		first.Start = last.From
	default: // a rolling period reaches back over earlier ones by design
		first.Start = min(first.Start, last.From)
	}
	first.Opens = last.From
	return joinedCalendar{earlier, later, first}, err
}

// joinedCalendar is one calendar until first opens, and another from then on.
type joinedCalendar struct {
	earlier, later calendar
	first          Period
}

func (c joinedCalendar) periodAt(at event.Instant) Period {
	switch {
	case at < c.first.Opens:
		return c.cut(c.earlier.periodAt(at))
	case at < c.first.End || !c.repeats():
		return c.first
	}
	return c.later.periodAt(at)
}

func (c joinedCalendar) periodNamed(key string) (Period, bool) {
	if key == c.first.Key {
		return c.first, true
	}
	if p, ok := c.later.periodNamed(key); ok && p.End > c.first.End {
		return p, true
	}
	p, ok := c.earlier.periodNamed(key)
	return c.cut(p), ok && p.Opens < c.first.Opens
}

func (c joinedCalendar) repeats() bool { return c.later.repeats() }

// cut ends an earlier period where the later calendar begins, at the latest.
func (c joinedCalendar) cut(p Period) Period {
	p.End = min(p.End, c.first.Opens)
	return p
}
