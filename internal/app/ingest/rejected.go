package ingest

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/erasure"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

func (s *Service) rejections(d Delivery, r *request, places []place, v *projection.View) (kept []store.Rejection) {
	policy := erasure.Policy{Erased: func(id event.MemberID) bool { return v.Erased.Get(v.Members.Find(id)) }}
	var parts [][]byte
	split := -1
	for _, refusal := range r.result.Rejected {
		at, c := places[refusal.Index], &r.batch[refusal.Index]
		m := d.Messages[at.message]
		if at.index >= 0 {
			if split != at.message {
				split, parts = at.message, event.Split(m.Payload)
			}
			m.Origin, m.Payload = m.Origin+"#"+strconv.Itoa(at.index), parts[at.index]
		}
		kept = append(kept, store.Rejection{
			Source: d.Source, Origin: m.Origin, EventID: refusal.ID, Code: refusal.Code, Message: printable(refusal.Message),
			Payload: policy.Blank(string(m.Payload)), ReceivedAt: m.receivedAt(s.now()), Member: event.MemberID(printable(string(c.User))),
		})
	}
	return kept
}

// printable makes text from a refused event fit for any database.
func printable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), 1024)], "\x00", "\uFFFD"), "\uFFFD")
}

// Retried says what came of offering rejections again.
type Retried struct {
	Retried       int `json:"retried"`
	Accepted      int `json:"accepted"`
	Duplicates    int `json:"duplicates"`
	StillRejected int `json:"stillRejected"`
}

// Retry offers the matching rejections again, oldest first within each thousand.
// Those that now pass leave the list; the others get their new reason. note
// runs in each transaction.
func (s *Service) Retry(ctx context.Context, filter store.RejectionFilter, note func(context.Context, store.Tables, Retried) error) (total Retried, err error) {
	for {
		held, _, err := s.tables.Rejected.List(ctx, filter, store.Page{Limit: 1000})
		if err != nil || len(held) == 0 {
			return total, err
		}
		slices.Reverse(held)
		filter.Below = held[0].ID
		r := &request{}
		for _, rejection := range held {
			r.batch = append(r.batch, s.again(rejection))
		}
		var part Retried
		err = s.commitAlone(ctx, "retry", r, func(ctx context.Context, tx store.Tables, _ *projection.View) error {
			part = Retried{len(held), r.result.Accepted, r.result.Duplicates, len(r.result.Rejected)}
			if err := settle(ctx, tx.Rejected, held, r.result.Rejected); err != nil {
				return err
			}
			return note(ctx, tx, part)
		})
		if err != nil {
			return total, err
		}
		total = Retried{total.Retried + part.Retried, total.Accepted + part.Accepted, total.Duplicates + part.Duplicates, total.StillRejected + part.StillRejected}
	}
}

// again decodes a rejection as its source did. An event with no time of its own
// keeps the time at which it first arrived.
func (s *Service) again(rejection store.Rejection) event.Candidate {
	r, _ := s.decode([]Message{{Payload: []byte(rejection.Payload), At: rejection.ReceivedAt, Own: rejection.Source != KafkaSource}})
	if len(r.batch) != 1 || rejection.Code == UndecodableCode {
		return event.Candidate{Refusal: fault.New(fault.Malformed, rejection.Code, rejection.Message)}
	}
	return r.batch[0]
}

const (
	// KafkaSource names the one pulled source whose events come from outside.
	KafkaSource = "kafka"
	// UndecodableCode marks a payload that its source could not make an event of.
	UndecodableCode = "undecodable"
)

func settle(ctx context.Context, rejected store.Rejected, held []store.Rejection, refusals []Refusal) error {
	var passed []int64
	for i, rejection := range held {
		if len(refusals) == 0 || refusals[0].Index != i {
			passed = append(passed, rejection.ID)
			continue
		}
		if refusal := refusals[0]; refusal.Code != rejection.Code {
			if err := rejected.Explain(ctx, rejection.ID, refusal.Code, printable(refusal.Message)); err != nil {
				return err
			}
		}
		refusals = refusals[1:]
	}
	return rejected.Delete(ctx, passed)
}
