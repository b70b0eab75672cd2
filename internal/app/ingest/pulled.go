package ingest

import (
	"context"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Message is something that a source has pulled: the JSON of one event or of an
// array of them.
type Message struct {
	// Origin says where in the source the message lies, and is unique there.
	Origin  string
	Payload []byte
	// At is when the source received the message, if it knows. An event with no
	// time of its own takes it, so that a backlog counts where it belongs.
	At time.Time
	// Own marks one event that the service made itself, under event.OwnPrefix.
	Own bool
	// Refusal is set when the source could not make an event of the payload.
	Refusal *fault.Error
}

func (m Message) receivedAt(now time.Time) time.Time {
	if m.At.IsZero() || m.At.After(now) {
		return now
	}
	return m.At
}

// Delivery is messages from a source that has no one to answer, so that what is
// refused is kept instead.
type Delivery struct {
	Source   string
	Messages []Message
	// Record, if set, runs first in the transaction, to save how far the source
	// has been read. An error from it saves nothing. It may run again, in a new
	// transaction.
	Record func(ctx context.Context, tx store.Tables) error
}

// Deliver stores a delivery's events and rejections in one transaction.
func (s *Service) Deliver(ctx context.Context, d Delivery) (Result, error) {
	return s.Prepare(d.Source, d.Messages).Store(ctx, d.Record)
}

// Prepared is a delivery that has been decoded, which a source can have done
// while its previous one is being stored.
type Prepared struct {
	service  *Service
	source   string
	messages []Message
	events   []event.Candidate
	origins  []origin
}

// origin says where an event came from: its message, and its index there, or -1
// if it was the whole message.
type origin struct{ message, index int }

// Prepare is the first half of Deliver.
func (s *Service) Prepare(source string, messages []Message) Prepared {
	p, now := Prepared{s, source, messages, make([]event.Candidate, 0, len(messages)), make([]origin, 0, len(messages))}, s.now()
	for i, m := range messages {
		events := m.decode(now)
		for index := range events {
			if len(events) == 1 {
				index = -1
			}
			p.origins = append(p.origins, origin{i, index})
		}
		p.events = append(p.events, events...)
	}
	return p
}

// Store is the second half of Deliver. record is as in a Delivery.
func (p Prepared) Store(ctx context.Context, record func(context.Context, store.Tables) error) (Result, error) {
	return p.service.commitPulled(ctx, p.source, p.events, func(ctx context.Context, tx store.Tables, state *projection.Snapshot, results []Result) error {
		if record != nil {
			if err := record(ctx, tx); err != nil {
				return err
			}
		}
		return tx.Rejected.Save(ctx, p.rejections(results[0].Rejected, state))
	})
}

// commitPulled gives a source's events a commit of their own, for record to join.
func (s *Service) commitPulled(ctx context.Context, source string, events []event.Candidate, record recorder) (Result, error) {
	if err := s.projector.Ready(); err != nil {
		return Result{}, err
	}
	results, err := s.commit(ctx, []batch{{events: events}}, record)
	if err != nil {
		return Result{}, err
	}
	s.observe(source, results[0])
	return results[0], nil
}

func (m Message) decode(now time.Time) (events []event.Candidate) {
	var err error
	switch {
	case m.Refusal != nil:
		return []event.Candidate{{Refusal: m.Refusal}}
	case m.Own:
		events = []event.Candidate{event.DecodeOwn(m.Payload, now)}
	default:
		events, err = event.DecodeBatch(m.Payload, now)
	}
	if err != nil {
		return []event.Candidate{{Refusal: fault.From(err)}}
	}
	for i := range events {
		if c := &events[i]; c.TimeSource == event.Received && !m.At.IsZero() && !m.At.After(now) {
			c.TimeSource, c.At = event.Delivered, event.InstantOf(m.At)
		}
	}
	return events
}
