package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"leaderboard/internal/testkit/naive"
)

const (
	// members all fit in one top list.
	members   = 60
	teamBoard = "daily"
	sumBoard  = "planted"
)

func member(i int) string { return fmt.Sprintf("m%02d", i) }

// An oracle knows every event that was sent, and what the boards should be.
type oracle struct {
	boards map[string]naive.Board
	sent   map[string]naive.Event
	// owed is the events that must count.
	owed naive.Log
}

func newOracle(zone string) *oracle {
	return &oracle{sent: map[string]naive.Event{}, boards: map[string]naive.Board{
		teamBoard: {Formula: "team", Window: "day", TimeZone: zone},
		sumBoard:  {Formula: "sum", Window: "all", Ties: "dense"},
	}}
}

func (o *oracle) owe(events []naive.Event) {
	for _, e := range events {
		o.sent[e.ID] = e
	}
	o.owed.Events = append(o.owed.Events, events...)
}

func (o *oracle) rank(log *naive.Log, slug string) naive.Ranking {
	return log.Rank(o.boards[slug], o.boards[slug].Key(time.Now()))
}

// shown is a top list, or the standings of my-rank.
type shown struct {
	TotalCount       int
	Rankings, Boards []struct {
		line
		TotalCount int
	}
}

type line struct {
	UserID                                                   string
	Rank                                                     int
	EffectiveScore, TotalTeamPlanting, MaxDirectTeamPlanting naive.Amount
}

func lineOf(row naive.Row) line { return line{row.UserID, row.Rank, row.Score, row.Total, row.Largest} }

// A question asks for a board's top list, or for a member's standing on it.
type question struct{ board, member string }

func (q question) request(minPosition int64) request {
	if q.member == "" {
		return request{path: "/leaderboard/" + q.board + "?limit=100", minPosition: minPosition}
	}
	return request{path: "/leaderboard/my-rank?board=" + q.board, caller: q.member, minPosition: minPosition}
}

// compare returns the first way in which a reply differs from a ranking.
func (q question) compare(r reply, want naive.Ranking) error {
	got, err := decode[shown](r)
	if err != nil {
		return err
	}
	lines, rows := got.Rankings, want.Rows
	if q.member != "" && len(got.Boards) == 1 {
		lines, rows, got.TotalCount = got.Boards, nil, got.Boards[0].TotalCount
		if lines[0].Rank == 0 {
			lines = nil
		}
		if at := want.Index(q.member); at >= 0 {
			rows = want.Rows[at : at+1]
		}
	}
	if len(lines) != len(rows) || got.TotalCount != len(want.Rows) {
		return fmt.Errorf("%+v has %d lines of %d, want %d of %d", q, len(lines), got.TotalCount, len(rows), len(want.Rows))
	}
	for i, row := range rows {
		if lines[i].line != lineOf(row) {
			return fmt.Errorf("%+v has %+v, want %+v", q, lines[i].line, lineOf(row))
		}
	}
	return nil
}

// A sighting is a read that was answered.
type sighting struct {
	question
	reply
	node string
	// floor is the least position that the reply may reflect.
	floor int64
}

// misfits returns the sightings that are not exactly what a history gives at their
// position, each with the reason as its err.
func (o *oracle) misfits(h *history, sightings []sighting) (wrong []sighting) {
	slices.SortFunc(sightings, func(a, b sighting) int { return cmp.Compare(a.position, b.position) })
	t, at := &tally{scores: map[string]naive.Event{}, retracted: map[string]bool{}, sums: map[string]naive.Amount{}}, int64(0)
	for _, s := range sightings {
		for ; at < min(s.position, h.length()); at++ {
			t.add(o.sent[h.ids[at]])
		}
		if s.err = nil; at < s.position {
			s.err = fmt.Errorf("the log ends at %d", at)
		} else {
			s.err = s.compare(s.reply, o.rank(t.log(), s.board))
		}
		if s.err != nil {
			wrong = append(wrong, s)
		}
	}
	return wrong
}

// A tally condenses a log to one planting for each member, because recomputing
// from every event for every read would starve the service of CPU.
type tally struct {
	referrals []naive.Event
	scores    map[string]naive.Event
	retracted map[string]bool
	sums      map[string]naive.Amount
}

func (t *tally) add(e naive.Event) {
	switch {
	case e.Type == "referral":
		t.referrals = append(t.referrals, e)
	case e.Type == "score" && !t.retracted[e.ID]:
		t.scores[e.ID] = e
		t.sums[e.UserID] += *e.Amount
	case e.Type == "retraction":
		if target, live := t.scores[e.TargetID]; live && !t.retracted[e.TargetID] {
			t.sums[target.UserID] -= *target.Amount
		}
		t.retracted[e.TargetID] = true
	}
}

func (t *tally) log() *naive.Log {
	log := &naive.Log{Events: slices.Clone(t.referrals)}
	for id, sum := range t.sums {
		if sum > 0 {
			log.Events = append(log.Events, naive.Event{ID: id, Type: "score", UserID: id, Amount: &sum, OccurredAt: time.Now()})
		}
	}
	return log
}
