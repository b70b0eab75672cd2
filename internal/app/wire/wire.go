// Package wire holds the JSON shapes that replies share with published events
// and the audit trail.
package wire

import (
	"strconv"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

// OrNull returns nil, which is written as null, for a zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Time is written in UTC with three decimals, or as null when it is zero.
type Time time.Time

// Append writes t's JSON.
func (t Time) Append(out []byte) []byte {
	at := time.Time(t)
	if at.IsZero() {
		return append(out, "null"...)
	}
	// The time package is much faster with RFC3339 than with a layout that has decimals.
	out, ms := at.UTC().AppendFormat(append(out, '"'), time.RFC3339), at.Nanosecond()/1e6
	return append(out[:len(out)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z', '"')
}

// MarshalJSON is Append.
func (t Time) MarshalJSON() ([]byte, error) { return t.Append(nil), nil }

// Period includes its EndAt. An all-time period has none, and a StartAt only if it
// follows finalized periods.
type Period struct {
	Key      string       `json:"key"`
	StartAt  Time         `json:"startAt"`
	EndAt    Time         `json:"endAt"`
	Status   board.Status `json:"status"`
	Revision int          `json:"revision"`
	Outdated bool         `json:"outdated"`
}

// NewPeriod converts a period.
func NewPeriod(p ranking.PeriodState) Period {
	shown := Period{Key: p.Key, Status: p.Status, Revision: p.Revision, Outdated: p.Outdated}
	if p.Start != board.Always {
		shown.StartAt = Time(p.Start.Time())
	}
	if p.End != board.Forever {
		shown.EndAt = Time((p.End - 1).Time())
	}
	return shown
}

// Append writes what json.Marshal would, for the routes that are read most.
func (p Period) Append(out []byte) []byte {
	out = append(append(out, `{"key":"`...), p.Key...)
	out = p.StartAt.Append(append(out, `","startAt":`...))
	out = p.EndAt.Append(append(out, `,"endAt":`...))
	out = append(append(out, `,"status":"`...), p.Status...)
	out = strconv.AppendInt(append(out, `","revision":`...), int64(p.Revision), 10)
	out = strconv.AppendBool(append(out, `,"outdated":`...), p.Outdated)
	return append(out, '}')
}

// Retried is what came of retrying rejected events.
type Retried struct {
	Retried       int `json:"retried"`
	Accepted      int `json:"accepted"`
	Duplicates    int `json:"duplicates"`
	StillRejected int `json:"stillRejected"`
}
