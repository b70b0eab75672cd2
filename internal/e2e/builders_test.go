package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"

	"leaderboard/internal/testkit/naive"
)

// pointsBoard sums the metric of scored and points over all time.
var pointsBoard = naive.Board{Metric: "points", Formula: "sum", Window: "all", TimeZone: "UTC"}

var eventsBuilt atomic.Int64

func freshID() string { return fmt.Sprintf("e%07d", eventsBuilt.Add(1)) }

func referred(member, referrer string) naive.Event {
	return naive.Event{ID: freshID(), Type: "referral", UserID: member, ReferrerID: referrer}
}

func planted(member string, count int) naive.Event {
	return naive.Event{ID: freshID(), Type: "score", UserID: member, Amount: new(naive.Amount(count) * naive.Unit)}
}

func scored(member, amount string) naive.Event {
	return naive.Event{ID: freshID(), Type: "score", Metric: "points", UserID: member, Amount: new(sure(naive.ParseAmount(amount)))}
}

func named(member, nickname string) naive.Event {
	return naive.Event{ID: freshID(), Type: "profile", UserID: member, Nickname: nickname}
}

func befriended(member, friend string) naive.Event {
	return naive.Event{ID: freshID(), Type: "friendship", UserID: member, FriendID: friend}
}

func retracted(target naive.Event) naive.Event {
	return naive.Event{ID: freshID(), Type: "retraction", TargetID: target.ID}
}

func replacing(old, e naive.Event) naive.Event {
	e.Replaces = old.ID
	return e
}

func dated(rfc3339 string, events ...naive.Event) []naive.Event {
	for i := range events {
		events[i].OccurredAt = instant(rfc3339)
	}
	return events
}

// points turns "A=30 B=20" into one score for each.
func points(scores string) (events []naive.Event) {
	for pair := range strings.FieldsSeq(scores) {
		member, amount, _ := strings.Cut(pair, "=")
		events = append(events, scored(member, amount))
	}
	return events
}

// leaders turns "A=30 B=20" into those team scores: A gets the directs A1 and
// A2, who plant 30 each.
func leaders(scores string) (events []naive.Event) {
	for _, e := range points(scores) {
		for _, direct := range []string{e.UserID + "1", e.UserID + "2"} {
			events = append(events, referred(direct, e.UserID), planted(direct, int(*e.Amount/naive.Unit)))
		}
	}
	return events
}

// withPoints starts a server whose board "points" holds the given scores.
func (s *site) withPoints(scores string) *server {
	s.t.Helper()
	srv := s.start()
	srv.define("points", pointsBoard)
	srv.send(points(scores)...)
	return srv
}

// withLeaders starts a server whose built-in boards hold the given scores.
func (s *site) withLeaders(scores string) *server {
	s.t.Helper()
	srv := s.start()
	srv.send(leaders(scores)...)
	return srv
}
