package market

import (
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// Write encodes each market's events and live trades. Positions follow from those.
func (b *Book) Write(w *pack.Writer) {
	w.Count(b.Count(""))
	for m := range b.Markets("") {
		var events []event.Event
		for _, e := range append(slices.Clip(m.cards), m.settlement) {
			if e != nil {
				events = append(events, *e)
			}
		}
		w.Text(string(event.Pack(events)))
		w.Count(m.Trades)
		var previous event.Instant
		for _, f := range slices.Backward(slices.Collect(b.Trades(m, nil))) {
			w.Text(f.ID)
			w.Int(int64(f.At - previous))
			w.Text(string(f.tags))
			w.Int(int64(f.Cash))
			w.Bool(f.Sells)
			w.Int(int64(f.Quantity))
			f.Order.Write(w)
			w.Uint(uint64(f.Member))
			w.Pause()
			previous = f.At
		}
		w.Pause()
	}
}

// Read decodes what Write wrote into an empty Book.
func (b *Book) Read(r *pack.Reader) {
	for range r.Count() {
		batch := b.NewBatch(0)
		events, err := event.Unpack(nil, r.Text())
		if err != nil {
			r.Fail()
		}
		for i := range events {
			batch.Add(&events[i], 0)
		}
		trade := event.Event{Kind: event.Trade}
		for n := r.Count(); n > 0 && r.Err() == nil; n-- {
			trade.ID, trade.At, trade.Tags, trade.Amount = r.Text(), trade.At+event.Instant(r.Int()), event.Tags(r.Text()), event.Amount(r.Int())
			trade.Body = event.TradeTerms{Sells: r.Bool(), Quantity: event.Amount(r.Int()), Order: event.ReadChainOrder(r)}
			batch.Add(&trade, member.Number(r.Uint()))
		}
		if r.Err() != nil {
			return
		}
		batch.Commit()
	}
}
