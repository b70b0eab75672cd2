package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

const (
	batchSize        = 1000
	batchConnections = 4
)

// writeLoad posts scores for members at random, size to a request.
func (s *bench) writeLoad(to board, size, connections int) *load {
	accepted := hasNumber("accepted", size)
	l := httpLoad("service", s.service.Addr, connections, func(w *worker) ([]byte, func([]byte) bool) {
		score := func(b []byte, _ int) []byte { return s.community.appendAnyScore(b, to, w.rng) }
		if size == 1 {
			w.body = score(w.body[:0], 0)
		} else {
			w.body = appendList(w.body[:0], size, score)
		}
		return w.build(http.MethodPost, "/events", s.service.Token), accepted
	})
	l.units = size
	return l
}

// compareWrites also checks that the board shows every write acknowledged.
func (s *bench) compareWrites(ctx context.Context, to board, ours, baseline *load, theirs func(*podium) *load) (result, error) {
	peer, err := s.podium(ctx)
	if err != nil {
		return result{}, err
	}
	before := s.community.events.Load()
	r, err := s.compare(ctx, ours, baseline, theirs(peer))
	r.note(fmt.Sprintf("log from %s to %s events", formatCount(float64(before)), formatCount(float64(s.community.events.Load()))))
	return r, errors.Join(err, s.verifyBoard(ctx, to))
}

// compareWithBatches measures another source of scores between two turns of HTTP
// batches. The source is told how many events the first turn stored.
func (s *bench) compareWithBatches(ctx context.Context, source func(turnEvents int) (result, error)) (result, error) {
	overHTTP := s.writeLoad(sumBoard, batchSize, batchConnections)
	baseline, err := overHTTP.runFor(ctx, s.Duration)
	if err != nil {
		return result{}, err
	}
	r, err := source(baseline.units)
	if err != nil {
		return result{}, err
	}
	after, err := overHTTP.runFor(ctx, s.Duration)
	baseline.add(after)
	r.baseline, r.baselineRate = "HTTP batches", baseline.rate()
	return r, errors.Join(err, baseline.err(), s.verifyBoard(ctx, sumBoard))
}

func singleWrites(to board) measure {
	return func(ctx context.Context, s *bench) (result, error) {
		floor, err := s.floorLoad(ctx, "my-rank floor", s.probes(myRank, sumBoard, false))
		if err != nil {
			return result{}, err
		}
		return s.compareWrites(ctx, to, s.writeLoad(to, 1, s.Connections), floor, (*podium).singleWrites)
	}
}

// likes has members like others at random, each for the first time.
func likes(ctx context.Context, s *bench) (result, error) {
	tokens := make([]string, min(callers, s.Members))
	for member := range tokens {
		tokens[member] = s.Token(s.memberID(member), "")
	}
	liked := contains(`"likedByMe":true`)
	likers := httpLoad("service", s.service.Addr, s.Connections, func(w *worker) ([]byte, func([]byte) bool) {
		path := "/leaderboard/" + sumBoard.slug + "/likes/" + s.memberID(s.unmasked(w.rng.IntN(s.Members)))
		return w.build(http.MethodPut, path, tokens[w.rng.IntN(len(tokens))]), liked
	})
	events := s.writeLoad(sumBoard, 1, s.Connections)
	events.name = "single writes"
	return s.compare(ctx, likers, events, nil)
}

// batches has no baseline on SQLite.
func batches(to board) measure {
	return func(ctx context.Context, s *bench) (r result, err error) {
		var floor *load
		if s.DatabaseURL != "" {
			floor, err = s.bareAppendLoad(ctx)
		}
		if err != nil {
			return r, err
		}
		return s.compareWrites(ctx, to, s.writeLoad(to, batchSize, batchConnections), floor, (*podium).batches)
	}
}
