package kafka

import (
	"context"
	"strconv"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
)

// stretchBytes is the payload at which a stretch is cut, since a compressed
// fetch can hold many times its size.
const stretchBytes = 1 << 20

// stretch is the next messages of a partition, and the place after them.
type stretch struct {
	partition int
	to        place
	messages  []ingest.Message
	bytes     int
	// lost counts offsets that the broker dropped before they were read.
	lost int64
}

// reader fetches one partition, ahead of what has been stored.
type reader struct {
	*Cluster
	partition int
	at        place
	out       chan<- stretch
}

// run outlasts failures, so that a partition with no leader holds up no other.
func (r *reader) run(ctx context.Context) {
	failures := trouble{log: r.log.With("partition", r.partition)}
	for {
		err := r.resume(ctx)
		for err == nil {
			err = r.advance(ctx)
		}
		failures.note(ctx, "cannot read a partition of the Kafka inbox; trying again", err)
		if !store.Sleep(ctx, retryEvery) {
			return
		}
	}
}

// resume moves to the partition's first offset if the reader's place is gone.
func (r *reader) resume(ctx context.Context) error {
	s, err := r.locate(ctx, r.partition, r.at)
	if err != nil || !s.replaced && r.at.Next >= s.first {
		return err
	}
	jump := stretch{to: place{Next: s.first}}
	if s.replaced {
		r.log.WarnContext(ctx, "a partition of the Kafka inbox is not the one that was read; reading it from its start",
			"partition", r.partition, "offset", r.at.Next)
	} else if r.at.Next > 0 {
		jump.lost = s.first - r.at.Next
	}
	return r.emit(ctx, jump)
}

func (r *reader) advance(ctx context.Context) error {
	records, err := r.fetch(ctx, r.partition, r.at.Next, fetchBytes)
	if err != nil {
		return err
	}
	prefix := r.settings.TopicIn + "/" + strconv.Itoa(r.partition) + "/"
	next := stretch{messages: make([]ingest.Message, 0, len(records))}
	for i, rec := range records {
		if !rec.void {
			next.messages, next.bytes = append(next.messages, rec.message(prefix)), next.bytes+len(rec.value)
		}
		if next.bytes >= stretchBytes || i == len(records)-1 {
			next.to = rec.after()
			if err := r.emit(ctx, next); err != nil {
				return err
			}
			next = stretch{}
		}
	}
	return nil
}

// message has the record's time in its origin, because a topic that is made
// again uses the same offsets again.
func (r record) message(prefix string) ingest.Message {
	origin := strconv.AppendInt(append(make([]byte, 0, 96), prefix...), r.offset, 10)
	m := ingest.Message{Payload: r.value}
	if millis := r.at.UnixMilli(); millis > 0 {
		m.At, origin = r.at, strconv.AppendInt(append(origin, '@'), millis, 10)
	}
	m.Origin = string(origin)
	return m
}

func (r *reader) emit(ctx context.Context, s stretch) error {
	s.partition, r.at = r.partition, s.to
	select {
	case r.out <- s:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
