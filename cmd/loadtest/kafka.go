package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"leaderboard/internal/testkit/localserver"
)

const (
	inboxTopic      = "leaderboard.inbox"
	inboxPartitions = 3
	// stallLimit is how long the service may store nothing of a backlog.
	stallLimit = time.Minute
)

func (s *stage) startKafka(context.Context) error {
	broker, err := localserver.StartKafka(kfake.SeedTopics(inboxPartitions, inboxTopic, "leaderboard.events"))
	if err == nil {
		s.brokers, s.cleanups = broker.Addr, append(s.cleanups, broker.Close)
		s.settings = append(s.settings, "KAFKA_BROKERS="+broker.Addr)
	}
	return err
}

// kafkaBacklog times the service through a backlog of one event to a message,
// between two turns of HTTP batches. The backlog is produced while the service
// is stopped, and is about as long as a turn.
func kafkaBacklog(ctx context.Context, s *stage) (r result, err error) {
	overHTTP := s.writeLoad(sumBoard, batchSize, batchConnections)
	baseline, err := overHTTP.runFor(ctx, s.Duration)
	if err != nil {
		return r, err
	}
	messages := max(baseline.units, 100*batchSize)
	before, err := s.position(ctx)
	if err := errors.Join(err, s.service.process.Stop(), s.produce(ctx, messages), s.service.start(ctx)); err != nil {
		return r, err
	}
	if r.rate, err = s.drainRate(ctx, before, before+messages); err != nil {
		return r, err
	}
	after, err := overHTTP.runFor(ctx, s.Duration)
	baseline.add(after)
	r.baseline, r.baselineRate = "HTTP batches", baseline.rate()
	r.note(fmt.Sprintf("%s messages in %d partitions", whole(float64(messages)), inboxPartitions))
	return r, errors.Join(err, baseline.err(), s.verify(ctx, sumBoard.slug, "", s.community.ranking(sumBoard)))
}

func (s *stage) produce(ctx context.Context, messages int) error {
	client, err := kgo.NewClient(kgo.SeedBrokers(s.brokers), kgo.DefaultProduceTopic(inboxTopic), kgo.ProducerBatchCompression(kgo.NoCompression()))
	if err != nil {
		return err
	}
	defer client.Close()
	for left := messages; left > 0 && err == nil; left -= batchSize {
		records := make([]*kgo.Record, min(left, batchSize))
		for i := range records {
			records[i] = kgo.SliceRecord(s.community.appendAnyScore(nil, sumBoard, s.community.rng))
		}
		err = client.ProduceSync(ctx, records...).FirstErr()
	}
	return err
}

// drainRate is the entries logged a second on the way from one position to
// another. It starts at the first commit seen, which leaves out joining the group.
func (s *stage) drainRate(ctx context.Context, from, to int) (float64, error) {
	var started time.Time
	for seen, seenAt := from, time.Now(); time.Since(seenAt) < stallLimit; {
		position, err := s.position(ctx)
		switch {
		case err != nil:
			return 0, err
		case position >= to && started.IsZero():
			return 0, errors.New("the backlog was gone before it could be timed; raise --duration")
		case position >= to:
			return float64(position-from) / time.Since(started).Seconds(), nil
		case position > from+batchSize/10 && started.IsZero(): // a refresh logs a few entries too
			from, started = position, time.Now()
		}
		if position > seen {
			seen, seenAt = position, time.Now()
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return 0, err
		}
	}
	return 0, errors.New("the service stopped short of the backlog's end")
}

func (s *stage) position(ctx context.Context) (int, error) {
	var overview struct{ Position int }
	reply, err := s.service.call(ctx, http.MethodGet, "/overview", nil)
	if err == nil {
		err = json.Unmarshal(reply, &overview)
	}
	return overview.Position, err
}
