package score

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking/index"
)

// bestFormula prefers the better amount, and then the first event to reach it.
// Of events that are equal in both, it prefers one that has metadata.
var bestFormula = Formula{Name: board.Best, HasWinner: true, New: func(b *board.Board, p board.Period) Scorer {
	o := index.Ordering{Order: b.Order}
	return &pick{start: p.Start, lacking: lacking{}, timed: b.Ties == board.Earliest, loses: NotBest, wins: func(x, y Event) bool {
		return cmp.Or(cmp.Compare(o.Sortable(x.Amount), o.Sortable(y.Amount)), cmp.Compare(x.At, y.At), cmp.Compare(winnerID(y.ID), winnerID(x.ID))) < 0
	}}
}}

var latestFormula = Formula{Name: board.Latest, HasWinner: true, New: func(b *board.Board, p board.Period) Scorer {
	isLater := func(x, y Event) bool { return cmp.Or(cmp.Compare(x.At, y.At), cmp.Compare(x.ID, y.ID)) > 0 }
	return withTimes(b, p, &pick{start: p.Start, lacking: lacking{}, wins: isLater, loses: NotLatest, keepsIDs: true}, ordersByID, lastNewAmount)
}}

// metadataMark ends the ID of an Event that has metadata. No event's id holds it, and it
// sorts before any byte that one does, so the order of IDs stays. As a part of the ID, it
// goes wherever a score is kept, and costs the other scores nothing.
const metadataMark = "\x00"

func idOf(e *event.Event) string {
	if e.Kind == event.Score && e.Data != "" {
		return e.ID + metadataMark
	}
	return e.ScoreID()
}

// winnerID returns the id of the event behind an ID, if it has metadata.
func winnerID(id string) string {
	if eventID, marked := strings.CutSuffix(id, metadataMark); marked {
		return eventID
	}
	return ""
}

func lastNewAmount(_ *pick, _ member.Number, events []timedEvent) int {
	i := len(events) - 1
	for i > 0 && events[i].amount == events[i-1].amount {
		i--
	}
	return i
}

// pick scores each member by one of their events.
type pick struct {
	individual
	start           event.Instant
	wins            func(a, b Event) bool
	timed, keepsIDs bool
	// loses is the reason given for the other events.
	loses Reason

	// kept packs each member's winner and the next best, in order. forgotten counts their
	// other events, none of which wins against any that is kept.
	kept      member.Texts
	forgotten member.Column[int32]
	lacking   lacking
	// unpacked and packed are reused by each change.
	unpacked []Event
	packed   pack.Writer
}

// essentials returns what is kept of an event.
func (p *pick) essentials(e Event) Event {
	if !p.keepsIDs && winnerID(e.ID) == "" {
		e.ID = ""
	}
	return Event{At: e.At, Amount: e.Amount, ID: e.ID}
}

func readKept(r *pack.Reader) Event {
	return Event{Amount: event.Amount(r.Int()), At: event.Instant(r.Int()), ID: r.Text()}
}

func (p *pick) appendKept(events []Event, m member.Number) []Event {
	for r := pack.NewReader(p.kept.Get(m)); r.More(); {
		events = append(events, readKept(r))
	}
	return events
}

// store keeps some of a member's best events, and adds to the count of the forgotten.
func (p *pick) store(m member.Number, best []Event, keep int) {
	p.packed.Bytes = p.packed.Bytes[:0]
	for _, e := range best[:min(keep, len(best))] {
		p.packed.Int(int64(e.Amount))
		p.packed.Int(int64(e.At))
		p.packed.Text(e.ID)
	}
	p.kept.Set(m, string(p.packed.Bytes))
	if len(best) > keep {
		p.forget(m, int32(len(best)-keep))
	}
}

func (p *pick) forget(m member.Number, count int32) { p.forgotten.Set(m, p.forgotten.Get(m)+count) }

func (p *pick) Add(e Event) {
	m, added := e.Member, p.essentials(e)
	kept := p.appendKept(p.unpacked[:0], m)
	place := slices.IndexFunc(kept, func(other Event) bool { return !p.wins(other, added) })
	room := max(len(kept), 1+spareScores)
	switch {
	case e.Piece == forgottenPiece:
		p.forget(m, e.Count)
	case e.Count < 0 && place >= 0:
		kept = slices.Delete(kept, place, place+1)
		p.store(m, kept, room)
	case place >= 0:
		kept = slices.Insert(kept, place, added)
		p.store(m, kept, room)
	case len(kept) < room && p.forgotten.Get(m) == 0:
		kept = append(kept, added)
		p.store(m, kept, room)
	default:
		p.forget(m, e.Count)
	}
	p.lacking.set(m, len(kept) == 0 && p.forgotten.Get(m) > 0)
	clear(kept) // or its ids would hold on to the memory that they came from
	p.unpacked = kept
}

func (p *pick) Lacking() iter.Seq[member.Number] { return maps.Keys(p.lacking) }

func (p *pick) Refill(m member.Number, scores []Event) {
	if !p.lacking.has(m) {
		return
	}
	best := make([]Event, len(scores))
	for i, e := range scores {
		best[i] = p.essentials(e)
	}
	sortBy(best, p.wins)
	p.forgotten.Set(m, 0)
	p.store(m, best, 1+spareAfterRefill)
	p.lacking.set(m, false)
}

func (p *pick) Figures(m member.Number) Figures {
	kept := p.kept.Get(m)
	if kept == "" {
		return Figures{}
	}
	winner := readKept(pack.NewReader(kept))
	if !p.timed {
		winner.At = 0
	}
	return Figures{Score: winner.Amount, At: winner.At, Winner: winnerID(winner.ID), Qualified: true}
}

func (p *pick) Members() iter.Seq[member.Number] { return p.kept.Members() }

func (p *pick) Summary(yield func(Event)) {
	var kept []Event
	for m := range p.Members() {
		kept = p.appendKept(kept[:0], m)
		for _, e := range kept {
			e.Member, e.Count, e.Piece = m, 1, keptPiece
			yield(e)
		}
		if count := p.forgotten.Get(m); count > 0 {
			yield(Event{Member: m, Count: count, Piece: forgottenPiece, At: p.start})
		}
	}
}

func (p *pick) Snapshot() Scorer {
	return &pick{start: p.start, timed: p.timed, kept: p.kept.Snapshot(), forgotten: p.forgotten.Snapshot()}
}
