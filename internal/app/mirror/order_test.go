package mirror

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// pageMap holds pages in memory, and counts those that are added and the calls of load.
type pageMap struct {
	pages        map[pageID]page
	added, loads int
}

func (m *pageMap) page(_ *order, id pageID) (page, bool) { return m.pages[id], true }

func (m *pageMap) add(_ context.Context, id pageID, p page) error {
	m.pages[id] = p
	m.added++
	return nil
}

func (m *pageMap) load(_ context.Context, ids []pageID) (pages []page, err error) {
	m.loads++
	for _, id := range ids {
		pages = append(pages, m.pages[id])
	}
	return pages, nil
}

func (m *pageMap) apply(t *testing.T, o *order, changes []item) {
	w := orderWriter{store: m, root: o.Root}
	if err := w.apply(t.Context(), changes); err != nil {
		t.Fatal(err)
	}
	for _, id := range w.replaced {
		delete(m.pages, id)
	}
	o.Root = w.root
}

func (m *pageMap) reachable(id pageID) int {
	if id == 0 {
		return 0
	}
	count, p := 1, m.pages[id]
	for i := 0; p.isInner() && i < p.len(); i++ {
		count += m.reachable(p.child(i))
	}
	return count
}

func TestAnOrderMatchesASortedListAsItGrowsAndShrinks(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	anyKey := func() string { return fmt.Sprintf("%05d%s", dice.IntN(6000), strings.Repeat("k", 200)) }
	store, o, want := &pageMap{pages: map[pageID]page{}}, &order{}, map[string]string{}
	for round := range 60 {
		var changes []item
		leaving := []int{1, 1, 30, 95, 100}[dice.IntN(5)]
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if dice.IntN(100) < leaving {
				changes = append(changes, item{key: key})
				delete(want, key)
			}
		}
		given := map[string]bool{}
		for range []int{0, 1, 40, 2500}[dice.IntN(4)] {
			if key := anyKey(); !given[key] {
				given[key], want[key] = true, strings.Repeat(fmt.Sprint(round%10), []int{0, 30, 30, 30, 30, 5000}[dice.IntN(6)])
				changes = append(changes, item{key, want[key], 1})
			}
		}
		store.apply(t, o, changes)

		keys := slices.Sorted(maps.Keys(want))
		for probe := range 30 {
			key := anyKey()
			if place, _ := slices.BinarySearch(keys, key); o.count(store, key) != place {
				t.Fatalf("round %d: %d keys before %.5s, want %d", round, o.count(store, key), key, place)
			}
			from, to := 0, len(keys)+1
			if probe > 0 {
				from = dice.IntN(len(keys) + 1)
				to = from + dice.IntN(50)
			}
			var got []string
			o.each(store, o.Root, from, to, func(key, value string) {
				if value == want[key] {
					got = append(got, key)
				}
			})
			if !slices.Equal(got, keys[from:min(to, len(keys))]) {
				t.Fatalf("round %d: places %d to %d differ", round, from, to)
			}
		}
		if store.reachable(o.Root) != len(store.pages) {
			t.Fatalf("round %d: %d pages are kept, and %d used", round, len(store.pages), store.reachable(o.Root))
		}
	}
}

func TestAChangeWritesOnlyThePagesAboveItAndThinPagesJoin(t *testing.T) {
	store, o := &pageMap{pages: map[pageID]page{}}, &order{}
	var all, most []item
	for i := range 50_000 {
		all = append(all, item{fmt.Sprintf("%08d", i), strings.Repeat("v", 60), 1})
		if i%25 != 0 {
			most = append(most, item{key: all[i].key})
		}
	}
	store.apply(t, o, all)
	pages := store.added
	store.apply(t, o, []item{{"00025000", "new", 1}})
	if store.added != pages+3 {
		t.Errorf("one change wrote %d of %d pages, want one on each of 3 levels", store.added-pages, pages)
	}
	store.loads = 0
	store.apply(t, o, most)
	if store.loads > 3 {
		t.Errorf("changing every page took %d loads, want one for each of 3 levels", store.loads)
	}
	if len(store.pages) > pages/5 {
		t.Errorf("a twenty-fifth of the keys takes %d of %d pages", len(store.pages), pages)
	}
}

func TestAKeyTakesAsManyPlacesAsItsCount(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	store, o, counts := &pageMap{pages: map[pageID]page{}}, &order{}, make([]int, 5000)
	keyOf := func(n int) string { return fmt.Sprintf("%040d", n) }
	for round := range 10 {
		var changes []item
		for _, n := range dice.Perm(len(counts))[:dice.IntN(len(counts))] {
			counts[n] = dice.IntN(3) * dice.IntN(1000)
			changes = append(changes, item{key: keyOf(n), count: counts[n]})
		}
		store.apply(t, o, changes)
		places := 0
		for n, count := range counts {
			if got := o.count(store, keyOf(n)); got != places {
				t.Fatalf("round %d: %d places before key %d, want %d", round, got, n, places)
			}
			places += count
		}
	}
}
