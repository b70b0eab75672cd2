package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"leaderboard/internal/testkit/naive"
)

// promoted is how many of each cohort go up.
const promoted = 3

// placePrizes is what the first places of each of a contest's rankings win.
var placePrizes = []naive.Amount{100 * naive.Unit, 50 * naive.Unit, 10 * naive.Unit}

// A Contest is a league and a split board of plantings, both with prizes, whose
// period of 24 hours ends at a whole minute.
type Contest struct {
	League, Split string // the slugs
	CohortSize    int
	SplitBy       string
	Grace         time.Duration
	End           time.Time
}

// DayEndingAt is the fields of a definition whose periods of 24 hours end at a whole minute.
func DayEndingAt(end time.Time) string {
	return fmt.Sprintf(`"window":"cron","schedule":"%d %d * * *","timeZone":"UTC"`, end.UTC().Minute(), end.UTC().Hour())
}

// Define defines both boards.
func (c Contest) Define(ctx context.Context, admin Client) error {
	var bands []string
	for i, prize := range placePrizes {
		bands = append(bands, fmt.Sprintf(`{"name":"place %d","toRank":%[1]d,"prize":%s}`, i+1, prize))
	}
	both := fmt.Sprintf(`"formula":"sum",%s,"grace":%q,"bands":[%s]`, DayEndingAt(c.End), c.Grace, strings.Join(bands, ","))
	return errors.Join(
		admin.DefineBoard(ctx, c.League, fmt.Sprintf(`{%s,"league":{"tiers":["bronze","silver"],"size":%d,"promote":%d,"demote":2}}`, both, c.CohortSize, promoted)),
		admin.DefineBoard(ctx, c.Split, fmt.Sprintf(`{%s,"splitBy":%q}`, both, c.SplitBy)))
}

// Delete deletes both boards.
func (c Contest) Delete(ctx context.Context, admin Client) error {
	return errors.Join(admin.DeleteBoard(ctx, c.League), admin.DeleteBoard(ctx, c.Split))
}

// Export returns every line of a period; "" is the open one.
func Export(ctx context.Context, c Client, slug, period string) (lines []Line, err error) {
	path := "/leaderboard/" + slug + "/export"
	if period != "" {
		path += "?period=" + period
	}
	body, err := c.Stream(ctx, path)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	for decoder := json.NewDecoder(body); err == nil && decoder.More(); {
		var line Line
		err = decoder.Decode(&line)
		lines = append(lines, line)
	}
	return lines, err
}

// A Finalizing is what is published about a finalized period.
type Finalizing struct {
	LogPosition int64
	PrizeTotal  naive.Amount
}

// FinalizedOnce fails unless a board has published exactly one finalized period.
func FinalizedOnce(ctx context.Context, c Client, slug string) (Finalizing, error) {
	events, err := PublishedEvents[Finalizing](ctx, c, "type=period.finalized&board="+slug)
	if err != nil || len(events) != 1 {
		return Finalizing{}, errors.Join(err, fmt.Errorf("%s has published %d finalized periods", slug, len(events)))
	}
	return events[0].Data, nil
}

// CheckPrizes compares the previous period of a contest's board with the scores that
// it should have: its ranks and prizes, its awards list and its published prize total.
func CheckPrizes(ctx context.Context, c Client, slug string, scores Scores) error {
	final, err := FinalizedOnce(ctx, c, slug)
	exported, failed := Export(ctx, c, slug, "previous")
	awards, unlisted := awardsOf(ctx, c, slug)
	if err := errors.Join(err, failed, unlisted); err != nil {
		return err
	}
	var want, winners []Line
	var total naive.Amount
	for key := range scores {
		want = append(want, scores.ranking(key)...)
	}
	for _, line := range want {
		if line.Prize > 0 {
			line.EffectiveScore = 0
			winners, total = append(winners, line), total+line.Prize
		}
	}
	if final.PrizeTotal != total {
		err = fmt.Errorf("%s published a prize total of %s, want %s", slug, final.PrizeTotal, total)
	}
	return errors.Join(err, sameLines("the export of "+slug, exported, want), sameLines("the awards of "+slug, awards, winners))
}

func awardsOf(ctx context.Context, c Client, slug string) (all []Line, err error) {
	for cursor := ""; ; {
		page, err := Decode[struct {
			Awards     []Line
			NextCursor string
		}](c.Get(ctx, "/boards/"+slug+"/periods/previous/awards?limit=10000"+cursor))
		all = append(all, page.Awards...)
		if err != nil || page.NextCursor == "" {
			return all, err
		}
		cursor = "&cursor=" + page.NextCursor
	}
}

func sameLines(what string, got, want []Line) error {
	for _, lines := range [][]Line{got, want} {
		slices.SortStableFunc(lines, func(a, b Line) int { return strings.Compare(a.Key, b.Key) })
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("%s: got %+v, want %+v", what, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("%s: got %d lines, want %d", what, len(got), len(want))
	}
	return nil
}

// CheckTiers fails unless the league has moved, once, exactly the leaders of each cohort
// by one of the standings given, and has everyone in their new tier in the open period.
func (c Contest) CheckTiers(ctx context.Context, admin Client, standings ...Scores) error {
	moves, err := PublishedEvents[struct{ UserID, OldTier, NewTier string }](ctx, admin, "type=league.moved&board="+c.League)
	open, failed := Export(ctx, admin, c.League, "")
	if err := errors.Join(err, failed); err != nil {
		return err
	}
	moved := map[string]bool{}
	for _, move := range moves {
		if moved[move.Data.UserID] || move.Data.OldTier != "bronze" || move.Data.NewTier != "silver" {
			return fmt.Errorf("%s published a wrong or repeated move: %+v", c.League, move)
		}
		moved[move.Data.UserID] = true
	}
	if !slices.ContainsFunc(standings, func(s Scores) bool { return maps.Equal(moved, s.leaders()) }) {
		return fmt.Errorf("%s promoted %d members who are not the leaders: %.300s", c.League, len(moved), fmt.Sprint(slices.Sorted(maps.Keys(moved))))
	}
	for _, line := range open {
		if strings.HasPrefix(line.Key, "silver-") != moved[line.UserID] {
			return fmt.Errorf("%s has %s in %s; promoted: %t", c.League, line.UserID, line.Key, moved[line.UserID])
		}
	}
	return nil
}
