package projection

import (
	"context"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// Want names a ranking to build.
type Want struct {
	Board  *board.Board
	Period board.Period
}

// Built is rankings as of one position, in the order wanted. They are not yet
// ranked, so that the caller can finish and drop them one at a time.
type Built struct {
	Position event.Position
	Names    *member.Names
	Rankings []*ranking.LeaderboardRanking
}

// Build works periods out from the log, in one pass over the parts of it that
// concern them, while reads and writes go on.
func (v *View) Build(ctx context.Context, wants []Want) (Built, error) {
	return v.build(ctx, wants, nil)
}

func (v *View) build(ctx context.Context, wants []Want, follower *community.Journal) (Built, error) {
	var stretch community.Stretch
	within := store.Range{From: board.Forever, To: board.Always}

	var roster ranking.Roster
	var built Built
	v.Hold(func() {
		for _, want := range wants {
			stretch = stretch.Join(v.Activity.Stretch(want.Board.Feed(), want.Period))
		}
		roster = v.FreezeRoster()
		built = Built{Position: v.Position, Names: roster.Names}
		if follower != nil {
			v.followers[follower] = struct{}{}
		}
	})

	targets := routes{}
	for _, want := range wants {
		r := ranking.New(want.Board, want.Period, roster)
		built.Rankings = append(built.Rankings, r)
		targets.add(want.Board, r)
		within.From, within.To = min(within.From, want.Period.Start), max(within.To, want.Period.End)
	}
	if stretch.Scores == 0 {
		return built, nil
	}
	within.First, within.Last = stretch.First, stretch.Last
	return built, v.ScanScores(ctx, within, func(scoring []Scoring) error { return v.route(scoring, targets) })
}

// Scoring is a score that an entry gives, or takes back when Count is -1.
type Scoring struct {
	*event.Event
	Count int32
}

// ScanScores visits the scores in a range of the log, a chunk at a time. The
// slice is reused.
func (v *View) ScanScores(ctx context.Context, within store.Range, visit func([]Scoring) error) error {
	var events []event.Event
	var scoring []Scoring
	keep := func(e *event.Event, count int32) {
		if e != nil && e.Scoring() && e.At >= within.From && e.At < within.To {
			scoring = append(scoring, Scoring{e, count})
		}
	}
	return v.tables.Log.Scan(ctx, within, func(chunk store.Chunk) (err error) {
		if events, err = event.Unpack(events[:0], chunk.Data); err != nil {
			return err
		}
		scoring = scoring[:0]
		for i := range events {
			keep(events[i].Undoes, -1)
			keep(&events[i], 1)
		}
		return visit(scoring)
	})
}

func (v *View) route(scoring []Scoring, targets routes) error {
	scoring = slices.DeleteFunc(scoring, func(s Scoring) bool { return targets[s.Metric] == nil })
	ids, members := make([]event.MemberID, len(scoring)), make([]member.Number, len(scoring))
	for i, s := range scoring {
		ids[i] = s.User
	}
	v.Read(func() { v.Members.FindAll(members, ids) })
	if slices.Contains(members, 0) {
		return store.ErrDiverged
	}
	for i, s := range scoring {
		for _, periods := range targets[s.Metric] {
			periods.add(community.ScoreOf(s.Event, members[i], s.Count))
		}
	}
	return nil
}

// BuildPast works out one ended period for reading.
func (v *View) BuildPast(ctx context.Context, want Want) (*ranking.LeaderboardRanking, error) {
	built, err := v.Build(ctx, []Want{want})
	if err != nil {
		return nil, err
	}
	r := built.Rankings[0]
	r.Rank()
	r.Rebind(v.Roster())
	return r, nil
}
