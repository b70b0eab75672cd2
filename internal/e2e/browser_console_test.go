package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	devtools "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/golang-jwt/jwt/v5"
)

func consoleSignsIn(t *testing.T, b browser) {
	srv := sqliteSite(t).withLeaders("A=1")
	expired := signed(siteSecret, jwt.MapClaims{"sub": "root", "role": "admin", "exp": 1})
	page := b.visit(srv, "/admin#token="+expired)
	page.shows(".problem", "Your token has expired. Paste a new one.")
	same(t, "the address", page.value("location.href"), srv.url+"/admin/")

	page.enter("token", "nonsense\r")
	page.shows(".problem", "That token is not valid here.")
	page.enter("token", as("A")+"\r")
	page.shows(".problem", "That token does not have the admin role.")

	page.enter("token", adminToken+"\r")
	page.shows(".tile:first-child strong, header .badge", "3", "Healthy")
	page.shows(".chart rect title", "From 1 to under 2: 1")
	same(t, "what is stored", page.value("[sessionStorage.token, localStorage.length, document.cookie]"), adminToken+",0,")

	page.press("signout")
	page.shows("h1", "Sign in")
	same(t, "what is left", page.value("sessionStorage.length"), "0")
}

func adminManagesBoards(t *testing.T, b browser) {
	srv := sqliteSite(t).start()
	srv.send(points("A=10 B=30")...)
	page := b.console(srv, "boards")
	page.press("enable-daily")
	page.awaits("document.querySelector('[name=enable-daily]').ariaChecked", "false")
	srv.get("/leaderboard/daily", "").is(http.StatusForbidden, "board_disabled")

	page.press("new-board")
	page.enter("slug", "weekly\r")
	page.shows("dialog .problem", "A board named weekly already exists.")
	page.enter("slug", "recent")
	page.enter("metric", "points")
	page.pick("window", "rolling")
	page.enter("days", "2")
	page.enter("weights", "50\r")
	page.shows("dialog .problem", "weights: there are 1 for 2 days")
	page.enter("weights", "50, 10")
	page.confirm()
	page.shows("td strong", "Daily", "Weekly", "Monthly", "recent")
	public := b.visit(srv, "/?board=recent")
	public.shows(".name, .score", "B", "15", "A", "5")

	page.press("edit-recent")
	page.pick("window", "all")
	page.confirm()
	public.shows(".name, .score", "B", "30", "A", "10")

	page.enter("displayLimit", "1\r")
	public.shows(".name", "B")
	page.goTo("audit")
	page.shows("td strong", "Changed the settings", "Defined a board", "Defined a board", "Switched a board")
}

func adminMakesAVirtualAccount(t *testing.T, b browser) {
	srv := sqliteSite(t).withLeaders("A=30 B=10")
	page := b.console(srv, "accounts")
	page.press("new-account")
	page.enter("displayName", "Pace setter")
	page.enter("currentScore", "20")
	page.confirm()
	page.shows("td .title", "Pace setter")

	page.click("[name=virtualRankingEnabled]")
	page.enter("virtualAccountCount", "1\r")
	page.shows(".preview .name, .preview .badge", "A", "Pace setter", "Virtual", "B")
	public := b.visit(srv, "/")
	public.shows(".podium :is(.name, .badge, .rank)", "A", "1", "Pace setter", "Virtual", "–", "B", "2")

	page.press("edit-1")
	page.enter("currentScore", "5")
	page.confirm()
	page.shows(".preview .name", "A", "B", "Pace setter")
}

func adminLooksAMemberUp(t *testing.T, b browser) {
	srv := sqliteSite(t).withLeaders("Top=200")
	srv.send(named("ann", "Ann"), referred("x", "ann"), referred("y", "ann"), referred("z", "ann"), planted("x", 100), planted("y", 80), planted("z", 50))
	srv.refresh()
	page := b.console(srv, "members")
	page.enter("member", "nobody\r")
	page.shows(".empty", "No member has the ID nobody.")

	page.enter("member", "ann\r")
	page.shows(".tile:first-child > *", "Daily · 2026-03-11", "#2 ", "Score 130", "Top 100% of 2", "70 from the next rank")
	page.shows(".chart circle title", "2026-03-11: 2")
	page.shows(".entry :is(a, .badge, .score)", "x", "Subtracted", "100", "y", "80", "z", "50")

	page.press("erase")
	page.press("cancel")
	page.press("hide")
	page.confirm()
	page.shows(".profile :is(.name, .badge)", "Ann", "Hidden")
	same(t, "the ranked members", srv.list("daily").TotalCount, 1)

	page.press("erase")
	page.confirm()
	page.shows(".profile :is(.name, .badge)", "ann", "Hidden", "Erased")
}

func adminDownloadsHistory(t *testing.T, b browser) {
	site, folder := sqliteSite(t), t.TempDir()
	srv := site.withLeaders("Early=5")
	site.advance(48 * time.Hour)
	srv.refresh()
	srv.send(dated("2026-03-11T13:00:00Z", leaders("Late=9")...)...)
	srv.refresh()
	sure(chromedp.CallBrowser(b.ctx, devtools.SetDownloadBehavior, devtools.SetDownloadBehaviorParams{
		Behavior: devtools.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder,
	}))

	page := b.console(srv, "history")
	page.shows("tr:last-child .badge", "Final", "Outdated")
	page.shows("tr:last-child td:nth-child(2) small", "Scores")
	page.press("revise-2026-03-11")
	page.shows("dialog p:first-child", "Members whose results change: 2. Prizes go from 0 to 0 in all. Earlier revisions stay as they are.")
	page.confirm()
	page.shows("tr:last-child :is(.badge, option)", "Final", "2", "1")
	page.pick("revision-2026-03-11", "1")
	page.press("csv-2026-03-11")

	var saved []byte
	eventually(t, "the file is saved", func() bool {
		saved, _ = os.ReadFile(filepath.Join(folder, "daily-2026-03-11-r1.csv"))
		return len(saved) > 0
	})
	if csv := string(saved); !strings.HasPrefix(csv, "\ufeff") || !strings.Contains(csv, "Early") || strings.Contains(csv, "Late") {
		t.Errorf("revision 1 is\n%s", csv)
	}
}

func adminRetriesARefusal(t *testing.T, b browser) {
	site, kafka, first := sqliteSite(t), anyBroker(t), referred("B", "A")
	srv := site.withKafka(kafka)
	kafka.produce(first, referred("B", "Z"))
	eventually(t, "the second referrer is refused", func() bool { return srv.rejectionCodes() == "referrer_conflict" })
	page := b.console(srv, "rejected")
	page.shows("td .badge", "referrer_conflict")

	srv.send(retracted(first))
	page.click("td button:last-child")
	page.shows(".empty, .toast", "No rejected events to show.", "Accepted: 1; duplicates: 0; still rejected: 0.")
}
