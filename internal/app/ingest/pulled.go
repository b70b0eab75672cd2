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

// place finds a candidate again: its message, and its index there or -1.
type place struct{ message, index int }

// Deliver stores a delivery's events and rejections in one transaction.
func (s *Service) Deliver(ctx context.Context, d Delivery) (Result, error) {
	return s.Prepare(d.Source, d.Messages).Store(ctx, d.Record)
}

// Prepared is a delivery that has been decoded, which a source can have done
// while its previous one is being stored.
type Prepared struct {
	service  *Service
	delivery Delivery
	request  *request
	places   []place
}

// Prepare is the first half of Deliver.
func (s *Service) Prepare(source string, messages []Message) Prepared {
	r, places := s.decode(messages)
	return Prepared{s, Delivery{Source: source, Messages: messages}, r, places}
}

// Store is the second half of Deliver. record is as in a Delivery.
func (p Prepared) Store(ctx context.Context, record func(context.Context, store.Tables) error) (Result, error) {
	s, r := p.service, p.request
	err := s.commitAlone(ctx, p.delivery.Source, r, func(ctx context.Context, tx store.Tables, v *projection.View) error {
		if record != nil {
			if err := record(ctx, tx); err != nil {
				return err
			}
		}
		return tx.Rejected.Save(ctx, s.rejections(p.delivery, r, p.places, v))
	})
	return r.result, err
}

// guessFrom is the size at which looking ids up costs more than a second try.
const guessFrom = 500

// commitAlone guesses, as commit does, that a large batch's ids are all new. If
// one is not, the unique index fails the transaction, and also runs again.
func (s *Service) commitAlone(ctx context.Context, source string, r *request, also func(context.Context, store.Tables, *projection.View) error) (err error) {
	if _, err := s.projector.View(); err != nil {
		return err
	}
	group := []*request{r}
	guess := len(r.batch) >= guessFrom && !s.pulledDuplicates.Load() && !retracts(group)
	attempt := func(ctx context.Context, tx store.Tables, v *projection.View) (accepted []event.Event, err error) {
		if guess {
			var doubted bool
			accepted, _, doubted = admit(v, nil, group)
			guess = !doubted
		}
		if !guess {
			if accepted, err = decide(ctx, tx, v, group); err != nil {
				return nil, err
			}
		}
		if err = also(ctx, tx, v); err != nil {
			guess = false
		}
		return accepted, err
	}
	if r.result.Position, err = s.projector.Commit(ctx, attempt); err != nil && guess {
		guess = false
		r.result.Position, err = s.projector.Commit(ctx, attempt)
	}
	if err == nil {
		s.pulledDuplicates.Store(r.result.Duplicates > 0)
		s.observe(source, r.result)
	}
	return err
}

func (s *Service) decode(messages []Message) (*request, []place) {
	r, places, now := &request{batch: make([]event.Candidate, 0, len(messages))}, make([]place, 0, len(messages)), s.now()
	for i, m := range messages {
		batch := []event.Candidate{{Refusal: m.Refusal}}
		switch {
		case m.Refusal != nil:
		case m.Own:
			batch[0] = event.DecodeOwn(m.Payload, now)
		default:
			if decoded, err := event.DecodeBatch(m.Payload, now); err == nil {
				batch = decoded
			} else {
				batch[0].Refusal = fault.From(err)
			}
		}
		for index := range batch {
			if c := &batch[index]; c.TimeSource == event.Received && !m.At.IsZero() && !m.At.After(now) {
				c.TimeSource, c.At = event.Delivered, event.InstantOf(m.At)
			}
			if len(batch) == 1 {
				index = -1
			}
			places = append(places, place{i, index})
		}
		r.batch = append(r.batch, batch...)
	}
	return r, places
}
