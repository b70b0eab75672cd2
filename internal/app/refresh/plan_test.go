package refresh

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/uptime"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

func noonOn(day int) event.Instant {
	return event.InstantOf(time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC))
}

func plantingOn(day int) event.Event {
	return event.Event{Kind: event.Score, User: "bo", Metric: event.Planting, Amount: event.One, At: noonOn(day)}
}

// The daily board is created on 8 March, with imported plantings of the 2nd and 5th.
// It is noon on the 11th, and the grace is a day.
func TestARefreshPlansOnlyThePeriodsThatMayHaveChangedOrAreDue(t *testing.T) {
	held := board.Default(board.Daily, "UTC")
	held.Hold = true
	hold, _ := community.Defining(board.Daily, held, nil)
	for name, c := range map[string]struct {
		// stored says whether an earlier refresh has done its work, before later.
		stored   bool
		later    []event.Event
		complete event.Instant
		want     string
	}{
		"history is stored, and only the board's own periods are finalized": {false, nil, board.Forever, "02 05 08! 09! 10"},
		"a hold keeps periods from being finalized":                         {false, []event.Event{hold}, board.Forever, "02 05 08 09 10"},
		"so does a source that is behind":                                   {false, nil, noonOn(9), "02 05 08! 09 10"},
		"nothing has changed":                                               {true, []event.Event{plantingOn(11)}, board.Forever, ""},
		"a late planting concerns its own day":                              {true, []event.Event{plantingOn(9)}, board.Forever, "09"},
		"so does one in history, on a day that had none":                    {true, []event.Event{plantingOn(3)}, board.Forever, "03"},
		"an undated referral reaches back over history alone":               {true, []event.Event{{Kind: event.Referral, User: "bo", Other: "cy", At: noonOn(11), Reach: event.OverHistory}}, board.Forever, "02 05"},
		"hiding concerns the days that have scores":                         {true, []event.Event{{Kind: event.Hidden, User: "bo", On: true}}, board.Forever, "02 05"},
		"a member who has planted nothing can move freely":                  {true, []event.Event{{Kind: event.Referral, User: "cy", Other: "bo"}}, board.Forever, ""},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			db, err := sqlstore.OpenSQLite(t.TempDir())
			must(err)
			defer db.Close()
			must(db.Migrate(t.Context()))
			define, _ := community.Defining(board.Daily, board.Default(board.Daily, "UTC"), nil)
			define.At = noonOn(8)
			writer, tables := new(community.Writer), db.Tables()
			_, err = writer.Apply([]event.Event{define, plantingOn(2), plantingOn(5)})
			must(err)
			p := &pass{
				Service: &Service{Rankings: tables.Rankings, Cursors: tables.Cursors, Grace: 24 * time.Hour},
				state:   &projection.Snapshot{State: &writer.State}, at: noonOn(11), passed: noonOn(11), complete: c.complete,
				uptime: uptime.Total{{From: noonOn(8), To: noonOn(11)}},
			}
			jobs, err := p.plan(t.Context())
			must(err)
			for i := 0; c.stored && i < len(jobs); i++ {
				record := p.newRecord(jobs[i].Target, []board.Status{board.Closed, board.Finalized}[jobs[i].revision])
				must(tables.Rankings.SaveRecord(t.Context(), record))
			}
			if c.stored {
				_, err = p.plan(t.Context())
				must(err)
				if until := p.doneUntil(writer.Plans()[0]).Time().Format(time.DateTime); until != "2026-03-10 00:00:00" {
					t.Errorf("periods are done until %s, want the end of the last finalized one", until)
				}
			}
			_, err = writer.Apply(c.later)
			must(err)

			jobs, err = p.plan(t.Context())
			must(err)
			var days []string
			for _, j := range jobs {
				days = append(days, fmt.Sprint(strings.TrimPrefix(j.Period.Key, "2026-03-"), strings.Repeat("!", j.revision)))
			}
			if got := strings.Join(days, " "); got != c.want {
				t.Errorf("planned %q, want %q (! is finalized)", got, c.want)
			}
		})
	}
}
