package refresh

import (
	"context"
	"encoding/json"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// previewLife is how long a preview is held for its later pages.
const previewLife = 10 * time.Minute

// Preview is what Revise would do.
type Preview struct {
	// Present is the period as it is stored, with whether and why Revise would change it.
	Present    ranking.Record
	Digest     string
	PrizeTotal json.Number
	// Changes is a page of the Count members whose results would change.
	Changes []ranking.Difference
	Count   int
}

// previewed is a Preview with all its changes, and what it was made from.
type previewed struct {
	Preview
	changes  changeList
	epoch    int64
	position event.Position
	madeAt   time.Time
}

// Preview stores no standings and publishes nothing. A page after the first works the
// period out again only if it may have changed.
func (s *Service) Preview(ctx context.Context, q Revising, page store.Page) (preview Preview, err error) {
	err = s.rework(ctx, q, func(ctx context.Context, p *pass, j job) (err error) {
		whole := s.previewed.Load()
		if page.Offset == 0 || !p.stillHolds(whole, j) {
			whole, err = p.preview(ctx, j)
		}
		if err != nil {
			return err
		}
		preview = whole.Preview
		preview.Changes = whole.changes.page(page.Offset, page.Limit)
		if page.Offset+len(preview.Changes) >= whole.Count {
			whole = nil
		}
		s.previewed.Store(whole)
		return q.check(preview.Digest, preview.PrizeTotal)
	})
	return preview, err
}

func (p *pass) stillHolds(earlier *previewed, j job) bool {
	if earlier == nil || earlier.epoch != p.state.Epoch {
		return false
	}
	then := earlier.Present
	return then.Board == j.stored.Board && then.Period == j.Period && then.Revision == j.stored.Revision &&
		p.state.ChangesSince(j.Plan, j.Period, earlier.position) == 0
}

func (p *pass) dropOldPreview() {
	if held := p.previewed.Load(); held != nil && p.RefreshedAt.Sub(held.madeAt) > previewLife {
		p.previewed.Store(nil)
	}
}

func (p *pass) preview(ctx context.Context, j job) (*previewed, error) {
	var reading supervise.Group
	var old *ranking.LeaderboardRanking
	reading.Go(func() (err error) {
		old, err = p.Rankings.Find(ctx, j.stored, p.state.Directory())
		return err
	})
	defer func() { _ = reading.Wait() }()
	r, err := p.computeOne(ctx, j.Target)
	if err != nil {
		return nil, err
	}
	whole := &previewed{Preview{Digest: r.Digest(), PrizeTotal: r.PrizeTotal(j.Plan.Prizes)}, nil, p.state.Epoch, p.state.Position(), p.RefreshedAt}
	whole.Present, err = p.recheck(ctx, j, r, whole.Digest)
	if err != nil || !whole.Present.Outdated {
		return whole, err
	}
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	whole.changes, whole.Count = changesBetween(old.Final(), ranking.Result{Ranking: r, Prizes: j.Plan.Prizes})
	return whole, nil
}

// changesBetween puts the changes of prize before the others. A winner who drops out
// would otherwise follow everyone who moves up a place.
func changesBetween(old, revised ranking.Result) (changes changeList, count int) {
	var ofPrize, others changeList
	for d := range revised.Differences(old) {
		count++
		if d.Old.Award.Prize != d.New.Award.Prize {
			ofPrize.add(d)
		} else {
			others.add(d)
		}
	}
	return append(ofPrize, others...), count
}

// changeList is a list in short parts, so that growing to millions copies nothing.
type changeList [][]ranking.Difference

func (l *changeList) add(d ranking.Difference) {
	const partSize = 256
	if len(*l) == 0 || len((*l)[len(*l)-1]) == partSize {
		*l = append(*l, make([]ranking.Difference, 0, partSize))
	}
	last := &(*l)[len(*l)-1]
	*last = append(*last, d)
}

func (l changeList) page(offset, limit int) (page []ranking.Difference) {
	for _, part := range l {
		skipped := min(offset, len(part))
		part, offset = part[skipped:], offset-skipped
		page = append(page, part[:min(len(part), limit-len(page))]...)
	}
	return page
}
