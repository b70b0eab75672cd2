package apiclient

import (
	"context"
	"net/http"
	"net/url"

	"leaderboard/internal/app/wire"
)

// Restore is Send for exported events, whose ids may be reserved ones.
func (c *Client) Restore(ctx context.Context, events []byte) (wire.Receipt, error) {
	return c.post(ctx, "/ingest/restore", events)
}

// RestoreLeague sends a league's line of an export, and reports whether its board has it now.
func (c *Client) RestoreLeague(ctx context.Context, line []byte) (loaded bool, err error) {
	receipt, err := call[wire.LeagueReceipt](ctx, c, request{method: http.MethodPost, path: "/ingest/restore-league", body: line, idempotent: true})
	return receipt.Loaded, err
}

// HasMembers reports whether any event or moderation has named a member.
func (c *Client) HasMembers(ctx context.Context) (bool, error) {
	overview, err := call[struct{ Members int }](ctx, c, request{method: http.MethodGet, path: "/overview", idempotent: true, timeout: attemptTimeout})
	return overview.Members > 0, err
}

// Apply defines the board, or hides or erases the member, that a line describes.
func (c *Client) Apply(ctx context.Context, line wire.ExportLine) error {
	change := func(method, path string, body []byte) error {
		req := request{method: method, path: path, body: body, idempotent: true, alsoOK: http.StatusNoContent}
		return c.exchange(ctx, req, func(*http.Response) error { return nil })
	}
	if line.Type == wire.BoardLine {
		return change(http.MethodPut, "/boards/"+url.PathEscape(line.Slug), line.Definition)
	}
	member := "/members/" + url.PathEscape(string(line.UserID))
	if line.Erased {
		if err := change(http.MethodDelete, member, nil); err != nil {
			return err
		}
	}
	switch {
	case line.VoidScores:
		return change(http.MethodPut, member+"/hidden", []byte(`{"voidScores":true}`))
	case line.Hidden:
		return change(http.MethodPut, member+"/hidden", nil)
	default:
		return change(http.MethodDelete, member+"/hidden", nil)
	}
}
