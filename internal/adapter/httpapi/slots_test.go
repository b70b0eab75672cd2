package httpapi

import (
	"fmt"
	"testing"
)

func TestForgedNamesWinNoStreamsFromAnotherAddress(t *testing.T) {
	slots := newStreamSlots(6)
	var all []*slot
	count := func(clientOf func(i int) client) (taken int) {
		for i := range 10 {
			if held := slots.take(clientOf(i)); held != nil {
				all = append(all, held)
				taken++
			}
		}
		return taken
	}
	forger := func(i int) client { return client{address: "10.0.0.1", forwarded: fmt.Sprint(len(all), "-", i)} }
	honest := func(int) client { return client{address: "10.0.0.2"} }
	if got := fmt.Sprint(count(forger), count(honest), count(forger)); got != "6 3 0" {
		t.Errorf("the forger, another address and the forger again took %s, want 6 3 0", got)
	}

	for _, held := range all {
		slots.release(held)
	}
	if len(slots.byAddress)+len(slots.byClient) != 0 {
		t.Errorf("clients with no stream are remembered: %v %v", slots.byAddress, slots.byClient)
	}
	if got := count(honest); got != 6 {
		t.Errorf("%d slots are free once all are released, want 6", got)
	}
}
