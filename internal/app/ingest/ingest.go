// Package ingest is the one way in which events enter the log, whatever
// their source. Requests that arrive together share one commit, and none is
// answered before it.
package ingest

import (
	"context"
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
)

// ErrBusy is the answer while the write queue is full.
var ErrBusy = fault.New(fault.Busy, "write_queue_full", "too many events are waiting to be stored; try again shortly")

// Result says what became of a batch.
type Result struct {
	Position             event.Position
	Accepted, Duplicates int
	// Retracted counts those of them that a retraction has cancelled.
	Retracted int
	// Void holds the indexes of the accepted ones among those.
	Void     []int
	Rejected []Refusal

	like likeResult
}

// Refusal is one event that was not stored.
type Refusal struct {
	Index int
	ID    string
	*fault.Error
}

// Observer is told the outcome of each batch, by source.
type Observer func(source string, result Result)

// RejectionList reads the events that were refused and kept.
type RejectionList interface {
	List(ctx context.Context, filter store.RejectionFilter, page store.Page) ([]store.Rejection, int, error)
}

// Service stores events.
type Service struct {
	projector *projection.Projector
	rejected  RejectionList
	now       func() time.Time
	observe   Observer

	queue   chan *request
	waiting atomic.Int64
	stopped chan struct{}
	// lookUpUntil is the time, since started, before which commits do not guess.
	started     time.Time
	lookUpUntil atomic.Int64
}

// request is a batch that waits for a commit.
type request struct {
	batch
	done chan reply
}

type reply struct {
	Result
	err error
}

// New returns a Service whose Submit works while Run runs.
func New(projector *projection.Projector, rejected RejectionList, now func() time.Time, observe Observer) *Service {
	return &Service{
		projector: projector, rejected: rejected, now: now, observe: observe,
		queue: make(chan *request, maxRequests), stopped: make(chan struct{}), started: time.Now(),
	}
}

// Submit stores the events in a JSON body. After an error they may or may not be
// stored, and sending them again is safe.
func (s *Service) Submit(body []byte) (Result, error) { return s.submit(body, event.DecodeBatch) }

// Restore is Submit for another install's events. Those that its sources made keep
// their ids, so that the same source counts nothing twice here.
func (s *Service) Restore(body []byte) (Result, error) { return s.submit(body, event.DecodeExported) }

func (s *Service) submit(body []byte, decode func([]byte, time.Time) ([]event.Candidate, error)) (Result, error) {
	if err := s.projector.Ready(); err != nil {
		return Result{}, err
	}
	if s.waiting.Load() >= maxWaiting {
		return Result{}, ErrBusy
	}
	events, err := decode(body, s.now())
	if err != nil {
		return Result{}, err
	}
	result, err := s.enqueue(batch{events: events})
	if err == nil {
		s.observe("http", result)
	}
	return result, err
}

// enqueue returns once b has been committed.
func (s *Service) enqueue(b batch) (Result, error) {
	waiting := s.waiting.Add(int64(len(b.events)))
	defer s.waiting.Add(-int64(len(b.events)))
	if waiting > maxWaiting {
		return Result{}, ErrBusy
	}
	r := &request{b, make(chan reply, 1)}
	select {
	case s.queue <- r:
	default:
		return Result{}, ErrBusy
	}
	select {
	case answer := <-r.done:
		return answer.Result, answer.err
	case <-s.stopped:
		return Result{}, projection.ErrNotReady
	}
}

// Run commits what is submitted until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer close(s.stopped)
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-s.queue:
			s.commitGroup(ctx, first)
		}
	}
}

// commitGroup commits a request together with those that wait behind it.
func (s *Service) commitGroup(ctx context.Context, first *request) {
	group, batches := []*request{first}, append(make([]batch, 0, 1+len(s.queue)), first.batch)
	for size := len(first.events); size < groupSize && len(s.queue) > 0; {
		r := <-s.queue
		group, batches, size = append(group, r), append(batches, r.batch), size+len(r.events)
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	var results []Result
	err := supervise.Call(func() (err error) {
		results, err = s.commit(ctx, batches, nil)
		return err
	})
	// Those who queued behind a failure would only wait for the same one.
	for err != nil && len(s.queue) > 0 {
		group = append(group, <-s.queue)
	}
	for i, r := range group {
		if err != nil {
			r.done <- reply{err: err}
		} else {
			r.done <- reply{Result: results[i]}
		}
	}
}
