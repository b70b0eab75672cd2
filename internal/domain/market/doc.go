// Package market keeps markets, their trades and each member's positions, and works out
// the profit that sales and settlements realize.
//
// Boards know nothing of it. A trade's entry is its own score in trade.volume. Profit
// depends on a position's other trades, so it is decided at admission and logged beside
// them, as event.Realized entries that also take back whatever a late or retracted trade
// has changed. The log therefore holds every score, and the scores up to any position
// are those of the trades up to there.
//
// A Batch holds some events' changes to a Book. Admission asks it for the profits and drops
// it; applying the log commits it. The profit to take back is worked out from the Book,
// not read from the log, so the arithmetic in position.go must not change.
package market
