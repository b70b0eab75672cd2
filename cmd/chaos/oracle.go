package main

import (
	"context"
	"fmt"
	"time"

	"leaderboard/internal/testkit"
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
	// expected is the events that must count.
	expected naive.Log
}

func newOracle(zone string) *oracle {
	return &oracle{sent: map[string]naive.Event{}, boards: map[string]naive.Board{
		teamBoard: {Formula: "team", Window: "day", TimeZone: zone},
		sumBoard:  {Formula: "sum", Window: "all", Ties: "dense"},
	}}
}

func (o *oracle) expect(events []naive.Event) {
	for _, e := range events {
		o.sent[e.ID] = e
	}
	o.expected.Events = append(o.expected.Events, events...)
}

func (o *oracle) rank(log *naive.Log, slug string) naive.Ranking {
	return log.Rank(o.boards[slug], o.boards[slug].Key(time.Now()))
}

// boardReply is a top list, or the standings of my-rank.
type boardReply struct {
	TotalCount       int
	Rankings, Boards []struct {
		testkit.Entry
		TotalCount int
	}
}

// A query asks for a board's top list, or for a member's standing on it.
type query struct{ board, member string }

// ask sends a query, which waits for minPosition unless that is 0.
func (s *servers) ask(ctx context.Context, n *instance, q query, minPosition int64) testkit.Reply {
	var headers []string
	if minPosition > 0 {
		headers = []string{"X-Min-Position", fmt.Sprint(minPosition)}
	}
	if q.member == "" {
		return n.Get(ctx, "/leaderboard/"+q.board+"?limit=100", headers...)
	}
	return n.As(s.Token(q.member, "")).Get(ctx, "/leaderboard/my-rank?board="+q.board, headers...)
}

// compare returns the first way in which a reply differs from a ranking.
func (q query) compare(r testkit.Reply, want naive.Ranking) error {
	got, err := testkit.Decode[boardReply](r)
	if err != nil {
		return err
	}
	entries, rows := got.Rankings, want.Rows
	if q.member != "" && len(got.Boards) == 1 {
		entries, rows, got.TotalCount = got.Boards, nil, got.Boards[0].TotalCount
		if entries[0].Rank == 0 {
			entries = nil
		}
		if at := want.Index(q.member); at >= 0 {
			rows = want.Rows[at : at+1]
		}
	}
	if len(entries) != len(rows) || got.TotalCount != len(want.Rows) {
		return fmt.Errorf("%+v has %d entries of %d, want %d of %d", q, len(entries), got.TotalCount, len(rows), len(want.Rows))
	}
	for i, row := range rows {
		if entries[i].Entry != testkit.EntryOf(row) {
			return fmt.Errorf("%+v has %+v, want %+v", q, entries[i].Entry, testkit.EntryOf(row))
		}
	}
	return nil
}

// An observedRead is a read that was answered.
type observedRead struct {
	query
	testkit.Reply
	instanceName string
	// minPosition is the least position that the reply may reflect.
	minPosition int64
	mismatch    error
}

// wrongReads returns the reads that differ from what a log gives at their
// position, each with the reason as its mismatch.
func (o *oracle) wrongReads(stored *storedLog, reads []observedRead) (wrong []observedRead) {
	for _, read := range reads {
		if read.Position > stored.length() {
			read.mismatch = fmt.Errorf("the log ends at %d", stored.length())
		} else {
			read.mismatch = read.compare(read.Reply, o.rank(o.condense(stored.ids[:read.Position]), read.board))
		}
		if read.mismatch != nil {
			wrong = append(wrong, read)
		}
	}
	return wrong
}

// condense gives the log of those events with one planting for each member.
// Package naive is quadratic, and too slow to rank every event for every read.
func (o *oracle) condense(ids []string) *naive.Log {
	retracted := map[string]bool{}
	for _, id := range ids {
		retracted[o.sent[id].TargetID] = true
	}
	log, sums := &naive.Log{}, map[string]naive.Amount{}
	for _, id := range ids {
		switch e := o.sent[id]; {
		case e.Type == "referral":
			log.Events = append(log.Events, e)
		case e.Type == "score" && !retracted[id]:
			sums[e.UserID] += *e.Amount
		}
	}
	for id, sum := range sums {
		log.Events = append(log.Events, naive.Event{ID: id, Type: "score", UserID: id, Amount: &sum, OccurredAt: time.Now()})
	}
	return log
}
