package referral

import (
	"cmp"
	"math"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

const (
	always  event.Instant = math.MinInt64
	forever event.Instant = math.MaxInt64
)

// Link is a referral that has not been retracted or corrected. It holds from At,
// or further back by its Reach, up to Until.
type Link struct {
	EventID   string
	Referrer  member.Number
	Reach     event.Reach
	At, Until event.Instant
	// AwaitsTarget marks a move that arrived before the link that it moves from.
	AwaitsTarget bool
}

// HasEnded reports whether a move has ended the link.
func (l Link) HasEnded() bool { return l.Until != forever }

// start is the first instant at which l holds in every period.
func (l Link) start() event.Instant {
	if l.Reach == event.ForAllTime {
		return always
	}
	return l.At
}

// earliest is the first instant at which l holds in any period.
func (l Link) earliest() event.Instant {
	if l.Reach == event.FromItsTime {
		return l.At
	}
	return always
}

// Links is one member's links, in the order in which they were logged. Two with
// different referrers never hold at once.
type Links []Link

// Find returns the link that an event states.
func (links Links) Find(eventID string) (Link, bool) {
	for _, l := range links {
		if l.EventID == eventID {
			return l, true
		}
	}
	return Link{}, false
}

// Holding returns the first link that holds as of a time, or the zero Link.
func (links Links) Holding(asOf member.AsOf) (reaching Link) {
	for _, l := range links {
		switch stamp := member.StampOf(l.At, l.Reach, 0); {
		case l.Until < asOf.Before:
		case stamp.HadBegun(asOf):
			return l
		case stamp.ReachesBack(asOf):
			reaching = l
		}
	}
	return reaching
}

// After returns a member's links as an entry leaves them. referrer is the number of
// the entry's Other.
func (links Links) After(e *event.Event, referrer member.Number) (next Links) {
	var undone Link
	if e.Undoes != nil {
		undone, _ = links.Find(e.Undoes.ID)
	}
	adds := e.Kind == event.Referral && !e.Void
	for _, l := range links {
		movedFrom := e.Kind == event.Referral && l.EventID == e.Target
		// Correcting a move to an earlier time ends the link before it earlier too.
		precedes := adds && undone.Referrer != 0 && l.Until == undone.At && l.start() < e.At
		if movedFrom || precedes {
			l.Until = min(l.Until, e.At)
		}
		if l.EventID != undone.EventID {
			next = append(next, l)
		}
	}
	if !adds {
		return next
	}
	_, hasTarget := links.Find(e.Target)
	return append(next, Link{e.ID, referrer, e.Reach, e.At, cmp.Or(e.Until, forever), e.Target != "" && !hasTarget})
}

// Difference returns the earliest time at which two states of a member's links may
// give different referrers, and whether they may differ throughout history too.
func Difference(before, after Links) (from event.Instant, inHistory bool) {
	from = forever
	for _, pair := range [...][2]Links{{before, after}, {after, before}} {
		for _, l := range pair[0] {
			if other, kept := pair[1].Find(l.EventID); !kept {
				from, inHistory = min(from, l.start()), inHistory || l.Reach == event.OverHistory
			} else if other.Until != l.Until {
				from = min(from, l.Until)
			}
		}
	}
	return from, inHistory
}
