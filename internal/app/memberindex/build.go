package memberindex

import (
	"context"
	"log/slog"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	// minSegment is the number of entries that are worth a segment. Reads scan fewer.
	minSegment = 512
	// fullSegment is the number of entries at which a segment stays as it is. It
	// bounds the memory of building one, and the time that storing it takes.
	fullSegment = 400_000
	// burst is the growth between two passes beyond which only full segments are
	// stored. Partial ones would soon be read again, at the expense of the writes.
	burst = 30_000
	// maxPartial is how many smaller segments may follow the full ones.
	maxPartial = 32
)

// Run keeps the index up with the log, whose end position gives, until ctx ends.
func (x *Index) Run(ctx context.Context, position func() event.Position, log *slog.Logger) {
	var seen, checked event.Position
	supervise.Loop{
		Log: log, Level: slog.LevelWarn, Failure: "cannot index members' events", Expected: store.ErrLeaseHeld,
		Every: time.Second, RetryAfter: 2 * time.Second,
	}.Run(ctx, func(ctx context.Context) error {
		end := position()
		grown := end - seen
		seen = end
		if end == checked {
			return nil
		}
		if grown > burst {
			return x.catchUp(ctx, end, fullSegment)
		}
		err := x.catchUp(ctx, end, minSegment)
		if err == nil {
			checked = end
		}
		return err
	})
}

// catchUp indexes the log until fewer than slack entries are left before end. It
// fails with store.ErrLeaseHeld while another instance is doing so.
func (x *Index) catchUp(ctx context.Context, end, slack event.Position) error {
	segments, err := x.segments(ctx, 0)
	if err != nil || end-endOf(segments).Position < slack {
		return err
	}
	// The lease only saves work. A segment is right whoever stores it, and reads
	// pass over one that overlaps another.
	return store.WithLease(ctx, x.Leases, "member-index", func(ctx context.Context, _ store.Fence) error {
		for {
			segments, err := x.segments(ctx, 0)
			if err != nil || end-endOf(segments).Position < slack {
				return err
			}
			stored, err := x.storeSegment(ctx, nextStart(segments, end), end)
			if err != nil || stored.Position <= endOf(segments).Position {
				return err
			}
		}
	})
}

// nextStart says where the next segment begins: after the last, or in place of the
// partial ones once those are many or would fill one.
func nextStart(segments []store.IndexBucket, end event.Position) store.Mark {
	full := 0
	for full < len(segments) && segments[full].End.Position-segments[full].First+1 >= fullSegment {
		full++
	}
	if start := endOf(segments[:full]); len(segments)-full >= maxPartial || end-start.Position >= fullSegment {
		return start
	}
	return endOf(segments)
}

// storeSegment indexes what follows a mark, and returns how far.
func (x *Index) storeSegment(ctx context.Context, after store.Mark, logEnd event.Position) (store.Mark, error) {
	references := make([]reference, 0, min(logEnd-after.Position, fullSegment*5/4))
	end, err := x.scan(ctx, after, after.Position+fullSegment, func(member event.MemberID, chunk event.Position) {
		references = append(references, reference{keyOf(member), chunk})
	})
	if err != nil || end == after {
		return end, err
	}
	return end, x.Stored.ReplaceSegments(ctx, after.Position+1, encode(after.Position+1, end, references))
}
