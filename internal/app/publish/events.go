// Package publish makes the events that other services read, and relays them.
// None holds profile text.
package publish

import (
	"encoding/json"
	"fmt"
	"time"

	"leaderboard/internal/app/rankchange"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/league"
	"leaderboard/internal/domain/ranking"
)

// refreshedTop is how many entries a refreshed event carries.
const refreshedTop = 100

// Subject is the period that an event concerns.
type Subject struct {
	Board  *board.Board
	Record ranking.Record
}

// periodFields starts the data of every event about a period.
type periodFields struct {
	Type   string      `json:"type"`
	Period wire.Period `json:"period"`
}

func (s Subject) periodFields() periodFields {
	return periodFields{s.Board.Slug.Type(), wire.NewPeriod(s.Record.State())}
}

// event puts the board's creation position in the id, so that a board deleted and
// created again never repeats one.
func (s Subject) event(name, detail string, data json.RawMessage) store.Published {
	return store.Published{
		ID:   fmt.Sprintf("%s:%s:%d:%s:%s", name, s.Board.Slug, s.Board.Created, s.Record.Period.Key, detail),
		Type: typePrefix + name, Key: s.Board.Slug.Type(), OccurredAt: s.Record.CalculatedAt, Data: data,
	}
}

type payload interface {
	periodFields | refreshed | settled | leagueMoved | configUpdated
}

func encode[T payload](data T) json.RawMessage {
	encoded, _ := json.Marshal(data) // these types hold nothing that can fail
	return encoded
}

type refreshed struct {
	periodFields
	TotalCount int        `json:"totalCount"`
	Rankings   []topEntry `json:"rankings"`
}

type topEntry struct {
	Key             string         `json:"key,omitempty"`
	DisplayPosition int            `json:"displayPosition"`
	Rank            int            `json:"rank"`
	PreviousRank    *int           `json:"previousRank"`
	UserID          event.MemberID `json:"userId"`
	Score           event.Amount   `json:"effectiveScore"`
	Total           *event.Amount  `json:"totalTeamPlanting,omitempty"`
	Largest         *event.Amount  `json:"maxDirectTeamPlanting,omitempty"`
}

// Refreshed announces a period's new top.
func (s Subject) Refreshed(top []ranking.Entry) store.Published {
	entries := make([]topEntry, min(len(top), refreshedTop))
	for i := range entries {
		row := &top[i]
		entries[i] = topEntry{Key: row.Key, DisplayPosition: row.Position, Rank: row.Rank, PreviousRank: wire.OrNull(row.PreviousRank), UserID: row.UserID, Score: row.Score}
		if s.Board.Formula == board.Team {
			entries[i].Total, entries[i].Largest = &row.Total, &row.Largest
		}
	}
	return s.event(refreshedName, fmt.Sprint(s.Record.Position), encode(refreshed{s.periodFields(), s.Record.Count, entries}))
}

// RankChanges announces an open period's new top and the moves that led to it.
func (s Subject) RankChanges(top []ranking.Entry, moves []rankchange.Move) *rankchange.Period {
	idPrefix := s.event(rankChangedName, fmt.Sprint(s.Record.Position, ":"), nil).ID
	return &rankchange.Period{Refreshed: s.Refreshed(top), IDPrefix: idPrefix, Subject: string(encode(s.periodFields())), Moves: moves}
}

type settled struct {
	periodFields
	Revision    int            `json:"revision"`
	TotalCount  int            `json:"totalCount"`
	LogPosition event.Position `json:"logPosition"`
	Digest      string         `json:"digest"`
	PrizeTotal  json.Number    `json:"prizeTotal"`
}

// Settled announces final standings, or a revision of them.
func (s Subject) Settled() store.Published {
	r, name := s.Record, finalizedName
	if r.Revision > 1 {
		name = revisedName
	}
	e := s.event(name, fmt.Sprint(r.Revision), encode(settled{s.periodFields(), r.Revision, r.Count, r.Position, r.Digest, r.PrizeTotal}))
	e.Keep = true
	return e
}

type leagueMoved struct {
	periodFields
	UserID  event.MemberID `json:"userId"`
	OldTier string         `json:"oldTier"`
	NewTier string         `json:"newTier"`
	Reason  league.Reason  `json:"reason"`
}

// LeagueMoved announces a member's change of tier.
func (s Subject) LeagueMoved(id event.MemberID, m league.Move) store.Published {
	return s.event(leagueMovedName, fmt.Sprint(s.Record.Position, ":", id), encode(leagueMoved{s.periodFields(), id, m.From, m.To, m.Reason}))
}

type configUpdated struct {
	ConfigKey string                     `json:"configKey"`
	Changes   map[string]json.RawMessage `json:"changes"`
}

// ConfigUpdated announces the new values of the fields that changed. The log's
// position makes the event's id unique.
func ConfigUpdated(changes map[string]json.RawMessage, position event.Position, now time.Time) store.Published {
	return store.Published{
		ID: fmt.Sprint(configUpdatedName+":", position), Type: typePrefix + configUpdatedName, Key: board.ConfigKey,
		OccurredAt: now, Data: encode(configUpdated{board.ConfigKey, changes}),
	}
}
