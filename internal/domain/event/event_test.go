package event_test

import (
	"errors"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/domain/event"
)

var now = time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC)

func TestAmountsAreReadExactlyOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-0.0": "0", "007": "7", "1.50000": "1.5", "1e3": "1000", "25E-4": "0.0025", "-0.0001": "-0.0001",
		"899999999999999.0001": "899999999999999.0001", "9e14": "900000000000000",
		"900000000000000.0001": "", "1e30": "", "0.00001": "", "1.": "", ".5": "", "": "", "1,5": "", "NaN": "", "--1": "", "1e99999": "",
	} {
		amount, err := event.ParseAmount(text)
		if (err != nil) != (want == "") || err == nil && amount.String() != want {
			t.Errorf("%q gave %s, %v; want %q", text, amount, err, want)
		}
	}
}

func TestAPercentageIsCutTowardZeroWithoutOverflow(t *testing.T) {
	for _, amount := range []event.Amount{event.MaxAmount, -event.MaxAmount + 1, 199, -199, 1} {
		want := new(big.Int).Mul(big.NewInt(int64(amount)), big.NewInt(33))
		if got := amount.Percent(33); int64(got) != want.Quo(want, big.NewInt(100)).Int64() {
			t.Errorf("33%% of %s is %s, want %s ten-thousandths", amount, got, want)
		}
	}
}

func TestTheDigestIgnoresSpellingAndADefaultedTime(t *testing.T) {
	digest := func(json string, at time.Time) uint64 {
		e, err := decode([]byte(json), at)
		if err != nil {
			t.Fatal(err)
		}
		return e.Digest
	}
	first := digest(`{"id":"a","type":"score","userId":"7","amount":10}`, now)
	if digest(`{"amount":"1e1", "userId":7, "type":"score", "id":"a", "metric":null}`, now.Add(time.Hour)) != first {
		t.Error("the same event, respelled and sent later, has another digest")
	}
	if digest(`{"id":"a","type":"score","userId":"7","amount":11}`, now) == first {
		t.Error("another amount has the same digest")
	}
}

func TestBrokenJSONIsNeverHalfRead(t *testing.T) {
	const score = `{"id":"a","type":"score","userId":"A","amount":1}`
	for _, body := range []string{score + " [1,", score + " x", score + score, strings.Replace(score, `"A"`, `"A\ud800"`, 1)} {
		if _, err := decode([]byte(body), now); err == nil {
			t.Errorf("%s was accepted", body)
		}
	}
	if e, err := decode([]byte(strings.Replace(score, `"A"`, ` "\ud83c\udf33\uFFFD" `, 1)+"\n"), now); err != nil || e.User != "🌳\uFFFD" {
		t.Errorf("escapes gave %q, %v", e.User, err)
	}
}

// Records are stored, so this one must read the same in every release.
func TestAStoredRecordKeepsItsMeaning(t *testing.T) {
	const stored = "\x02\x8f\x06\xc8\x01\x01b\x01A\xc0\xb8\x02\x01m\x01a" + "\x02\x0f\x13\x01a\x01A\x01\x01m" + "\x12\x42\x00\x01B"
	want := []event.Event{
		{ID: "b", Kind: event.Score, At: 100, User: "A", Metric: "m", Amount: 2 * event.One, Target: "a",
			Undoes: &event.Event{ID: "a", Kind: event.Score, At: 90, User: "A", Metric: "m", Amount: -1}},
		{Kind: event.Hidden, At: 100, User: "B", On: true},
	}
	got, err := event.Unpack(nil, stored)
	if diff := cmp.Diff(want, got); err != nil || diff != "" || string(event.Pack(want)) != stored {
		t.Errorf("%v\n%s\npacked as %q", err, diff, event.Pack(want))
	}
	if _, err := event.Unpack(nil, "\x63\x00\x00"); !errors.Is(err, event.ErrUnknownEntry) {
		t.Errorf("an unknown kind gave %v", err)
	}
}

// decode reads one event from outside.
func decode(body []byte, now time.Time) (event.Event, error) {
	batch, err := event.DecodeBatch(body, now)
	if err != nil {
		return event.Event{}, err
	}
	if batch[0].Refusal != nil {
		return event.Event{}, batch[0].Refusal
	}
	return batch[0].Event, nil
}
