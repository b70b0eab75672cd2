package refresh

import (
	"context"
	"errors"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// newlyHidden returns the members whose hiding is all that has changed in a job's period,
// which is one ranking of members. Otherwise it returns nil.
func (p *pass) newlyHidden(j job) map[event.MemberID]member.Number {
	if !j.Plan.Layout.IsOneRankingOfMembers() {
		return nil
	}
	hidden := map[event.MemberID]member.Number{}
	for _, change := range j.changes {
		// A voided member's own place is gone already; only a team counts their scores.
		onlyHides := change.Kind == community.OfHiding || change.Kind == community.OfVoiding && !j.Plan.FollowsTree()
		if !onlyHides || !p.state.IsHidden(change.Member) {
			return nil
		}
		hidden[p.state.ID(change.Member)] = change.Member
	}
	return hidden
}

// updateFromStored brings a period up to date without working it out again, and reports
// whether it could. It can if nothing touched it, or if members only left it.
func (p *pass) updateFromStored(ctx context.Context, j job, batch *endedBatch) (done bool, err error) {
	if !j.onlyMembersChanged {
		return false, nil
	}
	if len(j.changes) == 0 {
		batch.keep(j)
		return true, nil
	}
	hidden := p.newlyHidden(j)
	if hidden == nil {
		return false, nil
	}
	revision, found, err := p.Rankings.Revision(ctx, j.Plan.Slug, j.Period.Key, j.stored.Revision)
	if errors.Is(err, pack.ErrDamaged) {
		return false, nil
	}
	if err != nil || !found {
		return false, err
	}
	if j.stored.Status == board.Finalized {
		// With other prizes, the hiding may also change whether anyone's award differs.
		if done = j.Plan.SamePrizes(j.stored.Prizes) && revision.RanksAny(hidden); done {
			j.stored.Outdated, j.stored.Causes = true, j.stored.Causes|ranking.ByModeration
			batch.keep(j)
		}
		return done, nil
	}
	prepared, err := revision.Without(hidden, j.stored, p.newRecord(j.Target, board.Closed))
	switch {
	case errors.Is(err, pack.ErrDamaged):
		return false, nil
	case prepared == nil:
		batch.keep(j)
		return true, nil
	}
	return true, p.addMovedUp(ctx, j, prepared, batch)
}

// addMovedUp stores a period whose rows stay as they are, but for their ranks.
func (p *pass) addMovedUp(ctx context.Context, j job, prepared *ranking.LeaderboardRanking, batch *endedBatch) error {
	p.state.AttachProfiles(prepared.Stored.Top, j.Plan.Slug, j.Period.Key)
	if err := p.readyToSave(ctx, prepared); err != nil {
		return err
	}
	change := j.changeTo(prepared)
	change.keepsRows = true
	return batch.add(ctx, change)
}
