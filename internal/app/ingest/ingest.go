// Package ingest is the one door through which events enter the log, whatever
// their source. Requests that arrive together share one commit, and none is
// answered before it.
package ingest

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

const (
	// maxWaiting bounds the events, and maxRequests the requests, that wait for a commit.
	maxWaiting  = 20 * event.MaxBatch
	maxRequests = 4096
	// groupSize is the number of events at which a group stops taking more.
	groupSize     = event.MaxBatch
	commitTimeout = 20 * time.Second
	// cautionFor is how long ids are looked up first, once a guess that they
	// were new has failed.
	cautionFor = 500 * time.Millisecond
)

// ErrBusy is the answer while the write queue is full.
var ErrBusy = fault.New(fault.Busy, "write_queue_full", "too many events are waiting to be stored; try again shortly")

// Result says what became of a batch.
type Result struct {
	Position             event.Position
	Accepted, Duplicates int
	// Retracted counts those of them that a retraction has cancelled.
	Retracted int
	Rejected  []Refusal
}

// Refusal is one event that was not stored.
type Refusal struct {
	Index int
	ID    string
	*fault.Error
}

// Observer is told the outcome of each batch, by source.
type Observer func(source string, result Result)

// Service stores events.
type Service struct {
	projector *projection.Projector
	tables    store.Tables
	now       func() time.Time
	observe   Observer

	queue   chan *request
	waiting atomic.Int64
	stopped chan struct{}
	// cautiousUntil belongs to Run.
	cautiousUntil time.Time
	// pulledDuplicates says that the latest delivery repeated an id, as the next may.
	pulledDuplicates atomic.Bool
}

// request is a batch of events, or one like.
type request struct {
	batch  []event.Candidate
	like   *liking
	result Result
	done   chan error
}

// New returns a Service whose Submit works while Run runs.
func New(projector *projection.Projector, tables store.Tables, now func() time.Time, observe Observer) *Service {
	return &Service{
		projector: projector, tables: tables, now: now, observe: observe,
		queue: make(chan *request, maxRequests), stopped: make(chan struct{}),
	}
}

// Submit stores the events in a JSON body. After an error they may or may not be
// stored, and sending them again is safe.
func (s *Service) Submit(body []byte) (Result, error) {
	if _, err := s.projector.View(); err != nil {
		return Result{}, err
	}
	if s.waiting.Load() >= maxWaiting {
		return Result{}, ErrBusy
	}
	batch, err := event.DecodeBatch(body, s.now())
	if err != nil {
		return Result{}, err
	}
	r := &request{batch: batch}
	if err := s.enqueue(r); err != nil {
		return Result{}, err
	}
	s.observe("http", r.result)
	return r.result, nil
}

// enqueue returns once r has been committed.
func (s *Service) enqueue(r *request) error {
	defer s.waiting.Add(-int64(len(r.batch)))
	if s.waiting.Add(int64(len(r.batch))) > maxWaiting {
		return ErrBusy
	}
	r.done = make(chan error, 1)
	select {
	case s.queue <- r:
	default:
		return ErrBusy
	}
	select {
	case err := <-r.done:
		return err
	case <-s.stopped:
		return projection.ErrNotReady
	}
}

// Run commits what is submitted until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer close(s.stopped)
	var group []*request
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-s.queue:
			group = s.gather(append(group[:0], first))
		}
		err := supervise.Call(func() error { return s.commit(ctx, group) })
		// Those who queued behind a failure would only wait for the same one.
		for err != nil && len(s.queue) > 0 {
			group = append(group, <-s.queue)
		}
		for _, r := range group {
			r.done <- err
		}
		clear(group)
	}
}

func (s *Service) gather(group []*request) []*request {
	for size := len(group[0].batch); size < groupSize && len(s.queue) > 0; {
		r := <-s.queue
		group, size = append(group, r), size+len(r.batch)
	}
	return group
}

// commit first guesses that every id is new, which is nearly always so and
// saves looking them up. The database's unique index checks the guess.
func (s *Service) commit(ctx context.Context, group []*request) error {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	position, err := event.Position(0), store.ErrContended
	if time.Now().After(s.cautiousUntil) && !retracts(group) {
		guessed := false
		position, err = s.projector.TryCommit(ctx, func(v *projection.View) []event.Event {
			accepted, _, doubted := admit(v, nil, group)
			if guessed = !doubted && len(accepted) > 0; !guessed {
				return nil
			}
			return accepted
		})
		if guessed && errors.Is(err, store.ErrContended) {
			s.cautiousUntil = time.Now().Add(cautionFor)
		}
	}
	if errors.Is(err, store.ErrContended) {
		position, err = s.projector.Commit(ctx, func(ctx context.Context, tx store.Tables, v *projection.View) ([]event.Event, error) {
			return decide(ctx, tx, v, group)
		})
	}
	for _, r := range group {
		r.result.Position = position
	}
	return err
}
