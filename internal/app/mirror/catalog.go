package mirror

import (
	"encoding/json"
	"fmt"
	"time"

	"leaderboard/internal/app/project"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/virtual"
)

// catalogCursor holds the catalog in the database, for when Redis is away.
const catalogCursor = "reader-catalog"

// catalog is what a reader needs apart from rankings.
type catalog struct {
	Config      board.LeaderboardConfig
	Boards      []*board.Board
	Guests      map[board.Slug][]virtual.Account
	RefKey      string
	RefreshedAt time.Time

	refs member.Refs
}

func encodeCatalog(v *project.View) ([]byte, error) {
	return json.Marshal(catalog{
		Config: v.Shelf.Config, Boards: v.Boards(), Guests: v.Shelf.Guests, RefKey: v.Shelf.RefKey, RefreshedAt: v.Shelf.RefreshedAt,
	})
}

func decodeCatalog(encoded []byte) (c *catalog, err error) {
	if err := json.Unmarshal(encoded, &c); err != nil {
		return nil, fmt.Errorf("decode the catalog: %w", err)
	}
	for _, b := range c.Boards {
		if err := b.Restore(); err != nil {
			return nil, err
		}
	}
	c.refs, err = project.RefsFor(c.RefKey)
	return c, err
}

// enabled returns one enabled board, or all of them for no slug.
func (c *catalog) enabled(slug board.Slug) (boards []*board.Board, err error) {
	for _, b := range c.Boards {
		if b.Slug == slug && !b.Enabled {
			return nil, slug.Disabled()
		}
		if b.Slug == slug || slug == "" && b.Enabled {
			boards = append(boards, b)
		}
	}
	if slug != "" && boards == nil {
		return nil, slug.Unknown()
	}
	return boards, nil
}
