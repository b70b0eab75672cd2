package ranking

import (
	"cmp"
	"slices"
	"sort"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/virtual"
)

// Display maps a table's places to the positions of the list as shown, where
// virtual accounts come in and members hidden since it was finalized drop out. No
// list has both. It never changes a rank.
type Display struct {
	members  int
	accounts []VirtualEntry
	// omitted holds places, ascending.
	omitted []int
}

// VirtualEntry is a virtual account and the number of real members ahead of it.
type VirtualEntry struct {
	Account *virtual.VirtualAccount
	Ahead   int
}

// WithVirtual merges accounts in by score, each after the members of that score.
// noWorse counts the members with a given score or a better one.
func WithVirtual(members int, o index.Ordering, accounts []*virtual.VirtualAccount, noWorse func(event.Amount) int) Display {
	d := Display{members: members, accounts: make([]VirtualEntry, len(accounts))}
	for i, account := range accounts {
		d.accounts[i] = VirtualEntry{account, noWorse(account.CurrentScore)}
	}
	slices.SortStableFunc(d.accounts, func(a, b VirtualEntry) int {
		return cmp.Compare(o.Sortable(a.Account.CurrentScore), o.Sortable(b.Account.CurrentScore))
	})
	return d
}

// Without leaves out some places, which ascend.
func Without(members int, places []int) Display { return Display{members: members, omitted: places} }

// Len is the length of the whole list.
func (d Display) Len() int { return d.members + len(d.accounts) - len(d.omitted) }

// Position returns where a place is shown, from 1, or 0 if it is left out.
func (d Display) Position(place int) int {
	gone, omitted := slices.BinarySearch(d.omitted, place)
	if omitted {
		return 0
	}
	ahead, _ := slices.BinarySearchFunc(d.accounts, place+1, func(g VirtualEntry, limit int) int { return cmp.Compare(g.Ahead, limit) })
	return place + 1 + ahead - gone
}

// Window is a range of the list, counted from 0; To is exclusive.
type Window struct{ From, To int }

// Around returns the window of radius entries on each side of a position. At
// either end it shifts, and so stays full.
func (d Display) Around(position, radius int) Window {
	from := max(0, min(position-1-radius, d.Len()-2*radius-1))
	return Window{from, from + 2*radius + 1}
}

// Places returns the range of the table that a window shows.
func (d Display) Places(w Window) (from, to int) {
	return d.placeAt(min(w.From, d.Len())), d.placeAt(min(w.To, d.Len()))
}

// placeAt returns the place of the first member shown after that many entries.
func (d Display) placeAt(shown int) int {
	place := shown
	for i, entry := range d.accounts {
		if entry.Ahead+i < shown {
			place--
		}
	}
	return place + sort.Search(len(d.omitted), func(i int) bool { return d.omitted[i]-i > place })
}

// EachVirtual calls visit with the accounts in a window and their positions.
func (d Display) EachVirtual(w Window, visit func(account *virtual.VirtualAccount, position int)) {
	for i, entry := range d.accounts {
		if at := entry.Ahead + i; at >= w.From && at < w.To {
			visit(entry.Account, at+1)
		}
	}
}
