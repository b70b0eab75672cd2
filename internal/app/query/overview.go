package query

import (
	"context"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Overview is how an instance is doing. Two of them give the event rate.
type Overview struct {
	Now         time.Time      `json:"now"`
	Position    event.Position `json:"position"`
	Members     int            `json:"members"`
	LagSeconds  float64        `json:"lagSeconds"`
	RefreshedAt *time.Time     `json:"lastRefreshedAt"`
	// Backlog is how many published events Kafka has yet to take.
	Backlog  int64 `json:"outboxBacklog"`
	Rejected int   `json:"rejectedEvents"`
}

// Overview reads the projection and counts in the database.
func (s *Service) Overview(ctx context.Context) (o Overview, err error) {
	v, err := s.projector.View()
	if err != nil {
		return o, err
	}
	lag, _ := s.projector.Lag()
	v.Read(func() {
		o = Overview{Now: s.now().UTC(), Position: v.Position, Members: v.Members.Len(), LagSeconds: lag.Seconds()}
		if at := v.Shelf.RefreshedAt; !at.IsZero() {
			o.RefreshedAt = &at
		}
	})
	if _, o.Rejected, err = s.tables.Rejected.List(ctx, store.RejectionFilter{}, store.Page{}); err != nil {
		return o, err
	}
	taken, started, err := store.Relayed(ctx, s.tables.Cursors)
	if err != nil || !started {
		return o, err
	}
	last, err := s.tables.Outbox.Last(ctx)
	o.Backlog = max(0, last-taken)
	return o, err
}
