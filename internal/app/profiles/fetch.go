package profiles

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

const (
	source = "identity-service"
	// backdating dates a fetched profile before its request, so that one which
	// the backend sends meanwhile wins, even from a clock that is a little slow.
	backdating = time.Minute
)

// fetch asks for one batch and logs the profiles that changed. It catches up
// first: any instance may have erased a member, or fetched them, since the batch
// was drawn up.
func (s *Service) fetch(ctx context.Context, batch []event.MemberID, fence store.Fence) error {
	if err := s.Projector.Sync(ctx); err != nil {
		return err
	}
	now := s.Now()
	ids, logged, err := s.due(batch, now)
	if err != nil || len(ids) == 0 {
		return err
	}
	found, err := s.Directory.Profiles(ctx, ids)
	if err != nil {
		return err
	}
	changed, err := changes(found, logged, now)
	if err == nil && len(changed) > 0 {
		_, err = s.Ingest.Deliver(ctx, ingest.Delivery{Source: source, Messages: changed, Record: fence})
	}
	if err != nil {
		return err
	}
	for _, id := range ids {
		s.asked[id] = now
	}
	return nil
}

// changes makes events of the profiles that were asked for and differ from those
// logged. An id outlives erasure, so it is random and says nothing of the content.
// The origin is the member, who therefore has one rejection at most.
func changes(found []Profile, logged map[event.MemberID]loggedProfile, askedAt time.Time) (messages []ingest.Message, err error) {
	for _, profile := range found {
		old, wanted := logged[profile.UserID]
		if !wanted {
			continue
		}
		delete(logged, profile.UserID)
		at := event.InstantOf(askedAt.Add(-backdating))
		if old.stated {
			at = max(at, old.at+1)
		}
		payload, err := json.Marshal(struct {
			ID         string    `json:"id"`
			Type       string    `json:"type"`
			OccurredAt time.Time `json:"occurredAt"`
			Profile
		}{event.OwnPrefix + "profile:" + rand.Text(), event.Profile.String(), at.Time(), profile})
		if err != nil {
			return nil, err
		}
		if c := event.DecodeOwn(payload, askedAt); c.Refusal != nil || *c.Card != old.card {
			messages = append(messages, ingest.Message{Origin: string(profile.UserID), Payload: payload, Own: true})
		}
	}
	return messages, nil
}
