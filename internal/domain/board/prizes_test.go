package board

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestBandsThatMakeNoSenseAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		order        Order
		bands, blame string
	}{
		{Descending, `{"name":"a","toRank":1,"prize":0},{"name":"b","topPercent":0.5},{"name":"c","minScore":0},{"name":"d","minScore":-1}`, ""},
		{Ascending, `{"name":"a","minScore":60},{"name":"b","minScore":70}`, ""},
		{Descending, `{"name":"a","toRank":1,"prize":899999999999999},{"name":"b","toRank":3,"prize":0.5}`, ""},
		{Descending, `{"name":"a","toRank":1,"prize":899999999999999},{"name":"b","toRank":3,"prize":0.5001}`, "bands: the prizes"},
		{Descending, `{"name":"a","toRank":1000000000,"prize":900000000000000}`, "bands: the prizes"},
		{Descending, `{"name":"a","minScore":60},{"name":"b","minScore":70}`, "bands[1].minScore: is out of order"},
		{Ascending, `{"name":"a","minScore":70},{"name":"b","minScore":60}`, "bands[1].minScore: is out of order"},
		{Descending, `{"name":"a","toRank":3},{"name":"b","minScore":1},{"name":"c","toRank":3}`, "bands[2].toRank: is out of order"},
		{Descending, `{"name":"a","topPercent":10},{"name":"b","topPercent":5}`, "bands[1].topPercent: is out of order"},
		{Descending, `{"name":"a","topPercent":100},{"name":"b","toRank":5}`, "bands[1].name"},
		{Descending, `{"name":"a","toRank":1},{"name":"a","toRank":2}`, "bands[1].name"},
		{Descending, `{"toRank":1}`, "bands[0].name"},
		{Descending, `{"name":"a"}`, "exactly one"},
		{Descending, `{"name":"a","toRank":1,"minScore":0}`, "exactly one"},
		{Descending, `{"name":"a","toRank":0}`, "bands[0].toRank"},
		{Descending, `{"name":"a","topPercent":0}`, "bands[0].topPercent"},
		{Descending, `{"name":"a","topPercent":100.0001}`, "bands[0].topPercent"},
		{Descending, `{"name":"a","toRank":1,"prize":-0.0001}`, "bands[0].prize"},
		{Descending, strings.Repeat(`{},`, maxBands) + "{}", "at most 100"},
	} {
		var p Prizes
		if err := json.Unmarshal([]byte(`{"bands":[`+c.bands+`]}`), &p); err != nil {
			t.Fatal(err)
		}
		err := p.CheckPrizes(c.order)
		if (err == nil) != (c.blame == "") || err != nil && !strings.Contains(err.Error(), c.blame) {
			t.Errorf("%s %s: got %v, want %q", c.order, c.bands, err, c.blame)
		}
	}
}
