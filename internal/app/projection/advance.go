package projection

import (
	"context"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// parallelFrom is the batch size from which rankings are updated side by side.
const parallelFrom = 128

// step is the next stretch of the log, with whatever it needs from the database.
type step struct {
	events []event.Event
	end    store.Mark
	// cuts holds where in events each chunk but the last ends.
	cuts []int
	// shelf is nil unless the events changed it.
	shelf *Shelf
}

func (v *View) newStep(ctx context.Context, tables store.Tables, events []event.Event, end store.Mark) (s step, err error) {
	s = step{events: events, end: end}
	for i := range events {
		if events[i].Kind == event.TablesChanged {
			s.shelf, err = LoadShelf(ctx, tables, v.Shelf)
			break
		}
	}
	return s, err
}

// advance applies a step at once. After an error the view is unusable.
func (v *View) advance(s step) (err error) {
	v.change(func() {
		if s.shelf != nil {
			v.Shelf = s.shelf
		}
		// Another instance may have copied the boards between two chunks, so
		// what is tracked for such a copy must not net out across them.
		from := 0
		for i := 0; v.restyled != nil && i < len(s.cuts) && err == nil; i++ {
			err, from = v.update(s.events[from:s.cuts[i]], v.mark), s.cuts[i]
		}
		if err == nil {
			err = v.update(s.events[from:], s.end)
		}
	})
	return err
}

func (v *View) update(events []event.Event, end store.Mark) error {
	journal, err := v.take(events, end)
	if err != nil {
		return err
	}
	var updating supervise.Group
	for _, live := range v.live {
		for _, l := range live {
			if len(events) < parallelFrom {
				l.Apply(&journal.Change)
			} else {
				updating.Run(func() { l.Apply(&journal.Change) })
			}
		}
	}
	if err := updating.Wait(); err != nil {
		return err
	}
	v.Past.relocate(journal.Relocated)
	v.restyled.note(journal)
	for follower := range v.followers {
		follower.Extend(journal)
	}
	return nil
}

// take applies entries to the state, and returns what they mean for rankings.
func (v *View) take(events []event.Event, end store.Mark) (*community.Journal, error) {
	journal := community.NewJournal()
	for i := range events {
		if i%member.Batch == 0 {
			v.Expect(events[i:min(len(events), i+member.Batch)])
		}
		if err := v.Apply(&events[i], journal); err != nil {
			return nil, err
		}
		switch events[i].Kind {
		case event.BoardDefined, event.BoardDeleted:
			v.dropLive(v.superseded)
		case event.Erased:
			v.erased = v.Position
		default:
		}
	}
	v.mark = end
	v.position.Store(int64(end.Position))
	return journal, nil
}

func (v *View) applyChunks(ctx context.Context, tables store.Tables, chunks []store.Chunk) (err error) {
	if len(chunks) == 0 {
		return nil
	}
	var events []event.Event
	var starts []int
	for _, chunk := range chunks {
		starts = append(starts, len(events))
		if events, err = event.Unpack(events, chunk.Data); err != nil {
			return cannotApply(err)
		}
	}
	next, err := v.newStep(ctx, tables, events, chunks[len(chunks)-1].End)
	if err != nil {
		return err
	}
	next.cuts = starts[1:]
	return cannotApply(v.advance(next))
}
