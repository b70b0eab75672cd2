package referral

import (
	"fmt"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// PendingTree is a tree with the changes of a batch that is not yet committed. It
// decides what referrals mean and which are allowed, and leaves the tree alone.
type PendingTree struct {
	tree    *Tree
	changed map[member.Number]Links
	// referring holds those who gained a direct in this batch.
	referring map[member.Number]bool
	// shortcuts leads from a member far up a chain of links that never end, so
	// that a batch climbs a deep chain once.
	shortcuts map[member.Number]step
}

// step is a member above another, and the time from which they are.
type step struct {
	member member.Number
	from   event.Instant
}

// Pending starts with no changes.
func (t *Tree) Pending() *PendingTree {
	return &PendingTree{t, map[member.Number]Links{}, map[member.Number]bool{}, map[member.Number]step{}}
}

// Links returns m's links.
func (p *PendingTree) Links(m member.Number) Links {
	if links, changed := p.changed[m]; changed {
		return links
	}
	return p.tree.Links(m)
}

// Date decides how long m's referral holds, and writes that into e, whose Until is
// set if a move from it has already arrived. It reports whether e corrects its
// target, which it does if it is dated no later; otherwise e is a move.
func (p *PendingTree) Date(m member.Number, e *event.Event) (corrects bool) {
	links, until := p.Links(m), forever
	if e.Until != 0 {
		until = e.Until
	}
	e.Reach = event.FromItsTime
	if e.Undated && len(links) == 0 {
		e.Reach = event.OverHistory
	}
	target, hasTarget := links.Find(e.Target)
	corrects = hasTarget && e.At <= target.At
	if corrects {
		e.Reach = target.Reach
	}
	if hasTarget && target.Until > e.At {
		until = min(until, target.Until)
	}
	for _, l := range links {
		if l.AwaitsTarget && l.start() > e.At {
			until = min(until, l.At)
		}
	}
	if until != forever {
		e.Until = until
	}
	return corrects
}

// Apply takes an entry that concerns m's links. It refuses a second referrer, and a
// cycle at any instant, and then changes nothing.
func (p *PendingTree) Apply(m member.Number, e *event.Event, referrer member.Number) *fault.Error {
	before := p.Links(m)
	after := before.After(e, referrer)
	if len(before) > 0 {
		clear(p.shortcuts) // some may lead past m
	}
	if e.Kind == event.Referral && !e.Void {
		if refusal := p.check(m, after[len(after)-1], after[:len(after)-1]); refusal != nil {
			return refusal
		}
		p.referring[referrer] = true
	}
	p.changed[m] = after
	return nil
}

func (p *PendingTree) check(m member.Number, added Link, others Links) *fault.Error {
	for _, l := range others {
		if added.Referrer != m && l.Referrer != added.Referrer && max(l.start(), added.start()) < min(l.Until, added.Until) {
			return fault.New(fault.Conflict, "referrer_conflict", fmt.Sprintf("referrerId: the member already has another referrer, stated by event %q", l.EventID))
		}
	}
	if added.Referrer == m || (p.referring[m] || p.tree.hasEverReferred(m)) && p.leadsTo(m, added) {
		return fault.New(fault.Conflict, "referral_cycle", "referrerId: a member cannot be referred by themselves or by anyone in their own team, at any time")
	}
	return nil
}

// leadsTo reports whether m is above a link's referrer at any instant at which the
// link may hold.
func (p *PendingTree) leadsTo(m member.Number, added Link) bool {
	type visit struct {
		step
		until event.Instant
	}
	seen := map[visit]bool{}
	for pending := []visit{{step{added.Referrer, added.earliest()}, added.Until}}; len(pending) > 0; pending = pending[1:] {
		top := p.climb(pending[0].member, m)
		at := visit{step{top.member, max(top.from, pending[0].from)}, pending[0].until}
		if at.from >= at.until || seen[at] {
			continue
		}
		if at.member == m {
			return true
		}
		seen[at] = true
		for _, l := range p.Links(at.member) {
			pending = append(pending, visit{step{l.Referrer, max(at.from, l.earliest())}, min(at.until, l.Until)})
		}
	}
	return false
}

// climb follows the links of members who have just one, which never ends. It stops
// at any other member, and at stop.
func (p *PendingTree) climb(start, stop member.Number) step {
	top := step{start, always}
	for top.member != stop {
		above, known := p.shortcuts[top.member]
		if !known {
			above = p.onlyLink(top.member)
		}
		if above.member == 0 {
			break
		}
		top = step{above.member, max(top.from, above.from)}
	}
	if top.member != start {
		p.shortcuts[start] = top
	}
	return top
}

func (p *PendingTree) onlyLink(m member.Number) step {
	links, changed := p.changed[m]
	switch {
	case changed && len(links) == 1 && !links[0].HasEnded():
		return step{links[0].Referrer, links[0].earliest()}
	case changed || p.tree.histories.Get(m) != nil:
		return step{}
	}
	stamp := p.tree.stamps.Get(m)
	return step{p.tree.referrers.Get(m), Link{Reach: stamp.Reach(), At: stamp.At}.earliest()}
}
