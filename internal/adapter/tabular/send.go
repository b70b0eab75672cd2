package tabular

import (
	"cmp"
	"context"

	"leaderboard/internal/app/supervise"
)

// batches lets one be sent while one is filled. Only one is ever in flight:
// which of two conflicting events is refused depends on their order.
const batches = 2

// sender delivers a file's batches, and then the rows that had to wait for its end.
type sender struct {
	opts    *Options
	service Service
	watcher Watcher
	total   Summary

	duplicates duplicates
	moves      moves
	emptied    emptiedReferrers
}

// sendRows reads rows into batches in one goroutine, and sends them in another.
func sendRows(ctx context.Context, c *converter, found *survey, to Service, watcher Watcher) (Summary, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	free, ready := make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		free <- newBatch(c.opts, found.rows)
	}
	s := &sender{
		opts: c.opts, service: to, watcher: watcher,
		duplicates: duplicates{service: to, opts: c.opts, superseded: map[subject]sentRow{}, retracted: map[string]bool{}},
		moves:      moves{converter: c, service: to},
		emptied:    emptiedReferrers{converter: c, service: to, linked: map[string]Refusal{}},
	}
	rows := &reader{converter: c, found: found, free: free, ready: ready, ties: newTies(c.opts)}
	var reading supervise.Group
	reading.Go(func() error {
		defer close(ready)
		return rows.run(ctx)
	})
	var err error
	for b := range ready {
		err = s.sendBatch(ctx, b)
		if err != nil {
			cancel()
			break
		}
		free <- b
	}
	err = cmp.Or(err, reading.Wait())
	if err == nil {
		err = s.sendMoves(ctx)
	}
	if err == nil {
		err = s.sendRestatements(ctx, rows.ties)
	}
	return s.total, err
}

func (s *sender) sendBatch(ctx context.Context, b *batch) error {
	receipt, err := b.deliver(ctx, s.service)
	if err == nil && !s.opts.Retract {
		s.moves.hold(b, receipt.Rejected)
		err = cmp.Or(s.duplicates.review(ctx, b, &receipt), s.emptied.hold(ctx, b.roots))
	}
	if err != nil {
		return err
	}
	s.total.Rows += b.rows
	s.total.Accepted += receipt.Accepted
	s.total.Duplicates += receipt.Duplicates
	s.total.Retracted += receipt.Retracted
	s.total.Roots += len(b.roots)
	s.total.Skipped += b.skipped
	s.total.Offset = b.offset
	s.report(b.refusals)
	return nil
}

// sendMoves deals with the rows that change or empty a member's referrer.
func (s *sender) sendMoves(ctx context.Context) error {
	s.moves.held = append(s.moves.held, s.duplicates.takeMoves()...)
	stillLinked, err := s.emptied.refusals()
	if err != nil {
		return err
	}
	s.total.Roots -= len(stillLinked)
	refusals, err := s.moves.send(ctx, &s.total)
	s.report(append(refusals, stillLinked...))
	return err
}

// sendRestatements sends again, under new ids, the rows that should hold and do not.
func (s *sender) sendRestatements(ctx context.Context, tied *ties) error {
	again, err := tied.restatements(ctx, s.service)
	if err != nil {
		return err
	}
	return inRequests(s.opts, append(again, s.duplicates.restatements()...), func(request *array) error {
		receipt, refusals, err := request.send(ctx, s.service)
		uncount(receipt.Accepted+len(refusals), &s.total.Duplicates, &s.total.Accepted)
		s.total.Accepted += receipt.Accepted
		s.report(refusals)
		return err
	})
}

func (s *sender) report(refusals []Refusal) {
	s.total.Refused += len(refusals)
	s.watcher.Delivered(refusals, s.total)
}
