// Package publish makes the events that other services read, and relays them.
// None holds profile text.
package publish

import (
	"encoding/json"
	"fmt"
	"time"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// refreshedTop is how many entries a refreshed event carries.
const refreshedTop = 100

// About is the period that an event concerns.
type About struct {
	Board  *board.Board
	Record ranking.Record
}

type subject struct {
	Type   string      `json:"type"`
	Period wire.Period `json:"period"`
}

func (a About) subject() subject {
	return subject{a.Board.Slug.Type(), wire.NewPeriod(query.PeriodOf(a.Record))}
}

// event puts the board's creation position in the id, so that a board deleted and
// created again never repeats one.
func (a About) event(name, detail string, data json.RawMessage) store.Published {
	return store.Published{
		ID:   fmt.Sprintf("%s:%s:%d:%s:%s", name, a.Board.Slug, a.Board.Created, a.Record.Period.Key, detail),
		Type: "leaderboard." + name, Key: a.Board.Slug.Type(), OccurredAt: a.Record.CalculatedAt, Data: data,
	}
}

type payload interface {
	refreshed | rankChanged | settled | configUpdated
}

func encode[T payload](data T) json.RawMessage {
	encoded, _ := json.Marshal(data) // these types hold nothing that can fail
	return encoded
}

type refreshed struct {
	subject
	TotalCount int        `json:"totalCount"`
	Rankings   []topEntry `json:"rankings"`
}

type topEntry struct {
	DisplayPosition int            `json:"displayPosition"`
	Rank            int            `json:"rank"`
	PreviousRank    *int           `json:"previousRank"`
	UserID          event.MemberID `json:"userId"`
	Score           event.Amount   `json:"effectiveScore"`
	Total           *event.Amount  `json:"totalTeamPlanting,omitempty"`
	Largest         *event.Amount  `json:"maxDirectTeamPlanting,omitempty"`
}

// Refreshed announces a period's new top.
func (a About) Refreshed(top []ranking.Row) store.Published {
	entries := make([]topEntry, min(len(top), refreshedTop))
	for i := range entries {
		row := &top[i]
		entries[i] = topEntry{DisplayPosition: row.Position, Rank: row.Rank, PreviousRank: wire.OrNull(row.PreviousRank), UserID: row.UserID, Score: row.Score}
		if a.Board.Formula == board.Team {
			entries[i].Total, entries[i].Largest = &row.Total, &row.Largest
		}
	}
	return a.event("refreshed", fmt.Sprint(a.Record.Position), encode(refreshed{a.subject(), a.Record.Count, entries}))
}

// Move is a member's rank at the previous refresh and at this one; 0 is unranked or unknown.
type Move struct {
	UserID   event.MemberID
	From, To int
}

type rankChanged struct {
	subject
	UserID  event.MemberID `json:"userId"`
	OldRank *int           `json:"oldRank"`
	NewRank *int           `json:"newRank"`
}

// RankChanged announces a move into, within or out of the top.
func (a About) RankChanged(m Move) store.Published {
	data := encode(rankChanged{a.subject(), m.UserID, wire.OrNull(m.From), wire.OrNull(m.To)})
	return a.event("ranking.changed", fmt.Sprint(a.Record.Position, ":", m.UserID), data)
}

type settled struct {
	subject
	Revision    int            `json:"revision"`
	TotalCount  int            `json:"totalCount"`
	LogPosition event.Position `json:"logPosition"`
	Digest      string         `json:"digest"`
}

// Settled announces final standings, or a revision of them.
func (a About) Settled() store.Published {
	r, name := a.Record, "period.finalized"
	if r.Revision > 1 {
		name = "period.revised"
	}
	e := a.event(name, fmt.Sprint(r.Revision), encode(settled{a.subject(), r.Revision, r.Count, r.Position, r.Digest}))
	e.Keep = true
	return e
}

type configUpdated struct {
	ConfigKey string                     `json:"configKey"`
	Changes   map[string]json.RawMessage `json:"changes"`
}

// ConfigUpdated announces the new values of the fields that changed. The log's
// position makes the event's id unique.
func ConfigUpdated(changes map[string]json.RawMessage, position event.Position, now time.Time) store.Published {
	return store.Published{
		ID: fmt.Sprint("config.updated:", position), Type: "leaderboard.config.updated", Key: board.ConfigKey,
		OccurredAt: now, Data: encode(configUpdated{board.ConfigKey, changes}),
	}
}
