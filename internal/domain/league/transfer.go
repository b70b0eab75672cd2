package league

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// maxPartMembers keeps a Part within one line of an export.
const maxPartMembers = 10_000

// Part is a piece of a league on its way to another install. It holds what the exported
// events do not tell: who had which tier, and in what order members joined each period.
// Exactly one of Tier, Joined and Last is set. Its JSON is stored.
type Part struct {
	// Number counts a league's parts from 0.
	Number int `json:"number"`
	// Rules are those of the exported board.
	Rules   board.Rules      `json:"rules"`
	Tier    *TierFrom        `json:"tier,omitempty"`
	Joined  *JoinedPeriod    `json:"joined,omitempty"`
	Members []event.MemberID `json:"members,omitempty"`
	Last    *LastPart        `json:"last,omitempty"`
}

// TierFrom says that a part's members play in a tier in the periods that end after a time.
type TierFrom struct {
	Index uint8     `json:"index"`
	From  time.Time `json:"from"`
}

// JoinedPeriod says that a part's members were the next to join a period.
type JoinedPeriod struct {
	End time.Time `json:"end"`
}

// LastPart completes a league, and puts it into effect.
type LastPart struct {
	SettledUntil time.Time `json:"settledUntil"`
	// Leagues is the board's, oldest first.
	Leagues []LeagueSince `json:"leagues"`
}

// LeagueSince is a board.DatedLeague in a part.
type LeagueSince struct {
	Since  time.Time    `json:"since"`
	League board.League `json:"league"`
}

// tiers returns those of the latest league.
func (l *LastPart) tiers() []string { return l.Leagues[len(l.Leagues)-1].League.Tiers }

// DatedLeagues returns the leagues as a board keeps them.
func (l *LastPart) DatedLeagues() (dated []board.DatedLeague) {
	for _, one := range l.Leagues {
		dated = append(dated, board.DatedLeague{Since: event.InstantOf(one.Since), League: &one.League})
	}
	return dated
}

// Entry returns p for a board's log.
func (p *Part) Entry(slug board.Slug) (event.Event, error) {
	data, err := json.Marshal(p)
	return event.Event{Kind: event.LeagueImported, Board: string(slug), Data: string(data)}, err
}

// PartIn decodes what Entry returned.
func PartIn(e *event.Event) (p Part, err error) {
	err = json.Unmarshal([]byte(e.Data), &p)
	return p, err
}

// Exporter makes a league's parts, in the order in which to import them.
type Exporter struct {
	Board *board.Board
	Names *member.Directory
	Write func(Part)

	written int
}

func (x *Exporter) write(p Part) {
	p.Number, p.Rules = x.written, x.Board.Rules
	x.written++
	x.Write(p)
}

func (x *Exporter) writeMembers(p Part, members []member.Number) {
	for some := range slices.Chunk(members, maxPartMembers) {
		p.Members = make([]event.MemberID, len(some))
		for i, m := range some {
			p.Members[i] = x.Names.ID(m)
		}
		x.write(p)
	}
}

// Period writes who joined a period, in order.
func (x *Exporter) Period(p board.Period, joined []member.Number) {
	x.writeMembers(Part{Joined: &JoinedPeriod{p.End.Time()}}, joined)
}

// Finish writes every change of tier, and the last part.
func (x *Exporter) Finish(h History) {
	for _, c := range h.changes {
		byTier := map[uint8][]member.Number{}
		for m, stored := range c.changedTiers {
			byTier[stored-1] = append(byTier[stored-1], m)
		}
		for _, tier := range slices.Sorted(maps.Keys(byTier)) {
			x.writeMembers(Part{Tier: &TierFrom{tier, c.from.Time()}}, byTier[tier])
		}
	}
	last := &LastPart{SettledUntil: h.SettledUntil.Time()}
	for _, dated := range x.Board.Leagues {
		last.Leagues = append(last.Leagues, LeagueSince{dated.Since.Time(), *dated.League})
	}
	x.write(Part{Last: last})
}

// Check refuses a part that no export would hold.
func (p *Part) Check() error {
	var times []time.Time
	if p.Tier != nil {
		times = append(times, p.Tier.From)
	}
	if p.Joined != nil {
		times = append(times, p.Joined.End)
	}
	if p.Last != nil {
		times = append(times, p.Last.SettledUntil)
	}
	switch {
	case len(times) != 1:
		return fault.Invalid("part", "must have exactly one of tier, joined and last")
	case times[0].Year() < event.FirstYear || !event.InstantOf(times[0]).Time().Equal(times[0]):
		return fault.Invalid("part", "lacks its time, or has one that is out of range")
	case p.Number < 0:
		return fault.Invalid("part.number", "cannot be negative")
	case p.Tier != nil && p.Tier.Index >= board.MaxTiers:
		return fault.Invalid("part.tier.index", fmt.Sprintf("must be below %d", board.MaxTiers))
	case len(p.Members) > maxPartMembers:
		return fault.Invalid("part.members", fmt.Sprintf("must be at most %d", maxPartMembers))
	}
	for _, id := range p.Members {
		if _, err := event.ParseMemberID(string(id)); err != nil {
			return fault.InvalidFor("part.members", fmt.Errorf("each id %w", err))
		}
	}
	if p.Last != nil {
		return p.Last.check(p.Rules.League)
	}
	return nil
}

func (l *LastPart) check(present *board.League) error {
	for _, one := range l.Leagues {
		if err := one.League.Check(); err != nil {
			return fault.Within("part.last.leagues", err)
		}
	}
	if len(l.Leagues) == 0 || present != nil && !slices.Equal(present.Tiers, l.tiers()) {
		return fault.Invalid("part.last.leagues", "must end with the board's league")
	}
	return nil
}
