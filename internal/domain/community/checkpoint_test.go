package community_test

import (
	"errors"
	"fmt"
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
func sampleState(t testing.TB) (*community.Writer, []*ranking.LeaderboardRanking) {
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
		defining, err := community.Defining(slug, board.Definition{Rules: rules}, nil)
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
	s := new(community.Writer)
	journal, err := s.Apply(events)
	if err != nil {
		t.Fatal(err)
	}
	var live []*ranking.LeaderboardRanking
	for _, plan := range s.Plans() {
		w := plan.NewWriter(plan.PeriodAt(noon), s.Roster())
		w.AddAll(&journal.Change)
		w.Rank()
		live = append(live, w.LeaderboardRanking)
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
	if err != nil || restored.Position() != s.Position() || len(again) != len(live) {
		t.Fatalf("restored %d rankings: %v", len(again), err)
	}
	for i, l := range again {
		l.Rank()
		got, want := l.Top(nil), live[i].Top(nil)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", l.Plan.Slug, got, want)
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
	f.Add(plain(f, parts[0].Data))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _, err := community.Restore([]community.CheckpointPart{{Data: compressed(data)}})
		if err != nil {
			return
		}
		parts, err := s.Checkpoint(nil)
		if err != nil {
			t.Fatal(err)
		}
		if again, _, err := community.Restore(parts); err != nil || again.Position() != s.Position() || again.MemberCount() != s.MemberCount() {
			t.Fatalf("a restored state does not survive another checkpoint: %v", err)
		}
	})
}

// A revision is refused, or reads the same whole as it does for one member.
func FuzzRevision(f *testing.F) {
	s, live := sampleState(f)
	for _, l := range live {
		f.Add(plain(f, l.PrepareSave(ranking.Record{Status: board.Closed}, l.Top(nil)).Stored.Revision.Data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		revision := ranking.Revision{Data: compressed(data)}
		lookup, lookupErr := revision.Lookup(ranking.Record{}, s.Directory())
		r, err := revision.Decode(ranking.Record{}, s.Directory())
		if err != nil {
			return
		}
		entry, excerpt := r.Entry(r.All(), s.Find("bo")), lookup.Excerpt("", s.Find("bo"), board.Prizes{})
		if lookupErr != nil || excerpt.Rank != entry.Rank || excerpt.Figures != entry.Figures {
			t.Fatalf("the excerpt is %+v (%v), but the ranking has %+v", excerpt, lookupErr, entry)
		}
	})
}

// A rule that is tightened later must not make an old log unreadable.
func TestAReplayTakesADefinitionThatWouldNowBeRefused(t *testing.T) {
	define := func(rules string) error {
		_, err := new(community.Writer).Apply([]event.Event{{Kind: event.BoardDefined, Board: "old", Data: `{"timeZone":"UTC",` + rules + `}`}})
		return err
	}
	if err := define(`"formula":"sum","countOwn":true,"window":"rolling","days":400`); err != nil {
		t.Error(err)
	}
	for _, newer := range []string{`"formula":"median","window":"day"`, `"formula":"sum","window":"decade"`, `"formula":"sum","window":"day","fromTheFuture":[]`} {
		if err := define(newer); !errors.Is(err, event.ErrUnknownEntry) {
			t.Errorf("%s gave %v", newer, err)
		}
	}
}

func TestASnapshotGivesTheSameCheckpointAfterTheStateHasMovedOn(t *testing.T) {
	s, _ := sampleState(t)
	snapshot := s.Snapshot()
	link := event.Event{ID: "rbo", Kind: event.Referral, User: "bo", Other: "ann"}
	_, err := s.Apply([]event.Event{
		{ID: "move", Kind: event.Referral, User: "bo", Other: "new", Undoes: &link},
		{ID: "q", Kind: event.Profile, User: "bo", At: 1, Card: &event.Card{Nickname: "Later", City: "2"}},
		{ID: "g", Kind: event.Friendship, User: "bo", Other: "ann", At: 1},
		{Kind: event.Liked, User: "bo", Other: "ann", Board: "team", Data: "2026-03-11"},
		{Kind: event.Erased, User: "cy"}, {Kind: event.BoardDeleted, Board: "best"},
	})
	if err != nil {
		t.Fatal(err)
	}
	parts, err := snapshot.Checkpoint(nil)
	if err != nil {
		t.Fatal(err)
	}
	restored, _, err := community.Restore(parts)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(s *community.State) string {
		ann, bo := s.Find("ann"), s.Find("bo")
		referrer, _ := s.Referral(bo)
		linked, _, _ := s.Friendship(bo, ann)
		return fmt.Sprintln(s.Find("new") != 0, s.ID(referrer), s.Card(bo).Nickname, linked, len(s.Likes("team", "2026-03-11").Of(ann)), s.IsErased(s.Find("cy")), len(s.Plans()))
	}
	for state, want := range map[*community.State]string{
		snapshot: "false ann N true 2 false 4\n", &restored.State: "false ann N true 2 false 4\n", &s.State: "true new Later false 0 true 3\n",
	} {
		if got := describe(state); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
