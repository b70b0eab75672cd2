package referral

import (
	"slices"
	"strconv"

	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// PendingTree is a tree with the changes of a batch that is not yet committed. It
// decides which referrals are allowed and leaves the tree itself alone.
type PendingTree struct {
	tree  *Tree
	links map[member.Number]link
	// referring holds those who gained a direct in this batch.
	referring map[member.Number]bool
	// shortcuts leads from a member to someone far above them, so that a batch
	// climbs a deep chain once.
	shortcuts map[member.Number]member.Number
}

type link struct {
	referrer member.Number
	eventIDs []string
}

// Referral is a referral event by its id and the member it is about.
type Referral struct {
	Member  member.Number
	EventID string
}

// Pending starts with no changes.
func (t *Tree) Pending() *PendingTree {
	return &PendingTree{
		tree: t, links: map[member.Number]link{},
		referring: map[member.Number]bool{}, shortcuts: map[member.Number]member.Number{},
	}
}

func (p *PendingTree) link(m member.Number) link {
	if changed, ok := p.links[m]; ok {
		return changed
	}
	return link{p.tree.Referrer(m), p.tree.allEventIDs(m)}
}

// Withdraw cancels a live referral.
func (p *PendingTree) Withdraw(s Referral) {
	l := p.link(s.Member)
	l.eventIDs = slices.DeleteFunc(slices.Clone(l.eventIDs), func(id string) bool { return id == s.EventID })
	if len(l.eventIDs) == 0 {
		l.referrer = 0
		clear(p.shortcuts)
	}
	p.links[s.Member] = l
}

// Add adds a referral in place of replaced, which may be the zero Referral.
// It refuses a second referrer and a cycle, and then changes nothing.
func (p *PendingTree) Add(s Referral, referrer member.Number, replaced Referral) *fault.Error {
	before := p.link(replaced.Member)
	if replaced.Member != 0 {
		p.Withdraw(replaced)
	}
	l := p.link(s.Member)
	if refusal := p.check(s.Member, referrer, l); refusal != nil {
		p.links[replaced.Member] = before
		return refusal
	}
	p.links[s.Member] = link{referrer, append(l.eventIDs, s.EventID)}
	p.referring[referrer] = true
	return nil
}

func (p *PendingTree) check(m, referrer member.Number, current link) *fault.Error {
	if m != referrer && current.referrer != 0 {
		if current.referrer == referrer {
			return nil
		}
		return fault.New(fault.Conflict, "referrer_conflict",
			"referrerId: the member already has another referrer, stated by event "+strconv.Quote(current.eventIDs[0]))
	}
	hasDirects := p.referring[m] || p.tree.siblings.Get(m).firstDirect != 0
	if m == referrer || hasDirects && p.root(referrer) == m {
		return fault.New(fault.Conflict, "referral_cycle", "referrerId: a member cannot be referred by themselves or by anyone in their own team")
	}
	return nil
}

func (p *PendingTree) root(start member.Number) member.Number {
	for m := start; ; {
		above, known := p.shortcuts[m]
		if !known {
			above = p.tree.Referrer(m)
			if changed, ok := p.links[m]; ok {
				above = changed.referrer
			}
		}
		if above == 0 {
			if m != start {
				p.shortcuts[start] = m
			}
			return m
		}
		m = above
	}
}
