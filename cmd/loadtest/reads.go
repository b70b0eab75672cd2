package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const (
	callers      = 50_000 // different tokens in a turn
	windowSize   = 21     // entries in around-me, and in the lists compared with it
	friendCount  = 500
	steadyWrites = 1000
)

// A route is a read that the service, the floor and Podium all have.
type route struct {
	path       string // $board stands for the board's slug
	personal   bool   // about the caller, who needs a token
	entries    int    // 0 for a single standing
	podiumPath func(member string) string
}

var (
	top      = route{"/leaderboard/$board?limit=100", false, 100, func(string) string { return "/top/1?pageSize=100" }}
	myRank   = route{"/leaderboard/my-rank?board=$board", true, 0, func(id string) string { return "/members/" + id }}
	aroundMe = route{"/leaderboard/$board/around-me", true, windowSize, func(id string) string { return "/members/" + id + "/around?pageSize=21" }}
)

// callers draws different members at random. One is enough for a public route.
func (r route) callers(members []int) []int {
	if !r.personal {
		return members[:1]
	}
	drawn := rand.Perm(len(members))[:min(callers, len(members))]
	for i, at := range drawn {
		drawn[i] = members[at]
	}
	return drawn
}

// A probe is a prebuilt request and the test of a right reply to it.
type probe struct {
	request []byte
	right   func(body []byte) bool
}

func replay(probes []probe) script {
	return func(w *worker) ([]byte, func([]byte) bool) {
		p := probes[w.rng.IntN(len(probes))]
		return p.request, p.right
	}
}

// probes expect the true rank and score of the caller, or of the leader in a
// public list. On a board that is changing they expect only a full reply that
// holds the caller.
func (s *stage) probes(r route, b board, changing bool) []probe {
	truth, path := s.community.ranking(b), strings.ReplaceAll(r.path, "$board", b.slug)
	objects := 0
	if r.entries > 0 {
		objects = listOf(r.entries)
	}
	var probes []probe
	for _, member := range r.callers(truth.members) {
		want, token := headedBy(truth.scores[truth.leader], objects), ""
		if r.personal {
			want, token = truth.expect(member, objects), s.token(s.memberID(member), "")
		}
		if changing {
			want.rank = 0
		}
		if changing && !r.personal {
			want.member = nil
		}
		probes = append(probes, probe{appendRequest(nil, http.MethodGet, path, token, nil), want.met})
	}
	return probes
}

func (s *stage) readLoad(name string, probes []probe) *load {
	return httpLoad(name, s.service.addr, s.Connections, replay(probes))
}

func reads(r route, b board) measure {
	return func(ctx context.Context, s *stage) (result, error) { return s.compareReads(ctx, r, b, false) }
}

// readsUnderWrites gives the service and Podium a steady flow of single
// writes. The floor has none.
func readsUnderWrites(r route, b board) measure {
	return func(ctx context.Context, s *stage) (result, error) {
		measured, err := s.compareReads(ctx, r, b, true)
		return measured, errors.Join(err, s.verify(ctx, b.slug, "", s.community.ranking(b)))
	}
}

func (s *stage) compareReads(ctx context.Context, r route, b board, changing bool) (result, error) {
	probes := s.probes(r, b, changing)
	floor, err := s.floorLoad(ctx, "floor", probes)
	if err != nil {
		return result{}, err
	}
	peer, err := s.podium(ctx)
	if err != nil {
		return result{}, err
	}
	ours, theirs := s.readLoad("service", probes), peer.reads(r)
	if changing {
		ours.beside = s.writeLoad(b, 1, s.Connections)
		ours.beside.perSecond = steadyWrites
	}
	if changing && peer != nil {
		theirs.beside = peer.singleWrites()
		theirs.beside.perSecond = steadyWrites
	}
	return s.compare(ctx, ours, floor, theirs)
}

func (s *stage) compareWithAroundMe(ctx context.Context, b board, probes []probe) (result, error) {
	return s.compare(ctx, s.readLoad("service", probes), s.readLoad("around-me", s.probes(aroundMe, b, false)), nil)
}

// region reads the head of a province drawn at random.
func region(ctx context.Context, s *stage) (result, error) {
	points := s.community.points
	var probes []probe
	for province := range provinces {
		var best int64
		for member := province; member < s.Members; member += provinces {
			best = max(best, points[member])
		}
		want := headedBy(best, listOf(windowSize))
		path := fmt.Sprintf("/leaderboard/%s?province=P%d&limit=%d", sumBoard.slug, province, windowSize)
		probes = append(probes, probe{appendRequest(nil, http.MethodGet, path, "", nil), want.met})
	}
	return s.compareWithAroundMe(ctx, sumBoard, probes)
}

// myTeam reads pages from all through the teams of a newcomer with a crowd of directs.
func myTeam(ctx context.Context, s *stage) (result, error) {
	c := s.community
	hub, directs := c.join(0), c.crowd()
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
	token := s.token(s.memberID(hub), "")
	var probes []probe
	for offset := 0; offset+windowSize <= directs; offset += windowSize {
		want := &expectation{objects: listOf(windowSize), member: fmt.Appendf(nil, `"teamPlanting":%d,`, directs-offset)}
		path := fmt.Sprintf("/leaderboard/%s/my-team?limit=%d&offset=%d", teamBoard.slug, windowSize, offset)
		probes = append(probes, probe{appendRequest(nil, http.MethodGet, path, token, nil), want.met})
	}
	r, err := s.compareWithAroundMe(ctx, teamBoard, probes)
	r.note(whole(float64(directs)) + " directs")
	return r, err
}

// friends reads over one connection, so that the time is the cost of one list.
func friends(ctx context.Context, s *stage) (result, error) {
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
		want := &expectation{listOf(1 + friendCount), s.appendMember(nil, owner), 1, c.points[owner]}
		for i := range friendCount {
			if c.points[owner+stride*(1+i)] > want.score {
				want.rank++
			}
		}
		path := "/leaderboard/" + sumBoard.slug + "/friends"
		probes = append(probes, probe{appendRequest(nil, http.MethodGet, path, s.token(s.memberID(owner), ""), nil), want.met})
	}
	r, err := s.compare(ctx, httpLoad("service", s.service.addr, 1, replay(probes)), nil, nil)
	if r.rate > 0 {
		r.took = time.Duration(float64(time.Second) / r.rate)
	}
	r.note(whole(friendCount) + " friends, one connection")
	return r, err
}
