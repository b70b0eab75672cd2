// Package naive recomputes boards from a set of events in the plainest way, for
// tests to compare the service with. It shares no code with the service, keeps
// no derived state, and is quadratic wherever that is simpler: give it hundreds
// of events, not millions.
package naive

import (
	"cmp"
	"time"
)

// Event marshals to the body of POST /events.
type Event struct {
	ID           string    `json:"id"`
	Type         string    `json:"type"`
	OccurredAt   time.Time `json:"occurredAt,omitzero"`
	UserID       string    `json:"userId,omitempty"`
	ReferrerID   string    `json:"referrerId,omitempty"`
	Metric       string    `json:"metric,omitempty"`
	Amount       *Amount   `json:"amount,omitempty"`
	Replaces     string    `json:"replaces,omitempty"`
	Nickname     string    `json:"nickname,omitempty"`
	Avatar       string    `json:"avatar,omitempty"`
	ProvinceCode string    `json:"provinceCode,omitempty"`
	CityCode     string    `json:"cityCode,omitempty"`
	FriendID     string    `json:"friendId,omitempty"`
	Linked       *bool     `json:"linked,omitempty"`
	TargetID     string    `json:"targetId,omitempty"`
	// Tags that are empty and not nil say that a replacement has none.
	Tags  map[string]string `json:"tags,omitzero"`
	Kind  string            `json:"kind,omitempty"`
	Group string            `json:"group,omitempty"`

	// undated says that OccurredAt is the time of receipt.
	undated bool
	// keptFromHistory marks a referral that would have made a cycle by reaching back.
	keptFromHistory bool
}

func (e Event) metric() string { return cmp.Or(e.Metric, "planting") }

// after reports whether e wins over other where the latest wins. Equal times go
// to the greater id.
func (e Event) after(other Event) bool {
	if e.OccurredAt.Equal(other.OccurredAt) {
		return e.ID > other.ID
	}
	return e.OccurredAt.After(other.OccurredAt)
}
