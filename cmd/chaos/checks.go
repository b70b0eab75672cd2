package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"leaderboard/internal/testkit"
)

func (r *round) checkReplies(context.Context) error {
	if r.serverIsOptional && r.fullRefusal != nil {
		return fmt.Errorf("a full instance failed for want of an optional server: %w", r.fullRefusal)
	}
	return r.unexplained
}

// checkLog finds each acknowledged event in the log, by the position in its reply.
func (r *round) checkLog(ctx context.Context) error {
	stored := r.deployment.stored
	var unreadable error
	err := testkit.Eventually(ctx, timeout, "the events that Kafka acknowledged", func() error {
		unreadable = stored.follow(ctx, r.deployment.open)
		for _, b := range r.batches {
			if unreadable == nil && b.position == 0 && stored.positions[b.events[0].ID] == 0 {
				return fmt.Errorf("event %s is not in the log", b.events[0].ID)
			}
		}
		return nil
	})
	if err := errors.Join(unreadable, err); err != nil {
		return err
	}
	for _, b := range r.batches {
		for _, e := range b.events {
			r.deployment.sent[e.ID] = e
			switch at := stored.positions[e.ID]; {
			case at != 0 && (b.position == 0 || at <= b.position):
				r.expected = append(r.expected, e)
			case at == 0 && b.position != 0 && r.replaced != nil && r.replaced.positions[e.ID] > r.backupEnd:
				r.undone++
			default:
				return fmt.Errorf("event %s was acknowledged at position %d, but is at %d (0 is nowhere)", e.ID, b.position, at)
			}
		}
	}
	r.deployment.expect(r.expected)
	return nil
}

// checkBoards compares every instance with the recomputation from all expected events.
// An instance may take its time to answer, but its first answer must be right.
func (r *round) checkBoards(ctx context.Context) error {
	refresher := pick(r.random, r.deployment.full)
	if err := testkit.Eventually(ctx, timeout, "a refresh", func() error { return refresher.refresh(ctx).Err }); err != nil {
		return err
	}
	for _, slug := range []string{teamBoard, sumBoard} {
		want := r.deployment.rank(&r.deployment.expected, slug)
		for _, n := range r.deployment.instances() {
			for _, q := range []query{{slug, member(r.random.IntN(members))}, {board: slug}} {
				reply, err := r.awaitAnswer(ctx, n, q)
				if err == nil {
					err = q.compare(reply, want)
				}
				if err != nil {
					return fmt.Errorf("after recovery, %s at position %d: %w", n.name, reply.Position, err)
				}
			}
		}
	}
	r.recovery = time.Since(r.removedAt)
	return nil
}

// awaitAnswer returns an instance's first answer from the whole of the log that was last read.
func (r *round) awaitAnswer(ctx context.Context, n *instance, q query) (reply testkit.Reply, err error) {
	err = testkit.Eventually(ctx, timeout, "a current read", func() error {
		reply = r.ask(ctx, n, q, r.deployment.stored.length())
		return reply.Err
	})
	return reply, err
}

// checkReads allows a read around a restore to be of either log.
func (r *round) checkReads(context.Context) error {
	wrong := r.deployment.wrongReads(r.deployment.stored, r.reads)
	if r.replaced != nil {
		wrong = r.deployment.wrongReads(r.replaced, wrong)
	} else if i := slices.IndexFunc(r.reads, func(read observedRead) bool { return read.Position < read.minPosition }); i >= 0 {
		read := r.reads[i]
		return fmt.Errorf("%s answered from position %d after %d was acknowledged", read.instanceName, read.Position, read.minPosition)
	}
	if len(wrong) > 0 {
		return fmt.Errorf("%d wrong reads; %s at position %d: %w", len(wrong), wrong[0].instanceName, wrong[0].Position, wrong[0].mismatch)
	}
	return nil
}

func (r *round) checkRepeats(ctx context.Context) error {
	type receipt struct{ Accepted, Duplicates int }
	var got receipt
	err := testkit.Eventually(ctx, timeout, "a repeated write", func() (err error) {
		got, err = testkit.Decode[receipt](pick(r.random, r.deployment.full).post(ctx, r.expected))
		return err
	})
	if err == nil && got != (receipt{Duplicates: len(r.expected)}) {
		return fmt.Errorf("sending %d counted events again gave %+v", len(r.expected), got)
	}
	return err
}

func (r *round) checkReplay(ctx context.Context) (err error) {
	if !r.verify {
		return nil
	}
	for _, n := range r.deployment.full {
		err = errors.Join(err, n.Within(timeout).Verify(ctx))
	}
	return err
}

// checkWebhooks covers every round so far. It may have to wait out the lease of a
// sender that was killed, so it is not made after each.
func (r *round) checkWebhooks(ctx context.Context) error {
	if !r.last {
		return nil
	}
	return r.deployment.webhooks.Await(ctx, r.deployment.full[0].Within(timeout), timeout)
}
