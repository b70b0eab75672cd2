package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"leaderboard/internal/testkit/localserver"
)

func (s *stage) startRedis(ctx context.Context) error {
	redis, err := localserver.StartRedis(ctx)
	if err == nil {
		s.settings, s.cleanups = append(s.settings, "REDIS_URL="+redis.URL()), append(s.cleanups, redis.Close)
	}
	return err
}

// publishing times the refresh that copies the whole board to Redis, and then
// those that follow a batch of changes.
func publishing(ctx context.Context, s *stage) (r result, err error) {
	first, err := s.refresh(ctx)
	rounds := 2 * s.Rounds
	for i := 0; i < rounds && err == nil; i++ {
		err = s.send(ctx, batchSize, func(b []byte, _ int) []byte { return s.community.appendAnyScore(b, sumBoard, s.community.rng) })
		took, refreshed := s.refresh(ctx)
		r.took, err = r.took+took/time.Duration(rounds), errors.Join(err, refreshed)
	}
	r.note(fmt.Sprintf("a refresh after %s changes; the first, of the whole board, took %s", whole(batchSize), duration(first)))
	return r, err
}

// withReader runs a measure once a reader instance serves the boards as they are.
func withReader(run measure) measure {
	return func(ctx context.Context, s *stage) (r result, err error) {
		if s.database == "" {
			r.note("needs Postgres")
			return r, nil
		}
		if _, err = s.refresh(ctx); err == nil && s.reader == nil {
			if s.reader, err = s.startInstance(ctx, "ROLE=reader"); err == nil {
				s.cleanups = append(s.cleanups, s.reader.process.Close)
			}
		}
		if err != nil {
			return r, err
		}
		return run(ctx, s)
	}
}

// readerReads compares a reader instance with the full one, and with Podium.
func readerReads(of route) measure {
	return withReader(func(ctx context.Context, s *stage) (result, error) {
		peer, err := s.podium(ctx)
		if err != nil {
			return result{}, err
		}
		probes := s.probes(of, sumBoard, false)
		r, err := s.compare(ctx, httpLoad("reader", s.reader.addr, s.Connections, replay(probes)), s.readLoad("full instance", probes), peer.reads(of))
		resident, measured := residentMB(s.reader.process.PID())
		r.note("resident " + whole(resident) + " MB")
		return r, errors.Join(err, measured)
	})
}
