package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
)

func TestAReaderForwardsWhatItLacks(t *testing.T) {
	const origin = "https://app.example"
	site, redis := postgresSite(t), servertest.OwnRedis(t)
	site.usualPublicationWait = true
	shared := []string{"--redis-url=" + redis.URL(), "--cors-origins=" + origin}
	full := site.start(shared...)
	p := pair{full, site.start(append(shared, "--role=reader", "--full-url="+full.url)...)}
	p.reader.define("points", pointsBoard)
	p.reader.send(append(points("A=9 B=7"), leaders("A=3")...)...)
	p.reader.refresh()
	p.reader.call(http.MethodPut, "/leaderboard/points/likes/B", as("A"), "").ok()

	// Whole routes, and requests that turn out to need a full instance.
	p.agree(as("A"), "/points/friends", "/points/screen", "/daily?period=previous", "/points?city=1", "/my-rank?scope=city", "/config", "/points/export")
	p.agree("", "/points/friends", "/points/periods", "/points/periods?limit=%zz")
	p.agree(adminToken, "/config", "/points/export?format=csv", "/points?at=2026-03-11T00:00:00Z", "/points/standings?period=a;b")

	// No refresh has put this write in the copy.
	written := p.reader.post(scored("C", "20")).ok()
	same(t, "after the write", decoded[shownList](p.reader.get("/leaderboard/points", "", written.position()...)).Rankings.String(), "1:C=20 2:A=9 3:B=7")

	for _, path := range []string{"/leaderboard/points?city=1", "/leaderboard/points/periods", "/leaderboard/config"} {
		headers := []string{"Origin", origin, "Accept-Encoding", "gzip", "Traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"}
		got, want := p.reader.get(path, "", headers...), p.full.get(path, "", headers...)
		for _, passing := range []string{"Date", "X-Log-Position"} {
			got.header.Del(passing)
			want.header.Del(passing)
		}
		same(t, path, fmt.Sprint(got.header, got.body), fmt.Sprint(want.header, want.body))
	}
	continued := p.reader.call(http.MethodPost, "/leaderboard/points/users", adminToken, `{"userIds":["A"]}`, "Expect", "100-continue", "Origin", origin).ok()
	same(t, "CORS after a 100 Continue", fmt.Sprint(continued.header["Access-Control-Allow-Origin"]), "["+origin+"]")
	traceID := p.reader.admin(http.MethodPost, "/leaderboard/config/refresh", "").header.Get("X-Trace-Id")
	p.full.comesToLog(traceID)

	for _, headers := range [][]string{nil, {"X-Min-Position", "999999"}} {
		same(t, "the full instance's metrics", strings.Contains(p.reader.get("/metrics", adminToken, headers...).body, "leaderboard_refresh_age_seconds"), false)
	}
	same(t, "its own health", strings.Contains(p.reader.get("/health/ready", "").body, `"copy"`), true)

	second := site.start(p.reader.flags...)
	stream := second.stream("points/stream")
	p.full.send(scored("D", "30"))
	stream.until("1:D=30 2:C=20 3:A=9 4:B=7")
	second.stop()
	stream.ends()

	looped := site.start(append(shared, "--role=reader", "--full-url="+p.reader.url)...)
	looped.get("/leaderboard/points/periods", "").is(http.StatusBadGateway, "full_is_reader")
	looped.stop()

	sure(0, redis.Kill())
	p.agree(as("D"), "/my-rank", "/points/around-me")
	reached := p.reader.get("/leaderboard/points", "", "X-Min-Position", "1").ok()
	same(t, "a position that the lost copy had reached", decoded[shownList](reached).Rankings.String(), "1:D=30 2:C=20 3:A=9 4:B=7")
	p.full.stop()
	p.reader.post(scored("A", "1")).is(http.StatusBadGateway, "full_unreachable")
	p.reader.get("/health", "").ok()
}

func TestAFullInstanceLimitsAReadersCallersOneByOne(t *testing.T) {
	site, redis := postgresSite(t), "--redis-url="+servertest.Redis(t)
	full := site.start(redis, "--rate-limit-public=1") // it trusts no proxy
	reader := site.start(redis, "--role=reader", "--full-url="+full.url, "--trusted-proxies=127.0.0.0/8")
	const path = "/leaderboard/daily/periods"
	claims := 0
	eventually(t, "one caller is limited, whoever they claim to be", func() bool {
		claims++
		from := fmt.Sprintf("198.51.100.%d, 192.0.2.1", claims%250)
		return reader.get(path, "", "X-Forwarded-For", from).status == http.StatusTooManyRequests
	})
	for i := range 20 {
		reader.get(path, "", "X-Forwarded-For", fmt.Sprint("192.0.2.", i+2)).ok()
	}
	reader.get(path, "", "X-Reader-Client", "192.0.2.99").is(http.StatusMisdirectedRequest, "not_on_reader")
	eventually(t, "a header that no reader sealed gives no limit of its own", func() bool {
		claims++
		from := fmt.Sprint("192.0.2.", claims%250)
		return full.get(path, "", "X-Forwarded-For", from, "X-Reader-Client", from).status == http.StatusTooManyRequests
	})
}

func TestAnExportThatIsCutOffBehindAReaderDoesNotLookWhole(t *testing.T) {
	dying := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "{}\n")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}))
	defer dying.Close()
	reader := postgresSite(t).launch("--redis-url="+servertest.Redis(t), "--role=reader", "--full-url="+dying.URL)
	resp := reader.open(http.MethodGet, "/exports/events", adminToken, "")
	defer func() { _ = resp.Body.Close() }()
	_, err := io.ReadAll(resp.Body)
	same(t, "reading it", err, io.ErrUnexpectedEOF)
}

func TestServeRefusesABadFullURL(t *testing.T) {
	site, redis := postgresSite(t), servertest.Redis(t)
	for _, address := range []string{"127.0.0.1:3000", "ftp://127.0.0.1", "http://ann:hunter2@127.0.0.1", "http://127.0.0.1?a=b", "http://127.0.0.1:99999"} {
		status, _, stderr := site.command("serve", "--http-addr=127.0.0.1:0", "--database-url="+site.databaseURL, "--jwt-secret="+siteSecret,
			"--role=reader", "--redis-url="+redis, "--full-url="+address)
		same(t, "a failure that names FULL_URL in "+stderr, status != 0 && strings.Contains(stderr, "FULL_URL") && !strings.Contains(stderr, "hunter2"), true)
	}
}
