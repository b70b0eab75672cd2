package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"leaderboard/internal/testkit/localserver"
)

func (s *bench) useRedis(ctx context.Context) error {
	redis, err := localserver.StartRedis(ctx)
	if err == nil {
		s.OnClose(redis.Close)
		s.env = append(s.env, "REDIS_URL="+redis.URL())
	}
	return err
}

// publishing times the refresh that copies the whole board to Redis, and then
// those that follow a batch of changes.
func publishing(ctx context.Context, s *bench) (r result, err error) {
	first, err := s.refresh(ctx)
	rounds := 2 * s.Rounds
	for i := 0; i < rounds && err == nil; i++ {
		err = s.sendRandomScores(ctx, sumBoard)
		took, refreshed := s.refresh(ctx)
		r.took, err = r.took+took/time.Duration(rounds), errors.Join(err, refreshed)
	}
	r.note(fmt.Sprintf("a refresh after %s changes; the first, of the whole board, took %s", formatCount(batchSize), formatDuration(first)))
	return r, err
}

// withReader runs a measure once a reader instance serves the boards as they are.
func withReader(run measure) measure {
	return func(ctx context.Context, s *bench) (r result, err error) {
		if s.DatabaseURL == "" {
			r.note("needs Postgres")
			return r, nil
		}
		err = s.service.Refresh(ctx).Err
		if err == nil && s.reader == nil {
			s.reader, err = s.startInstance(ctx, "ROLE=reader")
		}
		if err != nil {
			return r, err
		}
		return run(ctx, s)
	}
}

// readerReads compares a reader instance with the full one, and with Podium.
func readerReads(of route) measure {
	return withReader(func(ctx context.Context, s *bench) (result, error) {
		peer, err := s.podium(ctx)
		if err != nil {
			return result{}, err
		}
		probes := s.probes(of, sumBoard, false)
		r, err := s.compare(ctx, httpLoad("reader", s.reader.Addr, s.Connections, replay(probes)), s.readLoad("full instance", probes), peer.reads(of))
		resident, measured := residentMB(s.reader.PID())
		r.note("resident " + formatCount(resident) + " MB")
		return r, errors.Join(err, measured)
	})
}
