package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

// permutations returns every order of some events.
func permutations(events []naive.Event) (orders [][]naive.Event) {
	if len(events) <= 1 {
		return [][]naive.Event{events}
	}
	for i, first := range events {
		for _, rest := range permutations(slices.Delete(slices.Clone(events), i, i+1)) {
			orders = append(orders, append([]naive.Event{first}, rest...))
		}
	}
	return orders
}

// sendEach sends events one to a request.
func (s *server) sendEach(events ...naive.Event) {
	s.t.Helper()
	for _, e := range events {
		s.send(e)
	}
}

func TestTheLaterOfTwoReplacementsStands(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.withPoints("")
		for member, send := range map[string]func(...naive.Event){"A": srv.send, "B": srv.sendEach} {
			original := scored(member, "100")
			send(original, replacing(original, scored(member, "30")), replacing(original, scored(member, "20")))
		}
		same(t, "board", srv.list("points").Rankings.String(), "1:A=20 1:B=20")
		same(t, "after a restart", srv.restart().list("points").Rankings.String(), "1:A=20 1:B=20")
	})
}

func TestARetractedChainCountsForNothingInAnyOrder(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.withPoints("kept=1")
		for named := range 3 {
			for i, order := range permutations(dated("2026-03-11T01:00:00Z", scored("", "10"), scored("", "8"), scored("", "6"), naive.Event{Type: "retraction"})) {
				id := func(n int) string { return fmt.Sprint(named, "-", i, "-", n) }
				for j := range order {
					e := &order[j]
					if e.Amount == nil {
						e.ID, e.TargetID = id(9), id(named)
						continue
					}
					n := 5 - int(*e.Amount/naive.Unit)/2
					e.ID, e.UserID = id(n), id(0)
					if n > 0 {
						e.Replaces = id(n - 1)
					}
				}
				srv.sendEach(order...)
			}
		}
		same(t, "board", srv.list("points").Rankings.String(), "1:kept=1")
	})
}

func TestAReplacementTakesItsTargetsTimeAndMetric(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		srv.define("points", naive.Board{Metric: "points", Formula: "sum", Window: "day"})
		original := dated("2026-03-10T09:00:00Z", scored("A", "20000"))[0]
		refund := replacing(original, scored("A", "19999.5"))
		refund.Metric = ""
		srv.post(refund).is(http.StatusUnprocessableEntity, "unknown_target")
		srv.send(original, refund)
		same(t, "today", srv.list("points").Rankings.String(), "")
		same(t, "yesterday", srv.list("points?period=previous").Rankings.String(), "1:A=19999.5")
		same(t, "duplicates when sent again", decoded[receipt](srv.post(original, refund)).Duplicates, 2)

		planting := planted("A", 3)
		half := replacing(planting, scored("A", "1.5"))
		half.Metric = ""
		srv.post(planting, half).blames("whole number")
	})
}

func TestAReplacementMustMatchItsTarget(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		link, score, profile := referred("bo", "ann"), planted("bo", 5), named("bo", "Bo")
		srv.send(link, score, profile, referred("cy", "ann"), planted("cy", 7))
		for _, e := range []naive.Event{
			replacing(link, planted("di", 1)), replacing(score, referred("di", "ann")),
			replacing(link, referred("di", "ann")), replacing(profile, planted("bo", 1)),
		} {
			srv.post(e).is(http.StatusUnprocessableEntity, "target_mismatch")
		}
		same(t, "board", srv.list("daily").Rankings.String(), "1:ann=5")

		// A target that arrives after the mistaken replacement is not cancelled by it.
		lateLink, lateScore := referred("ed", "ann"), planted("ed", 2)
		srv.send(dated("2026-03-11T01:00:00Z", replacing(lateLink, planted("fay", 1)), replacing(lateScore, referred("gil", "fay")))...)
		srv.sendEach(lateLink, lateScore)
		same(t, "board", srv.list("daily").Rankings.String(), "1:ann=7")
		srv.send(retracted(lateScore))
		same(t, "board after a retraction", srv.list("daily").Rankings.String(), "1:ann=5")
	})
}

func TestUndatedEventsCountInTheOrderReceived(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		srv.define("points", naive.Board{Metric: "points", Formula: "latest", Window: "all", Ties: "earliest"})
		unlink := befriended("A", "B")
		unlink.Linked = new(false)
		events := []naive.Event{scored("B", "1516"), scored("A", "1500"), scored("A", "1516"), named("A", "Old"), named("A", "New"), befriended("A", "B"), unlink}
		for i := range events {
			events[i].ID = fmt.Sprint("m", 9-i)
		}
		srv.send(events...)
		same(t, "board", srv.list("points").Rankings.String(), "1:B=1516 2:A=1516")
		same(t, "nickname", srv.list("points").Rankings[1].Nickname, "New")
		same(t, "friends", srv.listAs("A", "points/friends").Rankings.String(), "1:A=1516")

		// The order holds across a restart, on a clock that has gone back.
		srv = srv.restart()
		site.advance(-2 * time.Second)
		last := scored("A", "7")
		last.ID = "m0"
		srv.send(last)
		same(t, "board", srv.list("points").Rankings.String(), "1:B=1516 2:A=7")
	})
}

func TestAnEventThatLeavesTheScoreLeavesTheTime(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		for slug, last := range map[string]string{"sum": "0", "latest": "100"} {
			srv.define(slug, naive.Board{Metric: slug, Formula: slug, Window: "day", Ties: "earliest"})
			events := slices.Concat(
				dated("2026-03-11T01:00:00Z", scored("Z", "100")), dated("2026-03-11T02:00:00Z", scored("B", "100")), dated("2026-03-11T03:00:00Z", scored("Z", last)))
			for i := range events {
				events[i].Metric = slug
			}
			srv.sendEach(events...)
			same(t, slug, srv.list(slug).Rankings.String(), "1:Z=100 2:B=100")
		}
	})
}

func TestARetractionGivesItsAmountBackToTheLimit(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.withPoints("")
		const most = 900_000_000_000_000
		for _, score := range []func(int) naive.Event{
			func(n int) naive.Event { return planted("A", n) },
			func(n int) naive.Event { return scored("A", fmt.Sprint(-n)) },
		} {
			huge := score(most)
			srv.send(huge)
			srv.post(score(1)).is(http.StatusUnprocessableEntity, "amount_limit")
			srv.send(replacing(huge, score(most)), retracted(huge))
			srv = srv.restart()
			srv.send(score(1))
			srv.post(score(most)).is(http.StatusUnprocessableEntity, "amount_limit")
		}
	})
}

func TestTheReplyCountsEventsThatWereRetracted(t *testing.T) {
	srv := sqliteSite(t).start()
	gone, replaced, link := scored("A", "1"), scored("A", "2"), referred("A", "B")
	srv.send(gone, replaced, link, retracted(gone), retracted(link), replacing(replaced, scored("A", "3")))
	reply := decoded[struct{ Duplicates, Retracted int }](srv.post(gone, replaced, link))
	same(t, "duplicates and retracted", fmt.Sprint(reply), "{3 2}")
}

func TestARefundThatComesBeforeItsOrderTakesTheOrdersMetric(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.withPoints("")
		srv.send(referred("A", "ann"), referred("B", "ann"), referred("cy", "ann"), planted("cy", 1000))
		var refunds []naive.Event
		for member, send := range map[string]func(...naive.Event){"A": srv.send, "B": srv.sendEach} {
			order := scored(member, "100")
			refund := dated("2026-03-11T01:00:00Z", replacing(order, planted(member, 30)))[0]
			send(refund, order)
			refunds = append(refunds, refund)
		}
		same(t, "plantings", srv.list("daily").Rankings.String(), "")
		same(t, "points", srv.list("points").Rankings.String(), "1:A=30 1:B=30")

		srv = srv.restart()
		same(t, "duplicates when sent again", decoded[receipt](srv.post(refunds...)).Duplicates, 2)
		srv.send(retracted(refunds[0]), replacing(refunds[1], planted("C", 20)))
		same(t, "points after further corrections", srv.list("points").Rankings.String(), "1:C=20")
		srv.passesVerify()

		fraction := dated("2026-03-11T01:00:00Z", replacing(scored("A", "2"), scored("A", "1.5")))[0]
		fraction.Metric = ""
		srv.post(fraction).is(http.StatusUnprocessableEntity, "unknown_target")
	})
}
