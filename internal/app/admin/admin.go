// Package admin makes admins' changes. Each is one transaction under the
// log's lock, holding the change, its audit row and the entry that tells every
// instance, so concurrent admins lose nothing and no change goes unrecorded.
package admin

import (
	"context"
	"encoding/json"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Service makes changes on behalf of an actor, the subject of their token.
type Service struct {
	projector *projection.Projector
	db        store.Database
	now       func() time.Time
	forget    func(context.Context)
}

// New returns a Service. forget, if set, brings caches outside the database up
// to date after an erasure.
func New(projector *projection.Projector, db store.Database, now func() time.Time, forget func(context.Context)) *Service {
	return &Service{projector: projector, db: db, now: now, forget: forget}
}

// change is one transaction in the making.
type change struct {
	tx      store.Tables
	view    *projection.View
	now     time.Time
	entries []event.Event
	// details goes into the audit row.
	details json.RawMessage
}

func (c *change) log(e event.Event) {
	e.At = event.InstantOf(c.now)
	c.entries = append(c.entries, e)
}

// describe sets what the audit row says beyond its action and target.
func describe[T any](c *change, details T) (err error) {
	c.details, err = json.Marshal(details)
	return err
}

// Act names an admin's action for the audit trail.
type Act struct {
	Actor          event.MemberID
	Action, Target string
}

// Note returns the step that records an act in a transaction.
func (s *Service) Note(act Act, details json.RawMessage) func(context.Context, store.Tables) error {
	if details == nil {
		details = json.RawMessage("{}")
	}
	return func(ctx context.Context, tx store.Tables) error {
		return tx.Audit.Add(ctx, store.Action{At: s.now(), Actor: string(act.Actor), Action: act.Action, Target: act.Target, Details: details})
	}
}

// Record notes an act that has no transaction of its own to join.
func (s *Service) Record(ctx context.Context, act Act) error {
	return s.db.Locked(ctx, func(tx store.Tables) error { return s.Note(act, nil)(ctx, tx) })
}

// make runs a change. act is read afterwards, so work may complete it.
func (s *Service) make(ctx context.Context, act *Act, work func(context.Context, *change) error) error {
	_, err := s.projector.Commit(ctx, func(ctx context.Context, tx store.Tables, v *projection.View) ([]event.Event, error) {
		c := &change{tx: tx, view: v, now: s.now().UTC()}
		if err := work(ctx, c); err != nil {
			return nil, err
		}
		return append(c.entries, projection.Notice(c.now)), s.Note(*act, c.details)(ctx, tx)
	})
	return err
}
