package ranking

import (
	"context"
	"encoding/json"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// MaxSavedTogether is the most periods that Repository.SaveOpen takes.
const MaxSavedTogether = 100

// Repository stores LeaderboardRanking, a period at a time.
type Repository interface {
	Reader
	// Find returns the ranking that an ended period's record describes. members
	// must have reached the record's position. It fails with pack.ErrDamaged when
	// the ranking is missing or cannot be read.
	Find(ctx context.Context, record Record, members *member.Directory) (*LeaderboardRanking, error)
	// Upload stores a large revision's data ahead of Save or Repair, which are then quick.
	// Call it outside any transaction.
	Upload(ctx context.Context, revision *Revision) error
	// Save stores a ranking after PrepareSave: its record, its top and, if the
	// period has ended, its revision. Over a finalized period it takes only the next
	// revision, and otherwise fails with ErrFinal.
	Save(ctx context.Context, r *LeaderboardRanking) error
	// SaveOpen is Save for up to MaxSavedTogether open periods, in a few statements for them
	// all. It returns those that it saved, which are all but any that are finalized.
	SaveOpen(ctx context.Context, periods []*Stored) (saved []*Stored, err error)
	// KeepRows sets Kept for a period that is not finalized, so that Save writes only the entries of its
	// top that are new or changed. It returns about how many rows that will be. It reads
	// every row, so call it before taking the database's lock; nothing else may save the
	// period in between.
	KeepRows(ctx context.Context, stored *Stored) (toWrite int, err error)
	// Repair is Save over a damaged period. It restores a finalized one's revision
	// only to its published digest, and otherwise fails with ErrFinal. Of a revision that
	// is not the latest, it stores neither the record nor the top.
	Repair(ctx context.Context, r *LeaderboardRanking) error
	// RecordsEndingAfter returns a board's stored periods that end after a time, newest first.
	RecordsEndingAfter(ctx context.Context, slug board.Slug, after event.Instant) ([]Record, error)
	// SaveRecord changes only what is recorded about a stored period. It fails with
	// ErrFinal if that would alter final standings.
	SaveRecord(ctx context.Context, record Record) error
	// SaveChecks changes only Checked, Outdated and Causes of periods that are stored.
	SaveChecks(ctx context.Context, records []Record) error
	// Delete drops one period, failing with ErrFinal if that is finalized, or all of
	// a board's when key is empty.
	Delete(ctx context.Context, slug board.Slug, key string) error
}

// Reader reads parts of stored rankings, for those who do not need the whole.
type Reader interface {
	// Newest returns every open period, and each board's latest and latest finalized one.
	Newest(ctx context.Context) ([]Record, error)
	// Records returns a board's stored periods, newest first.
	Records(ctx context.Context, slug board.Slug, offset, limit int) ([]Record, error)
	// RecordsAfter is Records from after a period with some End and Key, stored or not.
	RecordsAfter(ctx context.Context, slug board.Slug, last board.Period, limit int) ([]Record, error)
	// Record returns one period; found is false when it is not stored.
	Record(ctx context.Context, slug board.Slug, key string) (record Record, found bool, err error)
	// Top returns a period's rows, in order.
	Top(ctx context.Context, slug board.Slug, key string) ([]Entry, error)
	// Baseline returns only the ranks of those rows.
	Baseline(ctx context.Context, slug board.Slug, key string) (Baseline, error)
	// Revision returns one revision; found is false when it is not stored.
	Revision(ctx context.Context, slug board.Slug, key string, number int) (revision Revision, found bool, err error)
}

// Stored is the form in which a Repository keeps a ranking.
type Stored struct {
	Record Record
	Top    []Entry
	// Kept has the row that already holds each entry of Top, or the zero Row. If it is
	// nil, all the period's rows are replaced.
	Kept []Row
	// Revision has no data while the period is open.
	Revision Revision
}

// Row identifies a stored entry, and has the ranks with which it was written.
type Row struct {
	ID                           int64
	Position, Rank, PreviousRank int
}

// PrepareSave returns r with its Stored set. It fills in what the record says of
// r's content, and encodes an ended period, which is slow: call it before taking
// the database's lock.
func (r *LeaderboardRanking) PrepareSave(record Record, top []Entry) *LeaderboardRanking {
	record.Count, record.Fingerprint = r.Count(), r.fingerprint
	prepared := r.copy()
	prepared.Stored = Stored{Top: top}
	if record.Status == board.Finalized {
		record.Digest, record.PrizeTotal = r.Digest(), r.PrizeTotal(record.Prizes)
	}
	if record.Status != board.Open {
		prepared.Stored.Revision = Revision{Number: record.Revision, Position: record.Position, Digest: record.Digest, Prizes: record.Prizes}
		prepared.Stored.Revision.Data, record.DetailsFingerprint = r.encode(top)
	}
	prepared.Stored.Record = record
	return prepared
}

// Record is what a refresh has stored about one period.
type Record struct {
	Board  board.Slug
	Period board.Period
	Status board.Status
	// Revision is 0 until the period is finalized.
	Revision int
	// Outdated says that a finalized period would now come out differently.
	Outdated bool
	// Causes holds the kinds of change since an outdated period was last up to date.
	Causes Causes
	// Version is the board's when the ranking was computed, and Position the log's.
	Version, Position event.Position
	// PreviousPosition is the log's for the ranks that an open period's rows give as
	// previous. It is 0 if the period had not been stored before.
	PreviousPosition event.Position
	// Checked is how far the log has been compared with the ranking.
	Checked                         event.Position
	Count                           int
	Fingerprint, DetailsFingerprint uint64
	// ProfileHash covers the profiles and likes in an open period's rows.
	ProfileHash  uint64
	Digest       string
	CalculatedAt time.Time
	// Prizes and PrizeTotal are those of a finalized period's latest revision.
	Prizes     board.Prizes
	PrizeTotal json.Number
}

// PeriodState is a period and how settled it is.
type PeriodState struct {
	board.Period
	Status   board.Status
	Revision int
	Outdated bool
}

// State describes a stored period.
func (r Record) State() PeriodState { return PeriodState{r.Period, r.Status, r.Revision, r.Outdated} }
