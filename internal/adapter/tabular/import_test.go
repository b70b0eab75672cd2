package tabular

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// plantings has rows that recur, seven rows apart.
func plantings(rows int) string {
	var file strings.Builder
	file.WriteString("userId,amount,occurredAt\n")
	for i := range rows {
		fmt.Fprintf(&file, "m%d,1,2024-01-05\n", i%7)
	}
	return file.String()
}

// The hash is that of
//
//	printf '%s\0' type score userId m0 amount 1 occurredAt 2024-01-04T16:00:00Z | sha256sum
func TestGeneratedIDsNeverChange(t *testing.T) {
	l := &fakeService{}
	l.load(t, plantings(8), Options{IDPrefix: "p/"})
	same(t, "the first row", l.events[0].ID, "p/20240104160000-b8846b67e85d1f746dd7c390-1")
	same(t, "its repeat", l.events[7].ID, "p/20240104160000-b8846b67e85d1f746dd7c390-2")
}

func TestTrueRepeatsCountAndASecondRunAddsNothing(t *testing.T) {
	l := &fakeService{}
	same(t, "first run", l.load(t, plantings(20), Options{}).Summary, Summary{Rows: 20, Accepted: 20})
	same(t, "with the default stated", l.load(t, plantings(20), Options{Set: pairs("metric=planting")}).Summary, Summary{Rows: 20, Duplicates: 20})
	same(t, "a longer export", l.load(t, plantings(25), Options{}).Summary, Summary{Rows: 25, Accepted: 5, Duplicates: 20})
	same(t, "a new prefix", l.load(t, plantings(20), Options{IDPrefix: "b"}).Summary, Summary{Rows: 20, Accepted: 20})
}

func TestAnInterruptedImportIsFinishedByRunningItAgain(t *testing.T) {
	l := &fakeService{failAt: 3}
	o := l.load(t, plantings(100), Options{MaxEvents: 10})
	same(t, "the sender's error", errors.Is(o.err, os.ErrDeadlineExceeded), true)
	mentions(t, o.err.Error(), "from line 22")
	same(t, "before the failure", o.Summary, Summary{Rows: 20, Accepted: 20})
	same(t, "afterwards", l.load(t, plantings(100), Options{MaxEvents: 7}).Summary, Summary{Rows: 100, Accepted: 80, Duplicates: 20})
	for i, e := range l.events {
		same(t, "member, in file order", string(e.User), fmt.Sprint("m", i%7))
	}
}

type senderFunc func([]byte) (wire.Receipt, error)

func (f senderFunc) Send(_ context.Context, events []byte) (wire.Receipt, error) { return f(events) }

func (senderFunc) LookUp(context.Context, []byte) (wire.Findings, error) {
	return wire.Findings{}, errors.ErrUnsupported
}

func TestCancellingEndsAnImport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	to := senderFunc(func([]byte) (wire.Receipt, error) { cancel(); return wire.Receipt{Accepted: 1}, nil })
	total, err := Import(ctx, saved(t, plantings(100)), Options{Zone: shanghai, MaxEvents: 1, MaxBodyBytes: 1000}, to, &outcome{})
	same(t, "cancelled", errors.Is(err, context.Canceled), true)
	same(t, "stopped within the batches already read", total.Rows <= batches, true)
}

func TestAReplyThatDoesNotAddUpIsAnError(t *testing.T) {
	for _, receipt := range []wire.Receipt{{}, {Accepted: 1, Rejected: []wire.Rejection{{Index: 2}}}} {
		to := senderFunc(func([]byte) (wire.Receipt, error) { return receipt, nil })
		mentions(t, fmt.Sprint(importPath(t, to, saved(t, plantings(2)), Options{}).err), "the reply")
	}
}

func TestRequestsStayWithinTheServersLimit(t *testing.T) {
	file := "id,userId,referrerId\n"
	for i := range 50 {
		file += fmt.Sprintf("%d,m%d,A\n", i, i)
	}
	file += "big,B," + strings.Repeat("A", 500) + "\n"
	l := &fakeService{}
	for _, retract := range []bool{false, true} {
		o := l.load(t, file, Options{MaxBodyBytes: 500, Retract: retract})
		same(t, "summary", o.Summary, Summary{Rows: 51, Accepted: 50, Refused: 1})
		mentions(t, o.refusals[0], "52: is larger than the 500 bytes")
	}
	same(t, "within the limit", slices.Max(l.sizes) <= 500, true)
}

func TestRetractCancelsWhatTheSameCommandImported(t *testing.T) {
	l := &fakeService{}
	l.load(t, plantings(20), Options{IDPrefix: "a"})
	imported := l.ids()
	undo := Options{IDPrefix: "a", Retract: true}
	same(t, "summary", l.load(t, plantings(20), undo).Summary, Summary{Rows: 20, Accepted: 20})
	for i, e := range l.events[20:] {
		same(t, "retraction", fmt.Sprint(e.Kind, " ", e.Target), "retraction "+imported[i])
	}
	same(t, "a second time", l.load(t, plantings(20), undo).Summary, Summary{Rows: 20, Duplicates: 20})
}

func TestRetractSparesAnotherEventWithTheSameID(t *testing.T) {
	l := &fakeService{}
	l.load(t, "id,userId,referrerId\n1,B,A\n", Options{})
	const second = `[{"id":1,"userId":"C","referrerId":"A"},{"id":2,"userId":"D","referrerId":"A"}]`
	l.load(t, second, Options{})
	o := l.load(t, second, Options{Retract: true})
	same(t, "refusals", fmt.Sprint(o.refusals), "[1: id_conflict]")
	same(t, "events", l.String(), "referral B A\nreferral D A\nretraction 2")
}

func TestADryRunRefusesWhatTheServiceWould(t *testing.T) {
	dryRun := &DryRun{Now: today}
	o := importPath(t, dryRun, saved(t, "id,userId,amount,occurredAt\n1,A,0,2024-01-05\n2,A,2,2024-01-05\n3,A,1,2030-01-01\n"), Options{})
	same(t, "summary", o.Summary, Summary{Rows: 3, Accepted: 1, Refused: 2})
	mentions(t, fmt.Sprint(o.refusals), "2: amount: a planting", "4: occurredAt: is more than 10 minutes")
	same(t, "sample", fmt.Sprint(dryRun.Sample), `[{"id":"2","type":"score","userId":"A","amount":2,"occurredAt":"2024-01-04T16:00:00Z"}]`)
}

func TestAHashCounterCountsLikeAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	hashes := []uint64{0, 1<<64 - 1}
	for range 20_000 {
		hashes = append(hashes, random.Uint64())
	}
	var got hashCounter
	want := map[uint64]uint64{}
	for i := range 100_000 {
		hash := hashes[random.IntN([]int{5, len(hashes)}[i%2])]
		want[hash]++
		if got.add(uint16(hash%3), hash) != want[hash] {
			t.Fatalf("addition %d of %x is miscounted", want[hash], hash)
		}
	}
}

func TestAHashCounterTakesUnderThirteenBytesARow(t *testing.T) {
	// One shard fills as each does in a file of counterShards times as many rows.
	random := rand.New(rand.NewPCG(3, 4))
	var counts hashCounter
	for rows := 1; rows <= 20_000_000/counterShards; rows++ {
		counts.add(0, random.Uint64())
		if bytes := 8 * cap(counts.shards[0].slots); rows > 5_000_000/counterShards && bytes >= 13*rows {
			t.Fatalf("%d bytes for %d rows", bytes, rows)
		}
	}
}

func BenchmarkReadingRowsWithoutIDs(b *testing.B) {
	const rows = 50 * event.MaxBatch
	var file strings.Builder
	file.WriteString("userId,amount,occurredAt\n")
	for i := range rows {
		fmt.Fprintf(&file, "D%011d,%d,2024-01-05 %02d:%02d:%02d\n", i, 1+i%9, i/3600%24, i/60%60, i%60)
	}
	path := saved(b, file.String())
	to := senderFunc(func([]byte) (wire.Receipt, error) { return wire.Receipt{Accepted: event.MaxBatch}, nil })
	for b.Loop() {
		same(b, "error", importPath(b, to, path, Options{MaxBodyBytes: 4 << 20}).err, nil)
	}
	b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
}
