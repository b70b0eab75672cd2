package sqlstore_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// changingTop is an open period whose members a test changes, and then stores.
type changingTop struct {
	slug    board.Slug
	members []ranking.Entry
	stored  []ranking.Entry
}

const changingTopSize = 60

func (c *changingTop) add(key string, score int) {
	e := ranking.Entry{Key: key, UserID: event.MemberID(fmt.Sprint("m", len(c.members)))}
	e.Score, e.Qualified = event.Amount(score), true
	c.members = append(c.members, e)
}

// prepare ranks the members, and returns the top of each key.
func (c *changingTop) prepare(t *testing.T, db *sqlstore.DB) *ranking.Stored {
	t.Helper()
	sorted := slices.SortedStableFunc(slices.Values(c.members), func(a, b ranking.Entry) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(b.Score, a.Score))
	})
	before := ranking.NewBaseline(c.stored)
	c.stored = nil
	var above ranking.Entry
	for _, e := range sorted {
		e.Position, e.Rank, e.PreviousRank = above.Position+1, above.Position+1, before[e.Key][e.UserID].Rank
		if e.Key != above.Key {
			e.Position, e.Rank = 1, 1
		} else if e.Score == above.Score {
			e.Rank = above.Rank
		}
		above = e
		if e.Position <= changingTopSize {
			c.stored = append(c.stored, e)
		}
	}
	record := ranking.Record{Board: c.slug, Period: board.Period{Key: "day", End: 1e9}, Status: board.Open, CalculatedAt: time.Unix(1, 0)}
	stored := &ranking.Stored{Record: record, Top: c.stored}
	_, err := db.Tables().Rankings.KeepRows(t.Context(), stored)
	must(t, err)
	return stored
}

// saveTops stores tops together, and checks that they read back.
func saveTops(t *testing.T, db *sqlstore.DB, tops ...*changingTop) {
	t.Helper()
	var periods []*ranking.Stored
	for _, c := range tops {
		periods = append(periods, c.prepare(t, db))
	}
	must(t, db.Locked(t.Context(), func(tx store.Tables) error {
		_, err := tx.Rankings.SaveOpen(t.Context(), periods)
		return err
	}))
	for _, c := range tops {
		got, err := db.Tables().Rankings.Top(t.Context(), c.slug, "day")
		must(t, err)
		if !slices.Equal(got, c.stored) {
			t.Fatalf("%s reads back as\n%v, want\n%v", c.slug, got, c.stored)
		}
	}
}

func count(t *testing.T, db *sqlstore.DB, query string) (n int) {
	t.Helper()
	must(t, db.Pool().QueryRowContext(t.Context(), query).Scan(&n))
	return n
}

func TestATopReadsBackAsItWasSavedHoweverItChanges(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		random, keys := rand.New(rand.NewPCG(1, 2)), [][]string{{""}, {"a", "b"}}
		tops := []*changingTop{{slug: "plain"}, {slug: "split"}}
		for step := range 120 {
			c, keys := tops[step%2], keys[step%2]
			for len(c.members) < 70*len(keys) {
				c.add(keys[random.IntN(len(keys))], 1+random.IntN(50))
			}
			for range random.IntN(4) {
				switch e := &c.members[random.IntN(len(c.members))]; random.IntN(5) {
				case 0:
					c.add(e.Key, 1+random.IntN(60))
				case 1:
					e.Card.Nickname = fmt.Sprint("n", random.IntN(2))
				case 2:
					e.Likes = random.IntN(2)
				default:
					e.Score = event.Amount(1 + random.IntN(50))
				}
			}
			if step%2 == 1 {
				saveTops(t, db, tops...)
			}
		}
		if rows := count(t, db, `SELECT count(*) FROM ranking_rows`); rows > 2*3*changingTopSize {
			t.Errorf("%d rows are stored for three tops of %d", rows, changingTopSize)
		}
	})
}

func TestANewcomerAtTheTopAddsOneRowAndErasureFindsRowsThatLeftIt(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		c := &changingTop{slug: "points"}
		for i := range changingTopSize {
			c.add("", 1+i)
		}
		c.members[0].Card.Nickname = "Wisteria"
		saveTops(t, db, c)
		c.add("", 1000)
		c.members[changingTopSize].Card.Nickname = "Wisteria"
		saveTops(t, db, c)
		written := fmt.Sprint(count(t, db, `SELECT max(ranking_id) FROM ranking_rows`)-changingTopSize, count(t, db, `SELECT count(*) FROM ranking_runs`))
		if written != "1 2" {
			t.Errorf("new rows and runs: %s", written)
		}
		for _, e := range []ranking.Entry{c.members[0], c.members[changingTopSize]} {
			rows, err := db.Tables().Profiles.RankingRows(t.Context(), e.UserID)
			must(t, err)
			must(t, db.Tables().Profiles.ClearRankings(t.Context(), e.UserID, rows))
		}
		if left := count(t, db, `SELECT count(*) FROM ranking_rows WHERE CAST(user_snapshot AS text) LIKE '%Wisteria%'`); left != 0 {
			t.Errorf("%d rows still hold the name", left)
		}
		must(t, db.Tables().Rankings.Delete(t.Context(), c.slug, ""))
		if left := count(t, db, `SELECT (SELECT count(*) FROM ranking_rows) + (SELECT count(*) FROM ranking_runs)`); left != 0 {
			t.Errorf("%d rows and runs outlive their board", left)
		}
	})
}
