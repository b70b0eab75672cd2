package e2e

import (
	"strings"
	"testing"
)

func adminDeletesAPaidBoard(t *testing.T, b browser) {
	srv := sqliteSite(t).withPaidBoard(strings.Replace(marchSeason, "12T00:00:00Z", "12T00:00:00.25Z", 1))
	srv.define("unpaid", pointsBoard)
	page := b.console(srv, "boards")
	page.press("delete-unpaid")
	page.confirm()
	page.shows("td strong", "Daily", "Weekly", "Monthly", "prize")

	page.press("edit-prize")
	page.click("[name=hold]")
	page.confirm()
	page.shows("td .badge", "On hold")

	page.press("delete-prize")
	page.press("confirm")
	page.shows("dialog h2", "prize has final standings")
	page.enter("typedSlug", "price\r")
	page.shows("dialog .problem", "Type prize to confirm")
	srv.shows("prize", "1:A=30 2:B=20")
	page.enter("typedSlug", "prize")
	page.confirm()
	page.shows("td strong", "Daily", "Weekly", "Monthly")
}
