// Package mirror keeps a copy of the current boards in Redis, and answers reads
// from it on instances that hold no boards of their own.
//
// The copy is a manifest and the sheets it names. A sheet is a set of rows split
// into shards by id, and every shard carries the sheet's version. A shard changes
// atomically and its version only goes up, so a reader that finds each shard
// still at the manifest's version has read one published state, whole. Otherwise
// it tries again or gives up; it never takes a missing row for "unranked".
package mirror

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// ErrMoved says that a shard or the manifest is missing or at another version.
var ErrMoved = errors.New("the copy is not at the version expected")

// Sheet names one version of a set of rows.
type Sheet struct {
	// Name is what the sheet's keys start with.
	Name string
	// Generation is drawn anew each time the sheet is written from nothing.
	Generation int64
	Version    int64
	Shards     int
	TTL        time.Duration
}

// Row is an absolute value, so writing it twice does no harm. An empty Key keeps
// it out of the order, and with empty Details too it is deleted.
type Row struct{ ID, Key, Details string }

// Copy is where the mirror is kept.
type Copy interface {
	// Shards is how many a new sheet should have.
	Shards() int
	// Manifest returns the serial, 0 if there is none, and the manifest itself
	// unless the serial is known.
	Manifest(ctx context.Context, known int64) (serial int64, encoded []byte, err error)
	// Announce replaces the manifest, or fails with ErrMoved if it is not at from.
	Announce(ctx context.Context, from, serial int64, encoded []byte) error
	// Write applies rows and takes every shard to the next version, or fails
	// with ErrMoved.
	Write(ctx context.Context, sheet Sheet, rows []Row) error
	// Renew restarts the lifetimes of the manifest and of sheets.
	Renew(ctx context.Context, sheets []Sheet) error
	Drop(ctx context.Context, sheets []Sheet) error
	Ask() Questions
}

// Questions are sent together. Each returns a function that gives its answer
// once Send has succeeded.
type Questions interface {
	// Check only adds the sheet to those whose version Send checks.
	Check(sheet Sheet)
	Details(sheet Sheet, id string) func() string
	// Count counts the keys below key.
	Count(sheet Sheet, key string) func() int
	// Below gives the n keys just below key, and From the first n from key on,
	// both ascending.
	Below(sheet Sheet, key string, n int) func() []string
	From(sheet Sheet, key string, n int) func() []string
	// Send fails with ErrMoved unless every sheet asked about is whole and at
	// its version.
	Send(ctx context.Context) error
}

// manifest says what the copy holds.
type manifest struct {
	serial int64
	Mark   store.Mark
	// Catalog is JSON, as the database has it.
	Catalog  []byte
	Profiles Sheet
	Boards   map[board.Slug]*published
}

// published is one board's current period.
type published struct {
	Heading  query.Heading
	Version  event.Position
	Ordering ranking.Ordering
	Baseline ranking.Baseline
	Omitted  []int
	// Scores has a name only under dense ties, and a row for each distinct score.
	Entries, Scores Sheet
}

func (m *manifest) sheets() (all []Sheet) {
	if m.Profiles.Name != "" {
		all = append(all, m.Profiles)
	}
	for _, b := range m.Boards {
		if all = append(all, b.Entries); b.Scores.Name != "" {
			all = append(all, b.Scores)
		}
	}
	return all
}

// A key is the score, the time that breaks a tie, and the id, in bytes that sort
// as the ranking does. Redis's own scores are floats, and would round.
const scoreBytes, idOffset = 8, 16

func sortableBytes(out []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(out, uint64(n)^1<<63)
}

func scoreKey(o ranking.Ordering, score event.Amount) string {
	return string(sortableBytes(nil, int64(o.Sortable(score))))
}

func entryKey(o ranking.Ordering, id event.MemberID, f ranking.Figures) string {
	return string(append(sortableBytes([]byte(scoreKey(o, f.Score)), int64(f.At)), id...))
}

func scoreIn(o ranking.Ordering, key string) event.Amount {
	return o.Sortable(event.Amount(binary.BigEndian.Uint64([]byte(key[:scoreBytes])) ^ 1<<63))
}

// details is what a board's sheet says of a member. Qualified means ranked.
type details struct {
	ranking.Figures
	likes int
}

func (d details) encode() string {
	if d == (details{}) {
		return ""
	}
	var w pack.Writer
	for _, n := range [...]int64{int64(d.Score), int64(d.Total), int64(d.Largest), int64(d.At), int64(d.likes)} {
		w.Int(n)
	}
	w.Bool(d.Qualified)
	return string(w.Bytes)
}

func decodeDetails(encoded string) (d details) {
	r := pack.NewReader(encoded)
	d.Score, d.Total, d.Largest, d.At = event.Amount(r.Int()), event.Amount(r.Int()), event.Amount(r.Int()), event.Instant(r.Int())
	d.likes, d.Qualified = int(r.Int()), r.Bool()
	return d
}

func encodeCard(card event.Card) string {
	if card.Nickname == "" && card.Avatar == "" {
		return ""
	}
	var w pack.Writer
	card.Write(&w)
	return string(w.Bytes)
}

// Lifetime is how long Redis keeps a period that no one renews.
func Lifetime(p board.Period) time.Duration {
	switch length := p.End.Time().Sub(p.Opens.Time()); {
	case length < 2*24*time.Hour:
		return 10 * time.Minute
	case length < 8*24*time.Hour:
		return 30 * time.Minute
	}
	return time.Hour
}

// Prefix is what the Redis keys of a period start with.
func Prefix(slug board.Slug, p board.Period) string {
	return "leaderboard:" + string(slug) + ":" + p.Key
}
