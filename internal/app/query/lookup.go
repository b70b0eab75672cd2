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
	// EventSuperseded is a profile, friendship or referral that says something
	// other than what now holds or, if it has a time, than what holds for that time.
	EventSuperseded EventState = "superseded"
)

// LookUp gives the state of each event in a JSON body, and stores nothing.
func (l *Ledger) LookUp(ctx context.Context, body []byte) (states []EventState, position event.Position, err error) {
	batch, err := event.DecodeBatch(body, l.Now())
	if err != nil {
		return nil, 0, err
	}
	var ids []string
	for i := range batch {
		if batch[i].Refusal == nil {
			ids = append(ids, batch[i].ID)
		}
	}
	known, err := l.Log.Known(ctx, ids, nil)
	if err != nil {
		return nil, 0, err
	}
	states = make([]EventState, len(batch))
	err = l.Projector.Read(func(state *projection.Snapshot) error {
		position = state.Position()
		for i := range batch {
			e := &batch[i].Event
			switch found := known[e.ID]; {
			case batch[i].Refusal != nil || !found.Logged || found.Digest != e.Digest:
				states[i] = EventUnknown
			case contradicts(state, &batch[i]):
				states[i] = EventSuperseded
			case found.CancelledBy != nil && e.Retractable():
				states[i] = EventRetracted
			default:
				states[i] = EventStored
			}
		}
		return nil
	})
	return states, position, err
}

// contradicts reports whether c says other than what holds. An event with a time
// is only history once a later one has come, and contradicts none but its equals.
func contradicts(state *projection.Snapshot, c *event.Candidate) bool {
	m, other := state.Find(c.User), state.Find(c.Other)
	switch c.Kind {
	case event.Profile:
		at, stated := state.ProfiledAt(m)
		return stated && !state.IsErased(m) && (c.TimeSource != event.Stated || c.At == at) && state.Card(m) != *c.Card
	case event.Friendship:
		linked, at := state.Friendship(m, other)
		return (c.TimeSource != event.Stated || c.At == at) && linked != c.On
	case event.Referral:
		referrer, _ := state.Referral(m)
		return c.TimeSource != event.Stated && referrer != 0 && referrer != other
	default:
		return false
	}
}
