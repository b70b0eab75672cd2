package mirror

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"
	"time"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/index"
)

// manifest says what the copy holds.
type manifest struct {
	// serial is a random number for each publication, or 0 if there is none.
	serial int64
	// Mark is the last entry of the log that the copy reflects.
	Mark store.Mark
	// Catalog is a catalog in JSON.
	Catalog  []byte
	Profiles RowSet
	Boards   map[board.Slug]*published
}

// published is one board's current period.
type published struct {
	Heading  query.Heading
	Version  event.Position
	Ordering index.Ordering
	Baseline ranking.Baseline
	// Omitted holds the places that the public list leaves out, and OmittedUnder those of each key.
	Omitted      []int
	OmittedUnder map[string][]int
	League       *board.League
	// Rows holds each entrant's figures and their key in Entries, by id.
	Rows RowSet
	// Entries has a key for each ranked entrant, with all that a list shows of them, so
	// neighbours take one or two pages however many there are in all.
	Entries order
	// These have a name only where the board needs them. Marks has each distinct result
	// under dense ties, Placements a row for each member on a board with keys or groups,
	// and Groups the names of the groups.
	Marks              order
	Placements, Groups RowSet
	DayStarts          []*dayStart
}

func (b *published) lifetime() time.Duration { return Lifetime(b.Heading.Period.Period) }

// orders includes those that are unused, and have no name.
func (m *manifest) orders() (all []order) {
	for _, b := range m.Boards {
		all = append(all, b.Entries, b.Marks)
		for _, d := range b.DayStarts {
			all = append(all, d.Ranks)
		}
	}
	return all
}

func (m *manifest) rowSets() (all []RowSet) {
	all = append(all, m.Profiles)
	for _, b := range m.Boards {
		all = append(all, b.Rows, b.Placements, b.Groups)
		for _, d := range b.DayStarts {
			all = append(all, d.Rows)
		}
	}
	for _, o := range m.orders() {
		all = append(all, o.Pages)
	}
	return slices.DeleteFunc(all, func(rowSet RowSet) bool { return rowSet.Name == "" })
}

// format starts an encoded manifest. Its number goes up when the layout of the copy changes.
const format = "copy 2\n"

func (m *manifest) encode() ([]byte, error) {
	out := bytes.NewBufferString(format)
	err := gob.NewEncoder(out).Encode(m)
	return out.Bytes(), err
}

// fetch returns the manifest, which is known if that is still the one. With none
// in Redis, or one in another release's format, it holds no row sets.
func fetch(ctx context.Context, copy Store, install Install, known *manifest) (*manifest, error) {
	serial, encoded, err := copy.Manifest(ctx, install, known.serial)
	if err != nil || serial == known.serial {
		return known, err
	}
	m := &manifest{}
	encoded, readable := bytes.CutPrefix(encoded, []byte(format))
	if !readable || gob.NewDecoder(bytes.NewReader(encoded)).Decode(m) != nil {
		m = &manifest{}
	}
	for _, b := range m.Boards {
		slices.Sort(b.Omitted) // a list in another order would show those it is to leave out
	}
	m.serial = serial
	return m, nil
}
