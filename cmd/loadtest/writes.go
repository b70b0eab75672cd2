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
	liked := says(`"likedByMe":true`)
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
