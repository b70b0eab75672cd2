package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"leaderboard/internal/app/profiles"
	"leaderboard/internal/domain/event"
)

// Identity is the identity service, as a profiles.Directory.
type Identity struct{ *Client }

// Profiles asks for one batch. The ids go in the body, out of access logs.
func (i Identity) Profiles(ctx context.Context, ids []event.MemberID) ([]profiles.Profile, error) {
	body, err := json.Marshal(map[string][]event.MemberID{"userIds": ids})
	if err != nil {
		return nil, err
	}
	reply, err := call[struct {
		Profiles *[]profiles.Profile `json:"profiles"`
	}](ctx, i.Client, request{method: http.MethodPost, path: "profiles/lookup", body: body})
	if err != nil {
		return nil, err
	}
	if reply.Profiles == nil {
		return nil, errors.New("the reply has no profiles field")
	}
	return *reply.Profiles, nil
}
