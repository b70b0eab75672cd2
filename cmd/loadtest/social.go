package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// myTeam reads pages from all through the teams of a newcomer with very many directs.
func myTeam(ctx context.Context, s *bench) (result, error) {
	c := s.community
	hub, directs := c.join(0), c.extremeSize()
	for range directs {
		c.join(hub)
	}
	err := errors.Join(
		s.send(ctx, 1+directs, func(b []byte, i int) []byte { return c.appendReferral(b, hub+i) }),
		s.send(ctx, 1+directs, func(b []byte, i int) []byte { return c.appendProfile(b, hub+i) }),
		// Each direct plants less than the one before, which fixes their order.
		s.send(ctx, directs, func(b []byte, i int) []byte { return c.appendScore(b, teamBoard, hub+1+i, int64(directs-i)) }),
	)
	if err != nil {
		return result{}, err
	}
	token := s.Token(s.memberID(hub), "")
	var probes []probe
	for offset := 0; offset+windowSize <= directs; offset += windowSize {
		want := &expectation{objects: objectsInList(windowSize), member: fmt.Appendf(nil, `"teamPlanting":%d,`, directs-offset)}
		path := fmt.Sprintf("/leaderboard/%s/my-team?limit=%d&offset=%d", teamBoard.slug, windowSize, offset)
		probes = append(probes, getProbe(path, token, want.matches))
	}
	r, err := s.compareWithAroundMe(ctx, teamBoard, probes)
	r.note(formatCount(float64(directs)) + " directs")
	return r, err
}

// friends reads over one connection, so that the time is the cost of one list.
func friends(ctx context.Context, s *bench) (result, error) {
	c := s.community
	circles := min(100, s.Members/(1+friendCount))
	// Circle k is member k and every stride-th member after them.
	stride := s.Members / (1 + friendCount)
	err := s.send(ctx, circles*friendCount, func(b []byte, i int) []byte {
		owner := i / friendCount
		return c.appendFriendship(b, owner, owner+stride*(1+i%friendCount))
	})
	if err != nil {
		return result{}, err
	}
	var probes []probe
	for owner := range circles {
		want := &expectation{objectsInList(1 + friendCount), s.appendMember(nil, owner), 1, c.points[owner]}
		for i := range friendCount {
			if c.points[owner+stride*(1+i)] > want.score {
				want.rank++
			}
		}
		path := "/leaderboard/" + sumBoard.slug + "/friends"
		probes = append(probes, getProbe(path, s.Token(s.memberID(owner), ""), want.matches))
	}
	r, err := s.compare(ctx, httpLoad("service", s.service.Addr, 1, replay(probes)), nil, nil)
	if r.rate > 0 {
		r.took = time.Duration(float64(time.Second) / r.rate)
	}
	r.note(formatCount(friendCount) + " friends, one connection")
	return r, err
}
