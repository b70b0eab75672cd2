package pack_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"leaderboard/internal/domain/pack"
)

const items = 300_000

func longRecord() [][]byte {
	return pack.InParts(func(w *pack.Writer) {
		w.Count(items)
		for i := range items {
			w.Text(fmt.Sprint("member ", i))
			w.Int(int64(-i))
			w.Pause()
		}
	})
}

func TestALongRecordReadsBackAcrossItsParts(t *testing.T) {
	parts := longRecord()
	r := pack.NewCompressedReader(parts...)
	if count := r.Count(); count != items || len(parts) < 3 {
		t.Fatalf("%d items in %d parts", count, len(parts))
	}
	for i := range items {
		if text, n := r.Text(), r.Int(); text != fmt.Sprint("member ", i) || n != int64(-i) {
			t.Fatalf("item %d is %q, %d", i, text, n)
		}
	}
	if r.More() || r.Err() != nil {
		t.Errorf("at the end: more = %v, error = %v", r.More(), r.Err())
	}
}

func TestAPartThatIsChangedOrMissingIsDamage(t *testing.T) {
	whole := longRecord()
	changed := slices.Clone(whole)
	changed[1] = slices.Clone(whole[1])
	changed[1][len(changed[1])/2] ^= 1
	for name, parts := range map[string][][]byte{"changed": changed, "missing": whole[:len(whole)-1], "absent": nil} {
		r := pack.NewCompressedReader(parts...)
		for r.Count(); r.Err() == nil && r.Text() != fmt.Sprint("member ", items-1); {
			r.Int()
		}
		if !errors.Is(r.Err(), pack.ErrDamaged) {
			t.Errorf("%s: error = %v", name, r.Err())
		}
	}
}
