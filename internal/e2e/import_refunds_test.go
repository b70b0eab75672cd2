package e2e

import (
	"testing"

	"leaderboard/internal/testkit/naive"
)

const refundsHeader = "id,userId,amount,metric,occurredAt,replaces\n"

func TestAnUndatedRefundRowTakesItsOrdersTimeAndMetric(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.define("days", naive.Board{Metric: "points", Formula: "sum", Window: "day", TimeZone: "UTC"})
		s.imports([]string{savedFile(t, refundsHeader+"a1,A,50,points,2026-03-10,\n")}, 0)
		s.imports([]string{savedFile(t, "id,userId,amount,replaces\na2,A,30.5,a1\n")}, 0, "imported: 1")

		aboveTheirTargets := []string{savedFile(t, refundsHeader+
			"b3,B,10,,,b2\nb2,B,20,,,b1\nb1,B,40,points,2026-03-10,\n"+
			"c2,C,3,,,c1\nc1,C,4,points,2026-03-10,\nc3,C,2,,2026-03-10,c1\n")}
		s.imports(aboveTheirTargets, 0, "rows: 6, imported: 6")
		s.imports(aboveTheirTargets, 0, "imported: 0, already there: 6")
		s.shows("days?period=2026-03-10", "1:A=30.5 2:B=10 3:C=2")
		s.shows("days", "")

		s.imports([]string{savedFile(t, "id,userId,amount,replaces\nd2,D,1,d1\nd3,D,1,\n")}, 1, "unknown_target", "line 3: occurredAt", "refused: 2")
	})
}

func TestUndoingRefundsDoesNotCancelOrdersOfAnotherFile(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("")
		s.imports([]string{savedFile(t, refundsHeader+"a1,A,50,points,2026-03-10,\n")}, 0)
		refunds := savedFile(t, refundsHeader+"b1,B,9,points,2026-03-10,\na2,A,30,,,a1\n")
		s.imports([]string{refunds}, 0)
		s.imports([]string{refunds, "--retract"}, 1, `line 3 replaces "a1"`, "would cancel too", "targetId")
		s.shows("points", "1:A=30 2:B=9")

		withItsOrder := savedFile(t, refundsHeader+"c2,C,3,,,c1\nc1,C,4,points,2026-03-10,\n")
		s.imports([]string{withItsOrder}, 0)
		s.imports([]string{withItsOrder, "--retract"}, 0, "retracted: 2")
		s.shows("points", "1:A=30 2:B=9")
	})
}

func TestANewReplacementOfARetractedScoreFailsTheImport(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("")
		s.imports([]string{savedFile(t, refundsHeader+"a1,A,50,points,2026-03-10,\n")}, 0)
		refund := refundsHeader + "a2,A,30,,,a1\n"
		s.imports([]string{savedFile(t, refund)}, 0)
		s.imports([]string{savedFile(t, "targetId\na2\n")}, 0)
		s.imports([]string{savedFile(t, refund)}, 0, "1 retracted, and not counted")
		s.imports([]string{savedFile(t, refund+"a3,A,35,,,a1\n")}, 1, "line 3: counts for nothing", "imported: 0, already there: 1", "refused: 1")

		retractsItsOwn := "type,id,userId,amount,occurredAt,replaces,targetId\n" +
			"score,b1,B,5,2026-03-10,,\nscore,b2,B,4,,b1,\nscore,b3,B,3,,b2,\nscore,b4,B,2,,b3,\nretraction,x,,,,,b4\n"
		s.imports([]string{savedFile(t, retractsItsOwn), "--set=metric=points"}, 0, "imported: 5")
		s.shows("points", "")
	})
}
