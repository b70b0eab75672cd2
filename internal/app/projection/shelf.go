package projection

import (
	"context"
	"encoding/hex"
	"fmt"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/virtual"
)

// Shelf is what replies need from tables other than the log. It is read again
// whenever the log says that they changed, and is never changed itself.
type Shelf struct {
	Config board.LeaderboardConfig
	// Guests holds the virtual accounts shown on each board.
	Guests      map[board.Slug][]virtual.VirtualAccount
	RefreshedAt time.Time
	Refs        member.Refs
	RefKey      string

	newest map[periodKey]Stored
}

type periodKey struct {
	board board.Slug
	key   string
}

// Stored is a period as the latest refresh left it.
type Stored struct {
	ranking.Record
	Baseline ranking.Baseline
}

// Stored returns what is stored of a board's open or latest period. Rows stored
// under earlier rules count only if they are final.
func (s *Shelf) Stored(b *board.Board, key string) Stored {
	stored := s.newest[periodKey{b.Slug, key}]
	if stored.Version != b.Version && stored.Status != board.Finalized {
		return Stored{}
	}
	return stored
}

// LoadShelf reads the tables, reusing the rows of previous that have not changed.
func LoadShelf(ctx context.Context, tables store.Tables, previous *Shelf) (*Shelf, error) {
	config, err := tables.Config.Load(ctx)
	if err != nil {
		return nil, err
	}
	guests, err := virtual.Shown(ctx, tables.Accounts, config)
	if err != nil {
		return nil, err
	}
	s := &Shelf{Config: config, Guests: guests, newest: map[periodKey]Stored{}}
	if err := s.loadCursors(ctx, tables.Cursors); err != nil {
		return nil, err
	}
	records, err := tables.Rankings.Newest(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		key := periodKey{record.Board, record.Period.Key}
		stored := previous.newest[key]
		if stored.Baseline == nil || stored.Position != record.Position {
			if stored.Baseline, err = tables.Rankings.Baseline(ctx, key.board, key.key); err != nil {
				return nil, err
			}
		}
		s.newest[key] = Stored{record, stored.Baseline}
	}
	return s, nil
}

func (s *Shelf) loadCursors(ctx context.Context, cursors store.Cursors) error {
	refreshed, err := cursors.Get(ctx, store.RefreshedCursor)
	if err != nil {
		return err
	}
	s.RefreshedAt, _ = time.Parse(time.RFC3339, refreshed) // zero before the first refresh
	if s.RefKey, err = cursors.Get(ctx, store.RefKeyCursor); err != nil {
		return err
	}
	s.Refs, err = RefsFor(s.RefKey)
	return err
}

// RefsFor takes the key as it is stored.
func RefsFor(storedKey string) (member.Refs, error) {
	secret, err := hex.DecodeString(storedKey)
	if err != nil {
		return member.Refs{}, fmt.Errorf("the stored ref key is damaged: %w", err)
	}
	var key [member.RefKeySize]byte
	copy(key[:], secret)
	return member.NewRefs(key)
}
