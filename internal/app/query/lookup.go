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
func (s *Service) LookUp(ctx context.Context, body []byte) (states []EventState, position event.Position, err error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, 0, err
	}
	batch, err := event.DecodeBatch(body, s.now())
	if err != nil {
		return nil, 0, err
	}
	var ids []string
	for i := range batch {
		if batch[i].Refusal == nil {
			ids = append(ids, batch[i].ID)
		}
	}
	known, err := s.tables.Log.Known(ctx, ids, nil)
	if err != nil {
		return nil, 0, err
	}
	states = make([]EventState, len(batch))
	v.Read(func() {
		position = v.Position
		for i := range batch {
			e := &batch[i].Event
			switch found := known[e.ID]; {
			case batch[i].Refusal != nil || !found.Logged || found.Digest != e.Digest:
				states[i] = EventUnknown
			case contradicts(v, &batch[i]):
				states[i] = EventSuperseded
			case found.CancelledBy != nil && e.Retractable():
				states[i] = EventRetracted
			default:
				states[i] = EventStored
			}
		}
	})
	return states, position, nil
}

// contradicts reports whether c says other than what holds. An event with a time
// is only history once a later one has come, and contradicts none but its equals.
func contradicts(v *projection.View, c *event.Candidate) bool {
	m, other := v.Members.Find(c.User), v.Members.Find(c.Other)
	switch c.Kind {
	case event.Profile:
		at, stated := v.Profiles.StatedAt(m)
		return stated && !v.Erased.Get(m) && (c.TimeSource != event.Stated || c.At == at) && v.Profiles.Card(m) != *c.Card
	case event.Friendship:
		linked, at := v.Friends.Between(m, other)
		return (c.TimeSource != event.Stated || c.At == at) && linked != c.On
	case event.Referral:
		referrer := v.Tree.Referrer(m)
		return c.TimeSource != event.Stated && referrer != 0 && referrer != other
	default:
		return false
	}
}
