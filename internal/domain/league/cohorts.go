// Package league works out who plays against whom on a board that is a league.
//
// Only tiers are recorded. When a period ends, a Settlement is decided from its
// standings and logged, and a board's History is what its settlements add up to.
// Cohorts follow from the tiers and from the order of scores in the log, so a replay
// of any period, at any later time, gives the same ones. An export changes that order,
// so it carries each period's as a Part, with the tiers.
package league

import (
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// Cohorts is one period's members, in groups of one tier.
type Cohorts struct {
	rules *board.League
	tiers Tiers
	// joined is in the order of first scores. It is only ever appended to, so
	// snapshots share it.
	joined []member.Number
	// cohortOf holds 1 more than an index into keys.
	cohortOf member.Column[int32]
	keys     []string
	byTier   []tierFill

	// importedAt is where the league's import ended, or 0. waiting lists those who scored
	// before that and were not imported with it, and liveScores counts their scores.
	importedAt event.Position
	waiting    []member.Number
	liveScores map[member.Number]int32
}

// tierFill is how many members a tier has in a period, and its newest cohort's value in cohortOf.
type tierFill struct {
	members int
	newest  int32
}

// NewCohorts starts a period in which nobody has scored.
func NewCohorts(rules *board.League, tiers Tiers) *Cohorts {
	return &Cohorts{rules: rules, tiers: tiers, byTier: make([]tierFill, len(rules.Tiers))}
}

// Rules is the league that the period is played under.
func (c *Cohorts) Rules() *board.League { return c.rules }

// Tiers is what members join by.
func (c *Cohorts) Tiers() Tiers { return c.tiers }

// Scored is Join for a score that is logged at a position, or taken back if count is -1.
// An import brings scores that never counted, and then cancels them, so one from
// before its end earns a place only if it was still live then.
func (c *Cohorts) Scored(m member.Number, count int32, position event.Position) {
	switch {
	case position > c.importedAt:
		c.joinWaiting()
		c.Join(m)
	case c.cohortOf.Get(m) == 0:
		if c.liveScores == nil {
			c.liveScores = map[member.Number]int32{}
		}
		if _, listed := c.liveScores[m]; !listed {
			c.waiting = append(c.waiting, m)
		}
		c.liveScores[m] += count
	}
}

func (c *Cohorts) joinWaiting() {
	for _, m := range c.waiting {
		if c.liveScores[m] > 0 {
			c.Join(m)
		}
	}
	c.waiting, c.liveScores = nil, nil
}

// Joined lists the members in the order in which they joined, once all scores are added.
func (c *Cohorts) Joined() []member.Number {
	c.joinWaiting()
	return c.joined
}

// Join puts m in the newest cohort of their tier, or in a new one if that is full.
// A member who is in a cohort stays there.
func (c *Cohorts) Join(m member.Number) {
	if c.cohortOf.Get(m) != 0 {
		return
	}
	tier := min(c.tiers.Of(m), len(c.byTier)-1)
	fill := &c.byTier[tier]
	if fill.members%c.rules.Size == 0 {
		c.keys = append(c.keys, c.rules.CohortKey(tier, fill.members/c.rules.Size+1))
		fill.newest = int32(len(c.keys))
	}
	fill.members++
	c.joined = append(c.joined, m)
	c.cohortOf.Set(m, fill.newest)
}

// Key names m's cohort. It is empty if they have not joined one.
func (c *Cohorts) Key(m member.Number) string {
	if cohort := c.cohortOf.Get(m); cohort != 0 {
		return c.keys[cohort-1]
	}
	return ""
}

// UseTiers has everyone join again, in the same order, unless these are the tiers
// that they joined with. That is for scores that were logged before the previous
// period was settled. It reports whether anyone may have changed cohort.
func (c *Cohorts) UseTiers(tiers Tiers) (changed bool) {
	joined := c.Joined()
	if tiers.Position() == c.tiers.Position() {
		return false
	}
	*c = *NewCohorts(c.rules, tiers)
	for _, m := range joined {
		c.Join(m)
	}
	return len(joined) > 0
}

// Snapshot returns the cohorts as they are now.
func (c *Cohorts) Snapshot() *Cohorts {
	return &Cohorts{
		rules: c.rules, tiers: c.tiers, joined: slices.Clip(c.joined), cohortOf: c.cohortOf.Snapshot(), keys: slices.Clip(c.keys), byTier: slices.Clone(c.byTier),
	}
}

// Write encodes who has joined.
func (c *Cohorts) Write(w *pack.Writer) { writeMembers(w, c.joined) }

// Read joins the members that Write encoded.
func (c *Cohorts) Read(r *pack.Reader) {
	for _, m := range readMembers(r) {
		c.Join(m)
	}
}

func writeMembers(w *pack.Writer, members []member.Number) {
	w.Count(len(members))
	for _, m := range members {
		w.Uint(uint64(m))
		w.Pause()
	}
}

func readMembers(r *pack.Reader) (members []member.Number) {
	for range r.Count() {
		members = append(members, member.Number(r.Uint()))
	}
	return members
}
