package query

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/event"
)

// EventState is what the service holds under an event's id.
type EventState string

// The states of an event.
const (
	// EventUnknown also covers an event that is not valid.
	EventUnknown EventState = "unknown"
	EventStored  EventState = "stored"
	// EventRetracted also covers an event that was replaced.
	EventRetracted EventState = "retracted"
	// EventSuperseded is a profile, friendship, referral, membership, group or market that
	// says something other than what now holds or, if it has a time, than what holds for it.
	EventSuperseded EventState = "superseded"
)

// Findings is what the service holds of some events, at a position of the log.
type Findings struct {
	Position event.Position
	// States and SupersededBy, the id that holds instead, have an item for each event.
	States       []EventState
	SupersededBy []string
	Moves        []Move
}

// LookUp finds the state of each event in a JSON body. It stores nothing.
func (l *Ledger) LookUp(ctx context.Context, body []byte) (Findings, error) {
	batch, err := event.DecodeBatch(body, l.Now())
	if err != nil {
		return Findings{}, err
	}
	var ids []string
	for i := range batch {
		if batch[i].Refusal == nil {
			ids = append(ids, batch[i].ID)
		}
	}
	known, err := l.Log.Known(ctx, ids, nil)
	if err != nil {
		return Findings{}, err
	}
	states, supersededBy, moves := make([]EventState, len(batch)), make([]string, len(batch)), []Move{}
	var position event.Position
	err = l.Projector.Read(func(state *projection.Snapshot) error {
		position = state.Position()
		for i := range batch {
			e := &batch[i].Event
			found := known[e.ID]
			if move, needed := moveFor(state, &batch[i], found); needed {
				move.Index = i
				moves = append(moves, move)
			}
			if batch[i].Refusal != nil || !found.Logged || found.Digest != e.Digest {
				states[i] = EventUnknown
				continue
			}
			switch holding, differs := contradicts(state, &batch[i]); {
			case differs:
				states[i], supersededBy[i] = EventSuperseded, holding
			case found.CancelledBy != nil && e.Retractable():
				states[i] = EventRetracted
			default:
				states[i] = EventStored
			}
		}
		return nil
	})
	if err == nil {
		moves, err = l.withoutHistory(ctx, batch, moves)
	}
	return Findings{position, states, supersededBy, moves}, err
}

// contradicts returns the event that holds, and whether c says otherwise. An event with
// a time is only history once a later one has come, and contradicts none but its equals.
func contradicts(state *projection.Snapshot, c *event.Candidate) (eventID string, differs bool) {
	m, other := state.Find(c.User), state.Find(c.Other)
	switch c.Kind {
	case event.Profile:
		at, id := state.ProfiledAt(m)
		return id, id != "" && !state.IsErased(m) && (c.TimeSource != event.Stated || c.At == at) && state.Card(m) != *c.Card
	case event.Friendship:
		linked, at, id := state.Friendship(m, other)
		return id, (c.TimeSource != event.Stated || c.At == at) && linked != c.On
	case event.Membership:
		code, at, id := state.Groups().Kinds.Membership(m, c.GroupID().Kind)
		return id, id != "" && (c.TimeSource != event.Stated || c.At == at) && code != c.GroupID().Code
	case event.Group:
		card, at, id := state.Groups().Kinds.Described(c.GroupID())
		return id, id != "" && (c.TimeSource != event.Stated || c.At == at) && c.Body != card
	case event.Market:
		card, _ := c.Body.(event.MarketCard)
		at, id, differs := state.Markets().Market(card.Market).Contradicts(card)
		return id, differs && (c.TimeSource != event.Stated || c.At == at)
	case event.Referral:
		referrer, id := state.Referral(m)
		return id, c.TimeSource != event.Stated && referrer != 0 && referrer != other
	default:
		return "", false
	}
}
