package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"leaderboard/internal/testkit"

	"golang.org/x/sync/errgroup"
)

// visibility times a write from its acknowledgement by one instance until
// another shows it. The reader polls, and does not ask for the write's position.
func visibility(ctx context.Context, s *bench) (r result, err error) {
	if s.DatabaseURL == "" {
		return needsPostgres, nil
	}
	other, err := s.startInstance(ctx)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, other.Kill()) }()
	c := s.community
	var delays stats
	for start := time.Now(); time.Since(start) < s.Duration*time.Duration(s.Rounds); {
		member := c.rng.IntN(s.Members)
		if err := s.sendScore(ctx, sumBoard, member, 1); err != nil {
			return r, err
		}
		delay, err := timed(func() error {
			return await(ctx, other.Client, "/leaderboard/"+sumBoard.slug+"/users/"+s.memberID(member), hasNumber("effectiveScore", int(c.points[member])))
		})
		if err != nil {
			return r, err
		}
		delays.latencies = append(delays.latencies, delay)
	}
	r.took, r.p99 = delays.percentile(50), delays.percentile(99)
	r.note("median of " + formatCount(float64(len(delays.latencies))) + " writes")
	return r, nil
}

// await polls until a reply is right, often enough to time the wait.
func await(ctx context.Context, client testkit.Client, path string, right func([]byte) bool) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for {
		err := check(client.Get(ctx, path), right)
		if _, wrong := errors.AsType[wrongReply](err); !wrong {
			return err
		}
		time.Sleep(200 * time.Microsecond)
	}
}

// streams times a change of the leader's score, from the sending of its event
// until each open stream has shown it.
func streams(ctx context.Context, s *bench) (r result, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	c := s.community
	leader := c.ranking(sumBoard).leader
	open := make([]*bufio.Scanner, s.Streams)
	for i := range open {
		body, err := s.service.Stream(ctx, "/leaderboard/"+sumBoard.slug+"/stream")
		if err != nil {
			return r, fmt.Errorf("stream %d: %w", i+1, err)
		}
		defer body.Close()
		open[i] = bufio.NewScanner(body)
		if err := awaitScore(open[i], c.points[leader]); err != nil {
			return r, err
		}
	}

	var all stats
	for range 2 * s.Rounds {
		delays, score := make([]time.Duration, len(open)), c.points[leader]+1
		var readers errgroup.Group
		start := time.Now()
		readers.Go(func() error {
			err := s.sendScore(ctx, sumBoard, leader, 1)
			if err != nil {
				cancel()
			}
			return err
		})
		for i, stream := range open {
			readers.Go(func() error {
				err := awaitScore(stream, score)
				delays[i] = time.Since(start)
				return err
			})
		}
		if err := readers.Wait(); err != nil {
			return r, err
		}
		all.add(stats{latencies: delays})
	}
	r.took, r.p99 = all.percentile(100), all.percentile(99)
	r.note("the last of " + formatCount(float64(s.Streams)) + " streams")
	return r, nil
}

// firstList reads a stream as far as the end of its first list of entries.
func firstList(stream io.Reader) ([]byte, error) {
	lines := bufio.NewReader(stream)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil || bytes.HasPrefix(line, []byte("data:")) {
			return line, err
		}
	}
}

// awaitScore reads events until a list starts with that score.
func awaitScore(stream *bufio.Scanner, score int64) error {
	for stream.Scan() {
		if bytes.HasPrefix(stream.Bytes(), []byte("data:")) && number(stream.Bytes(), `"effectiveScore":`) == score {
			return nil
		}
	}
	return errors.Join(errors.New("a stream ended before it showed the change"), stream.Err())
}

// idleStreams is the service's CPU time while it holds a stream for each of many
// cities, and nothing changes.
func idleStreams(ctx context.Context, s *bench) (r result, err error) {
	const count = 2000
	withNone, err := s.idleCPU(ctx)
	if err != nil {
		return r, err
	}
	for city := range count {
		body, err := s.service.Stream(ctx, fmt.Sprintf("/leaderboard/%s/stream?city=C%d", sumBoard.slug, city))
		if err != nil {
			return r, fmt.Errorf("stream %d: %w", city+1, err)
		}
		defer body.Close()
		if _, err := firstList(body); err != nil {
			return r, err
		}
	}
	r.unit = "% of a core"
	r.cost, err = s.idleCPU(ctx)
	r.note(fmt.Sprintf("%s streams; %.1f%% with none", formatCount(count), withNone))
	return r, err
}

// idleCPU is a percentage of one core, over a whole number of the streams' heartbeats.
func (s *bench) idleCPU(ctx context.Context) (float64, error) {
	const idle = 5 * time.Second
	before, err := s.cpuSeconds(ctx)
	if err := errors.Join(err, sleep(ctx, idle)); err != nil {
		return 0, err
	}
	after, err := s.cpuSeconds(ctx)
	return 100 * (after - before) / idle.Seconds(), err
}

func (s *bench) cpuSeconds(ctx context.Context) (seconds float64, err error) {
	metrics := s.service.Get(ctx, "/metrics")
	_, value, _ := bytes.Cut(metrics.Body, []byte("\nprocess_cpu_seconds_total "))
	_, err = fmt.Sscan(string(value), &seconds)
	return seconds, errors.Join(metrics.Err, err)
}
