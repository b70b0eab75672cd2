// Package board defines boards, their periods and the LeaderboardConfig. The
// daily, weekly and monthly boards are ordinary definitions.
package board

import (
	"cmp"
	"reflect"
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Formula names a way to score members. Package score has them all.
type Formula string

// The formulas that other rules refer to.
const (
	Team   Formula = "team"
	Sum    Formula = "sum"
	Best   Formula = "best"
	Latest Formula = "latest"
)

// Aggregate combines the daily totals of a rolling sum.
type Aggregate string

// The aggregates.
const (
	SumOfDays Aggregate = "sum"
	MinOfDays Aggregate = "min"
	MaxOfDays Aggregate = "max"
)

// Order says which scores are better.
type Order string

// The orders.
const (
	Descending Order = "desc"
	Ascending  Order = "asc"
)

// Ties says how equal scores are ranked.
type Ties string

// The tie rules.
const (
	Shared   Ties = "shared"
	Dense    Ties = "dense"
	Earliest Ties = "earliest"
)

// Source says who works out a team board's figures, when it is not this service.
type Source string

// ReferralService is the source of figures that are pulled.
const ReferralService Source = "referral-service"

// Rules is everything that decides a board's rankings. Its JSON is stored.
type Rules struct {
	Metric    string    `json:"metric"`
	Formula   Formula   `json:"formula"`
	CountOwn  bool      `json:"countOwn,omitempty"`
	Source    Source    `json:"source,omitempty"`
	Window    Window    `json:"window"`
	StartAt   time.Time `json:"startAt,omitzero"`
	EndAt     time.Time `json:"endAt,omitzero"`
	Days      int       `json:"days,omitempty"`
	Aggregate Aggregate `json:"aggregate,omitempty"`
	Weights   []int     `json:"weights,omitempty"`
	EveryDay  bool      `json:"everyDay,omitempty"`
	Order     Order     `json:"order"`
	Ties      Ties      `json:"ties"`
	TimeZone  string    `json:"timeZone"`
	// Schedule is a cron window's five fields.
	Schedule string `json:"schedule,omitempty"`

	// Where holds the tags that a score must have.
	Where event.Tags `json:"where,omitempty"`
	SumRules
	TeamRules
	ThenBy []Column `json:"thenBy,omitempty"`
	// MinScore is the worst score that is ranked: the highest, where low scores win.
	MinScore *event.Amount `json:"minScore,omitempty"`

	// Entrant is empty on a board of members.
	Entrant Dimension `json:"entrant,omitempty"`
	SplitBy Dimension `json:"splitBy,omitempty"`
	League  *League   `json:"league,omitempty"`
}

// Definition is a board as an admin states it.
type Definition struct {
	Rules
	Prizes
	Display
	Enabled bool `json:"enabled"`
	// Hold keeps ended periods from being finalized.
	Hold  bool  `json:"hold"`
	Grace Grace `json:"grace,omitempty" body:"clearable"`
}

// Equal reports whether two normalized sets of rules are the same.
func (r Rules) Equal(other Rules) bool { return reflect.DeepEqual(r, other) }

// Normalize fills in defaults, and refuses rules that make no sense. Whether the
// formula exists is for ranking.CheckRules to say.
func (r *Rules) Normalize() error {
	r.Metric, r.Order, r.Ties = cmp.Or(r.Metric, event.Planting), cmp.Or(r.Order, Descending), cmp.Or(r.Ties, Shared)
	r.StartAt, r.EndAt = r.StartAt.UTC(), r.EndAt.UTC()
	if r.Window == Rolling && r.Formula == Sum {
		r.Aggregate = cmp.Or(r.Aggregate, SumOfDays)
	}
	if err := event.CheckMetric(r.Metric); err != nil {
		return fault.InvalidFor("metric", err)
	}
	_, zoneErr := LoadZone(r.TimeZone)
	_, windowErr := windowNamed(r.Window)
	return cmp.Or(
		windowErr,
		OneOf("order", r.Order, Descending, Ascending),
		OneOf("ties", r.Ties, Shared, Dense, Earliest),
		zoneErr, r.checkDimensions(), r.checkThenBy(), r.checkSum(), r.checkTeam(), r.checkSeason(), r.checkRolling(), r.checkSchedule(), r.checkLeague(),
	)
}
