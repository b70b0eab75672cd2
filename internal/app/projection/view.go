// Package projection keeps the log's current meaning in memory.
//
// A Projector follows the log into a View. Every write on this instance goes
// through the Projector too, which applies it before returning, so the next
// read shows it. A View that cannot be trusted is dropped whole and replaced
// whole; there is no state in between to serve.
package projection

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// View is the community, its live rankings and the small tables, at one position.
// Its fields may be read only inside Read, Hold or a commit.
type View struct {
	*community.State
	Shelf *Shelf
	// Past caches the rankings of ended periods.
	Past *PastCache
	// Epoch tells this view from those before and after it.
	Epoch int64

	tables store.Tables
	mark   store.Mark
	live   map[board.Slug][]community.Live
	// replayedFor is the latest request for a rebuild that this view satisfies.
	replayedFor event.Position
	// erased is the position of the latest erasure that this view has applied.
	erased   event.Position
	position atomic.Int64

	// Whoever changes the view takes still and then guard. A long reader takes
	// only still: it delays writes, but no short reader queues behind it.
	still sync.Mutex
	guard sync.RWMutex

	// followers gather what happens while a ranking is being built.
	followers map[*community.Journal]struct{}
	building  singleflight.Group
	// restyled is nil until TakeRestyled is first called.
	restyled *Restyled
}

func newView(tables store.Tables, state *community.State, mark store.Mark) *View {
	return &View{
		State: state, Shelf: &Shelf{}, Past: newPastCache(), Epoch: rand.Int64(), tables: tables, mark: mark,
		live: map[board.Slug][]community.Live{}, followers: map[*community.Journal]struct{}{},
	}
}

// Read runs a short reading of one consistent state.
func (v *View) Read(read func()) {
	v.guard.RLock()
	defer v.guard.RUnlock()
	read()
}

// Hold runs a long reading of one consistent state.
func (v *View) Hold(read func()) {
	v.still.Lock()
	defer v.still.Unlock()
	read()
}

func (v *View) change(change func()) {
	v.still.Lock()
	defer v.still.Unlock()
	v.guard.Lock()
	defer v.guard.Unlock()
	change()
}

func (v *View) currentMark() store.Mark {
	v.guard.RLock()
	defer v.guard.RUnlock()
	return v.mark
}

// CurrentBoards returns every board. It takes the lock itself.
func (v *View) CurrentBoards() []*board.Board {
	v.guard.RLock()
	defer v.guard.RUnlock()
	return v.Boards()
}

// CurrentBoard returns one board, or the fault for its absence. It takes the lock itself.
func (v *View) CurrentBoard(slug board.Slug) (*board.Board, error) {
	v.guard.RLock()
	defer v.guard.RUnlock()
	return v.Named(slug)
}

// CurrentShelf returns the shelf. It takes the lock itself.
func (v *View) CurrentShelf() *Shelf {
	v.guard.RLock()
	defer v.guard.RUnlock()
	return v.Shelf
}

// LiveAt returns the board's ranking that is open at a time, or nil.
func (v *View) LiveAt(b *board.Board, now event.Instant) *ranking.LeaderboardRanking {
	for _, l := range v.live[b.Slug] {
		if l.Period.Current(now) {
			return l.LeaderboardRanking
		}
	}
	return nil
}

// Live returns a period's ranking if it is being kept up to date, or nil.
func (v *View) Live(b *board.Board, p board.Period) *ranking.LeaderboardRanking {
	for _, l := range v.live[b.Slug] {
		if l.Period == p && l.Board.Version == b.Version {
			return l.LeaderboardRanking
		}
	}
	return nil
}

// AllLive returns every live ranking, in board order.
func (v *View) AllLive() (all []community.Live) {
	for _, b := range v.Boards() {
		all = append(all, v.live[b.Slug]...)
	}
	return all
}

func (v *View) dropLive(drop func(community.Live) bool) {
	for slug, live := range v.live {
		if v.live[slug] = slices.DeleteFunc(live, drop); len(v.live[slug]) == 0 {
			delete(v.live, slug)
		}
	}
}

func (v *View) superseded(l community.Live) bool {
	b := v.Board(l.Board.Slug)
	return b == nil || b.Version != l.Board.Version
}
