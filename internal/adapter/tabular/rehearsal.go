package tabular

import (
	"context"
	"time"

	"leaderboard/internal/domain/event"
)

const sampleSize = 3

// Rehearsal is a Sender that stores nothing. It checks each event by the
// service's own rules, except those that depend on other events.
type Rehearsal struct {
	Now time.Time
	// Sample holds the first few events that passed.
	Sample []string
}

// Send counts an event that passes as accepted.
func (r *Rehearsal) Send(_ context.Context, events []byte) (Receipt, error) {
	var receipt Receipt
	for i, raw := range event.Split(events) {
		if _, err := event.Decode(raw, r.Now); err != nil {
			receipt.Rejected = append(receipt.Rejected, Rejection{Index: i, Message: err.Error()})
			continue
		}
		if receipt.Accepted++; len(r.Sample) < sampleSize {
			r.Sample = append(r.Sample, string(raw))
		}
	}
	return receipt, nil
}
