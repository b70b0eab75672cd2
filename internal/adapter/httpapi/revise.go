package httpapi

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"regexp"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

type reviseRequest struct {
	Reason reason `json:"reason"`
	DryRun bool   `json:"dryRun"`
	// Digest is a pointer so that an empty one, as from a script's unset variable, is
	// refused instead of checking nothing.
	Digest     *string      `json:"expectDigest"`
	PrizeTotal *json.Number `json:"expectPrizeTotal"`
}

var totalPattern = regexp.MustCompile(`^\d{1,30}(\.\d{1,4})?$`)

func (r *reviseRequest) check() error {
	switch {
	case r.Digest != nil && *r.Digest == "":
		return fault.Invalid("expectDigest", "must be the digest that a dry run gave")
	case r.PrizeTotal != nil && !totalPattern.MatchString(string(*r.PrizeTotal)):
		return fault.Invalid("expectPrizeTotal", "must be the prizeTotal that a dry run gave")
	}
	return nil
}

func (s *server) revise(c *call) error {
	var request reviseRequest
	page := s.keyedPage(c, 1000, 10_000)
	c.refuse(c.decodeOptional(&request))
	if !request.DryRun && len(c.params) > 0 {
		c.refuse(fault.Invalid("limit, offset, cursor", `apply only with "dryRun": true in the body`))
	}
	if c.paramErr != nil {
		return c.paramErr
	}
	q := refresh.Revising{Board: c.slug(), Period: c.path("key")}
	if request.Digest != nil {
		q.Digest = *request.Digest
	}
	if request.PrizeTotal != nil {
		q.PrizeTotal, _ = new(big.Rat).SetString(string(*request.PrizeTotal)) // check has passed it
	}
	c.clearWriteDeadline()
	if request.DryRun {
		return s.preview(c, q, page)
	}
	revised, err := s.Full.Maintenance.Revise(c.ctx(), c.caller.ID, q, string(request.Reason))
	return reply(c, http.StatusOK, struct {
		reviewedPeriod
		Changed bool `json:"changed"`
	}{newReviewedPeriod(query.StoredPeriod{Record: revised.Record}), revised.Changed}, err)
}

type previewReply struct {
	Changed       bool          `json:"changed"`
	Causes        []string      `json:"outdatedCauses"`
	Digest        string        `json:"digest"`
	OldPrizeTotal json.Number   `json:"oldPrizeTotal"`
	PrizeTotal    json.Number   `json:"prizeTotal"`
	Count         int           `json:"totalCount"`
	HasMore       bool          `json:"hasMore"`
	Changes       []changeReply `json:"changes"`
	Next          *string       `json:"nextCursor"`
}

func (s *server) preview(c *call, q refresh.Revising, page keyedPage) error {
	if page.After != nil {
		page.Offset = int(page.After.Number)
	}
	p, err := s.Full.Refresh.Preview(c.ctx(), q, page.Page)
	if err != nil {
		return err
	}
	compared := fmt.Sprintln(p.Present.Period.Key, p.Present.Revision, p.Digest, p.PrizeTotal, p.Count)
	if page.After != nil && page.After.Text != compared {
		return fault.New(fault.Conflict, "digest_changed", "cursor: the standings are no longer those of the first page; preview them again")
	}
	var next *string
	if to := page.Offset + len(p.Changes); to < p.Count {
		next = page.cursorAfter(store.SortKey{Number: int64(to), Text: compared})
	}
	return reply(c, http.StatusOK, previewReply{
		p.Present.Outdated, p.Present.Causes.Names(), p.Digest, p.Present.PrizeTotal, p.PrizeTotal,
		p.Count, next != nil, convertAll(p.Changes, newChangeReply), next,
	}, nil)
}

type changeReply struct {
	Key      string         `json:"key,omitempty"`
	UserID   event.MemberID `json:"userId"`
	OldRank  *int           `json:"oldRank"`
	NewRank  *int           `json:"newRank"`
	OldScore *event.Amount  `json:"oldScore"`
	NewScore *event.Amount  `json:"newScore"`
	OldBand  *string        `json:"oldBand"`
	NewBand  *string        `json:"newBand"`
	OldPrize *event.Amount  `json:"oldPrize"`
	NewPrize *event.Amount  `json:"newPrize"`
}

func newChangeReply(c ranking.Difference) changeReply {
	scoreOf := func(e *ranking.Outcome) *event.Amount {
		if e.Rank == 0 {
			return nil
		}
		return &e.Score
	}
	return changeReply{
		c.Key, c.UserID, wire.OrNull(c.Old.Rank), wire.OrNull(c.New.Rank), scoreOf(&c.Old), scoreOf(&c.New),
		wire.OrNull(c.Old.Award.Band), wire.OrNull(c.New.Award.Band), prizeOf(c.Old.Award), prizeOf(c.New.Award),
	}
}
