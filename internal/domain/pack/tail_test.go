package pack_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"leaderboard/internal/domain/pack"
)

func inParts(texts ...string) [][]byte {
	return pack.InParts(func(w *pack.Writer) {
		for _, text := range texts {
			w.Text(text)
			w.Pause()
		}
	})
}

func TestAJoinedRecordReadsAsOneWhateverItsParts(t *testing.T) {
	var long []string
	for i := range 5 {
		long = append(long, strings.Repeat(strconv.Itoa(i), 600_000))
	}
	joined := pack.WithTail(inParts(long...), nil, inParts(long[:4]...))
	head, tail := pack.CutTail(joined)
	unmarked := slices.Concat(inParts(long...)...)
	for name, test := range map[string]struct {
		data []byte
		want []string
	}{
		"whole":             {joined, slices.Concat(long, long[:4])},
		"the head":          {head, long},
		"no tail":           {pack.WithTail(inParts("a"), nil, inParts()), []string{"a"}},
		"a kept tail":       {pack.WithTail(inParts("a"), tail, inParts("b")), slices.Concat([]string{"a"}, long[:4], []string{"b"})},
		"plain frames":      {unmarked, long},
		"plain frames kept": {pack.WithTail(inParts("a"), unmarked, inParts("b")), slices.Concat([]string{"a"}, long, []string{"b"})},
	} {
		var got []string
		r := pack.NewJoinedReader(test.data)
		for r.More() {
			got = append(got, r.Text())
		}
		if r.Err() != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: read %d texts of %d, or others: %v", name, len(got), len(test.want), r.Err())
		}
	}

	r := pack.NewJoinedReader(joined[:len(joined)-len(tail)/2])
	for r.More() {
		r.Text()
	}
	if r.Err() == nil {
		t.Error("a record that is cut short reads as whole")
	}
}
