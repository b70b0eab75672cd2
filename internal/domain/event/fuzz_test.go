package event_test

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

var sampleBodies = []string{
	`{"id":"a","type":"score","userId":7,"amount":"1.5e1","metric":"m","replaces":"b","occurredAt":"2026-03-11t01:00:00+08:00"}`,
	`[{"id":"a","type":"referral","userId":"x","referrerId":"y"},{"id":"b","type":"retraction","targetId":"a"},3]`,
	`{"id":"a","type":"profile","userId":"x","nickname":"\ud83c\u00e9","avatar":"https://example.com/a","cityCode":4401}`,
	`{"id":"a","type":"friendship","userId":"x","friendId":"y","linked":false,"occurredAt":null}`,
}

// What is accepted is JSON, is within the limits, and is stored without loss.
func FuzzDecodeBatch(f *testing.F) {
	for _, body := range sampleBodies {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		batch, err := event.DecodeBatch(body, now)
		if err != nil {
			if fault.From(err) == nil {
				t.Fatalf("%v is not a fault", err)
			}
			return
		}
		if !json.Valid(body) {
			t.Fatalf("accepted as JSON: %q", body)
		}
		if parts := event.Split(body); len(parts) != len(batch) {
			t.Fatalf("%d events, but %d parts", len(batch), len(parts))
		}
		var accepted []event.Event
		for _, c := range batch {
			if c.Refusal != nil {
				continue
			}
			if event.CheckName(c.ID, 128) != nil || c.Amount.Abs() > event.MaxAmount || c.At.Time().After(now.Add(event.MaxAhead)) {
				t.Fatalf("accepted %+v", c)
			}
			c.Digest = 0
			accepted = append(accepted, c.Event)
		}
		sameAfterPacking(t, accepted)
	})
}

func sameAfterPacking(t *testing.T, events []event.Event) {
	t.Helper()
	again, err := event.Unpack(nil, string(event.Pack(events)))
	if diff := cmp.Diff(events, again); err != nil || diff != "" {
		t.Fatalf("packing changed the events: %v\n%s", err, diff)
	}
}

// A log record is refused, or means what it would mean if written again.
func FuzzUnpack(f *testing.F) {
	for _, body := range sampleBodies {
		batch, _ := event.DecodeBatch([]byte(body), now)
		f.Add(event.Pack([]event.Event{batch[0].Event, {Kind: event.Retraction, Undated: true, Undoes: &batch[0].Event}}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if events, err := event.Unpack(nil, string(data)); err == nil {
			sameAfterPacking(t, events)
		}
	})
}

// An amount is exactly the number written.
func FuzzParseAmount(f *testing.F) {
	for _, text := range []string{"0", "-0.0001", "1.5e3", "900000000000000", "9000000000000001e-1", "1.00001", "1e-4", "00.10"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := event.ParseAmount(text)
		if err != nil {
			return
		}
		exact, isNumber := new(big.Rat).SetString(text)
		if !isNumber || exact.Cmp(big.NewRat(int64(amount), int64(event.One))) != 0 || amount.Abs() > event.MaxAmount {
			t.Fatalf("%q was read as %s", text, amount)
		}
		if again, err := event.ParseAmount(amount.String()); err != nil || again != amount {
			t.Fatalf("%s reads back as %s, %v", amount, again, err)
		}
	})
}
