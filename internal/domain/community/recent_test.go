package community_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// dailyPoints is a state with one daily board of plantings, and that board's 7 March.
type dailyPoints struct {
	community.Writer
	t      *testing.T
	plan   *ranking.Plan
	period board.Period
}

func newDailyPoints(t *testing.T, ties board.Ties) *dailyPoints {
	rules := board.Rules{Formula: board.Sum, Metric: event.Planting, Window: "day", TimeZone: "UTC", Ties: ties}
	if err := ranking.CheckRules(&rules); err != nil {
		t.Fatal(err)
	}
	d := &dailyPoints{t: t}
	defined, _ := community.Defining("points", board.Definition{Rules: rules}, nil)
	d.apply(defined)
	d.plan = d.Plans()[0]
	d.period = d.plan.PeriodAt(event.InstantOf(onDay(7)))
	return d
}

func (d *dailyPoints) apply(entries ...event.Event) *community.Journal {
	journal, err := d.Apply(entries)
	if err != nil {
		d.t.Fatal(err)
	}
	return journal
}

func plantedOn(day int, id event.MemberID, trees int) event.Event {
	return event.Event{Kind: event.Score, User: id, Metric: event.Planting, Amount: event.Amount(trees) * event.One, At: event.InstantOf(onDay(day))}
}

func TestAForgottenChangeLeavesOnlyThePeriodsThatItMayAffectInDoubt(t *testing.T) {
	for lastScored, want := range map[int]string{7: "0 false", 9: "0 true"} {
		d := newDailyPoints(t, board.Shared)
		d.apply(plantedOn(lastScored, "A", 1), plantedOn(9, "B", 1))
		since := d.Position()
		d.apply(event.Event{Kind: event.Hidden, User: "A", On: true})
		for i := range 5000 {
			d.apply(event.Event{Kind: event.Hidden, User: "B", On: i%2 == 0})
		}
		parts, _ := d.Checkpoint(nil)
		restored, _, err := community.Restore(parts)
		if err != nil {
			t.Fatal(err)
		}
		for _, state := range []*community.State{d.Snapshot(), &restored.State} {
			changes, areAll := state.MemberChangesSince(d.plan, d.period, since)
			if got := fmt.Sprint(len(changes), areAll); got != want {
				t.Errorf("with A's score on the %dth: got %s, want %s", lastScored, got, want)
			}
		}
	}
}

func TestADraftWithoutSomeMembersIsWhatTheLogGivesOnceTheyAreHidden(t *testing.T) {
	for seed, ties := range []board.Ties{board.Shared, board.Dense, board.Earliest} {
		random, d := rand.New(rand.NewPCG(uint64(seed), 1)), newDailyPoints(t, ties)
		var scores []event.Event
		for i := range ranking.TopSize + 100 {
			scores = append(scores, plantedOn(7, event.MemberID(fmt.Sprint("m", i)), 1+random.IntN(600)))
		}
		journal := d.apply(scores...)
		prepare := func(before ranking.Baseline) ranking.Stored {
			w := d.plan.NewWriter(d.period, d.Roster())
			w.AddAll(&journal.Change)
			w.Rank()
			return w.PrepareSave(ranking.Record{Period: d.period, Status: board.Closed}, w.Top(before)).Stored
		}
		draft, hidden := prepare(nil), map[event.MemberID]member.Number{}
		for _, i := range random.Perm(len(scores))[:40] {
			hidden[scores[i].User] = d.Find(scores[i].User)
			d.apply(event.Event{Kind: event.Hidden, User: scores[i].User, On: true})
		}
		got, err := draft.Revision.Without(hidden, draft.Record, ranking.Record{Period: d.period, Status: board.Closed})
		if err != nil {
			t.Fatal(err)
		}
		want := prepare(ranking.NewBaseline(draft.Top))
		decoded, err := got.Stored.Revision.Decode(want.Record, d.Directory())
		if err != nil || !slices.Equal(decoded.Stored.Top, want.Top) || decoded.Fingerprint() != want.Record.Fingerprint || decoded.DetailsFingerprint() != want.Record.DetailsFingerprint {
			t.Errorf("%s ties: the draft differs (%v)", ties, err)
		}
		for i := range want.Top {
			want.Top[i].Member = 0
		}
		if !slices.Equal(got.Stored.Top, want.Top) || fmt.Sprint(got.Stored.Record) != fmt.Sprint(want.Record) {
			t.Errorf("%s ties: the top or the record differs:\n got %v\nwant %v", ties, got.Stored.Record, want.Record)
		}
	}
}
