package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/naive"
)

func planting(id, member string, trees naive.Amount) naive.Event {
	return naive.Event{ID: id, Type: "score", UserID: member, Amount: new(trees * naive.Unit), OccurredAt: time.Now()}
}

// sampleEvents leave ann with 5, then 8, then 3.
func sampleEvents() []naive.Event {
	return []naive.Event{planting("a", "ann", 5), planting("b", "ann", 3), {ID: "c", Type: "retraction", TargetID: "a"}}
}

// roundOn returns a round whose database has logged the given ids.
func roundOn(t *testing.T, ids ...string) *round {
	t.Helper()
	folder := t.TempDir()
	d := &deployment{oracle: newOracle("UTC"), stored: newStoredLog(), open: func() (*sqlstore.DB, error) { return sqlstore.OpenSQLite(folder) }}
	db, err := d.open()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var entries []event.Event
	for _, id := range ids {
		entries = append(entries, event.Event{Kind: event.Score, ID: id, User: "ann", Metric: "planting"})
	}
	if err = db.Migrate(t.Context()); err == nil {
		err = db.Locked(t.Context(), func(tx store.Tables) error {
			_, err := tx.Log.Append(t.Context(), store.Mark{}, entries)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &round{deployment: d}
}

func expect(t *testing.T, name string, err error, complaint string) {
	t.Helper()
	if (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
		t.Errorf("%s: got %v, want %q", name, err, complaint)
	}
}

func TestAReadMustBeExactlyWhatItsPositionGives(t *testing.T) {
	t.Parallel()
	r := roundOn(t, "a", "b", "c")
	r.batches = []batch{{sampleEvents(), 3}}
	expect(t, "the log", r.checkLog(t.Context()), "")
	for name, c := range map[string]struct {
		position, minPosition, score int64
		complaint                    string
	}{
		"first planting":     {1, 0, 5, ""},
		"second planting":    {2, 2, 8, ""},
		"retracted":          {3, 0, 3, ""},
		"right a while ago":  {3, 0, 8, "1 wrong reads"},
		"counted twice":      {1, 0, 10, "1 wrong reads"},
		"never committed":    {4, 0, 3, "the log ends at 3"},
		"behind its own ack": {1, 2, 5, "after 2 was acknowledged"},
	} {
		line := fmt.Sprintf(`[{"userId":"ann","rank":1,"effectiveScore":%d,"totalCount":1}]`, c.score)
		for member, body := range map[string]string{"": `{"totalCount":1,"rankings":` + line + `}`, "ann": `{"boards":` + line + `}`} {
			r.reads = []observedRead{{query: query{sumBoard, member}, Reply: testkit.Reply{Position: c.position, Body: []byte(body)}, minPosition: c.minPosition}}
			expect(t, name, r.checkReads(t.Context()), c.complaint)
		}
	}
}

func TestOnlyARestoreExcusesALostEventAndOnlyOneSentOverHTTPAfterTheBackup(t *testing.T) {
	t.Parallel()
	before := &storedLog{positions: map[string]int64{"a": 1, "b": 2}}
	for name, c := range map[string]struct {
		position, backupEnd int64
		replaced            *storedLog
		complaint           string
	}{
		"no restore":       {2, 0, nil, "event b was acknowledged"},
		"after the backup": {2, 1, before, ""},
		"in the backup":    {2, 2, before, "event b was acknowledged"},
		"still in Kafka":   {0, 1, before, "event b was acknowledged"},
	} {
		r := roundOn(t, "a")
		r.batches, r.replaced, r.backupEnd = []batch{{sampleEvents()[:2], c.position}}, c.replaced, c.backupEnd
		expect(t, name, r.checkLog(t.Context()), c.complaint)
	}
}

func TestAReadAroundARestoreMayBeOfEitherLog(t *testing.T) {
	t.Parallel()
	r := roundOn(t, "a")
	r.replaced = &storedLog{ids: []string{"b"}, positions: map[string]int64{"b": 1}}
	r.batches = []batch{{sampleEvents()[:2], 1}}
	expect(t, "the log", r.checkLog(t.Context()), "")
	for score, complaint := range map[int]string{5: "", 3: "", 8: "1 wrong reads"} {
		body := fmt.Appendf(nil, `{"totalCount":1,"rankings":[{"userId":"ann","rank":1,"effectiveScore":%d}]}`, score)
		r.reads = []observedRead{{query: query{board: sumBoard}, Reply: testkit.Reply{Position: 1, Body: body}}}
		expect(t, fmt.Sprint("a score of ", score), r.checkReads(t.Context()), complaint)
	}
}

func TestAnIDLoggedTwiceIsFound(t *testing.T) {
	t.Parallel()
	stored := newStoredLog()
	for _, id := range []string{"", "a", ""} {
		expect(t, "a new entry", stored.add(id), "")
	}
	expect(t, "a repeat", stored.add("a"), "logged at 2 and again at 4")
}

func TestAPlanOpensWithEveryKindAndFollowsItsSeed(t *testing.T) {
	t.Parallel()
	names := func(seed uint64) (names []string) {
		for _, f := range (&options{Faults: 200}).plan(rand.New(rand.NewPCG(seed, 0))) {
			names = append(names, f.name)
		}
		return names
	}
	plan, kinds := names(1), map[string]bool{}
	for _, name := range plan[:len(faults())] {
		kinds[name] = true
	}
	if len(plan) != 200 || len(kinds) != len(faults()) {
		t.Errorf("%d faults that open with %d kinds, want 200 and %d", len(plan), len(kinds), len(faults()))
	}
	if fmt.Sprint(plan) != fmt.Sprint(names(1)) || fmt.Sprint(plan) == fmt.Sprint(names(2)) {
		t.Error("the plan is not a function of the seed")
	}
}
