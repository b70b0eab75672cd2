// Package projection keeps the log's current meaning in memory.
//
// A Projector follows the log into a private state: the community, the ranking of
// each open period, and a cache of the small tables. Every write on this instance
// goes through the Projector, and the next read after its return
// shows it. A state that cannot be trusted is dropped whole and read again.
//
// Other packages see the state only as a read-only Snapshot, in one of three ways:
//
//   - Read lends one for microseconds, without copying.
//   - Snapshot returns one to keep. It shares memory with the state, which copies
//     each page when it next changes it, so taking one is cheap and holding one
//     delays nobody. Exports, checkpoints, refreshes and builds use these.
//   - Commit lends one to the function that decides what to append.
//
// # Lock order
//
// Take them in this order, and never wait for the database while holding the last:
//
//  1. Projector.writeTurn, held by the one goroutine that appends to the log or
//     applies it. The community changes only for its holder, who may therefore
//     read it without stateMu.
//  2. The database's lock, for the length of a transaction.
//  3. state.stateMu: shared by Read; exclusive to apply entries, to take a
//     snapshot, or to add or drop a ranking.
//
// The rankings' share of a large write may outlast the write turn, and keeps stateMu
// until it is done: see apply.go. A ranking that needs scores from the log after a
// retraction is set aside while they are read, without stateMu, and no update starts
// meanwhile: see refill.go.
//
// A function given to Read or Commit must not call the Projector.
package projection
