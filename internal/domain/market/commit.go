package market

// Commit writes the Batch into its Book, and ends it.
func (b *Batch) Commit() {
	book := b.book
	if book.isEmpty() {
		book.allocate()
	}
	lastNumber := uint32(book.markets.Len())
	for _, market := range b.markets {
		if market.number == 0 {
			lastNumber++
			market.number = lastNumber
		}
	}
	for _, p := range b.changed {
		book.storePosition(p)
		book.storeTrades(p)
	}
	for _, pending := range b.markets {
		market := pending.Market
		market.positions = append(market.positions, pending.opened...)
		book.findLastTrades(&market)
		replaced, _ := book.markets.Set(&market)
		book.count(replaced, -1)
		book.count(&market, 1)
	}
}

func (b *Book) storePosition(p *pendingPosition) {
	p.history = p.history.rework(p.added, p.removed, func(*Fill, profit, profit) {})
	hasTrades := p.trades > 0
	if hasTrades && !p.hadTrades && !b.hasTraded(p.member, p.market.Name) {
		p.market.Traders++
	}
	b.positions.Set(p.position)
	if !hasTrades && p.hadTrades && !b.hasTraded(p.member, p.market.Name) {
		p.market.Traders--
	}
}

// storeTrades leaves an outcome's last trade nil if it cannot tell which that is.
// findLastTrades then looks it up.
func (b *Book) storeTrades(p *pendingPosition) {
	o := p.outcome()
	for _, f := range p.added {
		if f.settles {
			continue
		}
		b.trades.Set(tradeKey{p.market.number, f.At, f})
		if o.last != nil && compareFills(f, o.last) > 0 {
			o.last = f
		}
	}
	for _, f := range p.removed {
		if f.settles {
			continue
		}
		b.trades.Delete(tradeKey{p.market.number, f.At, f})
		if o.last != nil && o.last.ID == f.ID {
			o.last = nil
		}
	}
}

// findLastTrades gives a last trade to each traded outcome that lacks one.
func (b *Book) findLastTrades(m *Market) {
	lacking := 0
	for _, o := range m.outcomes {
		if o.trades > 0 && o.last == nil {
			lacking++
		}
	}
	if lacking == 0 {
		return
	}
	for f := range b.Trades(m, nil) {
		if o := m.find(f.Outcome); o.last == nil {
			o.last = f
			lacking--
		}
		if lacking == 0 {
			return
		}
	}
}
