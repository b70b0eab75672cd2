package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestAwardsShowWhatAnotherInstanceHasJustAcknowledged(t *testing.T) {
	site := postgresSite(t)
	writer := site.withPrizes(points("A=9 B=8 C=7")...)
	other := site.start()
	writer.endSeason()
	for revision := 2; revision < 8; revision++ {
		writer.send(dated("2026-03-11T12:00:00Z", scored(fmt.Sprint("late", revision), fmt.Sprint(10*revision)))...)
		same(t, "pending causes after a late score", strings.Join(other.awards("").PendingCauses, " "), "scores")
		writer.admin("POST", seasonRevise, `{"reason":"A late score"}`)
		same(t, "the revision to pay from", other.awards("").Revision, revision)
	}
}
