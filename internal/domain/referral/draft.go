package referral

import (
	"slices"
	"strconv"

	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// Draft is a tree with the changes of a batch that is not yet committed. It
// decides which referrals are allowed and leaves the tree itself alone.
type Draft struct {
	tree  *Tree
	links map[member.Number]link
	// referring holds those who gained a direct in this draft.
	referring map[member.Number]bool
	// shortcuts leads from a member to someone far above them, so that a batch
	// climbs a deep chain once.
	shortcuts map[member.Number]member.Number
}

type link struct {
	referrer   member.Number
	statements []string
}

// Statement is a referral event by its id and the member it is about.
type Statement struct {
	Member  member.Number
	EventID string
}

// Draft starts a draft with no changes.
func (t *Tree) Draft() *Draft {
	return &Draft{
		tree: t, links: map[member.Number]link{},
		referring: map[member.Number]bool{}, shortcuts: map[member.Number]member.Number{},
	}
}

func (d *Draft) link(m member.Number) link {
	if changed, ok := d.links[m]; ok {
		return changed
	}
	return link{d.tree.Referrer(m), d.tree.allStatements(m)}
}

// Withdraw cancels a live referral.
func (d *Draft) Withdraw(s Statement) {
	l := d.link(s.Member)
	l.statements = slices.DeleteFunc(slices.Clone(l.statements), func(id string) bool { return id == s.EventID })
	if len(l.statements) == 0 {
		l.referrer = 0
		clear(d.shortcuts)
	}
	d.links[s.Member] = l
}

// State adds a referral in place of replaced, which may be the zero Statement.
// It refuses a second referrer and a cycle, and then changes nothing.
func (d *Draft) State(s Statement, referrer member.Number, replaced Statement) *fault.Error {
	before := d.link(replaced.Member)
	if replaced.Member != 0 {
		d.Withdraw(replaced)
	}
	l := d.link(s.Member)
	if refusal := d.check(s.Member, referrer, l); refusal != nil {
		d.links[replaced.Member] = before
		return refusal
	}
	d.links[s.Member] = link{referrer, append(l.statements, s.EventID)}
	d.referring[referrer] = true
	return nil
}

func (d *Draft) check(m, referrer member.Number, current link) *fault.Error {
	if m != referrer && current.referrer != 0 {
		if current.referrer == referrer {
			return nil
		}
		return fault.New(fault.Conflict, "referrer_conflict",
			"referrerId: the member already has another referrer, stated by event "+strconv.Quote(current.statements[0]))
	}
	hasDirects := d.referring[m] || d.tree.kin.Get(m).firstDirect != 0
	if m == referrer || hasDirects && d.root(referrer) == m {
		return fault.New(fault.Conflict, "referral_cycle", "referrerId: a member cannot be referred by themselves or by anyone in their own team")
	}
	return nil
}

func (d *Draft) root(start member.Number) member.Number {
	for m := start; ; {
		above, known := d.shortcuts[m]
		if !known {
			above = d.tree.Referrer(m)
			if changed, ok := d.links[m]; ok {
				above = changed.referrer
			}
		}
		if above == 0 {
			if m != start {
				d.shortcuts[start] = m
			}
			return m
		}
		m = above
	}
}
