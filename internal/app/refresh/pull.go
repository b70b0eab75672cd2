package refresh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// maxUnanswered is how many periods may go unanswered before a pass stops
// pulling. Waiting out the timeouts of each would hold up every other board.
const maxUnanswered = 2

// ErrNoAnswer wraps a timeout or a lost connection.
var ErrNoAnswer = errors.New("the service did not answer")

// TeamRow is one member's team figures for a period, as another service has them.
type TeamRow struct {
	UserID         event.MemberID
	Total, Largest event.Amount
}

// FigureSource is the referral service, when it owns the team figures.
type FigureSource interface {
	// Figures returns every member's row for a period, or an error, which may
	// be ErrNoAnswer. A member who is left out has no team plantings.
	Figures(ctx context.Context, slug board.Slug, period board.Period) ([]TeamRow, error)
}

// pullFigures fetches each period of the pulled boards that is not yet final.
// One that fails keeps its last figures, and the others go on.
func (p *pass) pullFigures(ctx context.Context) (failure error) {
	unanswered := 0
	for _, b := range p.view.CurrentBoards() {
		if b.Source == "" {
			continue
		}
		ended, err := p.ended(ctx, b)
		if err != nil {
			return err
		}
		open := job{Want: projection.Want{Board: b, Period: b.PeriodAt(p.at)}}
		for _, j := range append([]job{open}, ended...) {
			if j.stored.Status == board.Finalized || !b.Publishes(j.Period) {
				continue
			}
			err := p.pull(ctx, j.Want)
			failure = cmp.Or(failure, err)
			if errors.Is(err, ErrNoAnswer) {
				unanswered++
			}
			if unanswered == maxUnanswered || ctx.Err() != nil {
				return cmp.Or(context.Cause(ctx), failure)
			}
		}
	}
	return failure
}

// pull logs the figures of one period that differ from those logged so far, in
// one transaction. It does nothing for a board that works out its own.
func (p *pass) pull(ctx context.Context, want projection.Want) error {
	if want.Board.Source == "" {
		return nil
	}
	rows, err := p.fetch(ctx, want)
	if err != nil {
		return pullError{err, fault.New(fault.Unavailable, "pull_failed", fmt.Sprintf(
			"the referral service's figures for %s %s were not fetched, and the last good ones stand: %v", want.Board.Slug, want.Period.Key, err))}
	}
	changes, err := p.differences(ctx, want, rows)
	if len(changes) > 0 {
		err = p.append(ctx, func(context.Context, store.Tables) ([]event.Event, error) { return changes, p.unchanged(want.Board) })
	}
	p.pulled[want] = err == nil
	return err
}

// pullError is a fault that keeps its cause.
type pullError struct{ cause, fault error }

func (e pullError) Error() string   { return e.fault.Error() }
func (e pullError) Unwrap() []error { return []error{e.fault, e.cause} }

// fetch returns a period's rows in order of member.
func (p *pass) fetch(ctx context.Context, want projection.Want) ([]TeamRow, error) {
	if p.options.Figures == nil {
		return nil, errors.New("REFERRAL_SERVICE_URL is not set on this instance")
	}
	rows, err := p.options.Figures.Figures(ctx, want.Board.Slug, want.Period)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b TeamRow) int { return cmp.Compare(a.UserID, b.UserID) })
	for i, row := range rows {
		if i > 0 && rows[i-1].UserID == row.UserID {
			return nil, fmt.Errorf("member %q has two rows", row.UserID)
		}
		if row.Total < 0 || row.Largest < 0 {
			return nil, fmt.Errorf("member %q has a negative figure", row.UserID)
		}
	}
	return rows, nil
}

// differences returns the entries that turn the logged figures into rows, which
// are in order of member.
func (p *pass) differences(ctx context.Context, want projection.Want, rows []TeamRow) (changes []event.Event, err error) {
	scores, names, err := p.logged(ctx, want)
	if err != nil {
		return nil, err
	}
	// The middle of the period stays in it if the board's time zone is changed.
	at := want.Period.Start + (want.Period.End-want.Period.Start)/2
	restate := func(old ranking.Score, row TeamRow) {
		if row.Total != old.Amount || row.Largest != old.Largest {
			changes = append(changes, event.Event{Kind: event.Pulled, At: at, User: row.UserID, Metric: want.Board.Feed(), Amount: row.Total, Largest: row.Largest})
		}
	}
	before := make([]ranking.Score, len(rows))
	for _, score := range scores {
		id := names.ID(score.Member)
		if i, listed := slices.BinarySearchFunc(rows, id, func(row TeamRow, id event.MemberID) int { return cmp.Compare(row.UserID, id) }); listed {
			before[i] = score
		} else {
			restate(score, TeamRow{UserID: id})
		}
	}
	for i, row := range rows {
		restate(before[i], row)
	}
	return changes, nil
}

// logged returns the figures that the log holds for a period. A live period is
// copied, which spares reading all of its pulls again at each refresh.
func (p *pass) logged(ctx context.Context, want projection.Want) (scores []ranking.Score, names *member.Names, err error) {
	keep := func(score ranking.Score) { scores = append(scores, score) }
	p.view.Hold(func() {
		if live := p.view.Live(want.Board, want.Period); live != nil {
			live.Summary(keep)
			names = p.view.Members.FreezeNames()
		}
	})
	if names != nil {
		return scores, names, nil
	}
	built, err := p.view.Build(ctx, []projection.Want{want})
	if err != nil {
		return nil, nil, err
	}
	built.Rankings[0].Summary(keep)
	return scores, built.Names, nil
}
