package upstream

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"leaderboard/internal/app/refresh"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

const (
	pageSize = 5000
	// These end a listing that would go on for ever under fresh cursors.
	maxEmptyPages = 100
	maxRows       = 10_000_000
	listingLimit  = 10 * time.Minute
)

// Referral is the referral service, as a refresh.FigureSource.
type Referral struct{ *Client }

// figurePage tells a missing field from an empty one: a reply of some other
// shape must not be taken for a period in which no one planted.
type figurePage struct {
	Rows *[]struct {
		UserID  event.MemberID `json:"userId"`
		Total   *event.Amount  `json:"totalTeamPlanting"`
		Largest *event.Amount  `json:"maxDirectTeamPlanting"`
	} `json:"rows"`
	NextCursor string `json:"nextCursor"`
}

// Figures reads every page of a period. An empty page does not end the listing;
// only the lack of a cursor does.
func (r Referral) Figures(ctx context.Context, slug board.Slug, period board.Period) (rows []refresh.TeamRow, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, listingLimit, fmt.Errorf("the listing took more than %s", listingLimit))
	defer cancel()
	query := url.Values{
		"board": {string(slug)}, "period": {period.Key}, "limit": {strconv.Itoa(pageSize)},
		"startAt": {period.Start.Time().Format(time.RFC3339)}, "endAt": {period.End.Time().Format(time.RFC3339)},
	}
	followed := map[string]bool{}
	for number, lastFilled := 1, 0; ; number++ {
		before := len(rows)
		page, err := r.page(ctx, query)
		if err == nil {
			rows, err = page.appendTo(rows)
		}
		if err == nil && page.NextCursor == "" && len(rows)-before == pageSize {
			err = r.confirmLast(ctx, query)
		}
		if len(rows) > before {
			lastFilled = number
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("page %d: %w", number, err)
		case len(rows) > maxRows:
			return nil, fmt.Errorf("the listing has more than %d rows", maxRows)
		case page.NextCursor == "":
			return rows, nil
		case followed[page.NextCursor]:
			return nil, fmt.Errorf("page %d repeats an earlier cursor", number)
		case number-lastFilled >= maxEmptyPages:
			return nil, fmt.Errorf("%d pages in a row are empty", maxEmptyPages)
		}
		followed[page.NextCursor] = true
		query.Set("cursor", page.NextCursor)
	}
}

func (r Referral) page(ctx context.Context, query url.Values) (figurePage, error) {
	return call[figurePage](ctx, r.Client, request{method: http.MethodGet, path: "team-figures", query: query})
}

// confirmLast asks again for a full page that has no cursor, with room for one
// more row. A service that obeys the limit but gives no cursor would otherwise
// drop everyone past it to zero.
func (r Referral) confirmLast(ctx context.Context, query url.Values) error {
	query = maps.Clone(query)
	query.Set("limit", strconv.Itoa(pageSize+1))
	page, err := r.page(ctx, query)
	if err == nil && (page.NextCursor != "" || page.Rows != nil && len(*page.Rows) > pageSize) {
		return errors.New("it has no nextCursor, but more rows follow")
	}
	return err
}

func (p figurePage) appendTo(rows []refresh.TeamRow) ([]refresh.TeamRow, error) {
	if p.Rows == nil {
		return nil, errors.New("the reply has no rows field")
	}
	for _, row := range *p.Rows {
		if row.UserID == "" || row.Total == nil || row.Largest == nil {
			return nil, errors.New("a row lacks userId, totalTeamPlanting or maxDirectTeamPlanting")
		}
		rows = append(rows, refresh.TeamRow{UserID: row.UserID, Total: *row.Total, Largest: *row.Largest})
	}
	return rows, nil
}
