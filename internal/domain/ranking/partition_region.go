package ranking

import (
	"leaderboard/internal/domain/member"
)

// The partitions by the regions that members' profiles name.
var (
	Provinces Partition = region{"province", member.Province}
	Cities    Partition = region{"city", member.City}
)

type region struct {
	name string
	member.Scope
}

func (r region) Name() string { return r.name }

func (r region) PartOf(roster *Roster, m member.Number, asOf member.AsOf) Part {
	return Part(roster.Places.Of(m, r.Scope, asOf))
}

func (r region) PartNamed(roster *Roster, code string) Part { return Part(roster.Places.Named(code)) }
