package community

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// slot numbers quarter hours, the step by which time zones differ. It is
// positive for every time that an event can have.
type slot int32

const (
	slotLength  = event.Instant(15 * time.Minute)
	slotsPerDay = 96
	slotOfEpoch = 1 << 24
)

func slotOf(at event.Instant) slot {
	if at < 0 {
		return slot((at+1)/slotLength - 1 + slotOfEpoch)
	}
	return slot(at/slotLength + slotOfEpoch)
}

func (s slot) start() event.Instant { return event.Instant(s-slotOfEpoch) * slotLength }

// Stretch says where in the log some scores lie, and about how many there are.
type Stretch struct {
	First, Last event.Position
	Scores      int
}

// Join widens s to cover other.
func (s Stretch) Join(other Stretch) Stretch {
	if s.Scores == 0 || other.Scores == 0 {
		return cmp.Or(s, other)
	}
	return Stretch{min(s.First, other.First), max(s.Last, other.Last), s.Scores + other.Scores}
}

// Activity remembers which stretches of time each stretch of the log touched,
// so that a past period is worked out only when it may have changed, and from
// its own part of the log.
type Activity struct {
	// Moderated is the position at which a member was last hidden or shown.
	Moderated event.Position

	feeds map[string]map[slot]Stretch
	// teamSince is no later than the first planting in each member's team.
	teamSince member.Column[slot]
	// moves ascends in both fields: a later move that reaches further back
	// makes an earlier one redundant.
	moves []reach
}

// reach is a change of referrer and the earliest time that it affects.
type reach struct {
	since    slot
	position event.Position
}

func (a *Activity) slots(feed string) map[slot]Stretch {
	slots := a.feeds[feed]
	if slots == nil {
		if a.feeds == nil {
			a.feeds = map[string]map[slot]Stretch{}
		}
		slots = map[slot]Stretch{}
		a.feeds[strings.Clone(feed)] = slots
	}
	return slots
}

func (a *Activity) scored(feed string, at event.Instant, position event.Position) {
	slots, s := a.slots(feed), slotOf(at)
	slots[s] = slots[s].Join(Stretch{position, position, 1})
}

// plantedBy rounds down to the day, so that few plantings climb far.
func (a *Activity) plantedBy(m member.Number, at slot, tree *referral.Tree) {
	for at -= at % slotsPerDay; m != 0; m = tree.Referrer(m) {
		if since := a.teamSince.Get(m); since != 0 && since <= at {
			return
		}
		a.teamSince.Set(m, at)
	}
}

func (a *Activity) moved(m member.Number, tree *referral.Tree, position event.Position) {
	since := a.teamSince.Get(m)
	if since == 0 {
		return
	}
	a.plantedBy(tree.Referrer(m), since, tree)
	a.moves = append(a.moves[:a.movesBefore(since)], reach{since, position})
}

func (a *Activity) movesBefore(s slot) int {
	n, _ := slices.BinarySearchFunc(a.moves, s, func(r reach, s slot) int { return cmp.Compare(r.since, s) })
	return n
}

// Stretch returns where a feed's scores for a period lie.
func (a *Activity) Stretch(feed string, p board.Period) (found Stretch) {
	slots, first, last := a.feeds[feed], slotOf(p.Start), slotOf(p.End-1)
	if int(last-first) < len(slots) {
		for s := first; s <= last; s++ {
			found = found.Join(slots[s])
		}
		return found
	}
	for s, stretch := range slots {
		if s >= first && s <= last {
			found = found.Join(stretch)
		}
	}
	return found
}

// Changed returns a position after which nothing has changed a period's ranking.
func (a *Activity) Changed(b *board.Board, p board.Period) event.Position {
	stretch := a.Stretch(b.Feed(), p)
	if stretch.Scores == 0 {
		return b.Version
	}
	changed := max(b.Version, stretch.Last, a.Moderated)
	if n := a.movesBefore(slotOf(p.End-1) + 1); n > 0 && b.FollowsTree() {
		changed = max(changed, a.moves[n-1].position)
	}
	return changed
}

// Ended lists, oldest first, a board's periods that may hold scores and have
// ended by now.
func (a *Activity) Ended(b *board.Board, now event.Instant) (ended []board.Period) {
	if b.HasOnePeriod() {
		if p := b.PeriodAt(now); p.End <= now {
			ended = append(ended, p)
		}
		return ended
	}
	listed := board.Always
	for _, s := range slices.Sorted(maps.Keys(a.feeds[b.Feed()])) {
		for listed < s.start()+slotLength || b.Window == board.Rolling {
			p := b.PeriodAt(max(listed, s.start()))
			if p.End > now {
				return ended
			}
			if p.Start >= s.start()+slotLength {
				break
			}
			ended, listed = append(ended, p), p.End
		}
	}
	return ended
}
