package ranking

import (
	"context"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// TopSize is how many lines of a period are stored as rows.
const TopSize = 1000

// Record is what a refresh has stored about one period.
type Record struct {
	Board  board.Slug
	Period board.Period
	Status board.Status
	// Revision is 0 until the period is finalized.
	Revision int
	// Outdated says that a finalized period would now come out differently.
	Outdated bool
	// Version is the board's when the ranking was computed, and Position the log's.
	Version, Position event.Position
	// Checked is how far the log has been compared with the ranking.
	Checked     event.Position
	Count       int
	Fingerprint uint64
	// UnrankedFingerprint covers the figures of an ended period's unranked members.
	UnrankedFingerprint uint64
	// Looks is a hash of the profiles and likes in an open period's rows.
	Looks        uint64
	Digest       string
	CalculatedAt time.Time
}

// Row is a stored line of a period's top.
type Row struct {
	UserID   event.MemberID
	Position int
	// PreviousRank is the rank at the refresh before, or 0.
	Rank, PreviousRank int
	Figures
	Card  event.Card
	Likes int
}

// Revision is the whole of an ended period, as Standings.Revision packs it. Number
// 0 is rewritten until the period is finalized; the others never change.
type Revision struct {
	Number   int
	Position event.Position
	Digest   string
	Data     []byte
}

// Reader is the reading half of Repository.
type Reader interface {
	// Newest returns every open period, and each board's latest one.
	Newest(ctx context.Context) ([]Record, error)
	// Records returns a board's stored periods, newest first.
	Records(ctx context.Context, slug board.Slug, offset, limit int) ([]Record, error)
	// Record returns one period; found is false when it is not stored.
	Record(ctx context.Context, slug board.Slug, key string) (record Record, found bool, err error)
	// Top returns a period's rows, in order.
	Top(ctx context.Context, slug board.Slug, key string) ([]Row, error)
	// Baseline returns only the ranks of those rows.
	Baseline(ctx context.Context, slug board.Slug, key string) (Baseline, error)
	// Revision returns one revision; found is false when it is not stored.
	Revision(ctx context.Context, slug board.Slug, key string, number int) (revision Revision, found bool, err error)
}

// Repository stores LeaderboardRanking's history.
type Repository interface {
	Reader
	SaveRecord(ctx context.Context, record Record) error
	// SaveTop replaces a period's rows.
	SaveTop(ctx context.Context, record Record, top []Row) error
	// SaveRevision stores a revision, and drops number 0 if it is a later one.
	SaveRevision(ctx context.Context, record Record, revision Revision) error
	// Delete drops one period, or all of a board's when key is empty.
	Delete(ctx context.Context, slug board.Slug, key string) error
}

// Top returns the rows of s, with their ranks in the rows stored before.
func (s Standings) Top(earlier Baseline) []Row {
	top := make([]Row, min(TopSize, len(s.Lines)))
	for place := range top {
		top[place] = s.Row(place)
		top[place].PreviousRank = earlier[top[place].UserID].Rank
	}
	return top
}

// Row returns the line at a place, with no previous rank.
func (s Standings) Row(place int) Row {
	l := s.Lines[place]
	return Row{UserID: s.Names.ID(l.Member), Position: place + 1, Rank: int(l.Rank), Figures: s.Figures(place)}
}

// Revision packs s and its top for the record that describes them.
func (s Standings) Revision(record Record, top []Row) Revision {
	return Revision{Number: record.Revision, Position: record.Position, Digest: record.Digest, Data: s.encode(top)}
}

// Baseline is a period's top as the latest refresh stored it.
type Baseline map[event.MemberID]StoredRank

// StoredRank is a member's rank at the latest refresh and at the one before.
type StoredRank struct{ Rank, PreviousRank int }

// NewBaseline indexes stored rows.
func NewBaseline(top []Row) Baseline {
	baseline := make(Baseline, len(top))
	for _, row := range top {
		baseline[row.UserID] = StoredRank{row.Rank, row.PreviousRank}
	}
	return baseline
}

// PreviousRank returns the rank that a member last moved from, or 0.
func (b Baseline) PreviousRank(id event.MemberID, rank int) int {
	stored := b[id]
	if stored.Rank == rank {
		return stored.PreviousRank
	}
	return stored.Rank
}
