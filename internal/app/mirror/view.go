package mirror

import (
	"context"

	"leaderboard/internal/domain/event"
)

// view is one attempt to answer a request from an edition.
type view struct {
	*edition
	reader  *Reader
	install Install
	now     event.Instant
	// lookups holds those that have been answered, and then those that are wanted.
	lookups  []Lookup
	answered int
	indexes  map[rowName]int
	// confirmed says that Redis has named this edition as the latest since the request came.
	confirmed bool
	// recent holds pages that this request has used, by their ids' remainders. A request
	// descends through the same ones many times, and the reader's cache takes a lock.
	recent [32]identifiedPage
}

type identifiedPage struct {
	id   pageID
	page page
}

// rowName has a row's id, or a page's.
type rowName struct {
	generation int64
	id         string
	page       pageID
}

// resolve runs read until it lacks nothing. Each time, all the rows and pages that it
// has asked for in vain are fetched together.
func (v *view) resolve(ctx context.Context, read func()) error {
	for read(); v.lacksAny(); read() {
		serial, err := v.reader.copy.Read(ctx, v.install, v.lookups[v.answered:])
		if err != nil {
			return err
		}
		if serial != v.serial {
			return ErrMoved
		}
		v.confirmed, v.answered = true, len(v.lookups)
	}
	return nil
}

func (v *view) lacksAny() bool { return v.answered < len(v.lookups) }

func (v *view) lookUp(name rowName, rowSet *RowSet) (value string, answered bool) {
	i, asked := v.indexes[name]
	if asked {
		return v.lookups[i].Value, i < v.answered
	}
	lookup := Lookup{RowSet: rowSet, ID: name.id}
	if name.page != 0 {
		lookup.ID, lookup.Immutable = name.page.String(), true
	}
	v.indexes[name], v.lookups = len(v.lookups), append(v.lookups, lookup)
	return "", false
}

// row is empty if there is none, and until it has been fetched.
func (v *view) row(rowSet *RowSet, id string) string {
	value, _ := v.lookUp(rowName{generation: rowSet.Generation, id: id}, rowSet)
	return value
}

// page implements pageSource.
func (v *view) page(o *order, id pageID) (page, bool) {
	recent := &v.recent[id%pageID(len(v.recent))]
	if recent.id == id {
		return recent.page, true
	}
	p, cached := v.reader.pages.get(id)
	if !cached {
		value, answered := v.lookUp(rowName{page: id}, &o.Pages)
		if !answered {
			return "", false
		}
		p = page(value)
		v.reader.pages.add(id, p)
	}
	*recent = identifiedPage{id, p}
	return p, true
}
