package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver/servertest"
)

var (
	releasedBinary = flag.String("release", "", "the released binary that writes a fixture")
	fixtureFolder  = flag.String("fixture", "", "the folder that the fixture is written to")
)

const fixtureZone = "Asia/Shanghai"

// fixtureWriter drives a released binary, and notes what it gives it.
type fixtureWriter struct {
	*server
	fixture
	process *testkit.Service
}

func TestWriteAFixture(t *testing.T) {
	if *releasedBinary == "" || *fixtureFolder == "" {
		t.Skip("needs -release and -fixture; see testdata/README.md")
	}
	onBothStores(t, func(t *testing.T, site *site) {
		w := &fixtureWriter{fixture: fixture{Began: time.Now().UTC()}}
		// A period is finalized only if its board is older, and the binary's clock cannot be set.
		site.nanos.Store(w.Began.AddDate(0, 0, -9).UnixNano())
		w.server = site.start("--time-zone=" + fixtureZone)
		w.follow("boards")
		w.stop()

		referrals := newReferralService(t)
		referrals.set(w.expand("$9"), "ann=230-100 bo=40-15 cy=5-5")
		referrals.set(w.expand("$0"), "ann=9-4")
		w.serve("REFERRAL_SERVICE_URL="+strings.TrimPrefix(referrals.flags[1], "--referral-service-url="), "REFERRAL_SERVICE_TOKEN="+upstreamToken, "FINALIZE_GRACE=192h")
		w.refresh()
		sure(0, w.process.Stop())

		w.serve()
		w.follow("history")
		sure(0, w.process.Stop()) // leaves the checkpoint

		w.follow("messages")
		b := w.inbox(t)
		w.serve("KAFKA_BROKERS="+b.addrs, "KAFKA_TOPIC_IN="+b.in, "KAFKA_TOPIC_OUT="+b.out, "KAFKA_GROUP_ID="+b.in, "CHAIN_CONFIG="+w.chainConfig(t, fixtureHeight))
		w.comesToShow("steps", "1:ann=5 2:bo=2")
		w.indexedTo(fixtureHeight)
		w.follow("after-checkpoint")
		eventually(t, "the outbox is relayed", func() bool {
			return decoded[struct{ OutboxBacklog int }](w.admin("GET", "/overview", "")).OutboxBacklog == 0
		})
		w.recordReplies()
		sure(0, w.process.Kill()) // leaves entries after the checkpoint
		w.save()
	})
}

func (w *fixtureWriter) serve(env ...string) {
	w.process = sure(testkit.NewService(*releasedBinary, "serve", append(env,
		"DATA_DIR="+w.dataDir, "DATABASE_URL="+w.databaseURL, "JWT_SECRET="+siteSecret, "TIME_ZONE="+fixtureZone, "AUTO_REFRESH=false")...))
	process := w.process
	w.t.Cleanup(func() { _ = process.Close() })
	sure(0, process.Start(w.t.Context()))
	w.url = process.URL
}

// expand turns $3 or ${3} into the date three days ago.
func (w *fixtureWriter) expand(text string) string {
	return os.Expand(text, func(days string) string {
		return w.Began.In(sure(time.LoadLocation(fixtureZone))).AddDate(0, 0, -sure(strconv.Atoi(days))).Format(time.DateOnly)
	})
}

// follow carries out one section of the folder's script.
func (w *fixtureWriter) follow(section string) {
	script := string(sure(os.ReadFile(filepath.Join(*fixtureFolder, "script.txt"))))
	_, script, _ = strings.Cut(script, "\n== "+section+"\n")
	script, _, _ = strings.Cut(script, "\n== ")
	for line := range strings.Lines(w.expand(strings.ReplaceAll(script, "\n  ", ""))) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		path, body, _ := strings.Cut(rest, " ")
		switch verb {
		case "", "#":
		case "send":
			w.admin("POST", "/events", rest)
			w.Batches = append(w.Batches, json.RawMessage(rest))
		case "produce":
			w.Messages = append(w.Messages, rest)
		case "import":
			command := exec.Command(*releasedBinary, append([]string{"import", "--url", w.url, "--token", adminToken}, strings.Fields(rest)...)...)
			command.Dir = *fixtureFolder
			if output, err := command.CombinedOutput(); err != nil {
				w.t.Fatalf("%s: %v\n%s", line, err, output)
			}
			w.Imports = append(w.Imports, strings.Fields(rest))
		case "as":
			method, route, _ := strings.Cut(body, " ")
			reply := w.call(method, route, as(path), "").ok()
			if method == "GET" {
				w.Replies = append(w.Replies, recordedReply{Path: route, Member: path, Body: jsonValues[json.RawMessage](reply.body)})
			}
		case "GET":
			w.record(path)
		default:
			w.admin(verb, path, body)
		}
	}
}

func (w *fixtureWriter) record(path string) { w.Replies = append(w.Replies, w.recordReply(path, "")) }

// recordReplies asks for every revision of every period, every event that was
// sent, and what the script names.
func (w *fixtureWriter) recordReplies() {
	for _, b := range decoded[struct{ Boards []struct{ Slug string } }](w.admin("GET", "/boards", "")).Boards {
		periods := "/boards/" + b.Slug + "/periods?limit=100"
		w.record(periods)
		for _, period := range decoded[periodList](w.admin("GET", periods, "")).Periods {
			export := "/leaderboard/" + b.Slug + "/export?period=" + period.Key
			w.record(export)
			for revision := 1; revision < period.Revision; revision++ {
				w.record(fmt.Sprint(export, "&revision=", revision))
			}
		}
	}
	for _, batch := range w.Batches {
		for _, e := range jsonValues[[]struct{ ID string }](string(batch))[0] {
			w.record("/events/" + e.ID)
		}
	}
	w.follow("replies")
	w.Ended = time.Now().UTC()
}

// dumpNoise matches comments, blank lines, psql's own commands and session settings.
var dumpNoise = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*|SELECT pg_catalog\.set_config.*|)\n`)

func (w *fixtureWriter) save() {
	write := func(extension string, content []byte) {
		sure(0, os.WriteFile(w.fixtureFile(*fixtureFolder, extension), content, 0o644))
	}
	// Leases run on the database's clock, which a test cannot set.
	w.tamper(`UPDATE leases SET expires_at = 0`)
	if w.databaseURL == "" {
		db, compact := w.database(), filepath.Join(w.t.TempDir(), "compact.db")
		defer db.Close()
		sure(db.ExecContext(w.t.Context(), `VACUUM INTO ?`, compact))
		write(".db", sure(os.ReadFile(compact)))
	} else {
		dump := sure(exec.Command(servertest.Program(w.t, "pg_dump"), "--no-owner", "--no-privileges", "--rows-per-insert=1000", w.databaseURL).Output())
		write(".sql", dumpNoise.ReplaceAll(dump, nil))
	}
	write("-input.json", []byte(asJSON(w.fixture)+"\n"))
	var replies []byte
	for _, reply := range w.Replies {
		replies = fmt.Appendln(replies, asJSON(reply))
	}
	write("-replies.jsonl", replies)
}
