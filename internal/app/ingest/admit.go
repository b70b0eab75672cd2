package ingest

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

func retracts(group []*request) bool {
	for _, r := range group {
		for i := range r.batch {
			if r.batch[i].Target != "" {
				return true
			}
		}
	}
	return false
}

func decide(ctx context.Context, tx store.Tables, v *projection.View, group []*request) ([]event.Event, error) {
	var ids, targets []string
	for _, r := range group {
		for i := range r.batch {
			if c := &r.batch[i]; c.Refusal == nil {
				if ids = append(ids, c.ID); c.Target != "" {
					targets = append(targets, c.Target)
				}
			}
		}
	}
	known, err := tx.Log.Known(ctx, ids, targets)
	if err != nil {
		return nil, err
	}
	accepted, corrections, _ := admit(v, known, group)
	return accepted, tx.Log.Correct(ctx, corrections)
}

// admit fills in each request's result. doubted reports a refusal that rests on
// what is known, and so might have been a duplicate had more been.
func admit(v *projection.View, known map[string]community.Known, group []*request) (accepted []event.Event, corrections community.Corrections, doubted bool) {
	size := 0
	for _, r := range group {
		size += len(r.batch)
	}
	admission := v.Admit(known, size)
	for _, r := range group {
		r.result = Result{}
		for i := range r.batch {
			outcome, refusal := community.Outcome{}, r.batch[i].Refusal
			if refusal == nil {
				outcome, refusal = admission.Offer(&r.batch[i])
				doubted = doubted || refusal != nil
			}
			if outcome.Retracted {
				r.result.Retracted++
			}
			switch {
			case refusal != nil:
				r.result.Rejected = append(r.result.Rejected, Refusal{i, printable(r.batch[i].ID), refusal})
			case outcome.Duplicate:
				r.result.Duplicates++
			default:
				r.result.Accepted++
			}
		}
	}
	return appendLikes(admission.Accepted, v, group), admission.Corrections(), doubted
}
