package refresh

import (
	"cmp"
	"context"
	"errors"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// recheck returns a finalized period's record, saying whether and why r, which is
// the period as it would come out now, outdates it. digest is r's.
func (p *pass) recheck(ctx context.Context, j job, r *ranking.LeaderboardRanking, digest string) (ranking.Record, error) {
	record := j.stored
	var causes ranking.Causes
	differs, err := p.standingsDiffer(ctx, record, r, digest)
	if err != nil {
		return record, err
	}
	if differs {
		// What an earlier check found harmless is no cause. With no change in the log,
		// an upgrade has corrected a rule.
		since := record.Checked
		if record.Outdated && record.Causes == 0 {
			since = record.Position
		}
		causes = cmp.Or((record.Causes|p.state.ChangesSince(j.Plan, j.Period, since))&^ranking.ByBands, ranking.ByRules)
	}
	if p.state.RegionsChangedSince(r, record.Position) {
		causes |= ranking.ByPlacement
	}
	if r.AwardsDiffer(record.Prizes, j.Plan.Prizes) {
		causes |= ranking.ByBands
	}
	if causes == 0 && r.PrizeTotal(j.Plan.Prizes) != record.PrizeTotal {
		causes = ranking.ByRules // a new order leaves a lone score's rank, but not its band
	}
	record.Outdated, record.Causes, record.Checked = causes != 0, causes, p.state.Position()
	return record, nil
}

// standingsDiffer reports whether r shows anything other than a finalized period does.
func (p *pass) standingsDiffer(ctx context.Context, final ranking.Record, r *ranking.LeaderboardRanking, digest string) (bool, error) {
	// The digest does not say what kind of entrant it lists, nor cover a team board's further
	// figures or further columns. The fingerprint covers the last two, but also the times that
	// break ties, which nobody is shown.
	switch {
	case digest != final.Digest:
		return true, nil
	case r.IsTeam && r.Fingerprint() != final.Fingerprint:
		return true, nil
	case (r.Layout.ThenBy == 0 || r.Fingerprint() == final.Fingerprint) && !entrantChanged(r.Plan, final):
		return false, nil
	}
	stored, err := p.Rankings.Find(ctx, final, p.state.Directory())
	if errors.Is(err, pack.ErrDamaged) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	for range (ranking.Result{Ranking: r}).Differences(ranking.Result{Ranking: stored}) {
		return true, nil
	}
	return false, nil
}

func entrantChanged(plan *ranking.Plan, final ranking.Record) bool {
	then, unknown := plan.Board.At(final.Version)
	return unknown == nil && then.Entrant != plan.Entrant
}

// mayHaveChanged reports whether the log holds a change that a stored period has not
// been compared with. Until a period is finalized, its bands are not stored.
func (p *pass) mayHaveChanged(j job) bool {
	causes := p.state.ChangesSince(j.Plan, j.Period, j.stored.Checked)
	return causes&^ranking.ByBands != 0 || causes != 0 && j.stored.Status == board.Finalized
}
