package sqlstore

import (
	"database/sql"
	"encoding/json"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// list is values as a JSON array, the parameter for dialect.listed.
func list[T ~string | ~int64](values []T) string {
	encoded, _ := json.Marshal(append([]T{}, values...)) // cannot fail
	return string(encoded)
}

// timeText is how a time is passed. It sorts as it should where it stays text.
func timeText(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// parsed scans a column through its text.
type parsed func(text string) error

func (p parsed) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	return p(text.String)
}

func timeInto(t *time.Time) parsed {
	return func(text string) error {
		at, err := time.Parse(time.RFC3339, text)
		*t = at.UTC()
		return err
	}
}

func amountInto(a *event.Amount) parsed {
	return func(text string) (err error) {
		*a, err = event.ParseAmount(text)
		return err
	}
}

func prizesText(p board.Prizes) string {
	encoded, _ := json.Marshal(p) // cannot fail
	return string(encoded)
}

func prizesInto(p *board.Prizes) parsed {
	return func(text string) error { return json.Unmarshal([]byte(text), p) }
}

// bits reads a hash from a signed column.
type bits uint64

func (b *bits) Scan(value any) error {
	var signed sql.NullInt64
	err := signed.Scan(value)
	*b = bits(signed.Int64)
	return err
}

func rawInto(raw *json.RawMessage) *[]byte { return (*[]byte)(raw) }
