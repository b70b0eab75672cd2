package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/virtual"
)

// auditEntry is an admin's action as the audit trail records it.
type auditEntry struct {
	actor          event.MemberID
	action, target string
	// details is stored as JSON, and may be nil.
	details any
	changes fieldChanges
}

func (e auditEntry) save(ctx context.Context, audit store.Audit, now time.Time) error {
	if e.details == nil {
		e.details = struct{}{}
	}
	details, err := json.Marshal(e.details)
	if err != nil {
		return err
	}
	return audit.Add(ctx, store.Action{
		At: now, Actor: string(e.actor), Action: e.action, Target: e.target, Details: details, Changes: e.changes.encode(),
	})
}

// fieldChanges is what an action changed, by the name that a field has in JSON.
type fieldChanges map[string]fieldChange

// fieldChange has a nil value where the field is not set.
type fieldChange struct {
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// audited is what has fields that an admin can change.
type audited interface {
	board.LeaderboardConfig | board.Definition | virtual.VirtualAccount | moderation | finalStandings
}

// changesBetween compares two values. One that does not exist is nil.
func changesBetween[T audited](before, after *T) fieldChanges {
	fields := func(value *T) (found map[string]json.RawMessage) {
		encoded, _ := json.Marshal(value) // these types always encode, as objects
		_ = json.Unmarshal(encoded, &found)
		return found
	}
	changes := fieldChanges{}
	for name, value := range fields(before) {
		changes[name] = fieldChange{Old: value}
	}
	for name, value := range fields(after) {
		changes[name] = fieldChange{changes[name].Old, value}
	}
	maps.DeleteFunc(changes, func(_ string, c fieldChange) bool { return bytes.Equal(c.Old, c.New) })
	return changes
}

func (c fieldChanges) newValues() map[string]json.RawMessage {
	values := make(map[string]json.RawMessage, len(c))
	for name, change := range c {
		values[name] = change.New
	}
	return values
}

// encode returns nil when nothing changed.
func (c fieldChanges) encode() (encoded json.RawMessage) {
	if len(c) > 0 {
		encoded, _ = json.Marshal(c) // the values are valid JSON
	}
	return encoded
}

// moderation is what admins have decided about a member.
type moderation struct {
	Hidden     bool `json:"hidden"`
	VoidScores bool `json:"voidScores"`
	Erased     bool `json:"erased"`
}

// moderationChanges returns what the change's entries do to a member.
func (c *change) moderationChanges(id event.MemberID) fieldChanges {
	m := c.state.Find(id)
	before := moderation{Hidden: c.state.IsHidden(m), VoidScores: c.state.IsVoided(m), Erased: c.state.IsErased(m)}
	after := before
	for _, e := range c.entries {
		switch e.Kind {
		case event.Erased:
			after.Hidden, after.Erased = true, true
		case event.Hidden:
			after.Hidden, after.VoidScores = e.On, e.On && e.Void
		}
	}
	return changesBetween(&before, &after)
}

// finalStandings is what revising changes in a period.
type finalStandings struct {
	Revision   int         `json:"revision"`
	Digest     string      `json:"digest"`
	PrizeTotal json.Number `json:"prizeTotal"`
}

func finalStandingsOf(r ranking.Record) *finalStandings {
	return &finalStandings{r.Revision, r.Digest, r.PrizeTotal}
}
