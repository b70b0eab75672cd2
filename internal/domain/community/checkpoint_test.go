package community_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

var noon = event.InstantOf(time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC))

// sampleState has a live ranking of each kind, and something in every part.
func sampleState(t testing.TB) (*community.State, []community.Live) {
	var events []event.Event
	for slug, rules := range map[board.Slug]board.Rules{
		"team":   {Formula: board.Team, Window: board.Day},
		"best":   {Formula: board.Best, Window: board.Week, Ties: board.Earliest},
		"latest": {Formula: board.Latest, Window: board.AllTime, Ties: board.Earliest},
		"days":   {Formula: board.Sum, Window: board.Rolling, Days: 2, Weights: []int{100, 50}, Ties: board.Dense},
	} {
		rules.TimeZone = "UTC"
		if err := rules.Normalize(); err != nil {
			t.Fatal(err)
		}
		defining, err := community.Defining(slug, board.Definition{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, defining)
	}
	for i, id := range []event.MemberID{"bo", "cy", "di"} {
		events = append(events,
			event.Event{ID: "r" + string(id), Kind: event.Referral, User: id, Other: "ann"},
			event.Event{ID: "s" + string(id), Kind: event.Score, User: id, Metric: event.Planting, Amount: event.Amount(i+1) * event.One, At: noon, Undated: true},
			event.Event{ID: "p" + string(id), Kind: event.Profile, User: id, Card: &event.Card{Nickname: "N", City: "1"}},
			event.Event{ID: "f" + string(id), Kind: event.Friendship, User: id, Other: "ann", On: true},
			event.Event{Kind: event.Liked, User: id, Other: "ann", Board: "team", Data: "2026-03-11", On: true},
		)
	}
	events = append(events, event.Event{Kind: event.Hidden, User: "di", On: true})
	s, journal := community.New(), community.NewJournal()
	for i := range events {
		if err := s.Apply(&events[i], journal); err != nil {
			t.Fatal(err)
		}
	}
	var live []community.Live
	for _, b := range s.Boards() {
		r := ranking.New(b, b.PeriodAt(noon), s.Roster())
		r.AddAll(&journal.Change)
		r.Rank()
		live = append(live, community.Live{Board: b, LeaderboardRanking: r})
	}
	return s, live
}

func TestACheckpointGivesTheSameRankingsBack(t *testing.T) {
	s, live := sampleState(t)
	parts, err := s.Checkpoint(live)
	if err != nil {
		t.Fatal(err)
	}
	restored, again, err := community.Restore(parts)
	if err != nil || restored.Position != s.Position || len(again) != len(live) {
		t.Fatalf("restored %d rankings: %v", len(again), err)
	}
	for i, l := range again {
		l.Rank()
		got, want := l.Standings(&restored.Members.Names, math.MaxInt).Lines, live[i].Standings(&s.Members.Names, math.MaxInt).Lines
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", l.Board.Slug, got, want)
		}
	}
}

// plain undoes the compression, whose checksum would stop nearly every mutation.
func plain(t testing.TB, compressed []byte) []byte {
	data, err := zstd.DecodeTo(nil, compressed)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func compressed(data []byte) []byte { return (&pack.Writer{Bytes: data}).Compressed() }

// A checkpoint is refused, or gives a state that can be saved and restored again.
func FuzzRestore(f *testing.F) {
	s, live := sampleState(f)
	parts, err := s.Checkpoint(live)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(plain(f, parts[0]))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _, err := community.Restore([][]byte{compressed(data)})
		if err != nil {
			return
		}
		parts, err := s.Checkpoint(nil)
		if err != nil {
			t.Fatal(err)
		}
		if again, _, err := community.Restore(parts); err != nil || again.Position != s.Position || again.Members.Len() != s.Members.Len() {
			t.Fatalf("a restored state does not survive another checkpoint: %v", err)
		}
	})
}

// A revision is refused, or reads the same whole as it does for one member.
func FuzzRevision(f *testing.F) {
	s, live := sampleState(f)
	for _, l := range live {
		standings := l.WholeStandings(&s.Members.Names)
		f.Add(plain(f, standings.Revision(ranking.Record{}, standings.Top(nil)).Data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = compressed(data)
		excerpt, excerptErr := ranking.ExcerptOf(data, "bo")
		standings, _, err := ranking.DecodeStandings(data, &s.Members.Names, s.Members.FindAll)
		if err != nil {
			return
		}
		r := standings.Ranking(board.Period{}, s.Roster())
		entry, _ := r.Find(r.All(), s.Members.Find("bo"))
		if excerptErr != nil || excerpt.Rank != entry.Rank || excerpt.Score != r.Figures(s.Members.Find("bo")).Score {
			t.Fatalf("the excerpt is %+v (%v), but the ranking has %+v", excerpt, excerptErr, entry)
		}
	})
}
