package refresh

import (
	"context"
	"errors"
	"fmt"

	"leaderboard/internal/app/project"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// TeamRow is one member's team figures for a period, as another service has them.
type TeamRow struct {
	UserID  event.MemberID `json:"userId"`
	Total   event.Amount   `json:"totalTeamPlanting"`
	Largest event.Amount   `json:"maxDirectTeamPlanting"`
}

// FigureSource is the referral service, when it owns the team figures.
type FigureSource interface {
	// Figures returns every member's row for a period, or an error. A member
	// who is left out has no team plantings.
	Figures(ctx context.Context, slug board.Slug, period board.Period) ([]TeamRow, error)
}

// pullFigures fetches each period of the pulled boards that is not yet final.
// One that fails keeps its last figures, and the others go on.
func (p *pass) pullFigures(ctx context.Context) (failure error) {
	for _, b := range p.view.CurrentBoards() {
		if b.Source == "" {
			continue
		}
		ended, err := p.ended(ctx, b)
		if err != nil {
			return err
		}
		for _, j := range append(ended, job{Want: project.Want{Board: b, Period: b.PeriodAt(p.at)}}) {
			if j.stored.Status == board.Finalized || !b.Publishes(j.Period) {
				continue
			}
			if err := p.pull(ctx, j.Want); err != nil && failure == nil {
				failure = err
			}
		}
	}
	return failure
}

// pull logs the figures of one period that differ from those logged so far, in
// one transaction. It does nothing for a board that works out its own.
func (p *pass) pull(ctx context.Context, want project.Want) error {
	if want.Board.Source == "" {
		return nil
	}
	rows, err := []TeamRow(nil), errors.New("REFERRAL_SERVICE_URL is not set on this instance")
	if p.options.Figures != nil {
		rows, err = p.options.Figures.Figures(ctx, want.Board.Slug, want.Period)
	}
	var changes []event.Event
	if err == nil {
		changes, err = p.differences(ctx, want, rows)
	}
	if err != nil {
		return fault.New(fault.Unavailable, "pull_failed", fmt.Sprintf(
			"the referral service's figures for %s %s were not fetched, and the last good ones stand: %v", want.Board.Slug, want.Period.Key, err))
	}
	if len(changes) > 0 {
		err = p.append(ctx, func(context.Context, store.Tables) ([]event.Event, error) { return changes, p.unchanged(want.Board) })
	}
	p.pulled[want] = err == nil
	return err
}

func (p *pass) differences(ctx context.Context, want project.Want, rows []TeamRow) (changes []event.Event, err error) {
	wanted := make(map[event.MemberID]TeamRow, len(rows))
	for _, row := range rows {
		if _, twice := wanted[row.UserID]; twice || row.UserID == "" || row.Largest < 0 || row.Total < 0 {
			return nil, fmt.Errorf("the row for %q is repeated, has no userId or is negative", row.UserID)
		}
		wanted[row.UserID] = row
	}
	built, err := p.view.Build(ctx, []project.Want{want})
	if err != nil {
		return nil, err
	}
	// The middle of the period stays in it if the board's time zone is changed.
	at := want.Period.Start + (want.Period.End-want.Period.Start)/2
	state := func(id event.MemberID, row TeamRow) {
		changes = append(changes, event.Event{Kind: event.Pulled, At: at, User: id, Metric: want.Board.Feed(), Amount: row.Total, Largest: row.Largest})
	}
	built.Rankings[0].Summary(func(logged ranking.Score) {
		id := built.Names.ID(logged.Member)
		if row := wanted[id]; row.Total != logged.Amount || row.Largest != logged.Largest {
			state(id, row)
		}
		delete(wanted, id)
	})
	for _, row := range rows {
		if _, unlogged := wanted[row.UserID]; unlogged && row.Total|row.Largest != 0 {
			state(row.UserID, row)
		}
	}
	return changes, nil
}
