package e2e

import "testing"

func TestEveryFinalizedDayReadsAsFinalUnderAClockThatIsSetBack(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start("--finalize-grace=0s")
		s.send(leaders("A=9")...)
		s.setClock("2026-03-14T12:00:00Z")
		s.refresh()

		s.stepClock(-3 * oneDay)
		s.send(leaders("B=40")...)
		for _, path := range []string{"daily", "daily?period=2026-03-11"} {
			same(t, path, state(s.list(path).Period), "FINALIZED revision 1 outdated false")
			s.shows(path, "1:A=9")
		}

		s.stepClock(-oneDay)
		same(t, "a day that was never finalized", s.list("daily").Period.Status, "OPEN")
	})
}
