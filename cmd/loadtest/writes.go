package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	batchSize        = 1000
	batchConnections = 4
)

// writeLoad posts scores for members at random, size to a request.
func (s *stage) writeLoad(to board, size, connections int) *load {
	accepted := holds("accepted", size)
	l := httpLoad("service", s.service.addr, connections, func(w *worker) ([]byte, func([]byte) bool) {
		score := func(b []byte, _ int) []byte { return s.community.appendAnyScore(b, to, w.rng) }
		if size == 1 {
			w.body = score(w.body[:0], 0)
		} else {
			w.body = appendList(w.body[:0], size, score)
		}
		return w.build(http.MethodPost, "/events", s.service.token), accepted
	})
	l.units = size
	return l
}

// compareWrites also checks that the board shows every write acknowledged.
func (s *stage) compareWrites(ctx context.Context, to board, ours, baseline *load, theirs func(*podium) *load) (result, error) {
	peer, err := s.podium(ctx)
	if err != nil {
		return result{}, err
	}
	before := s.community.events.Load()
	r, err := s.compare(ctx, ours, baseline, theirs(peer))
	r.note(fmt.Sprintf("log from %s to %s events", whole(float64(before)), whole(float64(s.community.events.Load()))))
	return r, errors.Join(err, s.verify(ctx, to.slug, "", s.community.ranking(to)))
}

func singleWrites(to board) measure {
	return func(ctx context.Context, s *stage) (result, error) {
		floor, err := s.floorLoad(ctx, "my-rank floor", s.probes(myRank, sumBoard, false))
		if err != nil {
			return result{}, err
		}
		return s.compareWrites(ctx, to, s.writeLoad(to, 1, s.Connections), floor, (*podium).singleWrites)
	}
}

// likes has members like others at random, each for the first time.
func likes(ctx context.Context, s *stage) (result, error) {
	tokens := make([]string, min(callers, s.Members))
	for member := range tokens {
		tokens[member] = s.token(s.memberID(member), "")
	}
	liked := func(body []byte) bool { return bytes.Contains(body, []byte(`"likedByMe":true`)) }
	likers := httpLoad("service", s.service.addr, s.Connections, func(w *worker) ([]byte, func([]byte) bool) {
		path := "/leaderboard/" + sumBoard.slug + "/likes/" + s.memberID(s.unmasked(w.rng.IntN(s.Members)))
		return w.build(http.MethodPut, path, tokens[w.rng.IntN(len(tokens))]), liked
	})
	events := s.writeLoad(sumBoard, 1, s.Connections)
	events.name = "single writes"
	return s.compare(ctx, likers, events, nil)
}

// batches has no baseline on SQLite.
func batches(to board) measure {
	return func(ctx context.Context, s *stage) (r result, err error) {
		var floor *load
		if s.database != "" {
			if floor, err = s.bareAppendLoad(ctx); err != nil {
				return r, err
			}
		}
		return s.compareWrites(ctx, to, s.writeLoad(to, batchSize, batchConnections), floor, (*podium).batches)
	}
}

// importFile runs the binary's import on a CSV file, between two turns of HTTP batches.
func importFile(ctx context.Context, s *stage) (r result, err error) {
	rows := s.Members * s.PerMember
	folder, err := os.MkdirTemp("", "loadtest-")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "scores.csv")
	overHTTP := s.writeLoad(sumBoard, batchSize, batchConnections)
	baseline, err := overHTTP.runFor(ctx, s.Duration)
	if err := errors.Join(err, s.community.writeCSV(file, rows)); err != nil {
		return r, err
	}

	client := exec.CommandContext(ctx, s.Binary, "import", file, "--type", "score",
		"--url", "http://"+s.service.addr, "--token", s.service.token)
	client.Env = []string{}
	var peak float64
	if r.took, err = timed(func() (err error) { peak, err = runWatchingMemory(client); return err }); err != nil {
		return result{}, err
	}
	after, err := overHTTP.runFor(ctx, s.Duration)
	baseline.add(after)
	r.rate, r.baseline, r.baselineRate = float64(rows)/r.took.Seconds(), "HTTP batches", baseline.rate()
	r.note(whole(float64(rows)) + " rows")
	r.note("client at most " + whole(peak) + " MB")
	return r, errors.Join(err, baseline.err(), s.verify(ctx, sumBoard.slug, "", s.community.ranking(sumBoard)))
}

// writeCSV writes scores for the sum board, and records them as sent.
func (c *community) writeCSV(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "id,userId,metric,amount,occurredAt")
	for range rows {
		member, amount := c.rng.IntN(c.Members), c.amount(c.rng)
		c.points[member] += amount
		id := appendEventID(nil, c.events.Add(1), c.IDs)
		fmt.Fprintf(out, "%s,%s,%s,%d,%s\n", id, c.memberID(member), sumBoard.metric, amount, c.now)
	}
	return errors.Join(out.Flush(), file.Close())
}

// runWatchingMemory returns the most resident memory seen. It samples, because
// the peak that Linux reports for a child includes its parent's at the fork.
func runWatchingMemory(cmd *exec.Cmd) (peakMB float64, err error) {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, 500*time.Millisecond) {
		select {
		case err := <-exited:
			if err != nil {
				return 0, fmt.Errorf("%s: %w: %.500s", cmd.Args[1], err, output.String())
			}
			return peakMB, nil
		case <-time.After(wait):
			if mb, err := residentMB(cmd.Process.Pid); err == nil {
				peakMB = max(peakMB, mb)
			}
		}
	}
}
